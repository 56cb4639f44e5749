/* clroof-device: the process that holds the driver, and its objects. Each handler's request and
 * reply are those of the function of the same name in src/device. */
#pragma once

#include <glib.h>

#include "base/serve.h"
#include "device/worker/codes.h"
#include "result/device.h"

/* Whichever of the first four members is set says what the object is. */
struct object {
    cl_program program;
    cl_mem memory;
    cl_sampler sampler;
    cl_kernel kernel;

    json_t *entry; /* of a program from SPIR-V; see spirv.h */

    size_t bytes;     /* of a buffer */
    char *svm;        /* that holds it, or NULL */
    size_t region[3]; /* of an image; 0 for a buffer */

    cl_uint dimensions; /* of a bound call */
    size_t global[3], local[3], offset[3];
    const char *library; /* that PoCL built for it, or NULL */
};

struct worker {
    struct arena arena;
    cl_device_id device;
    cl_context context;
    cl_command_queue queue;
    struct device_facts facts;
    void *window;
    GArray *objects; /* by handle */
};

/* `state` is the struct worker. */
typedef bool worker_handler(void *state, const json_t *request, json_t *reply, clroof_error *error);

/* The slot for the request's "handle". It moves other objects. */
struct object *object_slot(struct worker *worker, const json_t *request);

/* The object whose handle is at `path`; an empty one, which the driver will refuse, if none is. */
const struct object *object_at(const struct worker *worker, const json_t *request,
                               const char *path);

/* From a list of up to three; the rest are 0. */
void read_sizes(size_t sizes[3], const json_t *list);

worker_handler serve_release;

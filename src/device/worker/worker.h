/* clroof-device: the process that holds the driver. Each handler's request and reply are those of
 * the function of the same name in device/device.h. */
#ifndef DEVICE_WORKER_WORKER_H
#define DEVICE_WORKER_WORKER_H

#define CL_TARGET_OPENCL_VERSION 300
#define CL_USE_DEPRECATED_OPENCL_1_2_APIS
#include <CL/cl.h>

#include "base/serve.h"

/* Whichever of the first four members is set says what the object is. */
struct object {
    cl_program program;
    cl_mem memory;
    cl_sampler sampler;
    cl_kernel kernel;

    size_t bytes;     /* of a buffer */
    size_t region[3]; /* of an image; 0 for a buffer */

    cl_uint dimensions; /* of a bound call */
    size_t global[3], local[3], offset[3];
};

struct worker {
    cl_device_id device;
    cl_context context;
    cl_command_queue queue;
    json_t *facts;
    void *window;
    struct object *objects; /* by handle */
    size_t object_count;
};

/* `state` is the struct worker. */
typedef bool worker_handler(void *state, const json_t *request, json_t *reply, clroof_error *error);

worker_handler serve_list, serve_open;
worker_handler serve_build, serve_kernels;
worker_handler serve_buffer, serve_image, serve_sampler, serve_write, serve_read, serve_zero,
    serve_copy;
worker_handler serve_bind, serve_call_facts, serve_launch, serve_time;
worker_handler serve_release, serve_launch_unpinned;
worker_handler serve_transfer, serve_blas;

/* The slot for the request's "handle". It moves other objects. */
struct object *object_new(struct worker *worker, const json_t *request, clroof_error *error);

/* The object that `handle` names; an empty one, which the driver will refuse, if there is none. */
const struct object *object_of(const struct worker *worker, const json_t *handle);

const char *cl_name(cl_int code);

/* True for CL_SUCCESS; otherwise fails with "cannot <what>: <code's name>". */
bool cl_check(cl_int code, const char *what, clroof_error *error);

/* Before the driver is loaded. */
void pin_pocl(void);

json_t *facts_of(cl_device_id device);

/* Enqueues the copy [from, to]. */
cl_int enqueue_copy(const struct worker *worker, const json_t *copy);

#endif

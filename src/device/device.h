/* An OpenCL device, driven in a child process so that a kernel or driver that crashes or hangs
 * costs only that process. One thread at a time may use a device; separate ones are independent.
 *
 * Objects are named by handles. A function that returns a handle returns 0 on failure. */
#pragma once

#include <math.h>

#include "base/arena.h"
#include "base/error.h"
#include "clroof/options.h"
#include "launch/geometry.h"
#include "result/device.h"

struct builders;
struct child;
struct device;
struct signature;
typedef int handle;

/* Opens the device that `options` names. It keeps `options`, which may be NULL, until closed. */
struct device *device_open(const clroof_options *options, clroof_error *error);

/* The same with another default than a GPU. A name of "" gives that, whatever $CLROOF_DEVICE is. */
struct device *device_open_preferring(enum device_type type, const clroof_options *options,
                                      clroof_error *error);

/* Accepts NULL. */
void device_close(struct device *device);

const struct device_facts *device_facts(const struct device *device);
bool device_is(const struct device *device, enum device_type type);
bool device_is_pocl_cpu(const struct device *device);
const clroof_options *device_options(const struct device *device);
struct builders *device_builders(const struct device *device); /* see builders.h */

/* Ends them, and empties their queue. Others start if they are needed. */
void device_dismiss_builders(struct device *device);

/* False after a crash or a time-out, until device_restart(). */
bool device_alive(const struct device *device);

/* Goes on in a fresh process. Earlier handles are void, and releasing them does nothing. */
bool device_restart(struct device *device, clroof_error *error);

/* Whether the process that made `object` is still there. False for 0. */
bool device_holds(const struct device *device, handle object);

/* Accepts 0. */
void device_release(struct device *device, handle object);

/* `name` stands for the source in messages. Fails with CLROOF_COMPILE and the compiler's log. */
handle device_build(struct device *device, const char *name, const char *source,
                    const char *options, clroof_error *error);

/* The same for a program that can be done without. It gets as long as the driver has for any other
 * request, which follows the time-out, or `seconds` if that is more. */
handle device_build_within(struct device *device, const char *name, const char *source,
                           const char *options, double seconds, clroof_error *error);

/* Whether a time-out was the compiler's, in a build or in a CPU driver's first launch. */
bool device_was_compiling(const clroof_error *error);

/* The same for one kernel of a SPIR-V module. It is then bound as its variants are: under the
 * signature's name, with every pointer an argument that starts at its buffer. Fails with
 * CLROOF_UNSUPPORTED if the device takes no SPIR-V, or lacks the SVM that such pointers need. */
handle device_build_spirv(struct device *device, const char *name, const char *base64,
                          const char *options, const struct signature *signature,
                          clroof_error *error);

/* Reads into `arena` the signature of the program's kernel `wanted`, or of its only one if that is
 * NULL. `path` stands for the source in messages. Parameters have their names and types only if
 * the program was built with -cl-kernel-arg-info. */
bool device_signature(struct device *device, handle program, const char *wanted, const char *path,
                      struct signature *signature, struct arena *arena, clroof_error *error);

/* The contents of new memory are undefined. */
handle device_buffer(struct device *device, uint64_t bytes, clroof_error *error);
/* In SVM, for a SPIR-V kernel that has pointers inside structs or buffers. */
handle device_addressed_buffer(struct device *device, uint64_t bytes, clroof_error *error);
handle device_image(struct device *device, const struct image_shape *shape, clroof_error *error);
handle device_sampler(struct device *device, const struct sampler_shape *shape,
                      clroof_error *error);

/* Produces or consumes the `size` bytes at `offset` of a buffer. Chunks come in order, and all
 * but the last are a multiple of 1 MiB. */
typedef bool chunk_function(void *context, uint64_t offset, void *data, size_t size,
                            clroof_error *error);

/* Move the `bytes` from `offset` on, without ever holding them whole on the host. */
bool device_upload(struct device *device, handle buffer, uint64_t offset, uint64_t bytes,
                   chunk_function *produce, void *context, clroof_error *error);
bool device_download(struct device *device, handle buffer, uint64_t offset, uint64_t bytes,
                     chunk_function *consume, void *context, clroof_error *error);

bool device_write(struct device *device, handle buffer, uint64_t offset, const void *data,
                  size_t size, clroof_error *error);
bool device_read(struct device *device, handle buffer, uint64_t offset, void *data, size_t size,
                 clroof_error *error);
bool device_zero(struct device *device, handle buffer, clroof_error *error);
handle device_zeroed(struct device *device, uint64_t bytes, clroof_error *error); /* a new one */

/* All of a buffer to another that is as large, or an image to or from its packed pixels. */
struct copy {
    handle from, to;
};
bool device_copy(struct device *device, struct copy copy, clroof_error *error);

/* An object if `object` is set; else the bytes at `value`; else `size` bytes of local memory;
 * else a NULL pointer. */
struct call_arg {
    handle object;
    const void *value;
    size_t size;
};

#define ARG_OBJECT(memory) ((struct call_arg){ .object = (memory) })
#define ARG_VALUE(variable) ((struct call_arg){ .value = &(variable), .size = sizeof(variable) })
#define ARG_LOCAL(bytes) ((struct call_arg){ .size = (bytes) })

struct call {
    handle program;
    const char *kernel;
    struct range range;
    const struct call_arg *args;
    size_t arg_count;
};

/* A kernel with its arguments and range, ready to launch any number of times while its memory
 * objects live. A range that the device or kernel cannot take fails with CLROOF_INPUT. */
handle device_bind(struct device *device, const struct call *call, clroof_error *error);

/* What the driver says of a bound call's kernel; 0 where it will not say. */
struct call_resources {
    double max_group, group_multiple, local_bytes, private_bytes;
    double lanes; /* of a sub-group. Where Intel fuses its engines, the multiple is twice this */
};

/* On failure every figure is NAN. */
bool device_resources(struct device *device, handle call, struct call_resources *resources,
                      clroof_error *error);

/* Launches once, untimed, and waits `patience` times the time-out, not counting the time that
 * a CPU driver spends compiling for the range. device/timer.h times launches. */
bool device_launch(struct device *device, handle call, double patience, clroof_error *error);

/* Launches that take longer than the first are remembered. Those longer than the second are not
 * repeated without need. */
#define NOTABLE_LAUNCH_S 0.1
#define DEAR_LAUNCH_S 0.25

static inline bool launches_agree(double one_s, double other_s)
{
    return fabs(one_s - other_s) <= 0.02 * one_s;
}

/* By the driver's clock, of the call's last notable launch; NAN if it has had none. */
double device_last_launch_s(const struct device *device, handle call);

/* The time-out for one launch, in seconds. */
double device_timeout(const struct device *device);

/* The rest is for src/device alone. */

/* The longest that a driver may take over a request that runs no kernel and builds none. */
enum { DRIVER_TIMEOUT_S = 120 };

/* The process whose handlers worker/main.c lists. */
struct child *device_worker(const struct device *device);

struct past_launch {
    handle call;
    double seconds;
};

void device_remember(struct device *device, handle call, double seconds);

/* What the timer has learnt of the driver's clock. It outlives a restart. */
struct device_clock {
    bool checked;
    const char *doubt; /* why the host's clock is in use, or NULL while events are */
    LIST(struct past_launch) launches; /* the notable ones */
    bool repeats; /* the last dear launch that was repeated took the same time again */
};
struct device_clock *device_clock(struct device *device);

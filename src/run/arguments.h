/* A plan's buffers, images and samplers on a device. */
#pragma once

#include "device/device.h"
#include "launch/plan.h"

struct argument {
    handle object;   /* 0 for a value, a local pointer, NULL, or a buffer shared with another */
    handle pristine; /* a buffer with the first contents, if the kernel may change them */
};

struct arguments {
    struct device *device;
    const struct plan *plan;
    struct argument *each; /* one for each of the plan's; NULL until all are created */
};

/* Creates and fills everything at the plan's `bytes`. A launch too large for the device or the
 * host is refused before anything is filled. `written` has a flag for each argument that the
 * kernel may change; NULL means all that are not read-only. */
bool arguments_create(struct arguments *arguments, struct device *device, const struct plan *plan,
                      const bool *written, clroof_error *error);

/* The memory that creating them would take, spare copies included. */
double arguments_bytes(const struct plan *plan, const bool *written);

/* Accepts zeroed arguments. The plan must still live. */
void arguments_free(struct arguments *arguments);

/* Binds a kernel to the arguments and then `extra`, over `range` or, if NULL, the plan's. */
handle arguments_bind(const struct arguments *arguments, handle program, const char *kernel,
                      const struct range *range, const struct call_arg *extra, size_t extra_count,
                      clroof_error *error);

/* Puts back the first contents of everything that the kernel may change. */
bool arguments_restore(const struct arguments *arguments, clroof_error *error);

/* The same as copies for the timer. `copies` has room for one an argument; returns how many. */
size_t arguments_copies(const struct arguments *arguments, struct copy *copies);

/* The object that an argument passes, its own or a shared one; else 0. */
handle arguments_object(const struct arguments *arguments, size_t index);

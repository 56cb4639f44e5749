/* A launch with every expression evaluated and every argument matched to its parameter. */
#pragma once

#include "launch/geometry.h"
#include "launch/launch.h"
#include "launch/signature.h"

struct plan_arg {
    const struct param *param;
    /* One element of the data: the launch's "type", else the parameter's, else one uchar. */
    struct layout layout;
    /* Of the value, buffer, local array or packed image. When `sized` is false the launch gave no
     * size, and the caller sets this to what the kernel needs. */
    uint64_t bytes;
    bool sized;
    bool random;       /* the contents are clroof's invention, not the user's */
    bool read_only;    /* the host made the buffer so, and a write to it is undefined */
    bool null;         /* a pointer that is passed as NULL */
    int same_as;       /* the earlier argument whose buffer this one shares, or -1 */
    const void *value; /* PARAM_VALUE */
    bool near_host;    /* the application kept it in host, shared or SVM memory */
    struct image_shape image;
    struct sampler_shape sampler;
    struct contents *contents; /* for plan_fill() */
};

struct plan {
    struct range range;
    struct plan_arg *args; /* one for each parameter, in order */
    size_t arg_count;
    double flops, bytes; /* the user's own figures for the whole launch, or NAN */
    const char *recipe;  /* equal in plans whose arguments start alike, sizes apart */
    bool addressed;      /* its buffers need addresses that the host knows; set by the caller */
    struct arena arena;
};

/* The plan points into `signature`, but not into `launch`. */
bool plan_make(struct plan *plan, const clroof_launch *launch, const struct signature *signature,
               clroof_error *error);

/* Accepts a zeroed plan, and one that could not be made. */
void plan_free(struct plan *plan);

/* Whether an argument is a buffer or image of its own. */
bool owns_memory(const struct plan_arg *arg);

/* The argument whose parameter is called `name`, or NULL. */
struct plan_arg *plan_find(const struct plan *plan, const char *name);

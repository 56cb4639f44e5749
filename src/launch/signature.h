/* A kernel's name and parameters. */
#pragma once

#include "base/json.h"
#include "launch/layout.h"

enum param_kind {
    PARAM_VALUE,
    PARAM_GLOBAL,
    PARAM_CONSTANT,
    PARAM_LOCAL,
    PARAM_IMAGE,
    PARAM_SAMPLER
};

struct param {
    const char *name;
    const char *type; /* as written, without qualifiers or `*`: "float4", "image2d_t" */
    enum param_kind kind;
    bool read_only;       /* const, constant or read_only */
    struct layout layout; /* of the value, or of what the pointer points to */
    /* For SPIR-V. A pointer that lies `at` a byte of the struct in parameter `holder` is a
     * parameter of the variants, after the kernel's own. They add `offset` to what they are given.
     */
    bool inner;
    size_t holder, at;
    uint64_t offset;
};

struct signature {
    const char *kernel; /* in OpenCL C */
    const char *symbol; /* in the source, which differs only for SPIR-V */
    const char *title;  /* for people */
    const struct param *params;
    size_t param_count;
    uint64_t required_local[3]; /* from reqd_work_group_size, else 0 */
};

/* Reads a kernel as the rewriter and the device's worker describe it:
 *   {"name", "required_local": [x, y, z], "params": [{"name", "type", "read_only",
 *    "kind": "value|global|constant|local|image|sampler",
 *    "layout": {"size", "fields": [{"name", "scalar": "float", "offset", "count"}]}}]}
 * For SPIR-V there may be "symbol", and a parameter's "holder", "at" and "offset".
 * Without "layout", a built-in type's name gives it. Everything is copied into `arena`. */
bool signature_read(struct signature *signature, const json_t *kernel, struct arena *arena,
                    clroof_error *error);

/* The parameter that is called `name`, or that "arg2" counts to, or the pointer that "arg2+8" finds
 * in that; or NULL. */
const struct param *signature_param(const struct signature *signature, const char *name);

/* The declaration, for messages; for g_free(). */
char *signature_show(const struct signature *signature);

/* The member of the list `kernels` called `wanted`, or the only one if `wanted` is NULL.
 * The error lists those that `path` has. */
const json_t *signature_choose(const json_t *kernels, const char *wanted, const char *path,
                               clroof_error *error);

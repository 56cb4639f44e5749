/* A kernel's parameters, and the layout of the data behind them. */
#ifndef LAUNCH_SIGNATURE_H
#define LAUNCH_SIGNATURE_H

#include "base/arena.h"
#include "base/json.h"
#include "base/text.h"

enum scalar {
    SCALAR_CHAR,
    SCALAR_UCHAR,
    SCALAR_SHORT,
    SCALAR_USHORT,
    SCALAR_INT,
    SCALAR_UINT,
    SCALAR_LONG,
    SCALAR_ULONG,
    SCALAR_HALF,
    SCALAR_FLOAT,
    SCALAR_DOUBLE
};

const char *scalar_name(enum scalar scalar);
size_t scalar_size(enum scalar scalar);
bool scalar_is_float(enum scalar scalar);

/* The value at `bytes`, which need not be aligned. */
double scalar_read(enum scalar scalar, const void *bytes);

/* A run of scalars in an element: a scalar, a vector, or a struct member such as "pos.x". */
struct field {
    const char *name; /* "" outside a struct */
    enum scalar scalar;
    size_t offset, count;
};

/* One element. A size of 0 means that the layout is not known, as for `void *`. */
struct layout {
    size_t size;
    const struct field *fields;
    size_t field_count;
};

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
};

struct signature {
    const char *kernel;
    const struct param *params;
    size_t param_count;
    uint64_t required_local[3]; /* from reqd_work_group_size, else 0 */
};

/* Reads a kernel as the rewriter and device_kernels() describe it:
 *   {"name", "required_local": [x, y, z], "params": [{"name", "type", "read_only",
 *    "kind": "value|global|constant|local|image|sampler",
 *    "layout": {"size", "fields": [{"name", "scalar": "float", "offset", "count"}]}}]}
 * Without "layout", a built-in type's name gives it. Everything is copied into `arena`. */
bool signature_read(struct signature *signature, const json_t *kernel, struct arena *arena,
                    clroof_error *error);

/* Appends the declaration, for messages. */
void signature_show(const struct signature *signature, struct text *out);

/* The member of the list `kernels` called `wanted`, or the only one if `wanted` is NULL.
 * The error lists those that `path` has. */
const json_t *signature_choose(const json_t *kernels, const char *wanted, const char *path,
                               clroof_error *error);

#endif

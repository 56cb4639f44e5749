/* Putting numbers into OpenCL's types. signature.h has what the rest of clroof needs. */
#ifndef LAUNCH_LAYOUT_H
#define LAUNCH_LAYOUT_H

#include "base/expr.h"
#include "launch/signature.h"

bool scalar_is_unsigned(enum scalar scalar);

/* The bits of precision of a floating-point type. */
int scalar_digits(enum scalar scalar);

/* Exact, except that a ulong's top bit becomes the sign. */
struct number scalar_load(enum scalar scalar, const void *bytes);

/* Refuses a number that the type cannot hold. Floating-point types round. */
bool scalar_store(enum scalar scalar, struct number number, void *out, clroof_error *error);

/* Stores `stride` bytes apart, unchecked. The values are real just when the type is. */
void scalars_store(enum scalar scalar, const union word *values, size_t count, unsigned char *out,
                   size_t stride);

/* Whether `name` is a scalar or vector type, and then which. */
bool builtin_type(const char *name, struct field *field);

/* The layout of a scalar or vector; three lanes take the room of four. */
bool layout_of(struct layout *layout, struct field field, struct arena *arena, clroof_error *error);

/* How many scalars an element holds, without padding. */
size_t layout_scalars(const struct layout *layout);

/* Whether an element, padding included, can be seen as an array of one scalar type. */
bool layout_is_uniform(const struct layout *layout);

#endif

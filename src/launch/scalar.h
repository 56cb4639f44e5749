/* OpenCL's scalar types on the host. */
#pragma once

#include <stddef.h>

#include "base/error.h"
#include "base/number.h"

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

#define SCALAR_NAMES "char uchar short ushort int uint long ulong half float double"

const char *scalar_name(enum scalar scalar);
size_t scalar_size(enum scalar scalar);
bool scalar_is_float(enum scalar scalar);

/* The value at `bytes`, which need not be aligned. */
double scalar_read(enum scalar scalar, const void *bytes);

/* The bits of precision of a floating-point type. */
int scalar_digits(enum scalar scalar);

/* Exact, except that a ulong's top bit becomes the sign. */
struct number scalar_load(enum scalar scalar, const void *bytes);

/* Refuses a number that the type cannot hold. Floating-point types round. */
bool scalar_store(enum scalar scalar, struct number number, void *out, clroof_error *error);

/* Stores `stride` bytes apart, unchecked. The values are real just when the type is. */
void scalars_store(enum scalar scalar, const union word *values, size_t count, unsigned char *out,
                   size_t stride);

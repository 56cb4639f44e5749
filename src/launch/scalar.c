#include "launch/scalar.h"

#include <string.h>

#include "launch/refusal.h"

static const struct {
    const char *name;
    size_t size;
} scalars[] = {
    [SCALAR_CHAR] = { "char", 1 },     [SCALAR_UCHAR] = { "uchar", 1 },
    [SCALAR_SHORT] = { "short", 2 },   [SCALAR_USHORT] = { "ushort", 2 },
    [SCALAR_INT] = { "int", 4 },       [SCALAR_UINT] = { "uint", 4 },
    [SCALAR_LONG] = { "long", 8 },     [SCALAR_ULONG] = { "ulong", 8 },
    [SCALAR_HALF] = { "half", 2 },     [SCALAR_FLOAT] = { "float", 4 },
    [SCALAR_DOUBLE] = { "double", 8 },
};

const char *scalar_name(enum scalar scalar)
{
    return scalars[scalar].name;
}

size_t scalar_size(enum scalar scalar)
{
    return scalars[scalar].size;
}

bool scalar_is_float(enum scalar scalar)
{
    return scalar >= SCALAR_HALF;
}

static bool scalar_is_unsigned(enum scalar scalar)
{
    return scalar_name(scalar)[0] == 'u';
}

int scalar_digits(enum scalar scalar)
{
    return scalar == SCALAR_HALF ? 11 : scalar == SCALAR_FLOAT ? 24 : 53;
}

static double half_value(uint16_t bits)
{
    int exponent = bits >> 10 & 31, fraction = bits & 1023;
    double size = exponent == 0   ? ldexp(fraction, -24)
                  : exponent < 31 ? ldexp(fraction + 1024, exponent - 25)
                  : fraction      ? NAN
                                  : INFINITY;
    return bits >> 15 ? -size : size;
}

/* Rounds to nearest, ties to even. A carry out of the fraction raises the exponent by itself. */
static uint16_t half_bits(double value)
{
    uint64_t bits;
    memcpy(&bits, &value, sizeof bits);
    unsigned sign = bits >> 48 & 0x8000;
    double size = fabs(value);
    if (!(size < 65520))
        return sign | (isnan(value) ? 0x7e00 : 0x7c00);
    if (size < 0x1p-14)
        return sign | (unsigned)nearbyint(size * 0x1p24);
    bits = (bits & INT64_MAX) - ((uint64_t)(1023 - 15) << 52);
    return sign | (bits + ((uint64_t)1 << 41) - 1 + (bits >> 42 & 1)) >> 42;
}

struct number scalar_load(enum scalar scalar, const void *bytes)
{
    union {
        uint8_t u8;
        uint16_t u16;
        uint32_t u32;
        int64_t i64;
        float f32;
        double f64;
    } raw = { .i64 = 0 };
    size_t size = scalar_size(scalar);
    memcpy(&raw, bytes, size);
    if (scalar_is_float(scalar))
        return number_real(size == 2 ? half_value(raw.u16) : size == 4 ? raw.f32 : raw.f64);
    if (size == 8)
        return number_integer(raw.i64);
    int64_t value = size == 1 ? raw.u8 : size == 2 ? raw.u16 : raw.u32;
    bool negative = !scalar_is_unsigned(scalar) && value >> (8 * size - 1);
    return number_integer(negative ? value - ((int64_t)1 << 8 * size) : value);
}

double scalar_read(enum scalar scalar, const void *bytes)
{
    /* Whole buffers are read through here, and most hold floats. */
    float single;
    if (scalar == SCALAR_FLOAT)
        return *(float *)memcpy(&single, bytes, sizeof single);
    struct number number = scalar_load(scalar, bytes);
    return scalar == SCALAR_ULONG ? (double)(uint64_t)number.as.integer : number_value(number);
}

#define STORE_EACH(type, value)                                                                    \
    for (size_t k = 0; k < count; k++) {                                                           \
        type narrow = (type)(value);                                                               \
        memcpy(out + k * stride, &narrow, sizeof narrow);                                          \
    }

void scalars_store(enum scalar scalar, const union word *values, size_t count, unsigned char *out,
                   size_t stride)
{
    if (scalar == SCALAR_HALF) {
        STORE_EACH(uint16_t, half_bits(values[k].real))
    } else if (scalar == SCALAR_FLOAT) {
        STORE_EACH(float, values[k].real)
    } else if (scalar_size(scalar) == 1) {
        STORE_EACH(uint8_t, values[k].integer)
    } else if (scalar_size(scalar) == 2) {
        STORE_EACH(uint16_t, values[k].integer)
    } else if (scalar_size(scalar) == 4) {
        STORE_EACH(uint32_t, values[k].integer)
    } else {
        STORE_EACH(uint64_t, values[k].integer)
    }
}

static bool holds(enum scalar scalar, int64_t value)
{
    unsigned bits = 8 * scalar_size(scalar);
    if (scalar_is_unsigned(scalar))
        return value >= 0 && (bits == 64 || value >> bits == 0);
    return bits == 64 || (value >= -((int64_t)1 << (bits - 1)) && value < (int64_t)1 << (bits - 1));
}

bool scalar_store(enum scalar scalar, struct number number, void *out, clroof_error *error)
{
    union word word = { .real = number_value(number) };
    double given = word.real;
    bool fits = scalar_is_float(scalar) ||
                (number_whole(number, &word.integer) && holds(scalar, word.integer));
    if (fits)
        scalars_store(scalar, &word, 1, out, 0);
    if (fits &&
        (!isfinite(given) || !scalar_is_float(scalar) || isfinite(scalar_read(scalar, out))))
        return true;
    return refuse(error, "%.15g does not fit the type %s", given, scalar_name(scalar));
}

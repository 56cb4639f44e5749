/* The default tolerance is a share of the larger of the expected value and the field's typical
 * value. The second matters for sums that cancel: their rounding error follows the size of the
 * terms, however near to zero the result falls. */
#include "run/difference.h"

#include <float.h>
#include <math.h>
#include <string.h>

enum { SHOWN = 5, EXPONENTS = 2200 };

struct tolerance tolerance_from(const clroof_tolerance *given)
{
    if (!given)
        return (struct tolerance){ 0 };
    return given->exact ? (struct tolerance){ -1, -1, 0 }
                        : (struct tolerance){ given->absolute, given->relative, given->ulps };
}

double typical_size(const struct layout *layout, const struct field *field, const void *elements,
                    size_t count)
{
    size_t counts[EXPONENTS] = { 0 }, total = 0, size = scalar_size(field->scalar);
    for (size_t i = 0; i < count; i++)
        for (size_t lane = 0; lane < field->count; lane++) {
            double value = scalar_read(field->scalar, (const char *)elements + i * layout->size +
                                                          field->offset + lane * size);
            if (isfinite(value) && value != 0) {
                counts[ilogb(value) + EXPONENTS / 2]++;
                total++;
            }
        }
    size_t below = 0;
    for (int i = 0; total && i < EXPONENTS; i++) {
        below += counts[i];
        if (2 * below >= total)
            return ldexp(1, i - EXPONENTS / 2);
    }
    return 0;
}

/* A value's place in the order of all values of its type. */
static uint64_t rank_of(enum scalar scalar, const void *bytes)
{
    union {
        uint8_t u8;
        uint16_t u16;
        uint32_t u32;
        uint64_t u64;
    } raw = { 0 };
    size_t size = scalar_size(scalar);
    memcpy(&raw, bytes, size);
    uint64_t bits = size == 1 ? raw.u8 : size == 2 ? raw.u16 : size == 4 ? raw.u32 : raw.u64;
    uint64_t sign = (uint64_t)1 << (8 * size - 1);
    if (scalar_is_float(scalar))
        return bits & sign ? sign - (bits ^ sign) : sign + bits;
    return scalar_name(scalar)[0] == 'u' ? bits : bits ^ sign;
}

struct pair {
    enum scalar scalar;
    double expected, found, typical;
    double absolute, relative, steps;
};

static bool agrees(const struct difference *difference, const struct pair *pair)
{
    struct tolerance given = difference->tolerance;
    bool by_type = given.absolute == 0 && given.relative == 0 && given.ulps == 0;
    if (!scalar_is_float(pair->scalar))
        return by_type && difference->rounded && pair->steps <= 1;
    if (!isfinite(pair->absolute))
        return false;
    if (!by_type)
        return pair->absolute <= given.absolute || pair->relative <= given.relative ||
               pair->steps <= given.ulps;
    /* Devices may flush numbers below the smallest normal one to zero. */
    bool half = pair->scalar == SCALAR_HALF, single = pair->scalar == SCALAR_FLOAT;
    double share = half ? 1e-2 : single ? 1e-4 : 1e-10;
    double tiny = half ? 0x1p-14 : single ? FLT_MIN : DBL_MIN;
    return pair->absolute <= fmax(tiny, share * fmax(fabs(pair->expected), pair->typical));
}

/* JSON has no number for NaN or infinity, and a double cannot hold every 64-bit integer. */
static json_t *value_json(enum scalar scalar, const void *bytes)
{
    double value = scalar_read(scalar, bytes);
    if (!isfinite(value))
        return json_string(isnan(value) ? "nan" : value > 0 ? "inf" : "-inf");
    if (scalar_is_float(scalar))
        return json_real(value);
    if (scalar_size(scalar) < sizeof(int64_t))
        return json_integer((json_int_t)value);
    int64_t whole;
    memcpy(&whole, bytes, sizeof whole);
    return whole < 0 && value > 0 ? json_sprintf("%llu", (unsigned long long)whole)
                                  : json_integer(whole);
}

struct place {
    uint64_t index;
    size_t field, lane;
};

static void show(struct difference *difference, struct place place, const void *expected,
                 const void *found)
{
    const struct field *field = &difference->layout->fields[place.field];
    if (!difference->first)
        difference->first = json_array();
    json_t *entry = append_object(difference->first);
    put_integer(entry, "index", (int64_t)place.index);
    put(entry, "field",
        field->count > 1 ? json_sprintf("%s[%zu]", field->name, place.lane)
                         : json_text(field->name));
    put(entry, "expected", value_json(field->scalar, expected));
    put(entry, "found", value_json(field->scalar, found));
}

static void add_unequal(struct difference *difference, struct place place, const void *expected,
                        const void *found)
{
    enum scalar scalar = difference->layout->fields[place.field].scalar;
    struct pair pair = { .scalar = scalar,
                         .expected = scalar_read(scalar, expected),
                         .found = scalar_read(scalar, found),
                         .typical = difference->typical[place.field] };
    difference->unequal++;
    if (isnan(pair.expected) && isnan(pair.found))
        return;
    uint64_t a = rank_of(scalar, expected), b = rank_of(scalar, found);
    pair.steps = (double)(a > b ? a - b : b - a);
    pair.absolute = scalar_is_float(scalar) ? fabs(pair.expected - pair.found) : pair.steps;
    if (!isfinite(pair.absolute))
        pair.absolute = pair.steps = INFINITY;
    pair.relative = pair.absolute == 0 ? 0 : pair.absolute / fabs(pair.expected);
    difference->max_absolute = fmax(difference->max_absolute, pair.absolute);
    difference->max_relative = fmax(difference->max_relative, pair.relative);
    difference->max_ulps = fmax(difference->max_ulps, pair.steps);
    if (!agrees(difference, &pair) && difference->differing++ < SHOWN)
        show(difference, place, expected, found);
}

void difference_add(struct difference *difference, uint64_t start, const void *expected,
                    const void *found, size_t count)
{
    const struct layout *layout = difference->layout;
    for (size_t f = 0; f < layout->field_count; f++)
        difference->values += count * layout->fields[f].count;
    if (memcmp(expected, found, count * layout->size) == 0)
        return;
    for (size_t i = 0; i < count; i++)
        for (size_t f = 0; f < layout->field_count; f++) {
            const struct field *field = &layout->fields[f];
            size_t size = scalar_size(field->scalar), at = i * layout->size + field->offset;
            for (size_t lane = 0; lane < field->count; lane++, at += size) {
                const char *a = (const char *)expected + at, *b = (const char *)found + at;
                if (memcmp(a, b, size) != 0)
                    add_unequal(difference, (struct place){ start + i, f, lane }, a, b);
            }
        }
}

void difference_finish(struct difference *difference, json_t *entry)
{
    put_integer(entry, "values", (int64_t)difference->values);
    put_integer(entry, "differing", (int64_t)difference->differing);
    put_number(entry, "max_absolute", difference->max_absolute);
    put_number(entry, "max_relative", difference->max_relative);
    put_number(entry, "max_ulps", difference->max_ulps);
    put(entry, "first", difference->first ? difference->first : json_array());
    difference->first = NULL;
}

/* The default tolerance is a share of the larger of the expected value and the field's typical
 * value. The second matters for sums that cancel: their rounding error follows the size of the
 * terms, however near to zero the result falls. */
#include "run/difference.h"

#include <float.h>
#include <inttypes.h>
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
    static const enum scalar raw[] = {
        [1] = SCALAR_UCHAR, [2] = SCALAR_USHORT, [4] = SCALAR_UINT, [8] = SCALAR_ULONG
    };
    size_t size = scalar_size(scalar);
    uint64_t bits = (uint64_t)scalar_load(raw[size], bytes).as.integer;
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

static struct literal word_literal(struct arena *arena, const char *word)
{
    return (struct literal){ arena_printf(arena, "\"%s\"", word), word, NAN };
}

/* JSON has no number for NaN or infinity, and a double cannot hold every 64-bit integer. */
static struct literal literal_at(struct arena *arena, enum scalar scalar, const void *bytes)
{
    double value = scalar_read(scalar, bytes);
    if (!isfinite(value))
        return word_literal(arena, isnan(value) ? "nan" : value > 0 ? "inf" : "-inf");
    if (scalar_is_float(scalar)) {
        char exact[G_ASCII_DTOSTR_BUF_SIZE], rounded[G_ASCII_DTOSTR_BUF_SIZE];
        g_ascii_formatd(exact, sizeof exact, "%.16e", value);
        g_ascii_formatd(rounded, sizeof rounded, "%.15g", value);
        return (struct literal){ arena_string(arena, exact), arena_string(arena, rounded), value };
    }
    int64_t whole = scalar_load(scalar, bytes).as.integer;
    if (whole < 0 && value > 0)
        return word_literal(arena, arena_printf(arena, "%" PRIu64, (uint64_t)whole));
    const char *digits = arena_printf(arena, "%" PRId64, whole);
    return (struct literal){ digits, digits, value };
}

struct position {
    uint64_t index;
    size_t field, lane;
};

static void show(const struct difference *difference, struct position at, const void *expected,
                 const void *found)
{
    struct arena *arena = difference->arena;
    const struct field *field = &difference->layout->fields[at.field];
    LIST_ADD(arena, &difference->tally->first,
             { .index = at.index,
               .field = field->count > 1 ? arena_printf(arena, "%s[%zu]", field->name, at.lane)
                                         : arena_string(arena, field->name),
               .expected = literal_at(arena, field->scalar, expected),
               .found = literal_at(arena, field->scalar, found) });
}

static void add_unequal(const struct difference *difference, struct position at,
                        const void *expected, const void *found)
{
    enum scalar scalar = difference->layout->fields[at.field].scalar;
    struct pair pair = { .scalar = scalar,
                         .expected = scalar_read(scalar, expected),
                         .found = scalar_read(scalar, found),
                         .typical = difference->typical[at.field] };
    struct buffer_check *tally = difference->tally;
    tally->identical = false;
    if (isnan(pair.expected) && isnan(pair.found))
        return;
    uint64_t a = rank_of(scalar, expected), b = rank_of(scalar, found);
    pair.steps = (double)(a > b ? a - b : b - a);
    pair.absolute = scalar_is_float(scalar) ? fabs(pair.expected - pair.found) : pair.steps;
    if (!isfinite(pair.absolute))
        pair.absolute = pair.steps = INFINITY;
    pair.relative = pair.absolute == 0 ? 0 : pair.absolute / fabs(pair.expected);
    tally->max_absolute = fmax(tally->max_absolute, pair.absolute);
    tally->max_relative = fmax(tally->max_relative, pair.relative);
    tally->max_ulps = fmax(tally->max_ulps, pair.steps);
    if (!agrees(difference, &pair) && tally->differing++ < SHOWN)
        show(difference, at, expected, found);
}

void difference_add(const struct difference *difference, uint64_t start, const void *expected,
                    const void *found, size_t count)
{
    const struct layout *layout = difference->layout;
    for (size_t f = 0; f < layout->field_count; f++)
        difference->tally->values += count * layout->fields[f].count;
    if (memcmp(expected, found, count * layout->size) == 0)
        return;
    for (size_t i = 0; i < count; i++)
        for (size_t f = 0; f < layout->field_count; f++) {
            const struct field *field = &layout->fields[f];
            size_t size = scalar_size(field->scalar), at = i * layout->size + field->offset;
            for (size_t lane = 0; lane < field->count; lane++, at += size) {
                const char *a = (const char *)expected + at, *b = (const char *)found + at;
                if (memcmp(a, b, size) != 0)
                    add_unequal(difference, (struct position){ start + i, f, lane }, a, b);
            }
        }
}

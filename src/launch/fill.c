#include "launch/fill.h"

#include <inttypes.h>
#include <string.h>

#include "base/random.h"
#include "launch/contents.h"
#include "launch/refusal.h"

/* The scalars of one lane in a block of elements, numbered as in a plain array of their type.
 * Random `float4` data is then the same as random `float` data. */
struct stretch {
    uint64_t first, stride;
    size_t count;
};

static void make_random(const struct fill_rule *rule, uint64_t seed, struct stretch at,
                        union word *out)
{
    enum scalar scalar = rule->field.scalar;
    if (scalar_is_float(scalar)) {
        /* No more bits than the type has, so that nothing rounds up to 1. */
        int bits = scalar_digits(scalar);
        double low = rule->first.real, unit = ldexp(rule->step.real, -bits);
        for (size_t k = 0; k < at.count; k++)
            out[k].real =
                low +
                unit * (double)(int64_t)(random_at(seed, at.first + k * at.stride) >> (64 - bits));
        return;
    }
    uint64_t low = (uint64_t)rule->first.integer, width = (uint64_t)rule->step.integer;
    for (size_t k = 0; k < at.count; k++) {
        uint64_t bits = random_at(seed, at.first + k * at.stride);
        out[k].integer = (int64_t)(low + (width >> 24 ? bits % width : (bits >> 24) * width >> 40));
    }
}

static void make_ramp(const struct fill_rule *rule, struct stretch at, union word *out)
{
    union word first = rule->first, step = rule->step;
    if (step.integer == 0)
        for (size_t k = 0; k < at.count; k++)
            out[k] = first;
    else if (scalar_is_float(rule->field.scalar))
        for (size_t k = 0; k < at.count; k++)
            out[k].real = first.real + step.real * (double)(at.first + k * at.stride);
    else
        for (size_t k = 0; k < at.count; k++)
            out[k].integer = (int64_t)((uint64_t)first.integer +
                                       (uint64_t)step.integer * (at.first + k * at.stride));
}

static bool make_expression(const struct fill_rule *rule, uint64_t first, size_t count,
                            union word *out, clroof_error *error)
{
    bool real = rule->expr->is_real, wanted = scalar_is_float(rule->field.scalar);
    if (!expr_run(rule->expr, first, count, out, error))
        return false;
    for (size_t k = 0; wanted && !real && k < count; k++)
        out[k].real = (double)out[k].integer;
    for (size_t k = 0; real && !wanted && k < count; k++) {
        if (!(fabs(out[k].real) < 0x1p63))
            return refuse(error, "its fill is %g at i = %" PRIu64 ", which is no %s", out[k].real,
                          first + k, scalar_name(rule->field.scalar));
        out[k].integer = (int64_t)out[k].real;
    }
    return true;
}

static bool apply_rule(const struct plan_arg *arg, const struct fill_rule *rule, uint64_t first,
                       size_t count, unsigned char *out, clroof_error *error)
{
    union word words[EXPR_BLOCK];
    size_t size = scalar_size(rule->field.scalar), element = arg->layout.size;
    if (rule->kind == RULE_EXPRESSION && !make_expression(rule, first, count, words, error))
        return false;
    /* In a packed struct of mixed types, only bytes give each scalar a number of its own. */
    size_t unit = element % size || arg->layout.field_count > 1 ? 1 : size;
    if (rule->kind == RULE_RAMP && rule->step.integer != 0)
        unit = size;
    for (size_t lane = 0; lane < rule->field.count; lane++) {
        size_t offset = rule->field.offset + lane * size;
        struct stretch at = { (first * element + offset) / unit, element / unit, count };
        if (rule->kind == RULE_RANDOM)
            make_random(rule, arg->contents->seed, at, words);
        else if (rule->kind == RULE_RAMP)
            make_ramp(rule, at, words);
        scalars_store(rule->field.scalar, words, count, out + offset, element);
    }
    return true;
}

static bool generate(const struct plan_arg *arg, uint64_t first, size_t count, unsigned char *out,
                     clroof_error *error)
{
    for (size_t done = 0; done < count; done += EXPR_BLOCK) {
        size_t block = MIN(count - done, EXPR_BLOCK);
        unsigned char *at = memset(out + done * arg->layout.size, 0, block * arg->layout.size);
        for (size_t i = 0; i < arg->contents->rule_count; i++)
            if (!apply_rule(arg, &arg->contents->rules[i], first + done, block, at, error))
                return false;
    }
    return true;
}

static bool convert(enum scalar from, const void *bytes, enum scalar to, void *out,
                    clroof_error *error)
{
    if (from == to)
        return memcpy(out, bytes, scalar_size(to)) != NULL;
    struct number number = scalar_load(from, bytes);
    if (from == SCALAR_ULONG && number.as.integer < 0)
        number = number_real(scalar_read(from, bytes));
    return scalar_store(to, number, out, error);
}

static bool read_array(const struct plan_arg *arg, uint64_t first, size_t count, unsigned char *out,
                       clroof_error *error)
{
    const struct datafile *file = arg->contents->file;
    enum scalar scalar = arg->layout.fields[0].scalar;
    size_t lanes = arg->contents->file_lanes, size = scalar_size(scalar);
    if (file->scalar == scalar && lanes * size == arg->layout.size)
        return datafile_read(file, first * lanes, count * lanes, out, error);
    g_autofree unsigned char *raw = g_try_malloc_n(count * lanes, scalar_size(file->scalar));
    const unsigned char *next = raw;
    bool ok =
        raw ? datafile_read(file, first * lanes, count * lanes, raw, error) : fail_memory(error);
    memset(out, 0, count * arg->layout.size);
    for (size_t k = 0; ok && k < count; k++) {
        for (size_t lane = 0; ok && lane < lanes; lane++, next += scalar_size(file->scalar))
            ok = convert(file->scalar, next, scalar, out + k * arg->layout.size + lane * size,
                         error);
        if (!ok)
            error_set(error, error->status, "%s, element %" PRIu64 ": %s", file->path, first + k,
                      error->message);
    }
    return ok;
}

static bool fill_elements(const struct plan_arg *arg, uint64_t first, size_t count,
                          unsigned char *out, clroof_error *error)
{
    return (arg->contents->file ? read_array : generate)(arg, first, count, out, error);
}

/* Elements that the stretch cuts through are made aside. */
static bool fill_bytes(const struct plan_arg *arg, uint64_t offset, unsigned char *out, size_t size,
                       clroof_error *error)
{
    enum { STEP_BYTES = 8 << 20 };
    size_t element = arg->layout.size;
    g_autofree unsigned char *aside = g_try_malloc(element);
    bool ok = aside || fail_memory(error);
    for (size_t done = 0, step; ok && done < size; done += step) {
        size_t skipped = (offset + done) % element, left = size - done;
        uint64_t first = (offset + done) / element;
        step = MIN(left, STEP_BYTES) / element * element;
        if (skipped == 0 && step > 0) {
            ok = fill_elements(arg, first, step / element, out + done, error);
            continue;
        }
        step = MIN(element - skipped, left);
        ok = fill_elements(arg, first, 1, aside, error);
        memcpy(out + done, aside + skipped, step);
    }
    return ok;
}

bool plan_fill(const struct plan_arg *arg, uint64_t offset, void *out, size_t size,
               clroof_error *error)
{
    const struct contents *contents = arg->contents;
    if (!contents || !contents->rules) {
        uint64_t left = contents && contents->bytes > offset ? contents->bytes - offset : 0;
        size_t given = (size_t)MIN(left, size);
        memset((char *)out + given, 0, size - given);
        size = given;
    }
    if (size == 0)
        return true;
    if (contents->data)
        return memcpy(out, contents->data + offset, size) != NULL;
    bool ok = contents->file && !contents->file_lanes
                  ? datafile_read(contents->file, offset, size, out, error)
                  : fill_bytes(arg, offset, out, size, error);
    return within(ok, "argument", arg->param->name, error);
}

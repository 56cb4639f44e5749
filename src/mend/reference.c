#include "mend/reference.h"

#include <float.h>

#include "base/text.h"

enum { CHUNK_BYTES = 256 << 10 };

/* An inexact change may be off by this share of a buffer's largest value. Rounding to a coarse
 * integer, such as a pixel's, may also tip by one. */
static const double allowed_share = 1e-3, coarse_steps = 100;

/* Flushing subnormal numbers is meant to lose them, and so what they add up to. */
static const double flushed_error = FLT_MIN / FLT_EPSILON;

/* The finite values in a buffer. */
struct span {
    double least, most;
    bool whole; /* they are integers */
};

static void widen(struct span *span, const struct layout *layout, const char *element)
{
    for (const struct field *field = layout->fields; field < layout->fields + layout->field_count;
         field++) {
        size_t size = scalar_size(field->scalar);
        span->whole = span->whole && !scalar_is_float(field->scalar);
        for (size_t lane = 0; lane < field->count; lane++) {
            double value = scalar_read(field->scalar, element + field->offset + lane * size);
            if (isfinite(value)) {
                span->least = MIN(span->least, value);
                span->most = MAX(span->most, value);
            }
        }
    }
}

/* Unless it is wanted `whole`, it stops once values are seen to differ. */
static bool read_span(const struct run *run, size_t index, bool whole, struct span *span,
                      clroof_error *error)
{
    const struct plan_arg *arg = &run->plan.args[index];
    size_t size = arg->layout.size, stride = (CHUNK_BYTES / size + 1) * size;
    g_autofree char *chunk = g_malloc(stride);
    *span = (struct span){ INFINITY, -INFINITY, true };
    for (uint64_t at = 0; at < arg->bytes && (whole || span->least >= span->most); at += stride) {
        size_t bytes = MIN(stride, arg->bytes - at);
        if (!device_read(run->device, run->arguments.each[index].object, at, chunk, bytes, error))
            return false;
        for (size_t offset = 0; offset + size <= bytes; offset += size)
            widen(span, &arg->layout, chunk + offset);
    }
    return true;
}

/* Looks at the outputs that are on the device. What is allowed takes reading them `whole`. */
static bool survey(struct reference *reference, bool whole, clroof_error *error)
{
    struct run *run = reference->run;
    bool varied = false;
    for (size_t i = 0; i < run->plan.arg_count; i++) {
        const struct plan_arg *arg = &run->plan.args[i];
        struct span span;
        if (!run->arguments.each[i].pristine)
            continue;
        if (arg->param->kind == PARAM_IMAGE || !arg->layout.field_count) {
            varied = true;
            continue;
        }
        if (!read_span(run, i, whole, &span, error))
            return false;
        double largest = fmax(0, fmax(span.most, -span.least));
        /* A lone value, such as a total, cannot vary. */
        varied =
            varied || span.least < span.most || (arg->bytes == arg->layout.size && largest > 0);
        if (whole)
            LIST_ADD(&run->arena, &reference->allowed,
                     { arg->param->name,
                       fmax(allowed_share * largest, span.whole && largest >= coarse_steps) });
    }
    if (!varied)
        reference->weakness = "this launch writes one value everywhere, or none that is finite";
    return true;
}

static const struct check *compare(struct reference *reference, handle call, clroof_error *error)
{
    struct run *run = reference->run;
    return run_launch(run, call, error)
               ? outputs_compare(reference->outputs, &run->arguments, NULL, &run->arena, error)
               : NULL;
}

bool reference_fill(struct reference *reference, clroof_error *error)
{
    struct run *run = reference->run;
    if (!run_launch(run, run->call, error) || !survey(reference, false, error) ||
        !(reference->outputs = outputs_save(&run->arguments, error)))
        return false;
    bool idle;
    if (!arguments_restore(&run->arguments, error) ||
        !outputs_identical(reference->outputs, &run->arguments, &idle, error))
        return false;
    if (idle)
        reference->weakness = "this launch leaves its buffers as they were";
    return true;
}

static bool is_allowed(const struct reference *reference, const struct mending *change,
                       const struct buffer_check *buffer)
{
    if (change->mends & MEND_FLUSH_SUBNORMALS && buffer->max_absolute <= flushed_error)
        return true;
    LIST_EACH (allowed, &reference->allowed)
        if (text_equal(allowed->name, buffer->name) && buffer->max_absolute <= allowed->value)
            return true;
    return !buffer->differing;
}

static const char *flaw_of(const struct reference *reference, const struct mending *change,
                           const struct check *check)
{
    struct arena *arena = &reference->run->arena;
    bool inexact = change->mends & INEXACT_MENDS;
    if (inexact && reference->weakness)
        return arena_printf(arena, "its error cannot be judged, since %s", reference->weakness);
    if (check->identical || (check->matches && reference->inexact))
        return NULL;
    if (check->matches)
        return reference->repeat->identical
                   ? "it changes the output's rounding, which --inexact allows"
                   : "the kernel's own rounding changes from run to run, which --inexact allows";
    if (!reference->repeat->matches)
        return "it cannot be checked, since the kernel's own output changes from run to run";
    LIST_EACH (buffer, &check->buffers)
        if (inexact ? !is_allowed(reference, change, buffer) : buffer->differing > 0)
            return arena_printf(arena, "it gives other values in `%s`, by up to %.3g", buffer->name,
                                isnan(buffer->max_absolute) ? INFINITY : buffer->max_absolute);
    return NULL;
}

bool reference_compare(struct reference *reference, const struct mending *change, handle call,
                       struct likeness *likeness, clroof_error *error)
{
    const struct check *check = reference->outputs || reference_fill(reference, error)
                                    ? compare(reference, call, error)
                                    : NULL;
    if (!check)
        return false;
    if (!check->identical && !reference->repeat &&
        !(reference->repeat = compare(reference, reference->run->call, error)))
        return false;
    if (!check->matches && change->mends & INEXACT_MENDS && !reference->allowed.count &&
        (!run_launch(reference->run, reference->run->call, error) ||
         !survey(reference, true, error)))
        return false;
    *likeness = (struct likeness){ .exact = check->identical && !(change->mends & INEXACT_MENDS),
                                   .flaw = flaw_of(reference, change, check) };
    LIST_EACH (buffer, &check->buffers) {
        likeness->max_absolute = fmax(likeness->max_absolute, buffer->max_absolute);
        likeness->max_relative = fmax(likeness->max_relative, buffer->max_relative);
    }
    return true;
}

void reference_free(struct reference *reference)
{
    g_clear_pointer(&reference->outputs, outputs_free);
}

#include "command/analyze/timing.h"

#include <math.h>

#include "base/progress.h"

enum form { FULL, CONTROL, MEMORY, GLOBAL, MATH, MATH_UNGUARDED, EMPTY, FORM_COUNT };

/* No one way of keeping the math variant's results alive is free on every CPU driver. */
static const struct {
    const char *variant, *label;
} forms[FORM_COUNT] = {
    [CONTROL] = { "control", "control" },
    [MEMORY] = { "memory", "memory" },
    [GLOBAL] = { "global", "global" },
    [MATH] = { "math", "math" },
    [MATH_UNGUARDED] = { "math", "math-unguarded" },
    [EMPTY] = { "empty", "empty" },
};

struct lineup {
    handle calls[FORM_COUNT], sink;
    bool dropped[FORM_COUNT];
};

uint64_t eviction_bytes(const struct device *device, const struct roof *roof)
{
    size_t caches = roof && !roof->projected ? roof->caches.count : 0;
    double measured = caches ? roof->caches.items[caches - 1].bytes : NAN;
    const struct device_facts *facts = device_facts(device);
    double wanted = 4 * fmax(isnan(measured) ? 64 << 20 : measured, facts->cache_bytes);
    return (uint64_t)fmin(wanted, facts->max_buffer_bytes / 2);
}

/* What is only written needs no restoring, and leaving it alone keeps the caches as a loop of
 * launches would have them. */
static bool is_read(const struct analysis *analysis, size_t argument)
{
    for (size_t i = 0; i < analysis->run.outline.object_count; i++) {
        const struct object *object = &analysis->run.outline.objects[i];
        if (object->read && object->param >= 0 &&
            (object->param == (int)argument ||
             analysis->run.plan.args[object->param].same_as == (int)argument))
            return true;
    }
    return !analysis->run.rewriter;
}

bool timing_policy(struct analysis *analysis, struct timer_policy *policy, clroof_error *error)
{
    struct copy *copies =
        arena_array(&analysis->arena, analysis->run.plan.arg_count, sizeof *copies);
    (void)error;
    *policy = (struct timer_policy){
        .budget_s = analysis->request->budget_s,
        .restore = copies,
        .evict_bytes =
            analysis->options->cold ? eviction_bytes(analysis->run.device, analysis->roof) : 0,
    };
    for (size_t i = 0; i < analysis->run.plan.arg_count; i++) {
        const struct argument *argument = &analysis->run.arguments.each[i];
        if (argument->pristine && is_read(analysis, i))
            copies[policy->restore_count++] = (struct copy){ argument->pristine, argument->object };
    }
    return true;
}

static bool uses_local_memory(const struct outline *outline)
{
    for (size_t i = 0; i < outline->site_count; i++)
        if (outline->sites[i].space == SPACE_LOCAL)
            return true;
    return false;
}

static bool is_wanted(const struct analysis *analysis, enum form form)
{
    if (form == FULL || !analysis->run.rewriter)
        return form == FULL;
    return form == GLOBAL           ? uses_local_memory(&analysis->run.outline)
           : form == MATH_UNGUARDED ? device_is(analysis->run.device, DEVICE_CPU)
                                    : true;
}

/* The share of the whole kernel's `what` that a variant still has. */
static double remaining(const struct analysis *analysis, const json_t *variant, const char *what)
{
    const json_t *kept = get(variant, what),
                 *all = get(get(analysis->run.description, "whole"), what);
    double part = 0, whole = 0;
    for (size_t i = 0; i < analysis->run.outline.block_count; i++) {
        double count = (double)analysis->run.outline.blocks[i].count;
        part += count * json_number_value(json_array_get(kept, i));
        whole += count * json_number_value(json_array_get(all, i));
    }
    return whole > 0 ? part / whole : 0;
}

static handle bind_variant(struct analysis *analysis, enum form form, handle sink,
                           clroof_error *error)
{
    static const uint32_t zero = 0, seed = 0x3e99999a;
    json_t *reply = NULL, *settings = json_pack("{sb}", "unguarded", form == MATH_UNGUARDED);
    handle program = variant_build(&analysis->run, forms[form].variant, forms[form].label, settings,
                                   &reply, error);
    if (program && form == MEMORY)
        analysis->timings.math_in_memory = remaining(analysis, reply, "operations");
    if (program && form == MATH)
        analysis->timings.memory_in_math = remaining(analysis, reply, "bytes");
    json_decref(reply);
    struct call_arg extra[] = { ARG_OBJECT(sink), ARG_VALUE(zero), ARG_VALUE(seed) };
    return run_bind(&analysis->run, program, extra, form == CONTROL ? 0 : COUNT(extra), error);
}

static struct variant_time *entry_of(const struct analysis *analysis, enum form form)
{
    struct variant_times *all = &analysis->kernel->variants;
    struct variant_time *entries[FORM_COUNT] = {
        [CONTROL] = &all->control, [MEMORY] = &all->memory,       [GLOBAL] = &all->global,
        [MATH] = &all->math,       [MATH_UNGUARDED] = &all->math, [EMPTY] = &all->empty,
    };
    return entries[form];
}

static bool start_lineup(struct analysis *analysis, struct lineup *lineup, clroof_error *error)
{
    double largest = device_facts(analysis->run.device)->max_group;
    uint64_t bytes = SINK_GROUPS * (uint64_t)(largest > 0 ? largest : 8192) * sizeof(uint32_t);
    lineup->calls[FULL] = analysis->run.call;
    lineup->sink = run_own(&analysis->run, device_buffer(analysis->run.device, bytes, error));
    return lineup->sink != 0;
}

/* A variant that fails is dropped. If it took the driver with it, the others start again. */
static bool line_up(struct analysis *analysis, struct lineup *lineup, clroof_error *error)
{
    if (!start_lineup(analysis, lineup, error))
        return false;
    for (enum form form = CONTROL; form < FORM_COUNT; form++) {
        if (lineup->calls[form] || lineup->dropped[form] || !is_wanted(analysis, form))
            continue;
        handle call = bind_variant(analysis, form, lineup->sink, error);
        if (run_launch(&analysis->run, call, error)) {
            lineup->calls[form] = call;
            continue;
        }
        lineup->dropped[form] = true;
        entry_of(analysis, form)->set_aside = arena_string(analysis->kept, error->message);
        if (device_alive(analysis->run.device))
            continue;
        for (size_t i = 0; i < FORM_COUNT; i++)
            lineup->calls[i] = 0;
        return analysis_recover(analysis, error) && line_up(analysis, lineup, error);
    }
    return true;
}

static double record(struct analysis *analysis, enum form form, const struct timed *item)
{
    struct variant_time *entry = entry_of(analysis, form);
    if (!item)
        return NAN;
    entry->median_s = item->time.median;
    entry->spread = item->time.spread;
    entry->set_aside = form != CONTROL && is_too_slow(item->time.median, &analysis->timings)
                           ? "it is slower than the kernel, so it bounds nothing"
                           : NULL;
    return item->time.median;
}

static void record_all(struct analysis *analysis, const struct timed *const *timed)
{
    struct timings *timings = &analysis->timings;
    const struct timed *math = timed[MATH], *other = timed[MATH_UNGUARDED];
    analysis->kernel->time = timer_result(analysis->run.device, timed[FULL], analysis->kept);
    analysis->kernel->time.cold = maybe_of(analysis->options->cold);
    timings->full = timed[FULL]->time.median;
    timings->control = record(analysis, CONTROL, timed[CONTROL]);
    timings->memory = record(analysis, MEMORY, timed[MEMORY]);
    timings->global =
        record(analysis, GLOBAL, timed[is_wanted(analysis, GLOBAL) ? GLOBAL : MEMORY]);
    timings->math = record(
        analysis, MATH, !math || (other && other->time.median < math->time.median) ? other : math);
    timings->empty = record(analysis, EMPTY, timed[EMPTY]);
    if (timer_doubt(analysis->run.device))
        ANALYSIS_NOTE(analysis, "Times are by the host's clock, since %s.",
                      timer_doubt(analysis->run.device));
}

bool time_kernel(struct analysis *analysis, clroof_error *error)
{
    struct lineup lineup = { .calls[CONTROL] = analysis->run.rewriter ? analysis->control : 0 };
    const struct timed *timed[FORM_COUNT] = { 0 };
    struct timed *items = arena_array(&analysis->arena, FORM_COUNT, sizeof *items);
    if (!line_up(analysis, &lineup, error))
        return false;
    size_t count = 1;
    items[0].call = lineup.calls[FULL];
    timed[FULL] = &items[0];
    for (size_t form = CONTROL; form < FORM_COUNT; form++) {
        if (lineup.calls[form]) {
            items[count].call = lineup.calls[form];
            timed[form] = &items[count++];
        }
    }
    progress(analysis->options, "timing");
    struct timer_policy policy;
    if (!timing_policy(analysis, &policy, error))
        return false;
    policy.launched = true;
    if (!timer_measure(analysis->run.device, items, count, &policy, error))
        return false;
    analysis->control = lineup.calls[CONTROL];
    record_all(analysis, timed);
    return true;
}

bool emit_untimed(struct analysis *analysis, clroof_error *error)
{
    for (enum form form = MEMORY; form < FORM_COUNT; form++)
        if (is_wanted(analysis, form) && form != MATH_UNGUARDED &&
            !variant_build(&analysis->run, forms[form].variant, NULL, NULL, NULL, error))
            return false;
    return true;
}

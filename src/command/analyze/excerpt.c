#include "command/analyze/excerpt.h"

#include <string.h>

#include "device/builders.h"
#include "run/foresee.h"
#include "run/slices.h"
#include "run/variant.h"

enum { PATIENCE = 4 };

static json_t *settings_for(const struct run *run, const uint64_t local[3])
{
    return json_pack("{sb sb so}", "sliced", true, "whole", groups_talk(&run->outline), "local",
                     json_integers(local, 3));
}

/* The rehearsal is of one group, which is not in the sample and has no room in the log. */
void foresee_trace(struct run *run)
{
    static const uint64_t groups[4] = { 1, 1, 1, 1 };
    static const uint32_t zero = 0;
    static const struct slice whole = { 0 };
    struct call_arg scratch = ARG_SCRATCH(1 << 20), none = ARG_VALUE(zero);
    struct call_arg extra[] = { ARG_VALUE(groups), scratch,         scratch, none, none, none, none,
                                scratch,           ARG_VALUE(whole) };
    json_t *settings = settings_for(run, run->local);
    put_flag(settings, "quick", variant_may_be_quick(run, run->local));
    variant_foresee(run, "trace", settings, groups_talk(&run->outline) ? NULL : run->local, extra,
                    COUNT(extra));
}

void foresee_census(struct run *run)
{
    variant_foresee(run, "census", settings_for(run, run->local), NULL, NULL, 0);
}

static bool is_brief(const struct run *run, const struct traffic *traffic, uint64_t groups)
{
    /* What takes about as long to run unoptimised as one access takes to optimise. */
    static const double instructions_per_site = 5e6;
    double instructions = 0;
    LIST_EACH (block, &run->outline.blocks)
        instructions += (double)block->count * block->instructions;
    if (!groups_talk(&run->outline))
        instructions *= fmin(1, (double)groups / (double)traffic->groups);
    return instructions < instructions_per_site * (double)run->outline.sites.count;
}

handle excerpt_build(struct run *run, const struct traffic *traffic, const char *variant,
                     uint64_t groups, clroof_error *error)
{
    json_t *settings = settings_for(run, traffic->local);
    put_flag(settings, "quick",
             variant_may_be_quick(run, traffic->local) && is_brief(run, traffic, groups));
    return variant_build(run, variant, NULL, settings, error);
}

bool excerpt_launch(const struct run *run, const struct traffic *traffic, handle program,
                    uint64_t groups, const struct call_arg *extra, size_t extra_count,
                    clroof_error *error)
{
    bool whole = groups_talk(&run->outline);
    struct range range = run->plan.range;
    uint64_t all_groups[4] = { 1, 1, 1, 1 };
    for (unsigned i = 0; i < range.dimensions; i++) {
        range.local[i] = traffic->local[i];
        all_groups[i] = range.global[i] / range.local[i];
        if (!whole)
            range.global[i] = range.local[i] * (i == 0 ? groups : 1);
    }
    g_autofree struct call_arg *args = g_new(struct call_arg, 1 + extra_count);
    args[0] = ARG_VALUE(all_groups);
    memcpy(args + 1, extra, extra_count * sizeof *extra);
    struct sliced_launch launch = { program, range, args, 1 + extra_count, PATIENCE };
    return (!whole || arguments_restore(&run->arguments, error)) &&
           slices_launch(run, &launch, error);
}

handle excerpt_input(struct device *device, const void *data, size_t bytes, clroof_error *error)
{
    handle buffer = device_buffer(device, bytes, error);
    if (buffer && device_write(device, buffer, 0, data, bytes, error))
        return buffer;
    device_release(device, buffer);
    return 0;
}

static handle limits_input(const struct run *run, const uint32_t *limits, clroof_error *error)
{
    size_t bytes = run->outline.blocks.count * sizeof *limits;
    g_autofree uint32_t *none = limits ? NULL : memset(g_malloc(bytes), 0xff, bytes);
    return excerpt_input(run->device, limits ? limits : none, bytes, error);
}

uint64_t *excerpt_logs(const struct run *run, const struct traffic *traffic, handle program,
                       const struct log_request *request, clroof_error *error)
{
    struct device *device = run->device;
    size_t items = request->count * traffic->local[0] * traffic->local[1] * traffic->local[2];
    size_t bytes = items * request->capacity * sizeof(uint64_t);
    g_autofree uint64_t *words = g_try_malloc(bytes);
    if (!words) {
        fail_memory(error);
        return NULL;
    }
    handle log = device_buffer(device, bytes, error);
    handle limits = log ? limits_input(run, request->limits, error) : 0;
    handle list =
        limits ? excerpt_input(device, request->groups, request->count * sizeof(uint64_t), error)
               : 0;
    struct call_arg extra[] = { ARG_OBJECT(log),           ARG_OBJECT(list),
                                ARG_VALUE(request->count), ARG_VALUE(request->capacity),
                                ARG_VALUE(request->dense), ARG_VALUE(request->seed),
                                ARG_OBJECT(limits) };
    bool done = list &&
                excerpt_launch(run, traffic, program, request->count, extra, COUNT(extra), error) &&
                device_read(device, log, 0, words, bytes, error);
    device_release(device, list);
    device_release(device, limits);
    device_release(device, log);
    return done ? g_steal_pointer(&words) : NULL;
}

uint64_t longest_log(const uint64_t *words, size_t items, size_t capacity)
{
    uint64_t longest = 0;
    for (size_t i = 0; i < items; i++)
        longest = MAX(longest, words[i * capacity]);
    return longest;
}

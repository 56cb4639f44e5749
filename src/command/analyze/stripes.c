#include "command/analyze/stripes.h"

#include "base/progress.h"
#include "base/units.h"
#include "command/analyze/timing.h"
#include "run/slices.h"

enum { STRIPES = 4, WAVES = 4, GPU_UNIT_ITEMS = 2048 };

/* Stripes cost further builds, which a CPU's driver is slow over. */
static const double long_on_gpu_s = 0.1, long_on_cpu_s = 0.5;
static const double stripe_s = 0.01, most_share = 0.25, fairness = 0.1;

struct stripes {
    struct slice slices[STRIPES];
    double share; /* of the groups; 0 if there are none to be had */
};

/* Each lasts long enough, and fills the device several times over, so that its ends weigh little.
 */
static struct stripes plan_stripes(const struct run *run)
{
    struct stripes stripes = { 0 };
    const struct range *range = &run->plan.range;
    uint64_t groups[3] = { 1, 1, 1 };
    bool on_cpu = device_is(run->device, DEVICE_CPU);
    double seconds = device_last_launch_s(run->device, run->call);
    if (!(seconds > (on_cpu ? long_on_cpu_s : long_on_gpu_s)) || !slices_count(range, groups) ||
        groups_talk(&run->outline))
        return stripes;
    uint64_t all = groups[0] * groups[1] * groups[2];
    double resident = on_cpu ? 1 : GPU_UNIT_ITEMS / (double)range_product(range, range->local);
    double wanted = ceil(fmax(WAVES * resident * device_units(device_facts(run->device)),
                              (double)all * stripe_s / seconds));
    if (STRIPES * wanted > most_share * (double)all)
        return stripes;
    /* A box of whole rows or layers must start with one. */
    uint64_t size = (uint64_t)wanted, layer = groups[0] * groups[1];
    uint64_t step = size >= layer ? layer : size >= groups[0] ? groups[0] : size;
    for (uint64_t i = 0; i < STRIPES; i++) {
        uint64_t first = ((2 * i + 1) * all / STRIPES - size) / 2 / step * step;
        stripes.share += (double)slice_box(&stripes.slices[i], groups, first, size) / (double)all;
    }
    return stripes;
}

bool stripes_suit(const struct analysis *analysis)
{
    return analysis->run.rewriter && analysis->control && !analysis->options->cold &&
           plan_stripes(&analysis->run).share > 0;
}

static bool bind_stripes(struct run *run, const struct stripes *stripes, struct timed_form form,
                         enum entrant entrant, struct timed *item, clroof_error *error)
{
    struct call_arg extra[MOST_EXTRA];
    struct sliced_launch launch = { .range = run->plan.range, extra };
    launch.program = entrant_build(run, form, entrant, true, extra, &launch.extra_count, error);
    handle *calls = arena_array(&run->arena, STRIPES, sizeof *calls);
    *item = (struct timed){ .calls = calls, .call_count = STRIPES };
    for (size_t i = 0; launch.program && i < STRIPES; i++)
        if (!(calls[i] = run_own(run, slice_bind(run, &launch, stripes->slices[i], error))))
            return false;
    return launch.program != 0;
}

/* From the stripes to the whole, by the control's time on both. */
static void scale(struct timed *item, const struct timed *striped, const struct timed *whole)
{
    double ratios[MAX_SAMPLES];
    size_t count = MIN(item->sample_count, striped->sample_count);
    for (size_t i = 0; i < count; i++)
        ratios[i] = item->samples[i] / striped->samples[i];
    double ratio = summarise(ratios, count).median;
    item->sample_count = whole->sample_count;
    for (size_t i = 0; i < whole->sample_count; i++)
        item->samples[i] = ratio * whole->samples[i];
}

bool stripes_time(struct analysis *analysis, struct timed_form form, const struct timed *control,
                  const struct timed *times[ENTRANT_COUNT])
{
    struct run *run = &analysis->run;
    struct stripes stripes = plan_stripes(run);
    struct timed *items = arena_array(&analysis->arena, ENTRANT_COUNT, sizeof *items);
    enum entrant entrants[ENTRANT_COUNT] = { control_of(form.lowering) };
    size_t count = 1;
    for (enum entrant entrant = ENTRANT_MEMORY; entrant < ENTRANT_COUNT; entrant++)
        if (entrant_is_wanted(analysis, entrant))
            entrants[count++] = entrant;
    clroof_error ignored;
    for (size_t i = 0; i < count; i++)
        if (!stripes.share || !bind_stripes(run, &stripes, form, entrants[i], &items[i], &ignored))
            return false;
    progress(analysis->options, "timing on a part of the range");
    struct timer_policy policy = timing_policy(analysis);
    policy.beside_first = true;
    if (!timer_measure(run->device, items, count, &policy, &ignored) ||
        !(fabs(items->time.median / stripes.share / control->time.median - 1) <= fairness))
        return false;
    for (size_t i = 1; i < count; i++) {
        scale(&items[i], items, control);
        times[entrants[i]] = &items[i];
    }
    ANALYSIS_NOTE(analysis,
                  "The launch is long, so the variants that remove work were timed on %s of "
                  "its groups, in %d stripes, and scaled up. The kernel was timed whole.",
                  show_percent(stripes.share).s, STRIPES);
    return true;
}

#include "command/analyze/timing.h"

#include "base/progress.h"
#include "command/analyze/conclude.h"
#include "command/analyze/lineup.h"
#include "command/analyze/resources.h"
#include "command/analyze/stripes.h"
#include "command/analyze/verdict.h"
#include "device/builders.h"
#include "device/roof/roof.h"
#include "model/variants.h"
#include "model/verdict.h"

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
struct timer_policy timing_policy(struct analysis *analysis)
{
    struct copy *copies =
        arena_array(&analysis->arena, analysis->run.plan.arg_count, sizeof *copies);
    return (struct timer_policy){
        .budget_s = analysis->request->budget_s,
        .frugal = !analysis->request->budget_s && !analysis->options->budget_s,
        .restore = copies,
        .restore_count = run_input_copies(&analysis->run, copies),
        .evict_bytes =
            analysis->options->cold ? eviction_bytes(analysis->run.device, analysis->roof) : 0,
    };
}

/* What is left of a GPU's private memory beside the arrays that must be there has been spilled. */
static double spilled_bytes(const struct run *run)
{
    double arrays = 0;
    LIST_EACH (object, &run->outline.objects)
        arrays += object->in_memory ? (double)object->bytes : 0;
    return device_is(run->device, DEVICE_CPU) ? 0 : fdim(private_bytes_of(run), arrays);
}

/* A kernel can be timed and split without a roof, so failing to measure one is only a note. */
static bool find_roof(struct analysis *analysis, clroof_error *error)
{
    const struct roof **late = analysis->request->late_roof;
    if (analysis->roof || !late)
        return true;
    analysis->roof = *late = roof_obtain(analysis->run.device, analysis->kept, error);
    describe_device(analysis);
    if (!analysis->roof)
        ANALYSIS_NOTE(analysis, "The device's ceilings could not be measured: %s.", error->message);
    return analysis_recover(analysis, error);
}

/* All is built first, side by side, since the roof and the timing then need the host quiet. */
static bool get_ready(struct analysis *analysis, struct lineup *lineup, clroof_error *error)
{
    struct device *device = analysis->run.device;
    lineup->failures[ENTRANT_OPTIMISED] = analysis->kernel->variants.control.set_aside;
    if (!line_up(analysis, lineup, error))
        return false;
    if (device_is(device, DEVICE_CPU))
        builders_settle(device_builders(device));
    quieten_compiler(analysis);
    return true;
}

/* The lineup after it was timed. */
struct race {
    struct lineup lineup;
    const struct timed *times[ENTRANT_COUNT]; /* NULL where there is no call */
    struct verdict_facts counted;
};

/* An entrant's time over the kernel's, round by round. A host that is busy for a while slows both,
 * and could otherwise catch the median of one and miss that of the other. */
static struct summary ratios_of(const struct race *race, enum entrant entrant)
{
    const struct timed *own = race->times[entrant], *kernel = race->times[ENTRANT_KERNEL];
    double ratios[MAX_SAMPLES];
    size_t count = own ? MIN(own->sample_count, kernel->sample_count) : 0;
    for (size_t i = 0; i < count; i++)
        ratios[i] = own->samples[i] / kernel->samples[i];
    return summarise(ratios, count);
}

static struct summary control_ratios(const struct race *race)
{
    return ratios_of(race, control_of(race->lineup.form.lowering));
}

/* Without local memory, the memory variant is the global one too. */
static enum entrant global_entrant(const struct race *race)
{
    bool has_global = race->times[ENTRANT_GLOBAL] || race->lineup.failures[ENTRANT_GLOBAL];
    return has_global ? ENTRANT_GLOBAL : ENTRANT_MEMORY;
}

static double record(const struct race *race, enum entrant entrant, struct variant_time *variant)
{
    variant->median_s = ratios_of(race, entrant).median * race->times[ENTRANT_KERNEL]->time.median;
    variant->spread = race->times[entrant] ? race->times[entrant]->time.spread : NAN;
    variant->set_aside = race->lineup.failures[entrant];
    return variant->median_s;
}

static void record_all(struct analysis *analysis, const struct race *race)
{
    struct kernel_result *kernel = analysis->kernel;
    struct variant_times *variants = &kernel->variants;
    enum lowering lowering = race->lineup.form.lowering;
    kernel->time = timer_result(analysis->run.device, race->times[ENTRANT_KERNEL], analysis->kept);
    kernel->time.cold = maybe_of(analysis->options->cold);
    analysis->timings = (struct timings){
        .full = kernel->time.median_s,
        .control = record(race, control_of(lowering), &variants->control),
        .memory = record(race, ENTRANT_MEMORY, &variants->memory),
        .global = record(race, global_entrant(race), &variants->global),
        .math = record(race, ENTRANT_MATH, &variants->math),
        .steering = record(race, ENTRANT_STEERING, &variants->steering),
        .empty = record(race, ENTRANT_EMPTY, &variants->empty),
    };
    variants->control.lowering = isnan(analysis->timings.control) ? LOWERING_UNKNOWN : lowering;
}

static struct head_start head_start_in(const struct race *race, const struct analysis *analysis)
{
    struct summary optimised = ratios_of(race, ENTRANT_OPTIMISED);
    if (!analysis->kernel->variants.control.matches.yes ||
        !is_surely_faster(optimised, race->times[ENTRANT_KERNEL]->sample_count))
        return (struct head_start){ NAN };
    struct head_start start = { 1 / optimised.median };
    /* Where the plain control is as fast, what only the other has lost is not the cause. */
    if (optimised.high < ratios_of(race, ENTRANT_PLAIN).low)
        start.cause = simplification_between(&analysis->plain_outline, &analysis->run.outline);
    return start;
}

static struct timings timings_at(const struct race *race, bool high)
{
    double seconds[ENTRANT_COUNT];
    for (enum entrant entrant = 0; entrant < ENTRANT_COUNT; entrant++) {
        struct summary ratios = ratios_of(race, entrant);
        seconds[entrant] =
            (high ? ratios.high : ratios.low) * race->times[ENTRANT_KERNEL]->time.median;
    }
    return (struct timings){ .control = seconds[control_of(race->lineup.form.lowering)],
                             .memory = seconds[ENTRANT_MEMORY],
                             .global = seconds[global_entrant(race)],
                             .math = seconds[ENTRANT_MATH],
                             .steering = seconds[ENTRANT_STEERING],
                             .empty = seconds[ENTRANT_EMPTY] };
}

/* A shared host seldom gives times to 1%, however long they are sampled. */
static bool is_decided(const void *context)
{
    const struct race *race = context;
    size_t rounds = race->times[ENTRANT_KERNEL]->sample_count;
    struct verdict_facts facts = race->counted;
    facts.times.full = race->times[ENTRANT_KERNEL]->time.median;
    return rounds >= ENOUGH_ROUNDS && !may_prove_faster(ratios_of(race, ENTRANT_OPTIMISED)) &&
           verdict_is_firm(facts, timings_at(race, false), timings_at(race, true));
}

static bool run_race(struct analysis *analysis, struct race *race, clroof_error *error)
{
    struct timed *items = arena_array(&analysis->arena, ENTRANT_COUNT, sizeof *items);
    size_t count = 0;
    for (enum entrant entrant = 0; entrant < ENTRANT_COUNT; entrant++) {
        if (race->lineup.calls[entrant]) {
            items[count].call = race->lineup.calls[entrant];
            race->times[entrant] = &items[count++];
        }
    }
    progress(analysis->options, "timing");
    struct timer_policy policy = timing_policy(analysis);
    policy.launched = policy.beside_first = true;
    if (policy.frugal && device_is(analysis->run.device, DEVICE_CPU)) {
        race->counted = counted_facts(analysis);
        policy.keep_first = true;
        policy.will_do = is_decided;
        policy.context = race;
    }
    return timer_measure(analysis->run.device, items, count, &policy, error);
}

static enum lowering other_lowering(enum lowering lowering)
{
    return lowering == LOWERING_PLAIN ? LOWERING_OPTIMISED : LOWERING_PLAIN;
}

static bool other_is_more_faithful(const struct race *race)
{
    return is_more_faithful(ratios_of(race, control_of(other_lowering(race->lineup.form.lowering))),
                            control_ratios(race));
}

static bool race_in(struct analysis *analysis, struct timed_form form, struct race *race,
                    clroof_error *error)
{
    *race = (struct race){ .lineup.form = form };
    return analysis_recover(analysis, error) && get_ready(analysis, &race->lineup, error) &&
           run_race(analysis, race, error);
}

/* After a race of the controls alone, which has shown the lowering to take. */
static bool add_variants(struct analysis *analysis, struct race *race, clroof_error *error)
{
    struct timed_form *form = &race->lineup.form;
    if (other_is_more_faithful(race))
        form->lowering = other_lowering(form->lowering);
    const struct timed *control = race->times[control_of(form->lowering)];
    return (control && stripes_time(analysis, *form, control, race->times)) ||
           race_in(analysis, *form, race, error);
}

static bool try_other_lowering(struct analysis *analysis, struct race *race, clroof_error *error)
{
    struct timed_form form = race->lineup.form;
    form.lowering = other_lowering(form.lowering);
    struct race second;
    if (!other_is_more_faithful(race))
        return true;
    if (!race_in(analysis, form, &second, error))
        return false;
    if (!is_more_faithful(control_ratios(race), control_ratios(&second)))
        *race = second;
    return true;
}

bool time_kernel(struct analysis *analysis, clroof_error *error)
{
    struct timed_form form = first_form(&analysis->run, analysis->plain_outline.blocks.items);
    analysis->spill_bytes = spilled_bytes(&analysis->run);
    struct race race = { { form, stripes_suit(analysis) } };
    if (!get_ready(analysis, &race.lineup, error) || !find_roof(analysis, error))
        return false;
    if (!device_holds(analysis->run.device, race.lineup.calls[ENTRANT_KERNEL]) &&
        !get_ready(analysis, &race.lineup, error))
        return false;
    if (!run_race(analysis, &race, error) ||
        !(race.lineup.controls_only ? add_variants : try_other_lowering)(analysis, &race, error))
        return false;
    record_all(analysis, &race);
    analysis->head_start = head_start_in(&race, analysis);
    if (timer_doubt(analysis->run.device))
        ANALYSIS_NOTE(analysis, "Times are by the host's clock, since %s.",
                      timer_doubt(analysis->run.device));
    return true;
}

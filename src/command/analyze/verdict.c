#include "command/analyze/verdict.h"

#include "model/limiter.h"
#include "model/roofline.h"
#include "model/variants.h"
#include "model/work.h"

/* A CPU needs a group for each core. A GPU needs several waves on each unit to hide latency. */
static bool is_underfilled(const struct run *run)
{
    enum { ITEMS_FOR_A_UNIT = 256 };
    const struct range *range = &run->plan.range;
    double units = device_units(device_facts(run->device));
    double items = (double)range_product(range, range->global);
    if (run->local[0] && items / (double)range_product(range, run->local) < units)
        return true;
    return !device_is(run->device, DEVICE_CPU) && items < ITEMS_FOR_A_UNIT * units;
}

/* A pass takes all the banks, however few bytes it serves. More passes than there was time for show
 * that the device's compiler has merged accesses, and then the model's count says nothing. */
static double share_of_passes(const struct analysis *analysis)
{
    static const double impossible = 1.1;
    const struct access_summary *access = analysis->kernel->access;
    if (!access || analysis->options->model || !(access->totals.banks > 0))
        return NAN;
    const struct access_totals *totals = &access->totals;
    double passes = totals->counts.local_load_passes + totals->counts.local_store_passes;
    double share = passes * totals->banks * totals->bank_bytes / analysis->roof->bandwidth.local /
                   analysis->timings.full;
    return share < impossible ? share : NAN;
}

static void add_counts(struct verdict_facts *facts, const struct outline *outline)
{
    struct counts counts = counts_of(outline);
    double accesses = 0, bytes = 0, deciding = 0, steering = 0;
    LIST_EACH (block, &outline->blocks)
        steering += (double)block->count * block->steering_effort;
    LIST_EACH (site, &outline->sites) {
        double runs = site->space == SPACE_PRIVATE ? 0 : site_runs(outline, site);
        accesses += runs;
        bytes += runs * site->bytes;
        deciding += runs * site->bytes * site->decides;
    }
    facts->deciding_share = bytes ? deciding / bytes : 0;
    facts->access_share = accesses / (accesses + effort_of(counts.operations));
    facts->traffic_share = accesses / (accesses + steering);
    facts->chained_share = counts.loads ? (double)counts.chained_loads / (double)counts.loads : 0;
    facts->uses_local = counts_bytes(&counts, SPACE_LOCAL) > 0;
    facts->idle = outline->sites.count + outline->tallies.count == 0;
}

static void add_ceilings(struct verdict_facts *facts, const struct analysis *analysis)
{
    const struct roofline_point *point = analysis->kernel->roofline;
    facts->launch_s = analysis->roof->launch_s;
    facts->global_share = roofline_home(point).share;
    facts->local_share =
        fmax(roofline_level_named(point, LEVEL_LOCAL).share, share_of_passes(analysis));
    facts->compute_share = point->rate / point->mix_peak;
    facts->least_s = roofline_least_seconds(&analysis->run.outline, point);
    facts->integer = point->kind == ARITHMETIC_INT32;
    facts->cached = roofline_home(point).name == LEVEL_CACHE;
}

static void add_demands(struct verdict_facts *facts, const struct outline *outline,
                        const struct roof *roof)
{
    struct counts counts = counts_of(outline);
    double busiest = 0;
    LIST_EACH (block, &outline->blocks)
        busiest = fmax(busiest, (double)block->count);
    double bandwidth = roof->caches.count ? roof->caches.items[roof->caches.count - 1].bandwidth
                                          : roof->bandwidth.dram;
    facts->spill_share = 2 * facts->spill_bytes * busiest / bandwidth / facts->times.full;
    facts->issue_share = effort_of(counts.operations) / (roof->flops.fp32 / 2) / facts->times.full;
}

static void set_aside(struct variant_time *variant, const char *objection)
{
    if (objection)
        variant->set_aside = objection;
}

struct verdict_facts counted_facts(const struct analysis *analysis)
{
    struct verdict_facts facts = BLANK(verdict_facts);
    facts.spill_bytes = analysis->spill_bytes;
    facts.underfilled = is_underfilled(&analysis->run);
    if (analysis->run.rewriter)
        add_counts(&facts, &analysis->run.outline);
    return facts;
}

void give_verdict(struct analysis *analysis)
{
    struct kernel_result *kernel = analysis->kernel;
    struct verdict_facts *facts = RECORD_NEW(analysis->kept, verdict_facts);
    *facts = counted_facts(analysis);
    facts->times = analysis->timings;
    facts->waiting = analysis->waiting;
    facts->vector_width = kernel->resources ? kernel->resources->vector_width : NAN;
    /* Another device's ceilings say nothing about a time taken here. */
    if (analysis->roof && !analysis->roof->projected) {
        add_ceilings(facts, analysis);
        add_demands(facts, &analysis->run.outline, analysis->roof);
    }

    struct objections objections = objections_to(facts);
    set_aside(&kernel->variants.memory, objections.memory);
    set_aside(&kernel->variants.global, objections.global);
    set_aside(&kernel->variants.math, objections.math);
    set_aside(&kernel->variants.steering, objections.steering);
    set_aside(&kernel->variants.empty, objections.empty);
    bool present = analysis->target->present;
    if (present)
        units_correct(&kernel->units, facts);
    else
        facts->launch_s = analysis->target->roof->launch_s;
    kernel->verdict =
        (present ? verdict_measured : verdict_predicted)(&kernel->units, facts, analysis->kept);
    kernel->verdict.facts = present && isnan(facts->times.full) ? NULL : facts;
}

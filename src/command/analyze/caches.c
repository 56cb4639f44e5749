#include "command/analyze/caches.h"

#include "base/progress.h"
#include "base/units.h"
#include "command/analyze/excerpt.h"
#include "model/cache/census.h"
#include "model/cache/totals.h"
#include "model/cache/unit.h"
#include "model/roofline.h"
#include "model/work.h"

enum { NEVER_THINNED = 31, MOST_TRIES = 3 };

/* A sample that lacks more of the accesses than this is taken again elsewhere, and then noted. */
static const double notable_miss = 0.1;

/* Takes a sample again with longer logs, and so shorter loops, if some did not fit. */
static bool replay_sample(struct analysis *analysis, const struct hierarchy *hierarchy,
                          double position, flow_list *flows, clroof_error *error)
{
    double room = 1.125;
    for (int tries = 1;; tries++) {
        struct unit_sample sample = sample_unit(hierarchy, position, room, &analysis->arena);
        struct log_request request = { sample.groups, (uint32_t)sample.count,
                                       (uint32_t)sample.capacity, NEVER_THINNED,
                                       .limits = sample.limits };
        g_autofree uint64_t *words =
            excerpt_logs(&analysis->run, hierarchy->traffic, analysis->trace, &request, error);
        if (!words)
            return false;
        uint64_t longest = longest_log(words, sample.count * hierarchy->items, sample.capacity);
        if (longest < sample.capacity || tries == MOST_TRIES) {
            *flows = unit_replay(hierarchy, &sample, words, &analysis->arena);
            return true;
        }
        room *= 1.25 * (double)longest / (double)sample.capacity;
    }
}

/* The middle of a launch is most like the rest. Its ends may have accesses of their own. */
static bool sample_near(struct analysis *analysis, const struct hierarchy *hierarchy,
                        flow_list *flows, clroof_error *error)
{
    static const double positions[] = { 0.5, 0, 1 };
    double unseen = INFINITY;
    *flows = flows_start(hierarchy, &analysis->arena);
    for (size_t i = 0; i < COUNT(positions) && unseen > notable_miss; i++) {
        flow_list sample;
        if (!replay_sample(analysis, hierarchy, positions[i], &sample, error))
            return false;
        for (size_t site = 0; site < flows->count; site++)
            if (flows->items[site].runs == 0)
                flows->items[site] = sample.items[site];
        unseen = flows_unseen(flows, hierarchy);
    }
    if (unseen > notable_miss)
        ANALYSIS_NOTE(
            analysis,
            "%s of the accesses are made by work-groups unlike those that the cache model "
            "traced, so it knows only their footprint.",
            show_percent(unseen).s);
    return true;
}

/* Returns the marks, for g_free(). */
static uint32_t *take_census(struct run *run, const struct traffic *traffic,
                             const struct census *census, clroof_error *error)
{
    struct device *device = run->device;
    size_t bytes = census_words(census) * sizeof(uint32_t);
    g_autofree uint32_t *words = g_malloc0(bytes);
    handle program = excerpt_build(run, traffic, "census", census->groups, error);
    handle marks = program ? excerpt_input(device, words, bytes, error) : 0;
    handle cells = marks ? excerpt_input(device, census->first_cells,
                                         (run->outline.objects.count + 1) * sizeof(uint32_t), error)
                         : 0;
    struct call_arg extra[] = { ARG_OBJECT(marks), ARG_OBJECT(cells),
                                ARG_VALUE(census->first_group), ARG_VALUE(census->layout) };
    bool done = cells &&
                excerpt_launch(run, traffic, program, census->groups, extra, COUNT(extra), error) &&
                device_read(device, marks, 0, words, bytes, error);
    device_release(device, cells);
    device_release(device, marks);
    return done ? g_steal_pointer(&words) : NULL;
}

/* Without a census there is still the footprint. */
static void finish_shared(struct analysis *analysis, const struct hierarchy *hierarchy,
                          flow_list *flows)
{
    struct census_result result = { 0 };
    if (census_is_needed(hierarchy, flows)) {
        struct run *run = &analysis->run;
        struct census census =
            census_plan(hierarchy, flows, groups_talk(&run->outline), &analysis->arena);
        clroof_error problem;
        g_autofree uint32_t *marks = take_census(run, hierarchy->traffic, &census, &problem);
        if (marks)
            result = census_replay(&census, hierarchy, marks, &analysis->arena);
        else
            ANALYSIS_NOTE(analysis, "DRAM's traffic is only the least that it can be: %.300s",
                          problem.message);
    }
    if (result.brief)
        ANALYSIS_NOTE(analysis, "The cache model ran too little of this launch to fill the last "
                                "cache, so DRAM's traffic may be less than it says.");
    flows_finish(flows, hierarchy, result.misses);
}

static void describe_traffic(struct analysis *analysis, const struct hierarchy *hierarchy)
{
    struct kernel_result *kernel = analysis->kernel;
    struct arena *arena = analysis->kept;
    struct cache_traffic total = flows_traffic(&analysis->flows, hierarchy, NULL);
    kernel->traffic = RECORD_COPY(arena, cache_traffic, &total);
    /* Under `--roof`, the roofline is another machine's than the caches. */
    if (kernel->roofline && analysis->roof == analysis->target->roof)
        roofline_add_hierarchy(kernel->roofline, &total, analysis->target, analysis->timings.full,
                               arena);
    LIST_EACH (flow, &analysis->flows)
        if (flow->is_private && flow->place.line > 0 && flow->passes > 0)
            lines_add(&kernel->lines, flow->place, arena);
    LIST_EACH (line, &kernel->lines) {
        struct cache_traffic own =
            flows_traffic(&analysis->flows, hierarchy, &(struct place){ line->file, line->line });
        if (own.l1_read_bytes + own.l1_write_bytes > 0)
            line->traffic = RECORD_COPY(arena, cache_traffic, &own);
    }
}

bool analyze_caches(struct analysis *analysis, clroof_error *error)
{
    const struct traffic *traffic = analysis->traffic.items;
    struct hierarchy hierarchy;
    if (analysis->traffic.count && isnan(analysis->target->compute_units))
        ANALYSIS_NOTE(analysis, "The driver does not know how many compute units the device has, "
                                "so caches and idle units are not judged.");
    if (!analysis->traffic.count || !is_targets_model(analysis, traffic->model) ||
        !hierarchy_start(&hierarchy, analysis->target, traffic, analysis->kernel->resources,
                         analysis->options->cold))
        return true;
    progress(analysis->options, "modelling the caches");
    clroof_error problem;
    if (!sample_near(analysis, &hierarchy, &analysis->flows, &problem)) {
        analysis->flows = (flow_list){ 0 };
        ANALYSIS_NOTE(analysis, "There are no figures for the caches: %.300s", problem.message);
        return analysis_recover(analysis, error);
    }
    flows_extend(&analysis->flows, &hierarchy, &analysis->arena);
    finish_shared(analysis, &hierarchy, &analysis->flows);
    describe_traffic(analysis, &hierarchy);
    return analysis_recover(analysis, error);
}

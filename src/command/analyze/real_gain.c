#include "command/analyze/real_gain.h"

#include "base/clock.h"
#include "base/text.h"
#include "base/units.h"
#include "command/analyze/timing.h"
#include "mend/search.h"

/* For all of a kernel's findings. A CPU's driver takes seconds over one build. */
static const double cpu_searching_s = 8, gpu_searching_s = 1.5;

/* How much faster a changed kernel runs here says nothing of another vendor's device. */
static bool is_about_device(const struct analysis *analysis, const struct finding *finding)
{
    LIST_EACH (model, &analysis->models)
        if (model->native && list_holds(&finding->models, model->name))
            return true;
    return false;
}

static const char *output_words(const struct fix *fix, struct arena *arena)
{
    return fix->max_absolute > 0 ? arena_printf(arena, "output within %.3g", fix->max_absolute)
                                 : "same output";
}

static void record_gain(struct analysis *analysis, const struct search *search,
                        struct finding *finding)
{
    struct arena *arena = analysis->kept;
    struct fix fix = trial_fix(search->workshop, search->best,
                               get_string(analysis->request->launch->contents, "options"), arena);
    fix.rule = finding->rule;
    finding->speedup = fix.speedup;
    finding->fixed_s = fix.fixed_s = analysis->timings.full / fix.speedup;
    finding->fix = arena_copy(arena, &fix, 1, sizeof fix);
    finding->remedy = (struct remedy){ finding->remedy.mends };
    list_printf(arena, &finding->notes, "measured with %s: %s, %.*fx faster, %s", fix.summary,
                show_time(fix.fixed_s).s, fix.speedup < 2 ? 2 : 1, fix.speedup,
                output_words(&fix, arena));
}

/* Whether every change that there is could be made and timed, and none made any difference. */
static bool is_cleared(const struct search *search)
{
    LIST_EACH (topic, &search->topics) {
        const struct trial *trial = topic->nearest;
        if (topic->proposal.obstacle || topic->cut ||
            (trial && (trial->failure || trial->gain.outcome != GAIN_NONE)))
            return false;
    }
    return true;
}

static void record_none(struct analysis *analysis, const struct search *search,
                        struct finding *finding)
{
    const struct trial *nearest = NULL;
    const char *obstacle = NULL;
    LIST_EACH (topic, &search->topics) {
        obstacle = obstacle ? obstacle : topic->proposal.obstacle;
        if (topic->nearest && !(nearest && nearest->gain.speedup >= topic->nearest->gain.speedup))
            nearest = topic->nearest;
    }
    struct arena *arena = analysis->kept;
    if (nearest && is_cleared(search) &&
        (!finding->remedy.partial || finding->modelled_speedup < LEAST_GAIN)) {
        finding->severity = SEVERITY_NOTE;
        finding->speedup = nearest->gain.speedup;
        finding->fixed_s = analysis->timings.full / finding->speedup;
        finding->remedy = (struct remedy){ finding->remedy.mends };
        list_printf(arena, &finding->notes, "it costs nothing on this device: %s with %s",
                    show_time(finding->fixed_s).s, nearest->change.summary);
    } else if (nearest) {
        if (!nearest->failure && !finding->remedy.partial)
            finding->modelled_speedup = NAN;
        list_printf(arena, &finding->notes, "tried %s: %s", nearest->change.summary,
                    trial_shortfall(nearest));
    } else if (obstacle) {
        list_printf(arena, &finding->notes, "no change was tried: %s", obstacle);
    }
}

/* Findings of one rule have the same changes, each of which mends the whole kernel. */
static const struct search *search_for(const struct finding *finding, GPtrArray *searches,
                                       struct search fresh)
{
    for (unsigned i = 0; i < searches->len; i++) {
        const struct search *earlier = searches->pdata[i];
        if (earlier->mends == fresh.mends && text_equal(earlier->finding->rule, finding->rule) &&
            !finding->remedy.pads.count)
            return earlier;
    }
    struct search *search = g_memdup2(&fresh, sizeof fresh);
    g_ptr_array_add(searches, search);
    search_run(search);
    if (search->best != &search->workshop->original)
        trials_confirm(search->workshop, &(trial_list){ &search->best, 1 }, 1);
    return search;
}

void mend_findings(struct analysis *analysis)
{
    struct workshop workshop = workshop_open(&analysis->run, true);
    workshop.original.seconds = analysis->timings.full;
    workshop.evict_bytes = timing_policy(analysis).evict_bytes;
    double deadline = clock_now() + (device_is(analysis->run.device, DEVICE_CPU) ? cpu_searching_s
                                                                                 : gpu_searching_s);
    g_autoptr(GPtrArray) searches = g_ptr_array_new_with_free_func(g_free);
    LIST_EACH (finding, &analysis->kernel->findings) {
        if (!finding->remedy.mends || !is_about_device(analysis, finding))
            continue;
        const struct search *search =
            search_for(finding, searches,
                       (struct search){ &workshop, finding->remedy.mends, finding, deadline });
        if (!search->best->failure && search->best->gain.outcome == GAIN_FOUND)
            record_gain(analysis, search, finding);
        else
            record_none(analysis, search, finding);
    }
    workshop_close(&workshop);
    clroof_error ignored;
    if (!run_recover(&analysis->run, &ignored) ||
        !device_holds(analysis->run.device, analysis->control))
        analysis->control = analysis->plain_control = 0;
}

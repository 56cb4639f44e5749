/* Timing what-if variants in turn with the control, which the same emitter wrote. */
#include <math.h>
#include <stdio.h>
#include <string.h>

#include "base/units.h"
#include "command/analyze/access.h"
#include "command/analyze/timing.h"

enum { MOST_TRIALS = 3, TILE_TURNS = 4 };

/* Gains are read to two digits, which takes fewer samples than the kernel's own time. */
static const double precision = 0.02, budget_share = 0.25, usual_budget_s = 0.6;

/* A fault surely costs nothing when the timings rule out a gain of this much. */
static const double sure_within = 1.25;

struct trials {
    struct analysis *analysis;
    const struct sample *sample;
    size_t count;
    struct finding *findings[MOST_TRIALS];
    struct timed timed[1 + MOST_TRIALS]; /* the control variant first */
};

static const struct architecture *model_of(const struct sample *sample,
                                           const struct finding *finding)
{
    size_t i = sample->model_count - 1;
    while (i > 0 && !same(sample->traffic[i].model->name, finding->models.items[0]))
        i--;
    return sample->traffic[i].model;
}

static int buffer_of(const struct plan *plan, int param)
{
    return param >= 0 && plan->args[param].same_as >= 0 ? plan->args[param].same_as : param;
}

/* Whether the object's contents, under any of its names, reach an address or a branch. */
static bool steers(const struct analysis *analysis, const struct object *object)
{
    const struct plan *plan = &analysis->run.plan;
    for (size_t i = 0; object->param >= 0 && i < analysis->run.outline.object_count; i++) {
        const struct object *other = &analysis->run.outline.objects[i];
        if (other->steers && buffer_of(plan, other->param) == buffer_of(plan, object->param))
            return true;
    }
    return object->steers;
}

/* Builds a what-if and launches it once. A padded local argument gets `bytes`. */
static handle ready_call(struct analysis *analysis, const char *label, json_t *settings, int param,
                         clroof_error *error)
{
    static const uint32_t zero = 0;
    uint64_t unused = 0, *planned = param >= 0 ? &analysis->run.plan.args[param].bytes : &unused;
    uint64_t own = *planned, bytes = (uint64_t)get_integer(settings, "bytes");
    struct range range = analysis->run.plan.range;
    if (get(settings, "turns"))
        range.global[get_integer(settings, "along")] /= (uint64_t)get_integer(settings, "turns");
    handle program = variant_build(&analysis->run, "what-if", label, settings, NULL, error);
    *planned = bytes;
    handle call = program
                      ? run_own(&analysis->run, arguments_bind(&analysis->run.arguments, program,
                                                               analysis->run.signature.kernel,
                                                               &range, &ARG_VALUE(zero), 1, error))
                      : 0;
    *planned = own;
    return run_launch(&analysis->run, call, error) ? call : 0;
}

static json_t *remedy_json(const struct outline *outline, const struct remedy *remedy)
{
    json_t *request = json_object();
    LIST_EACH (pad, &remedy->pads) {
        put_integer(request, "object", pad->object);
        put_integer(request, "row_bytes", (int64_t)pad->row_bytes);
        put_integer(request, "pad_bytes", (int64_t)pad->pad_bytes);
    }
    LIST_EACH (move, &remedy->moves) {
        json_t *site = append_object(put_list(request, "sites"));
        put_integer(request, "object", outline->sites[move->site].object);
        put_integer(site, "site", move->site);
        put_integer(site, "stride", (int64_t)move->stride);
    }
    return request;
}

static bool prepare_trial(struct trials *trials, struct finding *finding, int turns,
                          clroof_error *error)
{
    struct analysis *analysis = trials->analysis;
    const struct plan *plan = &analysis->run.plan;
    const struct architecture *model = model_of(trials->sample, finding);
    json_auto_t *remedy = remedy_json(&analysis->run.outline, &finding->remedy);
    if (turns) {
        put_integer(remedy, "turns", turns);
        put_integer(remedy, "along", plan->range.dimensions - 1);
    }
    const struct object *object = &analysis->run.outline.objects[get_integer(remedy, "object")];
    uint64_t row = get_integer(remedy, "row_bytes"), pad = get_integer(remedy, "pad_bytes");
    uint64_t bytes =
        object->param >= 0 ? plan->args[buffer_of(plan, object->param)].bytes : object->bytes;
    /* Padding keeps every value; the other remedies read and write the wrong elements. */
    if (!pad && steers(analysis, object))
        return fail(error, CLROOF_UNSUPPORTED, "`%s` decides addresses or branches", object->name);
    bytes += pad ? bytes / row * pad : 0;
    put_integer(remedy, "bytes", (int64_t)bytes);
    put_integer(remedy, "touched_bytes", (int64_t)object->touched_bytes);
    put_integer(remedy, "items", (int64_t)range_product(&plan->range, plan->range.global));
    put_integer(remedy, "all_banks_bytes", (int64_t)model->banks * model->bank_bytes);

    char label[32];
    snprintf(label, sizeof label, "what-if-%zu%s", trials->count + 1,
             get(remedy, "turns") ? "-tile" : "");
    handle call =
        ready_call(analysis, label, json_deep_copy(remedy), pad ? object->param : -1, error);
    if (call) {
        trials->findings[trials->count++] = finding;
        trials->timed[trials->count].call = call;
    }
    return call != 0;
}

static void record_gain(const struct trials *trials, size_t index)
{
    struct finding *finding = trials->findings[index];
    struct summary before = trials->timed[0].time, after = trials->timed[1 + index].time;
    double speedup = before.median / after.median;
    if (!isfinite(speedup) || speedup <= 0)
        return;
    /* On the scale of the reported time, which was taken at another moment. */
    double fixed_s = trials->analysis->timings.full / speedup;
    finding->speedup = speedup;
    finding->fixed_s = fixed_s;
    bool gains = speedup >= LEAST_GAIN;
    bool unsure = gains ? after.high >= before.low : before.high > sure_within * after.low;
    const char *doubt = unsure ? "; the timings are too noisy to be sure" : "";
    if (gains) {
        list_printf(&trials->analysis->arena, &finding->notes,
                    "measured without it: %s, %.*fx faster%s", show_time(fixed_s).s,
                    speedup < 1.2 ? 2 : 1, speedup, doubt);
        return;
    }
    finding->severity = SEVERITY_NOTE;
    list_printf(&trials->analysis->arena, &finding->notes,
                "it costs nothing on this device%s: %s without it%s",
                model_of(trials->sample, finding)->native ? "" : ", which is not the model's",
                show_time(fixed_s).s, doubt);
}

static void note_failure(struct analysis *analysis, struct finding *finding,
                         const clroof_error *error)
{
    list_printf(&analysis->arena, &finding->notes, "the gain was not measured: %.*s",
                (int)strcspn(error->message, "\n"), error->message);
}

static bool time_trials(struct trials *trials, clroof_error *error)
{
    struct timer_policy policy = { 0 };
    bool timed = timing_policy(trials->analysis, &policy, error);
    double asked = policy.budget_s > 0 ? policy.budget_s : trials->analysis->options->budget_s;
    policy.budget_s = asked > 0 ? budget_share * asked : usual_budget_s;
    policy.precision = precision;
    policy.launched = policy.warm = true;
    return timed && timer_measure(trials->analysis->run.device, trials->timed, 1 + trials->count,
                                  &policy, error);
}

/* Once a transposing kernel is coalesced, starting its groups may be what takes the time. */
static bool dispatch_hides_gain(const struct analysis *analysis, const struct finding *finding)
{
    const struct range *range = &analysis->run.plan.range;
    unsigned last = range->dimensions - 1;
    for (size_t i = 0; i < analysis->run.outline.object_count; i++)
        if (analysis->run.outline.objects[i].space == SPACE_LOCAL)
            return false;
    return finding->remedy.tile && finding->speedup >= LEAST_GAIN &&
           analysis->timings.empty > 0.6 * finding->fixed_s && range->local[last] &&
           range->global[last] % (TILE_TURNS * range->local[last]) == 0;
}

/* A tile usually has several elements for each work-item, so its gain is measured that way too. */
static void try_larger_tile(struct analysis *analysis, const struct sample *sample,
                            struct finding *finding)
{
    struct trials trials = { analysis, sample, .timed[0].call = analysis->control };
    clroof_error error;
    if (!prepare_trial(&trials, finding, TILE_TURNS, &error) || !time_trials(&trials, &error))
        return;
    double speedup = trials.timed[0].time.median / trials.timed[1].time.median;
    if (!(speedup >= LEAST_GAIN * finding->speedup))
        return;
    finding->speedup = speedup;
    finding->fixed_s = analysis->timings.full / speedup;
    list_printf(&analysis->arena, &finding->notes,
                "with %d elements of a tile for each work-item too: %s, %.1fx faster", TILE_TURNS,
                show_time(analysis->timings.full / speedup).s, speedup);
}

void access_measure_gains(struct analysis *analysis, const struct sample *sample,
                          finding_list *findings)
{
    struct trials trials = { analysis, sample, .timed[0].call = analysis->control };
    clroof_error error;
    size_t i;
    LIST_EACH (finding, findings) {
        if (!(finding->remedy.pads.count + finding->remedy.moves.count) ||
            trials.count == MOST_TRIALS || !device_alive(analysis->run.device))
            continue;
        if (!prepare_trial(&trials, finding, 0, &error))
            note_failure(analysis, finding, &error);
    }
    bool timed = trials.count && time_trials(&trials, &error);
    for (i = 0; i < trials.count; i++) {
        if (timed)
            record_gain(&trials, i);
        else
            note_failure(analysis, trials.findings[i], &error);
        if (dispatch_hides_gain(analysis, trials.findings[i]))
            try_larger_tile(analysis, sample, trials.findings[i]);
    }
}

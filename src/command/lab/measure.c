/* From a step that has run to its entry in the result. */
#include <math.h>

#include "command/analyze/analyze.h"
#include "command/lab/step.h"
#include "device/timer.h"
#include "result/result.h"

static void time_launches(struct step *step)
{
    struct timed items[1 + MAX_PARTS] = { { .calls = step->calls.each,
                                            .call_count = step->calls.count } };
    size_t count = 1;
    for (const struct part *part = step->parts; count <= MAX_PARTS && part->name; part++)
        items[count++] =
            (struct timed){ .calls = part->calls.each, .call_count = part->calls.count };
    struct timer_policy policy = { .budget_s = step_budget(step),
                                   .launched = true,
                                   .restore = &step->restore,
                                   .restore_count = step->restore.from != 0 };
    if (!step_require(step, timer_measure(step->device, items, count, &policy, &step->error)))
        return;
    step->time = timer_json(step->device, &items[0]);
    step->part_times = json_array();
    for (size_t i = 1; i < count; i++) {
        json_t *part = append_object(step->part_times);
        put_string(part, "name", step->parts[i - 1].name);
        put_number(part, "median_s", items[i].time.median);
    }
}

/* A step whose analysis fails keeps its check and its time, and says what is missing. */
static json_t *analyse(const struct step *step, json_t *entry)
{
    const struct session *session = step->session;
    if (!step->main || step->rung->unanalysed || session->settings.no_analysis)
        return NULL;
    const json_t *roof = get(session->root, "roof");
    struct analysis_request request = { .launch = step->main,
                                        .no_what_if = true,
                                        .budget_s = step_budget(step) };
    clroof_error problem;
    json_t *analysis = analyze_launch_json(step->device, request, roof, &problem);
    if (!analysis) {
        error_set(&problem, problem.status, "not analysed: %s", problem.message);
        json_array_append_new(put_list(entry, "notes"), json_text(problem.message));
    }
    return analysis;
}

/* A lone launch is the whole step, so the entry is its analysis, with the time that goes with it.
 */
static void merge(const struct step *step, json_t *entry, json_t *analysis)
{
    static const char *const repeated[] = { "verdict", "access", "findings" };
    if (step->calls.count == 1 && same(get_string(analysis, "status"), "ok")) {
        json_object_del(analysis, "name");
        json_object_update(entry, analysis);
        json_decref(analysis);
        return;
    }
    for (size_t i = 0; i < COUNT(repeated); i++)
        put(entry, repeated[i], json_incref(get(analysis, repeated[i])));
    put(entry, "main", analysis);
}

static double or_unknown(double amount)
{
    return amount > 0 ? amount : NAN;
}

static void describe(const struct step *step, json_t *about)
{
    static const char *const kinds[] = { "kernel", "library", "host" };
    put_string(about, "series", step->rung->series);
    put_string(about, "kind", kinds[step->kind]);
    put_string(about, "launch_file", step->rung->file);
    put_integer(about, "size", (int64_t)step->n);
    put_string(about, "change", step->rung->change);
    put_number(about, "operations", or_unknown(step->operations));
    put_number(about, "bytes", or_unknown(step->bytes));
    put_string(about, "unit", step->operations > 0 ? "FLOP/s" : step->sorts ? "key/s" : "B/s");
    put_string(about, "ceiling",
               step->kind == STEP_HOST       ? NULL
               : step->ceiling               ? step->ceiling
               : step->sorts                 ? "int32"
               : step->operations == 0       ? "dram"
               : step->type == SCALAR_DOUBLE ? "fp64"
                                             : "fp32");
    put_number(about, "error", step->distance);
    put_number(about, "tolerance", step->tolerance);
    put(about, "parts", step->part_times ? json_incref(step->part_times) : json_array());
}

static void mark_wrong(const struct step *step, json_t *entry)
{
    clroof_error why;
    if (isfinite(step->distance))
        error_set(&why, CLROOF_OK, "the output's error is %.3g, where %.3g passes", step->distance,
                  step->tolerance);
    else
        error_set(&why, CLROOF_OK, "the output holds values that are not finite, or not valid");
    put_string(entry, "status", "wrong-output");
    put_string(entry, "error", why.message);
}

json_t *step_measure(struct step *step)
{
    json_t *entry = result_kernel("");
    bool right = !step->failed && step->distance <= step->tolerance;
    if (right && !step->time && !device_options(step->device)->no_timing)
        time_launches(step);
    if (step->failed) {
        result_set_failure(entry, &step->error);
    } else if (!right) {
        mark_wrong(step, entry);
    } else {
        if (step->time)
            put(entry, "time", json_incref(step->time));
        json_t *analysis = analyse(step, entry);
        if (analysis)
            merge(step, entry, analysis);
    }
    put(entry, "launches", step->calls.count ? json_integer((json_int_t)step->calls.count) : NULL);
    describe(step, put_object(entry, "step"));
    return entry;
}

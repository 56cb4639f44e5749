#include "command/lab/entry.h"

#include "command/analyze/analyze.h"
#include "command/lab/timing.h"

/* A step whose analysis fails keeps its check and its time, and says what is missing. */
static void analyse(const struct step *step, struct kernel_result *entry)
{
    clroof_result *result = step->session->result;
    struct analysis_request request = { .launch = step->main,
                                        .roof = result->roof,
                                        .no_what_if = true,
                                        .budget_s = step_budget(step) };
    clroof_error problem;
    struct kernel_result *analysis =
        analyze_launch(step->device, &request, &result->arena, &problem);
    if (!analysis) {
        list_printf(&result->arena, &entry->notes, "not analysed: %s", problem.message);
    } else if (step->calls.count == 1 && analysis->status == STATUS_OK) {
        /* A lone launch is the whole step, so the entry is its analysis, with its own time. */
        analysis->name = entry->name;
        *entry = *analysis;
    } else {
        entry->main = analysis;
        entry->verdict = analysis->verdict;
        entry->access = analysis->access;
        entry->findings = analysis->findings;
    }
}

static enum lab_ceiling ceiling_of(const struct step *step)
{
    return step->kind == LAB_STEP_HOST   ? LAB_CEILING_NONE
           : step->ceiling               ? step->ceiling
           : step->sorts                 ? LAB_CEILING_INT32
           : step->operations == 0       ? LAB_CEILING_DRAM
           : step->type == SCALAR_DOUBLE ? LAB_CEILING_FP64
                                         : LAB_CEILING_FP32;
}

static struct lab_step *describe(const struct step *step, struct arena *arena)
{
    struct lab_step *about = RECORD_NEW(arena, lab_step);
    about->series = step->spec->series;
    about->kind = step->kind;
    about->launch_file = step->spec->file;
    about->size = (double)step->n;
    about->change = step->spec->change;
    about->operations = step->operations > 0 ? step->operations : NAN;
    about->bytes = step->bytes > 0 ? step->bytes : NAN;
    about->unit = step->operations > 0 ? LAB_UNIT_FLOPS
                  : step->sorts        ? LAB_UNIT_KEYS
                                       : LAB_UNIT_BYTES;
    about->ceiling = ceiling_of(step);
    about->error = step->distance;
    about->tolerance = step->tolerance;
    for (size_t i = 0; step->timed && i < MAX_PARTS && step->parts[i].name; i++)
        LIST_ADD(arena, &about->parts, { step->parts[i].name, step->parts[i].median_s });
    return about;
}

struct kernel_result *step_entry(struct step *step, const char *name)
{
    struct arena *arena = &step->session->result->arena;
    struct kernel_result *entry = kernel_new(arena, name);
    bool right = !step->failed && step->distance <= step->tolerance;
    if (right && !step->timed && !device_options(step->device)->no_timing)
        step_time_launches(step);
    if (step->failed) {
        kernel_set_failure(arena, entry, &step->error);
    } else if (!right) {
        entry->status = STATUS_WRONG_OUTPUT;
        entry->error = isfinite(step->distance)
                           ? arena_printf(arena, "the output's error is %.3g, where %.3g passes",
                                          step->distance, step->tolerance)
                           : "the output holds values that are not finite, or not valid";
    } else {
        entry->time = step->time;
        if (step->main && !step->spec->unanalysed && !step->session->settings.no_analysis)
            analyse(step, entry);
    }
    entry->launches = step->calls.count ? (double)step->calls.count : NAN;
    entry->step = describe(step, arena);
    return entry;
}

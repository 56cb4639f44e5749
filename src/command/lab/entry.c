#include "command/lab/entry.h"

#include "command/analyze/analyze.h"
#include "command/lab/judge.h"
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

/* Fills in what the step's function left to its defaults. */
static void settle(const struct step *step, struct lab_step *about)
{
    bool computes = about->operations > 0;
    about->size = (double)step->n;
    if (!about->unit)
        about->unit = computes ? LAB_UNIT_FLOPS : LAB_UNIT_BYTES;
    if (!about->ceiling && about->kind != LAB_STEP_HOST)
        about->ceiling = !computes                     ? LAB_CEILING_DRAM
                         : step->type == SCALAR_DOUBLE ? LAB_CEILING_FP64
                                                       : LAB_CEILING_FP32;
}

void step_record(struct step *step)
{
    clroof_result *result = step->session->result;
    struct arena *arena = &result->arena;
    struct lab_step *about = step->about;
    if (step->skipped) {
        LIST_ADD(arena, &result->lab.lab->skipped,
                 { step->spec->name, arena_string(arena, step->error.message) });
        return;
    }
    struct kernel_result *entry = kernel_new(arena, step->spec->name);
    bool right = !step->failed && about->error <= about->tolerance;
    if (right && isnan(step->time.samples) && !device_options(step->device)->no_timing)
        step_time_launches(step);
    if (step->failed) {
        kernel_set_failure(arena, entry, &step->error);
    } else if (!right) {
        entry->status = STATUS_WRONG_OUTPUT;
        entry->error = isfinite(about->error)
                           ? arena_printf(arena, "the output's error is %.3g, where %.3g passes",
                                          about->error, about->tolerance)
                           : "the output holds values that are not finite, or not valid";
    } else {
        entry->time = step->time;
        if (step->main && !step->spec->unanalysed && !step->session->settings.no_analysis)
            analyse(step, entry);
    }
    entry->launches = step->calls.count ? (double)step->calls.count : NAN;
    entry->step = about;
    settle(step, about);
    lab_judge(entry, result, step->spec->baseline,
              step->footprint_bytes > 0 ? step->footprint_bytes : about->bytes);
    LIST_ADD(arena, &result->kernels, *entry);
}

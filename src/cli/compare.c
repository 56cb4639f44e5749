#include "commands.h"

G_DEFINE_AUTOPTR_CLEANUP_FUNC(clroof_result, clroof_result_free)

static const struct flag compare_flags[] = {
    { "threshold", 0, "PERCENT", "the slowdown that is a regression (10)", ABOVE_ZERO },
    { "counts", 0, NULL, "decide by counts even where there are times" },
    { NULL },
};

static int run(struct task *task)
{
    clroof_compare_options settings = { .threshold = flag_number(task, "threshold") / 100,
                                        .by_counts = flag_value(task, "counts") != NULL };
    clroof_error *error = &task->error;
    g_autoptr(clroof_result) before = clroof_result_load(task->operands[0], error);
    g_autoptr(clroof_result) after = before ? clroof_result_load(task->operands[1], error) : NULL;
    int status =
        report_result(task, after ? clroof_compare(before, after, &settings, error) : NULL);
    double regressions = 0;
    if (status == 0)
        clroof_result_number(task->result, "compare.regressions", &regressions);
    return regressions > 0 ? EXIT_CHECK_FAILED : status;
}

const struct command compare_command = {
    .name = "compare",
    .operands = "OLD.json NEW.json",
    .summary = "Say which kernels became faster or slower; fail on a regression.",
    .flags = { compare_flags, output_flags },
    .min_operands = 2,
    .max_operands = 2,
    .run = run,
};

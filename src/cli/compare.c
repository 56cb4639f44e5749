#include "commands.h"

static const struct flag compare_flags[] = {
    { "threshold", 0, "PERCENT", "the slowdown that is a regression (10)" },
    { "counts", 0, NULL, "decide by counts even where there are times" },
    { NULL },
};

static int run(const struct words *words, G_GNUC_UNUSED const clroof_options *options)
{
    clroof_compare_options settings = { .by_counts = flag_value(words, "counts") != NULL };
    if (!flag_number(words, "threshold", &settings.threshold))
        return EXIT_BAD_INPUT;
    settings.threshold /= 100;
    clroof_error error;
    g_autoptr(clroof_result) before = clroof_result_load(words->operands[0], &error);
    g_autoptr(clroof_result) after = before ? clroof_result_load(words->operands[1], &error) : NULL;
    g_autoptr(clroof_result) result =
        after ? clroof_compare(before, after, &settings, &error) : NULL;
    int status = report_result(words, result, &error);
    double regressions = 0;
    if (status == 0 && clroof_result_number(result, "compare.regressions", &regressions) &&
        regressions > 0)
        status = EXIT_CHECK_FAILED;
    return status;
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

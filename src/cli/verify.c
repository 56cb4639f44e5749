#include "commands.h"

static const struct flag verify_flags[] = {
    { "against", 0, "DEVICE", "the second device: an index or part of a name" },
    { "no-timing", 0, NULL, "compare outputs only" },
    { NULL },
};

static int run(const struct words *words, const clroof_options *options)
{
    clroof_tolerance tolerance;
    const char *against = flag_value(words, "against");
    if (!against || !*against) {
        complain("verify needs --against DEVICE; `clroof devices` lists them");
        return EXIT_BAD_INPUT;
    }
    if (!read_tolerance(words, &tolerance))
        return EXIT_BAD_INPUT;
    g_autoptr(clroof_launch) launch = read_launch(words);
    if (!launch)
        return EXIT_BAD_INPUT;
    clroof_error error;
    g_autoptr(clroof_result) result = clroof_verify(launch, against, &tolerance, options, &error);
    int status = report_result(words, result, &error);
    double passed = 0;
    if (status == 0 && clroof_result_number(result, "verify.passed", &passed) && passed == 0)
        status = EXIT_CHECK_FAILED;
    return status;
}

const struct command verify_command = {
    .name = "verify",
    .operands = "LAUNCH --against DEVICE",
    .summary = "Check that a kernel gives the same output on two devices.",
    .flags = { verify_flags, tolerance_flags, launch_flags, timing_flags, output_flags,
               device_flags },
    .min_operands = 1,
    .max_operands = 1,
    .run = run,
};

#include <stdio.h>
#include <string.h>

#include "cli.h"
#include "clroof/explain.h"

static const struct flag own_flags[] = {
    { "source", 0, NULL, "print the kernel annotated line by line" },
    { "emit", 0, "FOLDER", "save the source of each variant" },
    { "fail-on", 0, "RULE", "exit 1 if there is such a finding; may be repeated" },
    { NULL },
};

static bool is_gate(const struct given *given)
{
    return strcmp(given->flag->name, "fail-on") == 0;
}

static bool rules_exist(const struct words *words)
{
    clroof_error error;
    for (size_t i = 0; i < words->flag_count; i++)
        if (is_gate(&words->flags[i]) && !clroof_rule_exists(words->flags[i].value, &error))
            return complain("%s", error.message);
    return true;
}

/* A kernel that could not be examined must not pass a gate. */
static bool passes(const clroof_result *result, const char *rule)
{
    if (!clroof_result_string(result, "kernels.0.access.model"))
        return complain("--fail-on %s: the kernel's accesses could not be analysed", rule);
    for (size_t i = 0; i < clroof_result_count(result, "kernels.0.findings"); i++) {
        char path[64];
        snprintf(path, sizeof path, "kernels.0.findings.%zu.rule", i);
        const char *found = clroof_result_string(result, path);
        if (found && strcmp(found, rule) == 0)
            return complain("--fail-on %s: the kernel has such a finding", rule);
    }
    return true;
}

static int run(const struct words *words)
{
    clroof_options options;
    clroof_error error;
    if (!read_options(words, &options) || !rules_exist(words))
        return EXIT_BAD_INPUT;
    clroof_launch *launch = read_launch(words, words->operands[0]);
    if (!launch)
        return EXIT_BAD_INPUT;
    clroof_result *result = clroof_analyze(launch, &options, &error);
    int status = report_result(words, result, &error);
    for (size_t i = 0; status == 0 && i < words->flag_count; i++)
        if (is_gate(&words->flags[i]) && !passes(result, words->flags[i].value))
            status = EXIT_CHECK_FAILED;
    clroof_result_free(result);
    clroof_launch_free(launch);
    return status;
}

const struct command analyze_command = {
    .name = "analyze",
    .operands = "KERNEL.cl | LAUNCH.json | LAUNCH.sim",
    .summary = "Tell what bounds one kernel, and what fixing it would gain.",
    .flags = { launch_flags, analysis_flags, own_flags, timing_flags, device_flags, output_flags },
    .min_operands = 1,
    .max_operands = 1,
    .run = run,
};

#include "commands.h"

static const struct flag own_flags[] = {
    { "source", 0, NULL, "print the kernel annotated line by line" },
    { "emit", 0, "FOLDER", "save the source of each variant" },
    { "fail-on", 0, "RULE", "exit 1 if there is such a finding; may be repeated" },
    { NULL },
};

/* A kernel that could not be examined must not pass a gate. */
static bool passes(const clroof_result *result, const char *rule)
{
    if (!clroof_result_string(result, "kernels.0.access.model"))
        return complain("--fail-on %s: the kernel's accesses could not be analysed", rule);
    for (size_t i = 0; i < clroof_result_count(result, "kernels.0.findings"); i++) {
        g_autofree char *path = g_strdup_printf("kernels.0.findings.%zu.rule", i);
        if (g_strcmp0(clroof_result_string(result, path), rule) == 0)
            return complain("--fail-on %s: the kernel has such a finding", rule);
    }
    return true;
}

static int run(struct task *task)
{
    g_autofree const char **gates = flag_values(task, "fail-on");
    for (const char **rule = gates; *rule; rule++)
        if (!clroof_rule_exists(*rule, &task->error))
            return report_failure(&task->error);
    int status = report_result(task, clroof_analyze(task->launch, &task->options, &task->error));
    for (const char **rule = gates; status == 0 && *rule; rule++)
        if (!passes(task->result, *rule))
            status = EXIT_CHECK_FAILED;
    return status;
}

const struct command analyze_command = {
    .name = "analyze",
    .operands = "KERNEL.cl | LAUNCH.json | LAUNCH.sim",
    .summary = "Tell what bounds one kernel, and what fixing it would gain.",
    .flags = { launch_flags, analysis_flags, own_flags, timing_flags, device_flags, output_flags },
    .min_operands = 1,
    .max_operands = 1,
    .takes_launch = true,
    .run = run,
};

#include "commands.h"
#include "signals.h"

static const struct flag own_flags[] = {
    { "source", 0, NULL, "print the kernel annotated line by line" },
    { "emit", 0, "FOLDER", "save the source of each variant" },
    { NULL },
};

static int run(struct task *task)
{
    if (!gate_open(task))
        return EXIT_BAD_INPUT;
    if (task->launch_count > 1 || flag_value(task, "target"))
        task->options.cancel = signals_defer();
    clroof_result *result =
        clroof_analyze_many(task->launches, task->launch_count, &task->options, &task->error);
    int status = report_result(task, result);
    return status ? status : gate_status(task);
}

const struct command analyze_command = {
    .name = "analyze",
    .operands = "(KERNEL.cl | LAUNCH.json | LAUNCH.sim)...",
    .summary = "Tell what bounds a kernel, and what fixing it would gain.",
    .flags = { launch_flags, target_flags, analysis_flags, margin_flags, own_flags, gate_flags,
               timing_flags, device_flags, output_flags },
    .min_operands = 1,
    .max_operands = SIZE_MAX,
    .takes_launch = true,
    .run = run,
};

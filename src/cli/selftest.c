#include <string.h>

#include "commands.h"

static int run(struct task *task)
{
    int status = report_result(
        task, clroof_selftest((const char *const *)task->operands, &task->options, &task->error));
    if (status != 0)
        return status;
    const char *outcome = clroof_result_string(task->result, "selftest.outcome");
    return strcmp(outcome, "passed") == 0   ? 0
           : strcmp(outcome, "failed") == 0 ? EXIT_CHECK_FAILED
                                            : EXIT_DEVICE_FAILED;
}

const struct command selftest_command = {
    .name = "selftest",
    .operands = "[KERNEL...]",
    .summary = "Find out how far to trust clroof on this device.",
    .flags = { output_flags, device_flags },
    .max_operands = SIZE_MAX,
    .run = run,
};

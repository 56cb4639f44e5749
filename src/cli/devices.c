#include "commands.h"

static int run(struct task *task)
{
    return report_result(task, clroof_devices(&task->error));
}

const struct command devices_command = {
    .name = "devices",
    .operands = "",
    .summary = "List the OpenCL devices.",
    .flags = { output_flags, device_flags },
    .run = run,
};

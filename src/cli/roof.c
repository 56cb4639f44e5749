#include "commands.h"

static const struct flag roof_flags[] = {
    { "fresh", 0, NULL, "measure again, whatever the cache holds" },
    { "full", 0, NULL, "measure everything, not only what analyze needs" },
    { NULL },
};

static int run(struct task *task)
{
    unsigned flags = (flag_value(task, "fresh") ? CLROOF_ROOF_FRESH : 0) |
                     (flag_value(task, "full") ? CLROOF_ROOF_FULL : 0);
    return report_result(task, clroof_roof(flags, &task->options, &task->error));
}

const struct command roof_command = {
    .name = "roof",
    .operands = "",
    .summary = "Measure the device's ceilings.",
    .flags = { roof_flags, output_flags, device_flags },
    .run = run,
};

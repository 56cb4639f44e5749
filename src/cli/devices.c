#include "commands.h"

static int run(const struct words *words, G_GNUC_UNUSED const clroof_options *options)
{
    clroof_error error;
    g_autoptr(clroof_result) result = clroof_devices(&error);
    return report_result(words, result, &error);
}

const struct command devices_command = {
    .name = "devices",
    .operands = "",
    .summary = "List the OpenCL devices.",
    .flags = { output_flags, device_flags },
    .run = run,
};

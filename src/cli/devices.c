#include "cli.h"

static int run(const struct words *words)
{
    clroof_error error;
    clroof_result *result = clroof_devices(&error);
    int status = report_result(words, result, &error);
    clroof_result_free(result);
    return status;
}

const struct command devices_command = {
    .name = "devices",
    .operands = "",
    .summary = "List the OpenCL devices.",
    .flags = { output_flags, device_flags },
    .run = run,
};

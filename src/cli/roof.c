#include "commands.h"

static const struct flag roof_flags[] = {
    { "fresh", 0, NULL, "measure again, whatever the cache holds" },
    { "full", 0, NULL, "measure everything, not only what analyze needs" },
    { NULL },
};

static int run(const struct words *words, const clroof_options *options)
{
    unsigned flags = (flag_value(words, "fresh") ? CLROOF_ROOF_FRESH : 0) |
                     (flag_value(words, "full") ? CLROOF_ROOF_FULL : 0);
    clroof_error error;
    g_autoptr(clroof_result) result = clroof_roof(flags, options, &error);
    return report_result(words, result, &error);
}

const struct command roof_command = {
    .name = "roof",
    .operands = "",
    .summary = "Measure the device's ceilings.",
    .flags = { roof_flags, output_flags, device_flags },
    .run = run,
};

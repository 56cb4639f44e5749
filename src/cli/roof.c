#include "clroof/roof.h"
#include "cli.h"

static const struct flag roof_flags[] = {
    { "fresh", 0, NULL, "measure again, whatever the cache holds" },
    { "full", 0, NULL, "measure everything, not only what analyze needs" },
    { NULL },
};

static int run(const struct words *words)
{
    clroof_options options;
    if (!read_options(words, &options))
        return EXIT_BAD_INPUT;
    unsigned flags = (flag_value(words, "fresh") ? CLROOF_ROOF_FRESH : 0) |
                     (flag_value(words, "full") ? CLROOF_ROOF_FULL : 0);
    clroof_error error;
    clroof_result *result = clroof_roof(flags, &options, &error);
    int status = report_result(words, result, &error);
    clroof_result_free(result);
    return status;
}

const struct command roof_command = {
    .name = "roof",
    .operands = "",
    .summary = "Measure the device's ceilings.",
    .flags = { roof_flags, output_flags, device_flags },
    .run = run,
};

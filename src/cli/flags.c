#include "flags.h"

#include <string.h>

#include "output.h"

const struct flag output_flags[] = {
    { "json", 0, NULL, "print the result as JSON" },
    { "output", 'o', "FILE", "also save it: .json .html .svg .csv .md .txt" },
    { NULL },
};

const struct flag device_flags[] = {
    { "device", 0, "DEVICE", "an index or part of a name (or CLROOF_DEVICE)" },
    { "timeout", 0, "SECONDS", "the longest that one launch may take (20)" },
    { "quiet", 'q', NULL, "show no progress" },
    { NULL },
};

const struct flag timing_flags[] = {
    { "budget", 0, "SECONDS", "how long to sample while times are not steady" },
    { "cold", 0, NULL, "empty the caches before each timed launch" },
    { NULL },
};

const struct flag analysis_flags[] = {
    { "no-timing", 0, NULL, "counts and access analysis only" },
    { "model", 0, "MODEL", "an architecture's name, a model file, or all" },
    { "roof", 0, "FILE", "project onto a roof saved on another device" },
    { NULL },
};

const struct flag launch_flags[] = {
    { "kernel", 'k', "NAME", "the kernel, if the source has several" },
    { "global", 0, "X,Y,Z", "the global size" },
    { "local", 0, "X,Y,Z", "the work-group size (default: the driver's choice)" },
    { "offset", 0, "X,Y,Z", "the global offset" },
    { "arg", 0, "NAME=VALUE", "a scalar's value, or a buffer's size or data" },
    { "define", 'D', "NAME=VALUE", "a macro" },
    { "include", 'I', "FOLDER", "a folder of headers" },
    { "options", 0, "TEXT", "options for the device's compiler" },
    { "flops", 0, "COUNT", "operations, for a kernel that cannot be counted" },
    { "bytes", 0, "COUNT", "bytes moved, likewise" },
    { NULL },
};

const struct flag tolerance_flags[] = {
    { "atol", 0, "X", "accept this absolute difference" },
    { "rtol", 0, "X", "accept this relative difference" },
    { "ulps", 0, "N", "accept this many units in the last place" },
    { "exact", 0, NULL, "accept no difference" },
    { NULL },
};

bool read_tolerance(const struct words *words, clroof_tolerance *tolerance)
{
    *tolerance = (clroof_tolerance){ .exact = flag_value(words, "exact") != NULL };
    if (!flag_number(words, "atol", &tolerance->absolute) ||
        !flag_number(words, "rtol", &tolerance->relative) ||
        !flag_number(words, "ulps", &tolerance->ulps))
        return false;
    return !tolerance->exact || tolerance->absolute + tolerance->relative + tolerance->ulps == 0 ||
           complain("--exact contradicts --atol, --rtol and --ulps; give one or the other");
}

bool read_options(const struct words *words, clroof_options *options)
{
    *options = (clroof_options){ .device = flag_value(words, "device"),
                                 .no_timing = flag_value(words, "no-timing") != NULL,
                                 .cold = flag_value(words, "cold") != NULL,
                                 .model = flag_value(words, "model"),
                                 .roof_file = flag_value(words, "roof"),
                                 .emit_dir = flag_value(words, "emit"),
                                 .progress = flag_value(words, "quiet") ? NULL : show_progress };
    return flag_number(words, "timeout", &options->timeout_s) &&
           flag_number(words, "budget", &options->budget_s);
}

static bool sets_launch(const struct flag *given)
{
    for (const struct flag *flag = launch_flags; flag->name; flag++)
        if (flag == given)
            return true;
    return strcmp(given->name, "param") == 0 || strcmp(given->name, "where") == 0;
}

clroof_launch *read_launch(const struct words *words)
{
    clroof_error error;
    clroof_launch *launch = clroof_launch_open(words->operands[0], &error);
    for (size_t i = 0; launch && i < words->flag_count; i++) {
        const struct given *given = &words->flags[i];
        if (sets_launch(given->flag) &&
            !clroof_launch_set(launch, given->flag->name, given->value, &error))
            g_clear_pointer(&launch, clroof_launch_free);
    }
    if (!launch)
        report_failure(&error);
    return launch;
}

#include <math.h>

#include "commands.h"

static const struct flag profile_flags[] = {
    { "top", 0, "N", "how many kernels to analyse (3)" },
    { "kernel", 'k', "PATTERN", "only kernels of this name; * matches any text" },
    { "launch", 0, "N", "replay each kernel's Nth launch, from 1" },
    { "save", 0, "DIR", "keep the replayed launches as launch files" },
    { "max-disk", 0, "MB", "the most disk for copies of arguments (4000)" },
    { "trace", 0, "FILE", "write a timeline for Perfetto" },
    { "source", 0, NULL, "show the kernels annotated line by line" },
    { NULL },
};

static bool read_settings(const struct words *words, clroof_profile_options *settings)
{
    gint64 top = -1, launch = 0;
    double megabytes = 0;
    if (!flag_whole(words, "top", 0, G_MAXINT64, &top) ||
        !flag_whole(words, "launch", 1, G_MAXINT64, &launch) ||
        !flag_number(words, "max-disk", &megabytes))
        return false;
    *settings = (clroof_profile_options){
        .top = (unsigned)CLAMP(top, 0, 1000000000),
        .summary_only = top == 0,
        .divert_output = flag_value(words, "json") != NULL,
        .kernel = flag_value(words, "kernel"),
        .launch = (uint64_t)launch,
        .max_disk_bytes = (uint64_t)fmin(ceil(megabytes * 1e6), 1e18),
        .save_dir = flag_value(words, "save"),
        .trace_file = flag_value(words, "trace"),
    };
    return top != 0 || !settings->save_dir || complain("--save has nothing to keep with --top 0");
}

static int run(const struct words *words, const clroof_options *options)
{
    clroof_profile_options settings;
    if (!read_settings(words, &settings))
        return EXIT_BAD_INPUT;
    clroof_error error;
    g_autoptr(clroof_result) result =
        clroof_profile((const char *const *)words->operands, &settings, options, &error);
    int status = report_result(words, result, &error);
    double own = 0;
    if (result && clroof_result_number(result, "application.exit_status", &own) && own != 0)
        status = (int)own;
    return status;
}

const struct command profile_command = {
    .name = "profile",
    .operands = "-- PROGRAM [ARG...]",
    .summary = "Run a program, rank its kernels and analyse the top ones.",
    .flags = { profile_flags, analysis_flags, timing_flags, device_flags, output_flags },
    .min_operands = 1,
    .max_operands = SIZE_MAX,
    .runs_program = true,
    .run = run,
};

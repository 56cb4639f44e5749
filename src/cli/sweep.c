#include <string.h>

#include "commands.h"

enum { LARGEST = 999999999 };

static const struct flag sweep_flags[] = {
    { "param", 0, "NAME=VALUES", "a parameter: 1,2,5 or 1..4 or 8..64*2" },
    { "where", 0, "EXPR", "keep only the combinations for which it holds" },
    { "problem", 0, "NAMES", "the parameters that set the problem's size, or none" },
    { "reference", 0, "KERNEL", "check outputs against it, or a launch file" },
    { "expect", 0, "NAME=FILE", "check a buffer against a file" },
    { "no-check", 0, NULL, "check no output" },
    { "top", 0, "N", "analyse only the best N of each problem" },
    { "timing-only", 0, NULL, "analyse no row" },
    { "search", 0, "ORDER", "all, random or local" },
    { "limit", 0, "N", "try at most N configurations" },
    { "time-limit", 0, "SECONDS", "start no configuration after this long" },
    { "seed", 0, "N", "for a random or local search" },
    { "jobs", 'j', "N", "builds at once (the cores, up to 8)" },
    { "shard", 0, "K/N", "run the Kth of N parts, from 1" },
    { "fresh", 0, NULL, "start again instead of resuming" },
    { "t4", 0, "FILE.json", "also save T4 results" },
    { NULL },
};

static bool read_shard(const char *given, clroof_sweep_options *settings)
{
    if (!given)
        return true;
    g_auto(GStrv) parts = g_strsplit(given, "/", -1);
    guint64 shard, count;
    if (g_strv_length(parts) != 2 ||
        !g_ascii_string_to_unsigned(parts[1], 10, 1, LARGEST, &count, NULL) ||
        !g_ascii_string_to_unsigned(parts[0], 10, 1, count, &shard, NULL))
        return complain("--shard takes K/N with K from 1 to N, such as 2/8, not `%s`", given);
    settings->shard = (unsigned)shard;
    settings->shard_count = (unsigned)count;
    return true;
}

static bool read_settings(const struct words *words, const char **expect,
                          clroof_sweep_options *settings)
{
    gint64 limit = 0, seed = 0, top = 0, jobs = 0;
    if (!flag_whole(words, "limit", 1, LARGEST, &limit) ||
        !flag_whole(words, "seed", 0, LARGEST, &seed) ||
        !flag_whole(words, "top", 1, LARGEST, &top) ||
        !flag_whole(words, "jobs", 1, LARGEST, &jobs))
        return false;
    *settings = (clroof_sweep_options){ .search = flag_value(words, "search"),
                                        .problem = flag_value(words, "problem"),
                                        .reference = flag_value(words, "reference"),
                                        .expect = expect,
                                        .limit = (uint64_t)limit,
                                        .seed = (uint64_t)seed,
                                        .top = (unsigned)top,
                                        .jobs = (unsigned)jobs,
                                        .no_check = flag_value(words, "no-check") != NULL,
                                        .timing_only = flag_value(words, "timing-only") != NULL,
                                        .fresh = flag_value(words, "fresh") != NULL };
    return read_shard(flag_value(words, "shard"), settings) &&
           flag_number(words, "time-limit", &settings->time_limit_s) &&
           read_tolerance(words, &settings->tolerance);
}

/* A shard may hold only failures, or nothing, and still be a sound part of its sweep. */
static int status_of_rows(const clroof_result *result, bool is_shard)
{
    bool wrong = false, failed = false;
    for (size_t i = 0; i < clroof_result_count(result, "kernels"); i++) {
        g_autofree char *path = g_strdup_printf("kernels.%zu.status", i);
        const char *status = clroof_result_string(result, path);
        if (strcmp(status, "ok") == 0)
            return 0;
        wrong = wrong || strcmp(status, "wrong-output") == 0;
        g_autofree char *refused = g_strdup_printf("kernels.%zu.refused", i);
        failed = failed || !clroof_result_number(result, refused, &(double){ 0 });
    }
    if (is_shard)
        return 0;
    complain("no configuration counts");
    return wrong ? EXIT_CHECK_FAILED : failed ? EXIT_DEVICE_FAILED : EXIT_BAD_INPUT;
}

static int run(const struct words *words, const clroof_options *options)
{
    clroof_sweep_options settings;
    g_autofree const char **expect = flag_values(words, "expect");
    if (!read_settings(words, expect, &settings))
        return EXIT_BAD_INPUT;
    clroof_error error;
    const char *t4 = flag_value(words, "t4");
    if (t4 && !clroof_can_save(t4, &error))
        return report_failure(&error);
    g_autoptr(clroof_launch) launch = read_launch(words);
    if (!launch)
        return EXIT_BAD_INPUT;
    g_autoptr(clroof_result) result = clroof_sweep(launch, &settings, options, &error);
    int status = report_result(words, result, &error);
    if (result && t4 && !clroof_save_t4(result, t4, &error))
        status = report_failure(&error);
    return status ? status : status_of_rows(result, settings.shard_count > 1);
}

const struct command sweep_command = {
    .name = "sweep",
    .operands = "LAUNCH",
    .summary = "Time a kernel over macros and sizes, and show why the best wins.",
    .flags = { sweep_flags, tolerance_flags, launch_flags, timing_flags, analysis_flags,
               output_flags, device_flags },
    .min_operands = 1,
    .max_operands = 1,
    .run = run,
};

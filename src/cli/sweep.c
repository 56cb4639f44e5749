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
    { "top", 0, "N", "analyse only the best N of each problem", WHOLE, 1, LARGEST },
    { "timing-only", 0, NULL, "analyse no row" },
    { "search", 0, "ORDER", "all, random or local" },
    { "limit", 0, "N", "try at most N configurations", WHOLE, 1, LARGEST },
    { "time-limit", 0, "SECONDS", "start no configuration after this long", ABOVE_ZERO },
    { "seed", 0, "N", "for a random or local search", WHOLE, 0, LARGEST },
    { "jobs", 'j', "N", "builds at once (the cores, up to 8)", WHOLE, 1, LARGEST },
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

static int run(struct task *task)
{
    g_autofree const char **expect = flag_values(task, "expect");
    clroof_sweep_options settings = { .search = flag_value(task, "search"),
                                      .problem = flag_value(task, "problem"),
                                      .reference = flag_value(task, "reference"),
                                      .expect = expect,
                                      .tolerance = task->tolerance,
                                      .limit = (uint64_t)flag_number(task, "limit"),
                                      .time_limit_s = flag_number(task, "time-limit"),
                                      .seed = (uint64_t)flag_number(task, "seed"),
                                      .top = (unsigned)flag_number(task, "top"),
                                      .jobs = (unsigned)flag_number(task, "jobs"),
                                      .no_check = flag_value(task, "no-check") != NULL,
                                      .timing_only = flag_value(task, "timing-only") != NULL,
                                      .fresh = flag_value(task, "fresh") != NULL };
    if (!read_shard(flag_value(task, "shard"), &settings))
        return EXIT_BAD_INPUT;
    clroof_error *error = &task->error;
    const char *t4 = flag_value(task, "t4");
    if (t4 && !clroof_can_save(t4, error))
        return report_failure(error);
    clroof_result *result = clroof_sweep(task->launches[0], &settings, &task->options, error);
    /* Files come first, since printing into a closed pipe ends the process. */
    int unsaved = result && t4 && !clroof_save_t4(result, t4, error) ? report_failure(error) : 0;
    int status = report_result(task, result);
    status = status ? status : unsaved;
    return status ? status : status_of_rows(task->result, settings.shard_count > 1);
}

const struct command sweep_command = {
    .name = "sweep",
    .operands = "LAUNCH",
    .summary = "Time a kernel over macros and sizes, and show why the best wins.",
    .flags = { sweep_flags, tolerance_flags, launch_flags, timing_flags, analysis_flags,
               output_flags, device_flags },
    .min_operands = 1,
    .max_operands = 1,
    .takes_launch = true,
    .run = run,
};

#include "clroof/sweep.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "tolerance.h"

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

/* Moves `*text` past a number of up to nine digits. */
static bool take_whole(const char **text, unsigned *value)
{
    size_t digits = strspn(*text, "0123456789");
    *value = (unsigned)strtoul(*text, NULL, 10);
    *text += digits;
    return digits >= 1 && digits <= 9;
}

static bool flag_whole(const struct words *words, const char *name, unsigned least, unsigned *value)
{
    const char *given = flag_value(words, name), *at = given;
    return !given || (take_whole(&at, value) && !*at && *value >= least) ||
           complain("--%s takes a whole number from %u on, not `%s`", name, least, given);
}

static bool read_shard(const struct words *words, clroof_sweep_options *settings)
{
    const char *given = flag_value(words, "shard"), *at = given;
    return !given ||
           (take_whole(&at, &settings->shard) && *at++ == '/' &&
            take_whole(&at, &settings->shard_count) && !*at && settings->shard >= 1 &&
            settings->shard <= settings->shard_count) ||
           complain("--shard takes K/N with K from 1 to N, such as 2/8, not `%s`", given);
}

static bool read_settings(const struct words *words, const char **expect,
                          clroof_sweep_options *settings)
{
    *settings = (clroof_sweep_options){ .search = flag_value(words, "search"),
                                        .problem = flag_value(words, "problem"),
                                        .reference = flag_value(words, "reference"),
                                        .expect = expect,
                                        .no_check = flag_value(words, "no-check") != NULL,
                                        .timing_only = flag_value(words, "timing-only") != NULL,
                                        .fresh = flag_value(words, "fresh") != NULL };
    for (size_t i = 0; i < words->flag_count; i++)
        if (strcmp(words->flags[i].flag->name, "expect") == 0)
            *expect++ = words->flags[i].value;
    unsigned limit = 0, seed = 0;
    bool valid = flag_whole(words, "limit", 1, &limit) && flag_whole(words, "seed", 0, &seed) &&
                 flag_whole(words, "top", 1, &settings->top) &&
                 flag_whole(words, "jobs", 1, &settings->jobs) && read_shard(words, settings) &&
                 flag_number(words, "time-limit", &settings->time_limit_s) &&
                 read_tolerance(words, &settings->tolerance);
    settings->limit = limit;
    settings->seed = seed;
    return valid;
}

/* A shard may hold only failures, or nothing, and still be a sound part of its sweep. */
static int status_of_rows(const clroof_result *result, bool is_shard)
{
    bool wrong = false, failed = false;
    for (size_t i = 0; i < clroof_result_count(result, "kernels"); i++) {
        char path[48];
        snprintf(path, sizeof path, "kernels.%zu.status", i);
        const char *status = clroof_result_string(result, path);
        if (strcmp(status, "ok") == 0)
            return 0;
        wrong = wrong || strcmp(status, "wrong-output") == 0;
        snprintf(path, sizeof path, "kernels.%zu.refused", i);
        failed = failed || !clroof_result_number(result, path, &(double){ 0 });
    }
    if (is_shard)
        return 0;
    complain("no configuration counts");
    return wrong ? EXIT_CHECK_FAILED : failed ? EXIT_DEVICE_FAILED : EXIT_BAD_INPUT;
}

static int sweep_launch(const struct words *words, const clroof_sweep_options *settings,
                        const clroof_options *options)
{
    clroof_error error;
    const char *t4 = flag_value(words, "t4");
    if (t4 && !clroof_can_save(t4, &error))
        return report_failure(&error);
    clroof_launch *launch = read_launch(words, words->operands[0]);
    if (!launch)
        return EXIT_BAD_INPUT;
    clroof_result *result = clroof_sweep(launch, settings, options, &error);
    int status = report_result(words, result, &error);
    if (result && t4 && !clroof_save_t4(result, t4, &error))
        status = report_failure(&error);
    if (status == 0)
        status = status_of_rows(result, settings->shard_count > 1);
    clroof_result_free(result);
    clroof_launch_free(launch);
    return status;
}

static int run(const struct words *words)
{
    clroof_options options;
    clroof_sweep_options settings;
    const char **expect = calloc(words->flag_count + 1, sizeof *expect);
    bool valid = expect ? read_options(words, &options) && read_settings(words, expect, &settings)
                        : complain("out of host memory");
    int status = expect && valid ? sweep_launch(words, &settings, &options) : EXIT_BAD_INPUT;
    free((void *)expect);
    return status;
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

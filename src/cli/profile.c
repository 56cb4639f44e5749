#include <math.h>

#include "commands.h"

static const struct flag profile_flags[] = {
    { "top", 0, "N", "how many kernels to analyse (3)", WHOLE, 0, G_MAXINT64 },
    { "kernel", 'k', "PATTERN", "only kernels of this name; * matches any text" },
    { "launch", 0, "N", "replay each kernel's Nth launch, from 1", WHOLE, 1, G_MAXINT64 },
    { "save", 0, "DIR", "keep the replayed launches as launch files" },
    { "max-disk", 0, "MB", "the most disk for copies of arguments (4000)", ABOVE_ZERO },
    { "trace", 0, "FILE", "write a timeline for Perfetto" },
    { "source", 0, NULL, "show the kernels annotated line by line" },
    { NULL },
};

/* The whole result replaces it, and failures are told then. A pipe would get both. */
static void save_summary(void *context, const clroof_result *summary)
{
    g_autofree const char **paths = flag_values(context, "output");
    for (const char **path = paths; *path; path++)
        if (g_file_test(*path, G_FILE_TEST_IS_REGULAR) || !g_file_test(*path, G_FILE_TEST_EXISTS))
            clroof_save(summary, *path, NULL, &(clroof_error){ 0 });
}

static int run(struct task *task)
{
    bool summary_only = flag_value(task, "top") && flag_number(task, "top") == 0;
    clroof_profile_options settings = {
        .top = (unsigned)fmin(flag_number(task, "top"), 1e9),
        .summary_only = summary_only,
        .divert_output = flag_value(task, "json") != NULL,
        .kernel = flag_value(task, "kernel"),
        .launch = (uint64_t)flag_number(task, "launch"),
        .max_disk_bytes = (uint64_t)fmin(ceil(flag_number(task, "max-disk") * 1e6), 1e18),
        .save_dir = flag_value(task, "save"),
        .trace_file = flag_value(task, "trace"),
        .on_summary = flag_value(task, "output") ? save_summary : NULL,
        .summary_context = task,
    };
    if (summary_only && settings.save_dir)
        return refuse("--save has nothing to keep with --top 0");
    if (!gate_open(task))
        return EXIT_BAD_INPUT;
    const char *const *command = (const char *const *)task->program;
    int status =
        report_result(task, clroof_profile(command, &settings, &task->options, &task->error));
    double own = 0;
    if (task->result)
        clroof_result_number(task->result, "application.exit_status", &own);
    if (status == 0 && flag_value(task, "fail-on"))
        status = gate_status(task);
    return own != 0 ? (int)own : status;
}

const struct command profile_command = {
    .name = "profile",
    .operands = "-- PROGRAM [ARG...]",
    .summary = "Run a program, rank its kernels and analyse the top ones.",
    .flags = { profile_flags, target_flags, analysis_flags, margin_flags, gate_flags, timing_flags,
               device_flags, output_flags },
    .min_operands = 1,
    .max_operands = SIZE_MAX,
    .runs_program = true,
    .run = run,
};

#include <math.h>

#include "commands.h"
#include "signals.h"

static const struct flag program_flags[] = {
    { "launch", 0, "N", "of a program: check only each kernel's Nth launch", WHOLE, 1, G_MAXINT64 },
    { "every-launch", 0, NULL, "of a program: check all launches, not a varied few" },
    { "save", 0, "DIR", "of a program: keep the launches that show a fault" },
    { "max-disk", 0, "MB", "of a program: the most disk for copies (4000)", ABOVE_ZERO },
    { NULL },
};

static const struct flag own_flags[] = {
    { "emit", 0, "FOLDER", "save the source of the variant that checks" },
    { NULL },
};

/* -k serves both. */
static bool flags_fit(const struct task *task)
{
    for (const struct flag *flag = task->program ? launch_flags : program_flags; flag->name; flag++)
        if (flag->letter != 'k' && flag_value(task, flag->name))
            return complain(task->program ? "--%s is for launches; a program sets its own"
                                          : "--%s is for a program, which follows `--`",
                            flag->name);
    return true;
}

static clroof_result *check_program(struct task *task)
{
    clroof_check_options settings = {
        .kernel = flag_value(task, "kernel"),
        .launch = (uint64_t)flag_number(task, "launch"),
        .every_launch = flag_value(task, "every-launch") != NULL,
        .divert_output = flag_value(task, "json") != NULL,
        .max_disk_bytes = (uint64_t)fmin(ceil(flag_number(task, "max-disk") * 1e6), 1e18),
        .save_dir = flag_value(task, "save"),
    };
    return clroof_check_program((const char *const *)task->program, &settings, &task->options,
                                &task->error);
}

static int status_of(const clroof_result *result)
{
    double passed = 0, errors = 0, own = 0;
    clroof_result_number(result, "check.passed", &passed);
    clroof_result_number(result, "check.errors", &errors);
    clroof_result_number(result, "check.exit_status", &own);
    if (errors > 0)
        return EXIT_CHECK_FAILED;
    int status = own != 0 ? (int)own : failure_status(result);
    return status || passed != 0 ? status : EXIT_DEVICE_FAILED;
}

static int run(struct task *task)
{
    if (!flags_fit(task))
        return EXIT_BAD_INPUT;
    if (task->launch_count > 1)
        task->options.cancel = signals_defer();
    int status =
        report_result(task, task->program ? check_program(task)
                                          : clroof_check(task->launches, task->launch_count,
                                                         &task->options, &task->error));
    return status ? status : status_of(task->result);
}

const struct command check_command = {
    .name = "check",
    .operands = "LAUNCH... | -- PROGRAM [ARG...]",
    .summary = "Find races, divergent barriers, unset reads and bad accesses.",
    .flags = { launch_flags, program_flags, own_flags, device_flags, output_flags },
    .min_operands = 1,
    .max_operands = SIZE_MAX,
    .takes_launch = true,
    .runs_program = true,
    .run = run,
};

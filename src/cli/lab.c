#include <errno.h>
#include <stdlib.h>
#include <string.h>

#include "commands.h"
#include "signals.h"

static const struct flag lab_flags[] = {
    { "size", 0, "N", "the problem's size, such as 1000 or 16M" },
    { "step", 0, "NAME,...", "run only these steps or series" },
    { "export", 0, "FOLDER", "write the lab's files there, and run nothing" },
    { "from", 0, "FOLDER", "run the files exported there, with your edits" },
    { "no-analysis", 0, NULL, "check and time only" },
    { "no-timing", 0, NULL, "check, and count accesses, at a small size" },
    { "model", 0, "MODEL", "the architecture for coalescing and conflicts" },
    { "budget", 0, "SECONDS", "how long to sample each step", ABOVE_ZERO },
    { NULL },
};

static bool read_size(const char *text, uint64_t *size)
{
    if (!text)
        return true;
    char *end;
    errno = 0;
    unsigned long long number = strtoull(text, &end, 10);
    int shift = *end == 'k' || *end == 'K' ? 10 : *end == 'M' ? 20 : *end == 'G' ? 30 : 0;
    if (errno || !g_ascii_isdigit(*text) || end[shift > 0] || number == 0 ||
        number > UINT64_MAX >> shift)
        return complain("--size takes a whole number from 1 on, such as 1000 or 16M, not `%s`",
                        text);
    *size = (uint64_t)number << shift;
    return true;
}

/* The gravest status of any step. */
static int status_of_steps(const clroof_result *result)
{
    int worst = 0;
    for (size_t i = 0; i < clroof_result_count(result, "kernels"); i++) {
        g_autofree char *path = g_strdup_printf("kernels.%zu.status", i);
        const char *word = clroof_result_string(result, path);
        int status = strcmp(word, "ok") == 0             ? 0
                     : strcmp(word, "wrong-output") == 0 ? EXIT_CHECK_FAILED
                     : strcmp(word, "compile") == 0      ? EXIT_BAD_INPUT
                                                         : EXIT_DEVICE_FAILED;
        worst = MAX(worst, status);
    }
    return worst;
}

static int run(struct task *task)
{
    const char *name = task->operands[0], *export_to = flag_value(task, "export");
    clroof_lab_settings settings = { .steps = flag_value(task, "step"),
                                     .folder = flag_value(task, "from"),
                                     .no_analysis = flag_value(task, "no-analysis") != NULL };
    if (!read_size(flag_value(task, "size"), &settings.size))
        return EXIT_BAD_INPUT;
    task->options.cancel = signals_defer();
    clroof_error *error = &task->error;
    int status = report_result(task, export_to ? clroof_lab_export(name, export_to, error)
                                     : name    ? clroof_lab(name, &settings, &task->options, error)
                                               : clroof_labs(error));
    return status ? status : status_of_steps(task->result);
}

const struct command lab_command = {
    .name = "lab",
    .operands = "[NAME]",
    .summary = "Run a ladder of kernels, from naive to tuned.",
    .flags = { lab_flags, output_flags, device_flags },
    .max_operands = 1,
    .run = run,
};

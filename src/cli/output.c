#include "output.h"

#include <errno.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <time.h>
#include <unistd.h>

static bool is_terminal(FILE *stream)
{
    const char *term = getenv("TERM");
    return isatty(fileno(stream)) && term && strcmp(term, "dumb") != 0;
}

static void clear_progress(void)
{
    if (is_terminal(stderr))
        fputs("\r\033[K", stderr);
}

void show_progress(void *context, const char *step)
{
    (void)context;
    if (is_terminal(stderr)) {
        fprintf(stderr, "\r\033[K%.76s...", step);
        return;
    }
    /* A log gets a line every few seconds, so quick work leaves it clean. */
    static time_t last;
    time_t now = time(NULL);
    if (last && now - last < 4)
        return;
    if (last)
        fprintf(stderr, "clroof: %s...\n", step);
    last = now;
}

bool complain(const char *format, ...)
{
    clear_progress();
    fputs("clroof: ", stderr);
    va_list list;
    va_start(list, format);
    vfprintf(stderr, format, list);
    va_end(list);
    fputc('\n', stderr);
    return false;
}

/* The next step is a flag, which the library does not know of. */
static const char *advice_on_timeout(const char *message)
{
    if (strstr(message, "compiler did not end"))
        return "The kernel never started. Long unrolled loops and large private arrays are slow to "
               "compile; a larger --timeout also gives a first launch up to 2 minutes for that.\n";
    return strstr(message, "kernel")
               ? "Look for a loop that never ends, or allow more with --timeout SECONDS.\n"
               : "";
}

int report_failure(const clroof_error *error)
{
    complain("%s", error->message);
    if (error->status == CLROOF_TIMEOUT)
        fputs(advice_on_timeout(error->message), stderr);
    bool input = error->status == CLROOF_INPUT || error->status == CLROOF_COMPILE ||
                 error->status == CLROOF_UNSUPPORTED;
    return input ? EXIT_BAD_INPUT : EXIT_DEVICE_FAILED;
}

int report_result(struct task *task, clroof_result *result)
{
    task->result = result;
    if (!result)
        return report_failure(&task->error);
    clear_progress();
    int status = 0;
    clroof_style style = { .source = flag_value(task, "source") != NULL };
    g_autofree const char **paths = flag_values(task, "output");
    for (const char **path = paths; *path; path++)
        if (!clroof_save(result, *path, &style, &task->error))
            status = report_failure(&task->error);

    style.colour = is_terminal(stdout) && !getenv("NO_COLOR");
    clroof_format format = flag_value(task, "json") ? CLROOF_JSON : CLROOF_TEXT;
    g_autofree char *report = clroof_render(result, format, &style, &task->error);
    if (!report)
        return report_failure(&task->error);
    fputs(report, stdout);
    return finish_output(status);
}

int finish_output(int status)
{
    if (fflush(stdout) == 0 && !ferror(stdout))
        return status;
    complain("cannot write to standard output: %s", strerror(errno));
    clearerr(stdout);
    return status ? status : EXIT_BAD_INPUT;
}

#include "target/compilers/tool.h"

#include <errno.h>
#include <glob.h>
#include <math.h>
#include <signal.h>
#include <string.h>
#include <sys/mman.h>
#include <sys/prctl.h>
#include <sys/wait.h>
#include <unistd.h>

enum { TOOL_TIMEOUT_S = 120 };

/* Of several versions, the last in order. */
static char *find_place(const char *place)
{
    if (*place != '/')
        return g_find_program_in_path(place);
    glob_t found;
    char *path = glob(place, 0, NULL, &found) ? NULL : g_strdup(found.gl_pathv[found.gl_pathc - 1]);
    globfree(&found);
    return path;
}

const char *tool_find(const struct tool *tool, struct arena *arena, clroof_error *error)
{
    const char *chosen = g_getenv(tool->variable);
    char *path = NULL;
    if (chosen)
        path = g_file_test(chosen, G_FILE_TEST_EXISTS) && strchr(chosen, '/')
                   ? g_strdup(chosen)
                   : g_find_program_in_path(chosen);
    for (size_t i = 0; !chosen && !path && i < COUNT(tool->places) && tool->places[i]; i++)
        path = find_place(tool->places[i]);
    if (!path)
        error_set(error, CLROOF_UNSUPPORTED, "%s was not found; install %s, or %s %s", tool->name,
                  tool->package, chosen ? "correct" : "set", tool->variable);
    return arena_keep(arena, path);
}

/* All outlast exec(). With a group of its own, one signal also ends the programs that it runs. */
static void limit_life(G_GNUC_UNUSED void *data)
{
    prctl(PR_SET_PDEATHSIG, SIGKILL);
    setpgid(0, 0);
    alarm(TOOL_TIMEOUT_S);
}

static void report_failure(const char *program, int status, const char *log, struct arena *arena,
                           clroof_error *error)
{
    g_autofree char *name = g_path_get_basename(program);
    const char *complaint = text_after(log, "(?i)(?:error|fatal) *: *(.+)", arena);
    if (WIFSIGNALED(status) && WTERMSIG(status) == SIGALRM)
        error_set(error, CLROOF_TIMEOUT, "%s did not end within %d s", name, TOOL_TIMEOUT_S);
    else
        error_set(error, CLROOF_COMPILE, "%s failed: %.200s", name,
                  complaint             ? complaint
                  : WIFSIGNALED(status) ? strsignal(WTERMSIG(status))
                                        : "it gave no reason");
}

/* Closes the descriptor. */
static char *read_to_end(int descriptor, const clroof_cancel *cancel)
{
    GString *text = g_string_new(NULL);
    char chunk[1 << 14];
    for (ssize_t got; wait_readable(descriptor, INFINITY, cancel) &&
                      (got = TEMP_FAILURE_RETRY(read(descriptor, chunk, sizeof chunk))) > 0;)
        g_string_append_len(text, chunk, got);
    close(descriptor);
    return g_string_free(text, FALSE);
}

const char *tool_run(const char *const *command, const char *const *settings,
                     const clroof_cancel *cancel, struct arena *arena, clroof_error *error)
{
    /* The first entry with a name wins, so the settings go in front. */
    g_autoptr(GStrvBuilder) entries = g_strv_builder_new();
    if (settings)
        g_strv_builder_addv(entries, (const char **)settings);
    g_strv_builder_addv(entries, (const char **)environ);
    g_auto(GStrv) environment = g_strv_builder_end(entries);
    /* A helper that another thread starts meanwhile would hold the pipes open for ever. */
    const GSpawnFlags flags = G_SPAWN_DO_NOT_REAP_CHILD | G_SPAWN_CLOEXEC_PIPES;
    g_autoptr(GError) cause = NULL;
    int printed, status = 0, complaints = memfd_create("clroof-log", MFD_CLOEXEC);
    pid_t pid;
    if (complaints < 0 ||
        !g_spawn_async_with_pipes_and_fds(NULL, command, (const char **)environment, flags,
                                          limit_life, NULL, -1, -1, complaints, NULL, NULL, 0, &pid,
                                          NULL, &printed, NULL, &cause)) {
        error_set(error, CLROOF_SYSTEM, "cannot run %s: %s", command[0],
                  cause ? cause->message : strerror(errno));
        close(complaints);
        return NULL;
    }
    g_autofree char *output = read_to_end(printed, cancel);
    if (clroof_cancel_requested(cancel))
        kill(-pid, SIGKILL);
    TEMP_FAILURE_RETRY(waitpid(pid, &status, 0));
    lseek(complaints, 0, SEEK_SET);
    g_autofree char *log = read_to_end(complaints, cancel);
    if (cancelled(cancel, error))
        return NULL;
    const char *both = arena_printf(arena, "%s\n%s", output, log);
    if (status)
        report_failure(command[0], status, both, arena, error);
    return status ? NULL : both;
}

static char *first_group(const char *text, const char *pattern)
{
    g_autoptr(GRegex) regex = g_regex_new(pattern, G_REGEX_RAW | G_REGEX_MULTILINE, 0, NULL);
    g_autoptr(GMatchInfo) match = NULL;
    return text && regex && g_regex_match(regex, text, 0, &match) ? g_match_info_fetch(match, 1)
                                                                  : NULL;
}

const char *text_after(const char *text, const char *pattern, struct arena *arena)
{
    return arena_keep(arena, first_group(text, pattern));
}

double figure_after(const char *text, const char *pattern)
{
    g_autofree char *figure = first_group(text, pattern);
    return figure && *figure ? g_ascii_strtod(figure, NULL) : NAN;
}

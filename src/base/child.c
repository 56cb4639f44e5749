#include "base/child.h"

#include <errno.h>
#include <fcntl.h>
#include <glib.h>
#include <signal.h>
#include <string.h>
#include <sys/mman.h>
#include <sys/socket.h>
#include <sys/wait.h>
#include <unistd.h>

#include "base/clock.h"
#include "base/headroom.h"
#include "base/path.h"

struct child {
    pid_t pid; /* 0 once it has ended */
    int socket;
    int log; /* its standard error */
    void *window;
    const clroof_cancel *cancel;
};

/* Moves a descriptor clear of the standard ones, which the caller may have closed but still use. */
static int lift(int descriptor)
{
    if (descriptor < 0)
        return -1;
    int lifted = fcntl(descriptor, F_DUPFD_CLOEXEC, STDERR_FILENO + 1);
    close(descriptor);
    return lifted;
}

/* `given` holds the helper's log, socket and window. */
static bool spawn(struct child *child, const char *path, const char *const *settings,
                  const int given[3], clroof_error *error)
{
    static const int places[] = { STDERR_FILENO, CHANNEL_SOCKET, CHANNEL_WINDOW };
    /* With these GLib uses posix_spawn(), and does not fork a caller that may be large. */
    const GSpawnFlags flags =
        G_SPAWN_DO_NOT_REAP_CHILD | G_SPAWN_LEAVE_DESCRIPTORS_OPEN | G_SPAWN_STDOUT_TO_DEV_NULL;
    /* The first entry with a name wins, so the settings go in front. */
    g_autoptr(GStrvBuilder) entries = g_strv_builder_new();
    if (settings)
        g_strv_builder_addv(entries, (const char **)settings);
    g_strv_builder_addv(entries, (const char **)environ);
    g_auto(GStrv) environment = g_strv_builder_end(entries);
    g_autoptr(GError) cause = NULL;
    return g_spawn_async_with_pipes_and_fds(
               NULL, (const char *[]){ path, NULL }, (const char **)environment, flags, NULL, NULL,
               -1, -1, -1, given, places, COUNT(places), &child->pid, NULL, NULL, NULL, &cause) ||
           fail(error, CLROOF_SYSTEM, "cannot start %s: %s", path, cause->message);
}

struct child *child_start(const char *helper, const char *const *settings,
                          const clroof_cancel *cancel, clroof_error *error)
{
    g_autofree char *path = cancelled(cancel, error) ? NULL : path_of_helper(helper, error);
    if (!path)
        return NULL;
    int pair[2] = { -1, -1 };
    socketpair(AF_UNIX, SOCK_STREAM | SOCK_CLOEXEC, 0, pair);
    struct child *child = g_new(struct child, 1);
    *child = (struct child){ .socket = lift(pair[0]),
                             .log = lift(memfd_create("clroof-log", MFD_CLOEXEC)),
                             .window = MAP_FAILED,
                             .cancel = cancel };
    int window = memfd_create("clroof-window", MFD_CLOEXEC);
    if (child->socket >= 0 && child->log >= 0 && window >= 0 &&
        ftruncate(window, WINDOW_BYTES) == 0)
        child->window = mmap(NULL, WINDOW_BYTES, PROT_READ | PROT_WRITE, MAP_SHARED, window, 0);
    bool started =
        child->window == MAP_FAILED
            ? fail(error, CLROOF_SYSTEM, "cannot start %s: %s", path, strerror(errno))
            : spawn(child, path, settings, (int[]){ child->log, pair[1], window }, error);
    close(pair[1]);
    close(window);
    if (!started)
        g_clear_pointer(&child, child_stop);
    return child;
}

/* Returns the wait status. One that is already dying keeps its own cause of death. */
static int end(struct child *child)
{
    int status = 0;
    if (child->pid) {
        /* The helper itself, which may not lead its group yet; then the compilers that it runs. */
        kill(child->pid, SIGKILL);
        kill(-child->pid, SIGKILL);
        TEMP_FAILURE_RETRY(waitpid(child->pid, &status, 0));
        child->pid = 0;
    }
    return status;
}

/* In the words of C++, LLVM, GLib and the C library. */
static bool tells_of_no_memory(const char *words)
{
    return g_regex_match_simple("bad_alloc|out of memory|failed to allocate|cannot allocate memory|"
                                "failed to map segment",
                                words, G_REGEX_CASELESS | G_REGEX_RAW, 0);
}

static void report_crash(struct child *child, const char *doing, clroof_error *error)
{
    int status = end(child);
    char words[600] = "";
    off_t size = lseek(child->log, 0, SEEK_END), most = sizeof words - 1;
    bool spoke = pread(child->log, words, (size_t)most, size > most ? size - most : 0) > 0;
    const char *lead = spoke ? "; its last words:\n" : "";
    if (WIFEXITED(status) && WEXITSTATUS(status) == CHANNEL_EXIT_STACK)
        error_set(error, CLROOF_CRASH,
                  "%s overflowed the stack of the driver's thread\nA CPU driver keeps the private "
                  "arrays of a whole work-group there. Use smaller arrays or groups, or allow "
                  "more, as with `ulimit -s 262144`.",
                  doing);
    else if (tells_of_no_memory(words))
        error_set(error, CLROOF_CRASH, "%s ran out of host memory%s%s%s", doing,
                  memory_limit_advice(), lead, words);
    else if (!WIFSIGNALED(status))
        error_set(error, CLROOF_CRASH, "%s crashed (exit status %d)%s%s", doing,
                  WEXITSTATUS(status), lead, words);
    else
        error_set(error, CLROOF_CRASH, "%s crashed (%s%s)%s%s%s", doing,
                  strsignal(WTERMSIG(status)),
                  WTERMSIG(status) == SIGKILL ? ", perhaps for lack of memory" : "",
                  memory_limit_advice(), lead, words);
}

json_t *child_call(struct child *child, const char *verb, json_t *request, double timeout_s,
                   const char *doing, clroof_error *error)
{
    json_auto_t *message = json_pack("{ss so}", "verb", verb, "request", request);
    if (cancelled(child->cancel, error)) {
        end(child);
        return NULL;
    }
    if (!message || !child->pid) {
        error_set(error, message ? CLROOF_CRASH : CLROOF_SYSTEM, "%s could not start: %s", doing,
                  message ? "its process has ended" : "no memory, or text that is not UTF-8");
        return NULL;
    }
    double deadline = clock_now() + timeout_s;
    bool sent = channel_send(child->socket, message);
    json_auto_t *answer = sent ? channel_receive(child->socket, deadline, child->cancel) : NULL;
    json_t *reply = json_incref(json_at(answer, "reply"));
    if (answer && !reply) {
        error_set(error, (clroof_status)get_integer(answer, "status"), "%s",
                  get_string(answer, "message"));
        if (error->status == CLROOF_CRASH || error->status == CLROOF_TIMEOUT)
            end(child);
    } else if (!answer && cancelled(child->cancel, error)) {
        end(child);
    } else if (!answer && clock_now() >= deadline) {
        end(child);
        error_set(error, CLROOF_TIMEOUT, "%s did not end within %g s", doing, timeout_s);
    } else if (!answer) {
        report_crash(child, doing, error);
    }
    return reply;
}

void *child_window(const struct child *child)
{
    return child->window;
}

bool child_alive(const struct child *child)
{
    return child && child->pid != 0;
}

void child_stop(struct child *child)
{
    if (!child)
        return;
    end(child);
    if (child->window != MAP_FAILED)
        munmap(child->window, WINDOW_BYTES);
    close(child->socket);
    close(child->log);
    g_free(child);
}

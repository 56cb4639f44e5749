#include "base/child.h"

#include <errno.h>
#include <fcntl.h>
#include <signal.h>
#include <spawn.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>
#include <sys/socket.h>
#include <sys/wait.h>
#include <unistd.h>

#include "base/clock.h"
#include "base/file.h"
#include "base/text.h"

struct child {
    pid_t pid; /* 0 once it has ended */
    int socket;
    int log; /* its standard error */
    void *window;
};

/* Moves a descriptor clear of the numbers that the helper's own are given. */
static int lift(int descriptor)
{
    if (descriptor < 0)
        return -1;
    int lifted = fcntl(descriptor, F_DUPFD_CLOEXEC, CHANNEL_WINDOW + 1);
    close(descriptor);
    return lifted;
}

/* The first entry with a name wins, so the settings go in front. */
static char **environment_with(const char *const *settings)
{
    size_t own = 0, inherited = 0;
    while (settings && settings[own])
        own++;
    while (environ[inherited])
        inherited++;
    char **all = calloc(own + inherited + 1, sizeof *all);
    for (size_t i = 0; all && i < own + inherited; i++)
        all[i] = i < own ? (char *)settings[i] : environ[i - own];
    return all;
}

/* Returns 0 or an errno. */
static int spawn(struct child *child, char *path, const char *const *settings, int socket,
                 int window)
{
    char **environment = environment_with(settings);
    if (!environment)
        return ENOMEM;
    posix_spawn_file_actions_t actions;
    posix_spawn_file_actions_init(&actions);
    posix_spawn_file_actions_addopen(&actions, STDIN_FILENO, "/dev/null", O_RDONLY, 0);
    posix_spawn_file_actions_addopen(&actions, STDOUT_FILENO, "/dev/null", O_WRONLY, 0);
    posix_spawn_file_actions_adddup2(&actions, child->log, STDERR_FILENO);
    posix_spawn_file_actions_adddup2(&actions, socket, CHANNEL_SOCKET);
    posix_spawn_file_actions_adddup2(&actions, window, CHANNEL_WINDOW);

    /* Its own process group, so that one signal also ends the compilers that it runs. */
    posix_spawnattr_t attributes;
    posix_spawnattr_init(&attributes);
    posix_spawnattr_setflags(&attributes, POSIX_SPAWN_SETPGROUP);
    char *const arguments[] = { path, NULL };
    int cause = posix_spawn(&child->pid, path, &actions, &attributes, arguments, environment);
    if (cause)
        child->pid = 0;
    posix_spawnattr_destroy(&attributes);
    posix_spawn_file_actions_destroy(&actions);
    free(environment);
    return cause;
}

static int connect_and_spawn(struct child *child, char *path, const char *const *settings)
{
    int pair[2] = { -1, -1 };
    socketpair(AF_UNIX, SOCK_STREAM | SOCK_CLOEXEC, 0, pair);
    int theirs = lift(pair[1]), window = lift(memfd_create("clroof-window", MFD_CLOEXEC));
    child->socket = lift(pair[0]);
    child->log = lift(memfd_create("clroof-log", MFD_CLOEXEC));
    child->window = MAP_FAILED;
    if (theirs >= 0 && child->socket >= 0 && child->log >= 0 && !ftruncate(window, WINDOW_BYTES))
        child->window = mmap(NULL, WINDOW_BYTES, PROT_READ | PROT_WRITE, MAP_SHARED, window, 0);
    int cause = child->window == MAP_FAILED ? errno : spawn(child, path, settings, theirs, window);
    close(theirs);
    close(window);
    return cause;
}

struct child *child_start(const char *helper, const char *const *settings, clroof_error *error)
{
    char *path = path_of_helper(helper, error);
    if (!path)
        return NULL;
    struct child *child = calloc(1, sizeof *child);
    int cause = child ? connect_and_spawn(child, path, settings) : ENOMEM;
    if (cause) {
        error_set(error, CLROOF_SYSTEM, "cannot start %s: %s", path, strerror(cause));
        child_stop(child);
        child = NULL;
    }
    free(path);
    return child;
}

/* Returns the wait status. One that is already dying keeps its own cause of death. */
static int end(struct child *child)
{
    int status = 0;
    if (child->pid) {
        kill(-child->pid, SIGKILL);
        TEMP_FAILURE_RETRY(waitpid(child->pid, &status, 0));
        child->pid = 0;
    }
    return status;
}

static void report_crash(struct child *child, const char *doing, clroof_error *error)
{
    int status = end(child);
    char words[600] = "";
    off_t size = lseek(child->log, 0, SEEK_END), most = sizeof words - 1;
    bool spoke = pread(child->log, words, (size_t)most, size > most ? size - most : 0) > 0;
    const char *lead = spoke ? "; its last words:\n" : "";
    if (!WIFSIGNALED(status))
        error_set(error, CLROOF_CRASH, "%s crashed (exit status %d)%s%s", doing,
                  WEXITSTATUS(status), lead, words);
    else
        error_set(error, CLROOF_CRASH, "%s crashed (%s%s)%s%s", doing, strsignal(WTERMSIG(status)),
                  WTERMSIG(status) == SIGKILL ? ", perhaps for lack of memory" : "", lead, words);
}

json_t *child_call(struct child *child, const char *verb, json_t *request, double timeout_s,
                   const char *doing, clroof_error *error)
{
    json_t *message = json_pack("{ss so}", "verb", verb, "request", request);
    if (!message || !child->pid) {
        error_set(error, message ? CLROOF_CRASH : CLROOF_SYSTEM, "%s could not start: %s", doing,
                  message ? "its process has ended" : "no memory, or text that is not UTF-8");
        json_decref(message);
        return NULL;
    }
    double deadline = clock_now() + timeout_s;
    bool sent = channel_send(child->socket, message);
    json_decref(message);
    json_t *answer = sent ? channel_receive(child->socket, deadline) : NULL;
    json_t *reply = json_incref(get(answer, "reply"));
    if (answer && !reply) {
        error_set(error, (clroof_status)get_integer(answer, "status"), "%s",
                  get_string(answer, "message"));
        if (error->status == CLROOF_CRASH || error->status == CLROOF_TIMEOUT)
            end(child);
    } else if (!answer && clock_now() >= deadline) {
        end(child);
        error_set(error, CLROOF_TIMEOUT, "%s did not end within %.3g s", doing, timeout_s);
    } else if (!answer) {
        report_crash(child, doing, error);
    }
    json_decref(answer);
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
    free(child);
}

#include "recording/process.h"

#include <errno.h>
#include <fcntl.h>
#include <glib.h>
#include <signal.h>
#include <sys/wait.h>
#include <unistd.h>

#include "base/clock.h"

char *process_find(const char *name, clroof_error *error)
{
    char *path = g_find_program_in_path(name);
    if (path)
        return path;
    g_autofree char *here = g_strconcat("./", name, NULL),
                    *found_here = g_find_program_in_path(here);
    if (strchr(name, '/'))
        error_set(error, CLROOF_INPUT, "cannot run %s: %s", name,
                  access(name, F_OK) == 0 ? "it is not an executable file" : strerror(errno));
    else
        error_set(error, CLROOF_INPUT, "there is no program `%s` in $PATH%s%s", name,
                  found_here ? "; write " : "", found_here ? here : "");
    return NULL;
}

/* Returns 0 or an errno. The child tells the warden of itself, since we may be killed before we run
 * again. GLib's spawning would reset the signals that the program should inherit as ignored, as
 * under nohup. */
static int start(pid_t *child, const char *program, const char *const *command,
                 char *const *environment, bool divert_output, const sigset_t *mask,
                 const struct warden *warden)
{
    int ends[2];
    if (pipe2(ends, O_CLOEXEC) != 0)
        return errno;
    *child = fork();
    int cause = *child < 0 ? errno : 0;
    if (*child == 0) {
        warden_watch(warden, getpid());
        if (divert_output)
            dup2(STDERR_FILENO, STDOUT_FILENO);
        pthread_sigmask(SIG_SETMASK, mask, NULL);
        execve(program, (char *const *)command, environment);
        cause = errno;
        _exit(write(ends[1], &cause, sizeof cause) < 0);
    }
    close(ends[1]);
    if (!cause && TEMP_FAILURE_RETRY(read(ends[0], &cause, sizeof cause)) > 0)
        TEMP_FAILURE_RETRY(waitpid(*child, NULL, 0));
    close(ends[0]);
    return cause;
}

/* Returns the wait status. The short wait covers a SIGCHLD that another thread took. */
static int attend(pid_t child, const sigset_t *taken, const clroof_cancel *cancel)
{
    int status = 0;
    while (TEMP_FAILURE_RETRY(waitpid(child, &status, WNOHANG)) == 0) {
        siginfo_t facts;
        int number = sigtimedwait(taken, &facts, &(struct timespec){ .tv_nsec = 100000000 });
        /* What the terminal sends has reached the program already. */
        if (number > 0 && number != SIGCHLD && (facts.si_code != SI_KERNEL || number == SIGHUP))
            kill(child, number);
        if (clroof_cancel_requested(cancel)) {
            kill(child, SIGTERM);
            cancel = NULL;
        }
    }
    /* One that was sent to the whole group may have ended the program before it was taken. */
    while (sigtimedwait(taken, NULL, &(struct timespec){ 0 }) > 0)
        continue;
    return status;
}

bool process_run(const char *program, const char *const *command, char *const *environment,
                 bool divert_output, const clroof_cancel *cancel, const struct warden *warden,
                 struct outcome *outcome, clroof_error *error)
{
    static const int numbers[] = { SIGINT, SIGQUIT, SIGTERM, SIGHUP, SIGCHLD };
    sigset_t taken, before;
    sigemptyset(&taken);
    for (size_t i = 0; i < COUNT(numbers); i++)
        sigaddset(&taken, numbers[i]);
    pthread_sigmask(SIG_BLOCK, &taken, &before);

    pid_t child = 0;
    outcome->started = (uint64_t)(clock_now() * 1e9);
    int cause = start(&child, program, command, environment, divert_output, &before, warden);
    int status = cause ? 0 : attend(child, &taken, cancel);
    warden_watch(warden, 0);
    outcome->ended = (uint64_t)(clock_now() * 1e9);
    outcome->signal = WIFSIGNALED(status) ? WTERMSIG(status) : 0;
    outcome->status = outcome->signal ? 128 + outcome->signal : WEXITSTATUS(status);
    pthread_sigmask(SIG_SETMASK, &before, NULL);
    return !cause || fail(error, CLROOF_INPUT, "cannot run %s: %s%s", program, strerror(cause),
                          cause == ENOEXEC ? "; a script needs a #! line" : "");
}

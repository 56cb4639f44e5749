#include "command/profile/run.h"

#include <errno.h>
#include <signal.h>
#include <spawn.h>
#include <stdlib.h>
#include <sys/stat.h>
#include <sys/wait.h>
#include <unistd.h>

#include "base/clock.h"
#include "base/text.h"

static bool is_runnable(const char *path)
{
    struct stat facts;
    return stat(path, &facts) == 0 && S_ISREG(facts.st_mode) && access(path, X_OK) == 0;
}

char *program_find(const char *name, clroof_error *error)
{
    const char *folders = getenv("PATH");
    folders = strchr(name, '/') ? NULL : folders ? folders : "/usr/bin:/bin";
    while (folders) {
        int length = (int)strcspn(folders, ":");
        char *path = string_printf("%.*s/%s", length ? length : 1, length ? folders : ".", name);
        if (path && is_runnable(path))
            return path;
        free(path);
        folders = folders[length] ? folders + length + 1 : NULL;
    }
    char *path = NULL;
    if (!strchr(name, '/'))
        error_set(error, CLROOF_INPUT, "there is no program `%s` in $PATH%s%s", name,
                  is_runnable(name) ? "; write ./" : "", is_runnable(name) ? name : "");
    else if (!is_runnable(name))
        error_set(error, CLROOF_INPUT, "cannot run %s: %s", name,
                  access(name, F_OK) == 0 ? "it is not an executable file" : strerror(errno));
    else if (!(path = strdup(name)))
        fail_memory(error);
    return path;
}

/* Replaced names are left out, since a shell keeps the last of two and getenv() the first. */
static char **environment_with(char *const *settings)
{
    size_t count = 0, inherited = 0;
    while (settings[count])
        count++;
    while (environ[inherited])
        inherited++;
    char **all = calloc(count + inherited + 1, sizeof *all);
    if (!all)
        return NULL;
    memcpy(all, settings, count * sizeof *all);
    for (size_t i = 0; i < inherited; i++) {
        char *const *own = settings;
        while (*own && strncmp(*own, environ[i], strcspn(*own, "=") + 1) != 0)
            own++;
        if (!*own)
            all[count++] = environ[i];
    }
    return all;
}

/* Returns 0 or an errno. */
static int start(pid_t *child, const char *program, const char *const *command,
                 char *const *settings, bool divert_output, const sigset_t *mask)
{
    char **environment = environment_with(settings);
    if (!environment)
        return ENOMEM;
    posix_spawn_file_actions_t actions;
    posix_spawn_file_actions_init(&actions);
    if (divert_output)
        posix_spawn_file_actions_adddup2(&actions, STDERR_FILENO, STDOUT_FILENO);
    posix_spawnattr_t attributes;
    posix_spawnattr_init(&attributes);
    posix_spawnattr_setsigmask(&attributes, mask);
    posix_spawnattr_setflags(&attributes, POSIX_SPAWN_SETSIGMASK);
    int cause =
        posix_spawn(child, program, &actions, &attributes, (char *const *)command, environment);
    posix_spawnattr_destroy(&attributes);
    posix_spawn_file_actions_destroy(&actions);
    free(environment);
    return cause;
}

/* Returns the wait status. The short wait covers a SIGCHLD that another thread took. */
static int attend(pid_t child, const sigset_t *taken)
{
    int status = 0;
    while (TEMP_FAILURE_RETRY(waitpid(child, &status, WNOHANG)) == 0) {
        siginfo_t facts;
        int number = sigtimedwait(taken, &facts, &(struct timespec){ .tv_nsec = 100000000 });
        /* What the terminal sends has reached the program already. */
        if (number > 0 && number != SIGCHLD && (facts.si_code != SI_KERNEL || number == SIGHUP))
            kill(child, number);
    }
    /* One that was sent to the whole group may have ended the program before it was taken. */
    while (sigtimedwait(taken, NULL, &(struct timespec){ 0 }) > 0)
        continue;
    return status;
}

bool program_run(const char *program, const char *const *command, char *const *settings,
                 bool divert_output, struct outcome *outcome, clroof_error *error)
{
    static const int numbers[] = { SIGINT, SIGQUIT, SIGTERM, SIGHUP, SIGCHLD };
    sigset_t taken, before;
    sigemptyset(&taken);
    for (size_t i = 0; i < COUNT(numbers); i++)
        sigaddset(&taken, numbers[i]);
    pthread_sigmask(SIG_BLOCK, &taken, &before);

    pid_t child;
    outcome->started = (uint64_t)(clock_now() * 1e9);
    int cause = start(&child, program, command, settings, divert_output, &before);
    int status = cause ? 0 : attend(child, &taken);
    outcome->ended = (uint64_t)(clock_now() * 1e9);
    outcome->signal = WIFSIGNALED(status) ? WTERMSIG(status) : 0;
    outcome->status = outcome->signal ? 128 + outcome->signal : WEXITSTATUS(status);
    pthread_sigmask(SIG_SETMASK, &before, NULL);
    return !cause || fail(error, CLROOF_INPUT, "cannot run %s: %s%s", program, strerror(cause),
                          cause == ENOEXEC ? "; a script needs a #! line" : "");
}

#include "recording/warden.h"

#include <errno.h>
#include <glib.h>
#include <signal.h>
#include <stdlib.h>
#include <string.h>
#include <sys/prctl.h>
#include <sys/socket.h>
#include <sys/wait.h>
#include <unistd.h>

#include "base/file.h"

static pid_t parent_of(const char *process)
{
    g_autofree char *path = g_build_filename("/proc", process, "status", NULL), *text = NULL;
    const char *line =
        g_file_get_contents(path, &text, NULL, NULL) ? strstr(text, "\nPPid:") : NULL;
    return line ? (pid_t)strtol(line + strlen("\nPPid:"), NULL, 10) : 0;
}

/* The program shares our process group, so that it has the terminal; hence the search. A process is
 * stopped first, so that it starts no others meanwhile. */
static void kill_tree(pid_t root)
{
    kill(root, SIGSTOP);
    g_autoptr(GDir) processes = g_dir_open("/proc", 0, NULL);
    for (const char *name; processes && (name = g_dir_read_name(processes));)
        if (g_ascii_isdigit(*name) && parent_of(name) == root)
            kill_tree((pid_t)strtol(name, NULL, 10));
    kill(root, SIGKILL);
}

static void keep_watch(int leash, const char *folder)
{
    /* Neither a signal to our group nor one to our name should reach it. */
    setsid();
    prctl(PR_SET_NAME, "warden");
    dup2(leash, STDIN_FILENO);
    for (int descriptor = 1; descriptor < 1024 || descriptor <= leash; descriptor++)
        close(descriptor);
    pid_t program = 0;
    while (TEMP_FAILURE_RETRY(read(STDIN_FILENO, &program, sizeof program)) > 0)
        continue;
    if (program > 0)
        kill_tree(program);
    folder_remove(folder);
    _exit(0);
}

struct warden warden_start(const char *folder)
{
    int ends[2];
    if (socketpair(AF_UNIX, SOCK_SEQPACKET | SOCK_CLOEXEC, 0, ends) != 0)
        return (struct warden){ 0 };
    pid_t pid = fork();
    close(ends[pid == 0]);
    if (pid == 0)
        keep_watch(ends[0], folder);
    if (pid > 0)
        return (struct warden){ pid, ends[1] };
    close(ends[1]);
    return (struct warden){ 0 };
}

void warden_watch(const struct warden *warden, pid_t program)
{
    if (warden->pid)
        send(warden->leash, &program, sizeof program, MSG_NOSIGNAL);
}

void warden_stop(const struct warden *warden)
{
    if (!warden->pid)
        return;
    kill(warden->pid, SIGKILL);
    close(warden->leash);
    TEMP_FAILURE_RETRY(waitpid(warden->pid, NULL, 0));
}

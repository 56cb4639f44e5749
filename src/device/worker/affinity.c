#include "device/worker/affinity.h"

#include <dirent.h>
#include <sched.h>
#include <stdlib.h>
#include <unistd.h>

#include "device/worker/enqueue.h"

struct pin {
    pid_t thread;
    cpu_set_t cores;
};

/* PoCL pins thread N to processor N, which is right only when it has them all. */
void pin_pocl(void)
{
    cpu_set_t allowed;
    if (!getenv("POCL_MAX_PTHREAD_COUNT") && !getenv("POCL_CPU_MAX_CU_COUNT") &&
        sched_getaffinity(0, sizeof allowed, &allowed) == 0 &&
        CPU_COUNT(&allowed) == sysconf(_SC_NPROCESSORS_ONLN))
        setenv("POCL_AFFINITY", "1", 0);
}

/* Gives every pinned thread the calling thread's cores, and returns how many there were. */
static size_t unpin(struct pin *pins, size_t most, const cpu_set_t *allowed)
{
    size_t count = 0;
    DIR *threads = opendir("/proc/self/task");
    if (!threads)
        return 0;
    for (const struct dirent *entry; count < most && (entry = readdir(threads));) {
        struct pin *pin = &pins[count];
        pin->thread = (pid_t)strtol(entry->d_name, NULL, 10);
        if (sched_getaffinity(pin->thread, sizeof pin->cores, &pin->cores) == 0 &&
            !CPU_EQUAL(&pin->cores, allowed) &&
            sched_setaffinity(pin->thread, sizeof *allowed, allowed) == 0)
            count++;
    }
    closedir(threads);
    return count;
}

bool serve_launch_unpinned(void *state, const json_t *request, json_t *reply, clroof_error *error)
{
    cpu_set_t allowed;
    size_t most = sched_getaffinity(0, sizeof allowed, &allowed) ? 0 : (size_t)CPU_COUNT(&allowed);
    g_autofree struct pin *pins = g_new0(struct pin, most);
    size_t count = unpin(pins, most, &allowed);
    bool launched = serve_launch(state, request, reply, error);
    for (size_t i = 0; i < count; i++)
        sched_setaffinity(pins[i].thread, sizeof pins[i].cores, &pins[i].cores);
    return launched;
}

#include "device/worker/affinity.h"

#include <sched.h>
#include <stdlib.h>
#include <unistd.h>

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

GArray *threads_unpin(void)
{
    GArray *pins = g_array_new(FALSE, FALSE, sizeof(struct pin));
    cpu_set_t allowed;
    g_autoptr(GDir) threads = g_dir_open("/proc/self/task", 0, NULL);
    if (!threads || sched_getaffinity(0, sizeof allowed, &allowed) != 0)
        return pins;
    for (const char *name; (name = g_dir_read_name(threads));) {
        struct pin pin = { (pid_t)strtol(name, NULL, 10) };
        if (sched_getaffinity(pin.thread, sizeof pin.cores, &pin.cores) == 0 &&
            !CPU_EQUAL(&pin.cores, &allowed) &&
            sched_setaffinity(pin.thread, sizeof allowed, &allowed) == 0)
            g_array_append_val(pins, pin);
    }
    return pins;
}

void threads_repin(GArray *pins)
{
    for (guint i = 0; i < pins->len; i++) {
        const struct pin *pin = &g_array_index(pins, struct pin, i);
        sched_setaffinity(pin->thread, sizeof pin->cores, &pin->cores);
    }
    g_array_unref(pins);
}

#include "base/headroom.h"

#include <glib.h>
#include <math.h>
#include <sched.h>
#include <stdio.h>
#include <string.h>
#include <sys/resource.h>

#include "base/error.h"

/* What follows the first `label` in a file, for g_free(); or NULL. */
static char *text_after(const char *folder, const char *name, const char *label)
{
    g_autofree char *path = g_strdup_printf("%s/%s", folder, name);
    g_autofree char *text = NULL;
    const char *start = g_file_get_contents(path, &text, NULL, NULL) ? strstr(text, label) : NULL;
    return start ? g_strdup(start + strlen(label)) : NULL;
}

/* The number after the first `label` in a file, or NAN. */
static double number_in(const char *folder, const char *name, const char *label)
{
    g_autofree char *text = text_after(folder, name, label);
    char *end = NULL;
    double value = text ? g_ascii_strtod(text, &end) : NAN;
    return end == text ? NAN : value;
}

static const struct hierarchy {
    const char *mark, *mount, *limit, *usage, *cached;
} hierarchies[] = {
    { "0::", "", "memory.max", "memory.current", "\nfile " },
    { ":memory:", "/memory", "memory.limit_in_bytes", "memory.usage_in_bytes", "\ntotal_cache " },
};

/* A container sees its own group at the mount, whatever its path, so folders may be missing. */
static double group_headroom(const char *root, const struct hierarchy *kind)
{
    g_autofree char *line = text_after(root, "proc/self/cgroup", kind->mark);
    if (!line)
        return INFINITY;
    g_autofree char *folder = g_strdup_printf("%s/sys/fs/cgroup%s/%.*s/", root, kind->mount,
                                              (int)strcspn(line, "\n"), line);
    double least = INFINITY;
    for (char *slash; (slash = strrchr(folder, '/')) && strstr(folder, "/cgroup/");) {
        *slash = '\0';
        /* Cached files count as used, but give way. */
        double used = number_in(folder, kind->usage, "") -
                      fmax(0, number_in(folder, "memory.stat", kind->cached));
        least = fmin(least, number_in(folder, kind->limit, "") - fmax(0, used));
    }
    return least;
}

double host_headroom(const char *root)
{
    double least = fmin(INFINITY, 1024 * number_in(root, "proc/meminfo", "MemAvailable:"));
    for (size_t i = 0; i < COUNT(hierarchies); i++)
        least = fmin(least, group_headroom(root, &hierarchies[i]));
    return fmax(0, least);
}

const char *memory_limit_advice(void)
{
    const rlim_t ample = (rlim_t)4 << 30;
    struct rlimit space = { RLIM_INFINITY }, data = { RLIM_INFINITY };
    getrlimit(RLIMIT_AS, &space);
    getrlimit(RLIMIT_DATA, &data);
    return space.rlim_cur < ample  ? "; `ulimit -v` leaves too little memory for most drivers"
           : data.rlim_cur < ample ? "; `ulimit -d` leaves too little memory for most drivers"
                                   : "";
}

int host_cores(void)
{
    cpu_set_t cores;
    return sched_getaffinity(0, sizeof cores, &cores) == 0 ? CPU_COUNT(&cores) : 1;
}

long host_others_running(void)
{
    g_autofree char *line = NULL;
    long running = 1;
    if (g_file_get_contents("/proc/loadavg", &line, NULL, NULL))
        sscanf(line, "%*s %*s %*s %ld", &running);
    return running - 1;
}

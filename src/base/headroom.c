#include "base/headroom.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

#include "base/file.h"
#include "base/text.h"

static char *read_small(const char *folder, const char *name)
{
    clroof_error ignored;
    char *path = string_printf("%s/%s", folder, name);
    char *text = path ? file_read(path, 1 << 20, NULL, &ignored) : NULL;
    free(path);
    return text;
}

/* The number after the first `label` in a file, or NAN. */
static double number_in(const char *folder, const char *name, const char *label)
{
    char *text = read_small(folder, name), *end = NULL;
    const char *start = text ? strstr(text, label) : NULL;
    double value = start ? strtod(start + strlen(label), &end) : NAN;
    if (start && end == start + strlen(label))
        value = NAN;
    free(text);
    return value;
}

static const struct hierarchy {
    const char *mark, *mount, *limit, *usage, *cached;
} hierarchies[] = {
    { "0::", "", "memory.max", "memory.current", "\nfile " },
    { ":memory:", "/memory", "memory.limit_in_bytes", "memory.usage_in_bytes", "\ntotal_cache " },
};

/* A container sees its own group at the mount, whatever its path, so missing folders are skipped.
 */
static double group_headroom(const char *root, const char *groups, const struct hierarchy *kind)
{
    const char *line = strstr(groups, kind->mark);
    if (!line)
        return INFINITY;
    line += strlen(kind->mark);
    char *folder = string_printf("%s/sys/fs/cgroup%s/%.*s/", root, kind->mount,
                                 (int)strcspn(line, "\n"), line);
    double least = INFINITY;
    for (char *slash; folder && (slash = strrchr(folder, '/')) && strstr(folder, "/cgroup/");) {
        *slash = '\0';
        /* Cached files count as used, but give way. */
        double used = number_in(folder, kind->usage, "") -
                      fmax(0, number_in(folder, "memory.stat", kind->cached));
        least = fmin(least, number_in(folder, kind->limit, "") - fmax(0, used));
    }
    free(folder);
    return least;
}

double host_headroom(const char *root)
{
    double least = fmin(INFINITY, 1024 * number_in(root, "proc/meminfo", "MemAvailable:"));
    char *groups = read_small(root, "proc/self/cgroup");
    for (size_t i = 0; groups && i < COUNT(hierarchies); i++)
        least = fmin(least, group_headroom(root, groups, &hierarchies[i]));
    free(groups);
    return fmax(0, least);
}

#include "device/roof/roof.h"

#include <errno.h>
#include <unistd.h>

#include "base/progress.h"
#include "clroof/roof.h"
#include "device/roof/measure.h"
#include "device/roof/store.h"

typedef struct roof *measuring(struct device *device, bool full, struct arena *arena,
                               clroof_error *error);

static struct roof *cached(const struct device *device, const char *path, unsigned flags,
                           struct arena *arena)
{
    struct roof *roof =
        path && !(flags & CLROOF_ROOF_FRESH) ? store_read(path, device_facts(device), arena) : NULL;
    if (!roof || (flags & CLROOF_ROOF_FULL && !roof->full))
        return NULL;
    return roof->busy && !host_is_busy(device) ? NULL : roof;
}

/* In a process of its own, the probes can neither void the caller's handles nor leave their
 * memory behind. */
static struct roof *measure_apart(struct device *device, bool full, struct arena *arena,
                                  clroof_error *error)
{
    struct device *own = device_open(device_options(device), error);
    struct roof *roof = own ? roof_measure(own, full, arena, error) : NULL;
    device_close(own);
    return roof;
}

/* Two runs that measured at once would each see half the device. */
static int take_turn(const struct device *device, const char *path)
{
    int lock = store_lock(path, false);
    if (lock >= 0 || errno != EWOULDBLOCK)
        return lock;
    progress(device_options(device), "waiting for another clroof to measure the roof");
    return store_lock(path, true);
}

static struct roof *cached_or_measured(struct device *device, unsigned flags, measuring *measure,
                                       struct arena *arena, clroof_error *error)
{
    clroof_error problem;
    g_autofree char *path = store_path(device_facts(device), &problem);
    struct roof *roof = cached(device, path, flags, arena);
    int lock = -1;
    if (path && !roof) {
        lock = take_turn(device, path);
        roof = cached(device, path, flags, arena);
    }
    if (!roof) {
        roof = measure(device, flags & CLROOF_ROOF_FULL, arena, error);
        if (roof && !(path && store_write(path, device_facts(device), roof, &problem)))
            list_printf(arena, &roof->notes,
                        "the roof could not be cached (%s); set CLROOF_CACHE to a folder that can "
                        "be written",
                        problem.message);
    }
    if (lock >= 0)
        close(lock);
    return roof;
}

struct roof *roof_obtain(struct device *device, struct arena *arena, clroof_error *error)
{
    const char *file = device_options(device)->roof_file;
    return file ? store_import(file, device_facts(device), arena, error)
                : cached_or_measured(device, 0, measure_apart, arena, error);
}

struct roof *roof_of_device(struct device *device, unsigned flags, struct arena *arena,
                            clroof_error *error)
{
    return cached_or_measured(device, flags, roof_measure, arena, error);
}

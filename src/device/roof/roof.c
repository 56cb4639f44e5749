#include "device/roof/roof.h"

#include <errno.h>
#include <stdlib.h>
#include <unistd.h>

#include "base/progress.h"
#include "base/text.h"
#include "clroof/roof.h"
#include "device/roof/measure.h"
#include "device/roof/store.h"
#include "result/result.h"

static json_t *cached(const struct device *device, const char *path, unsigned flags)
{
    json_t *roof =
        path && !(flags & CLROOF_ROOF_FRESH) ? store_read(path, device_facts_json(device)) : NULL;
    bool too_little = flags & CLROOF_ROOF_FULL && !get_flag(roof, "full");
    if (!too_little && !(get_flag(roof, "busy") && !host_is_busy(device)))
        return roof;
    json_decref(roof);
    return NULL;
}

/* In a process of its own, the probes can neither void the caller's handles nor leave their
 * memory behind. */
static json_t *measure_apart(const struct device *device, bool full, clroof_error *error)
{
    struct device *own = device_open(device_options(device), error);
    json_t *roof = own ? roof_measure(own, full, error) : NULL;
    device_close(own);
    return roof;
}

static void keep(const struct device *device, const char *path, json_t *roof, clroof_error *problem)
{
    if (path && store_write(path, device_facts_json(device), roof, problem))
        return;
    char *note = string_printf("the roof could not be cached (%s); set CLROOF_CACHE to a folder "
                               "that can be written",
                               problem->message);
    json_array_append_new(put_list(roof, "notes"), json_text(note));
    free(note);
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

static json_t *obtain(struct device *device, unsigned flags, bool apart, clroof_error *error)
{
    clroof_error problem;
    char *path = store_path(device_facts_json(device), &problem);
    json_t *roof = cached(device, path, flags);
    int lock = -1;
    if (path && !roof) {
        lock = take_turn(device, path);
        roof = cached(device, path, flags);
    }
    if (!roof) {
        bool full = flags & CLROOF_ROOF_FULL;
        roof = apart ? measure_apart(device, full, error) : roof_measure(device, full, error);
        if (roof)
            keep(device, path, roof, &problem);
    }
    if (lock >= 0)
        close(lock);
    free(path);
    return roof;
}

json_t *roof_get(struct device *device, clroof_error *error)
{
    const char *file = device_options(device)->roof_file;
    return file ? store_import(file, device_facts_json(device), error)
                : obtain(device, 0, true, error);
}

struct roof *roof_obtain(struct device *device, struct arena *arena, clroof_error *error)
{
    json_auto_t *roof = roof_get(device, error);
    return RECORD_READ(arena, roof, roof);
}

clroof_result *clroof_roof(unsigned flags, const clroof_options *options, clroof_error *error)
{
    struct device *device = device_open(options, error);
    json_t *roof = device ? obtain(device, flags, false, error) : NULL;
    json_t *root = roof ? result_start("roof", device_facts_json(device)) : NULL;
    if (roof)
        put(root, "roof", roof);
    device_close(device);
    return result_wrap(root, error);
}

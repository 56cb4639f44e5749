#include "capture/layer.h"

#include <errno.h>
#include <stdio.h>

#include "capture/log.h"

struct layer layer = { .lock = PTHREAD_MUTEX_INITIALIZER };

/* The child must not write to its parent's log, nor touch its events. */
static void start_afresh(void)
{
    memset(&layer.now, 0, sizeof layer.now);
    unlock();
}

static void attach(void)
{
    const char *folder = getenv(CAPTURE_VARIABLE);
    if (!folder || strlen(folder) >= sizeof layer.folder)
        return;
    char path[PATH_MAX];
    snprintf(layer.folder, sizeof layer.folder, "%s", folder);
    snprintf(path, sizeof path, "%s/control", layer.folder);
    layer.control = map_file(path, 0, sizeof *layer.control);
    if (!layer.control)
        return;
    layer.control->loaded++;
    pthread_atfork(lock, unlock, start_afresh);
}

bool layer_start(void)
{
    static pthread_once_t once = PTHREAD_ONCE_INIT;
    pthread_once(&once, attach);
    return layer.control != NULL;
}

void *find(const struct table *table, const void *object)
{
    lock();
    void *found = table_get(table, KEY(object));
    unlock();
    return found;
}

void *enter(struct table *table, uint64_t key, size_t size)
{
    free(table_take(table, key));
    void *entry = calloc(1, size);
    if (entry && table_put(table, key, entry))
        return entry;
    free(entry);
    log_fail(ENOMEM);
    return NULL;
}

void *count_reference(struct table *table, const void *object, int change)
{
    lock();
    unsigned *references = table_get(table, KEY(object));
    void *dead = references && (*references += change) == 0 ? table_take(table, KEY(object)) : NULL;
    unlock();
    return dead;
}

cl_int answer_query(const void *answer, size_t bytes, size_t room, void *value, size_t *size_out)
{
    if (value && room < bytes)
        return CL_INVALID_VALUE;
    if (value)
        memcpy(value, answer, bytes);
    if (size_out)
        *size_out = bytes;
    return CL_SUCCESS;
}

#include "capture/log.h"

#include <errno.h>
#include <fcntl.h>
#include <stdio.h>
#include <sys/mman.h>
#include <sys/resource.h>
#include <unistd.h>

struct layer layer = { .lock = PTHREAD_MUTEX_INITIALIZER };

void *find(const struct table *table, const void *object)
{
    lock();
    void *found = table_get(table, KEY(object));
    unlock();
    return found;
}

void *map_file(const char *path, uint64_t offset, uint64_t bytes)
{
    /* Passing the limit on file sizes would raise a signal in the application. */
    struct rlimit limit;
    if (getrlimit(RLIMIT_FSIZE, &limit) == 0 && offset + bytes > limit.rlim_cur) {
        errno = EFBIG;
        return NULL;
    }
    /* No descriptor is kept, because applications close those that they do not know. */
    int file = open(path, O_RDWR | O_CREAT | O_CLOEXEC, 0666);
    if (file < 0)
        return NULL;
    int cause;
    do
        cause = posix_fallocate(file, (off_t)offset, (off_t)bytes);
    while (cause == EINTR);
    void *mapping =
        cause ? MAP_FAILED
              : mmap(NULL, bytes, PROT_READ | PROT_WRITE, MAP_SHARED, file, (off_t)offset);
    cause = cause ? cause : errno;
    close(file);
    errno = cause;
    return mapping == MAP_FAILED ? NULL : mapping;
}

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

void log_fail(int cause)
{
    layer.now.failed = true;
    if (layer.control)
        layer.control->failure = cause;
}

static bool add_chunk(struct process *now)
{
    if (!now->log[0]) {
        snprintf(now->log, sizeof now->log, "%s/log-XXXXXX", layer.folder);
        int file = mkostemp(now->log, O_CLOEXEC);
        if (file < 0)
            return false;
        close(file);
    }
    /* A full chunk stays mapped for commands that end late, but need not stay in memory. */
    if (now->chunk)
        madvise(now->chunk, CHUNK_BYTES, MADV_DONTNEED);
    now->chunk = map_file(now->log, (uint64_t)now->chunk_count++ * CHUNK_BYTES, CHUNK_BYTES);
    now->chunk_used = 0;
    if (!now->chunk)
        return false;
#ifdef MADV_POPULATE_WRITE
    madvise(now->chunk, CHUNK_BYTES, MADV_POPULATE_WRITE);
#endif
    return true;
}

void *log_reserve(size_t size)
{
    struct process *now = &layer.now;
    size = (size + 7) / 8 * 8;
    if (!layer.control || now->failed || size > CHUNK_BYTES)
        return NULL;
    if ((!now->chunk || now->chunk_used + size > CHUNK_BYTES) && !add_chunk(now)) {
        log_fail(errno);
        return NULL;
    }
    struct record *record = (struct record *)(now->chunk + now->chunk_used);
    now->chunk_used += size;
    record->size = (uint32_t)size;
    return record;
}

void log_commit(struct record *record, enum record_type type)
{
    atomic_thread_fence(memory_order_release);
    record->type = type;
}

void log_host(enum command_kind kind, uint64_t bytes, uint64_t entered)
{
    uint64_t left = host_ns();
    lock();
    struct command_record *record = log_reserve(sizeof *record);
    if (record) {
        *record = (struct command_record){ record->head,   .kind = kind,       .flags = FLAG_ENDED,
                                           .bytes = bytes, .entered = entered, .left = left };
        log_commit(&record->head, RECORD_COMMAND);
    }
    unlock();
}

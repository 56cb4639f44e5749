#include "capture/log.h"

#include <errno.h>
#include <fcntl.h>
#include <stdio.h>
#include <sys/mman.h>
#include <sys/resource.h>
#include <unistd.h>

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

void log_fail(int cause)
{
    if (layer.control && !layer.now.failed)
        layer.control->failure = cause;
    layer.now.failed = true;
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

void *log_append(enum record_type type, const void *record, size_t size)
{
    struct record *copy = log_reserve(size);
    if (copy) {
        memcpy(copy + 1, (const struct record *)record + 1, size - sizeof *copy);
        log_commit(copy, type);
    }
    return copy;
}

void log_host(enum command_kind kind, uint64_t bytes, uint64_t entered)
{
    struct command_record record = {
        .kind = kind, .bytes = bytes, .entered = entered, .left = host_ns()
    };
    lock();
    log_append(RECORD_COMMAND, &record, sizeof record);
    unlock();
}

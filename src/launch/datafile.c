#include "launch/datafile.h"

#include <errno.h>
#include <fcntl.h>
#include <inttypes.h>
#include <string.h>
#include <sys/mman.h>
#include <sys/stat.h>
#include <unistd.h>

#include "base/text.h"
#include "launch/npy.h"

enum { HEADER_LIMIT = 1 << 16 };

static bool unreadable(const struct datafile *file, const char *cause, clroof_error *error)
{
    return fail(error, CLROOF_INPUT, "cannot read %s: %s", file->path, cause);
}

/* A descriptor, or -1. It does not wait on a pipe, which could not be read twice anyway. */
static int open_regular(const struct datafile *file, uint64_t *size, clroof_error *error)
{
    struct stat status;
    int descriptor = open(file->path, O_RDONLY | O_NONBLOCK | O_CLOEXEC);
    bool known = descriptor >= 0 && fstat(descriptor, &status) == 0;
    if (known && S_ISREG(status.st_mode)) {
        *size = (uint64_t)status.st_size;
        return descriptor;
    }
    unreadable(file, known ? "it is not a regular file" : strerror(errno), error);
    if (descriptor >= 0)
        close(descriptor);
    return -1;
}

static bool read_at(const struct datafile *file, int descriptor, uint64_t offset, char *out,
                    size_t size, clroof_error *error)
{
    for (size_t done = 0; done < size;) {
        ssize_t got =
            TEMP_FAILURE_RETRY(pread(descriptor, out + done, size - done, (off_t)(offset + done)));
        if (got <= 0)
            return unreadable(file, got ? strerror(errno) : "it ends early", error);
        done += (size_t)got;
    }
    return true;
}

static uint64_t end_of(const struct datafile *file)
{
    return file->start + file->count * scalar_size(file->scalar);
}

static bool read_header(struct datafile *file, const char *head, size_t head_size, uint64_t size,
                        clroof_error *error)
{
    const char *dot = strrchr(file->path, '.');
    if (dot && has_word(ENCODED_FILES, dot))
        return unreadable(file, "data must be raw bytes or a .npy file; convert it with numpy.save",
                          error);
    if (!g_str_has_prefix(head, "\x93NUMPY") && !(dot && g_ascii_strcasecmp(dot, ".npy") == 0))
        file->count = size;
    else if (!npy_parse(file, head, head_size, error))
        return false;
    if (end_of(file) > size)
        return fail(error, CLROOF_INPUT, "%s is cut short: it has %" PRIu64 " of %" PRIu64 " bytes",
                    file->path, size, end_of(file));
    return file->count > 0 || unreadable(file, "it holds no data", error);
}

bool datafile_open(struct datafile *file, const char *path, clroof_error *error)
{
    *file = (struct datafile){ .path = path, .scalar = SCALAR_UCHAR };
    uint64_t size;
    int descriptor = open_regular(file, &size, error);
    if (descriptor < 0)
        return false;
    size_t head_size = (size_t)MIN(size, HEADER_LIMIT);
    g_autofree char *head = g_malloc0(head_size + 1);
    bool ok = read_at(file, descriptor, 0, head, head_size, error) &&
              read_header(file, head, head_size, size, error);
    close(descriptor);
    return ok;
}

/* In Fortran order the first axis is the fastest, so a row of the buffer is strided in the file.
 * `item` is the size of a number, which is two scalars if it is complex. */
static void gather(const struct datafile *file, const char *data, size_t item, uint64_t first,
                   size_t count, char *out)
{
    uint64_t width = file->shape[file->axes - 1];
    uint64_t stride = file->count * scalar_size(file->scalar) / width;
    while (count > 0) {
        uint64_t row = first / width, column = first % width, place = 0;
        for (unsigned axis = file->axes - 1; axis-- > 0; row /= file->shape[axis])
            place = place * file->shape[axis] + row % file->shape[axis];
        const char *from = data + place * item;
        for (; column < width && count > 0; column++, first++, count--, out += item) {
            if (item == 4)
                memcpy(out, from + column * stride, 4);
            else
                memcpy(out, from + column * stride, item);
        }
    }
}

/* The pages are the system's cache of the file, and are let go again after each read. */
static bool read_fortran(const struct datafile *file, int descriptor, uint64_t first, size_t count,
                         char *out, clroof_error *error)
{
    char *map = mmap(NULL, end_of(file), PROT_READ, MAP_SHARED, descriptor, 0);
    if (map == MAP_FAILED)
        return unreadable(file, strerror(errno), error);
    const char *data = map + file->start;
    size_t size = scalar_size(file->scalar), parts = 1 + file->is_complex;
    char pair[16];
    if (first % parts) {
        gather(file, data, 2 * size, first++ / 2, 1, pair);
        out = mempcpy(out, pair + size, size);
        count--;
    }
    gather(file, data, parts * size, first / parts, count / parts, out);
    if (count % parts) {
        gather(file, data, 2 * size, (first + count) / 2, 1, pair);
        memcpy(out + (count - 1) * size, pair, size);
    }
    munmap(map, end_of(file));
    return true;
}

static void swap_bytes(char *data, size_t count, size_t size)
{
    for (char *at = data; at < data + count * size; at += size) {
        for (size_t i = 0; i < size / 2; i++) {
            char byte = at[i];
            at[i] = at[size - 1 - i];
            at[size - 1 - i] = byte;
        }
    }
}

bool datafile_read(const struct datafile *file, uint64_t first, size_t count, void *out,
                   clroof_error *error)
{
    uint64_t length;
    size_t size = scalar_size(file->scalar);
    if (count == 0)
        return true;
    int descriptor = open_regular(file, &length, error);
    if (descriptor < 0)
        return false;
    bool ok = length < end_of(file) ? unreadable(file, "it has shrunk since it was opened", error)
              : file->fortran
                  ? read_fortran(file, descriptor, first, count, out, error)
                  : read_at(file, descriptor, file->start + first * size, out, count * size, error);
    close(descriptor);
    if (ok && file->swapped)
        swap_bytes(out, count, size);
    return ok;
}

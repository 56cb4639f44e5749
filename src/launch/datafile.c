#include "launch/datafile.h"

#include <errno.h>
#include <fcntl.h>
#include <inttypes.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>
#include <sys/stat.h>
#include <unistd.h>

#include "base/text.h"
#include "launch/refusal.h"
#include "launch/scope.h"

enum { HEADER_LIMIT = 1 << 16 };

/* The header of a .npy file is a magic string, a version, a length, and a Python dictionary such as
 * {'descr': '<f4', 'fortran_order': False, 'shape': (3, 4), }. */
static const struct {
    const char *code;
    enum scalar scalar;
} types[] = {
    { "b1", SCALAR_UCHAR },   { "i1", SCALAR_CHAR },   { "u1", SCALAR_UCHAR },
    { "i2", SCALAR_SHORT },   { "u2", SCALAR_USHORT }, { "i4", SCALAR_INT },
    { "u4", SCALAR_UINT },    { "i8", SCALAR_LONG },   { "u8", SCALAR_ULONG },
    { "f2", SCALAR_HALF },    { "f4", SCALAR_FLOAT },  { "f8", SCALAR_DOUBLE },
    { "c16", SCALAR_DOUBLE }, { "c8", SCALAR_FLOAT },
};

static bool damaged(const struct datafile *file, clroof_error *error)
{
    return refuse(error, "%s has no valid .npy header; save it again with numpy.save", file->path);
}

/* What follows 'key': in the dictionary, or "". */
static const char *value_of(const char *header, const char *key)
{
    const char *at = strstr(header, key);
    if (!at || !strspn(at + strlen(key), "'\""))
        return "";
    at += strlen(key) + 1;
    return at + strspn(at, ": ");
}

static bool read_type(struct datafile *file, const char *at, clroof_error *error)
{
    if (*at == '[')
        return refuse(error, "%s holds records; save their bytes with tofile", file->path);
    if (!strspn(at++, "'\""))
        return damaged(file, error);
    file->swapped = *at == (__BYTE_ORDER__ == __ORDER_LITTLE_ENDIAN__ ? '>' : '<');
    at += strspn(at, "<>|=") == 1;
    size_t length = strcspn(at, "'\"");
    for (size_t i = 0; i < COUNT(types); i++) {
        if (length == strlen(types[i].code) && g_str_has_prefix(at, types[i].code)) {
            file->scalar = types[i].scalar;
            file->is_complex = *at == 'c';
            return true;
        }
    }
    return refuse(error, "%s holds the type `%.*s`, which OpenCL lacks; use astype", file->path,
                  length < 16 ? (int)length : 16, at);
}

static bool read_shape(struct datafile *file, const char *at)
{
    if (*at++ != '(')
        return false;
    file->count = 1 + file->is_complex;
    for (char *end; strspn(at += strspn(at, " "), DIGITS); at = end + strspn(end, "L ,")) {
        uint64_t extent = strtoull(at, &end, 10);
        if (file->axes == AXIS_LIMIT || __builtin_mul_overflow(file->count, extent, &file->count) ||
            file->count > SIZE_LIMIT)
            return false;
        file->shape[file->axes++] = extent;
    }
    return *at == ')';
}

/* Reads the first `size` bytes of the file, which are followed by a terminator. */
static bool read_npy(struct datafile *file, const char *bytes, size_t size, clroof_error *error)
{
    const unsigned char *head = (const unsigned char *)bytes;
    if (size < 12 || memcmp(bytes, "\x93NUMPY", 6) != 0 || head[6] < 1 || head[6] > 3)
        return damaged(file, error);
    size_t prefix = head[6] == 1 ? 10 : 12;
    uint64_t length = 0;
    for (size_t i = prefix; i-- > 8;)
        length = length << 8 | head[i];
    if (length > size - prefix)
        return damaged(file, error);
    g_autofree char *header = g_strndup(bytes + prefix, length);
    const char *order = value_of(header, "fortran_order");
    file->is_array = true;
    file->start = prefix + length;
    file->fortran = g_str_has_prefix(order, "True");
    bool ok = read_type(file, value_of(header, "descr"), error) &&
              (((file->fortran || g_str_has_prefix(order, "False")) &&
                read_shape(file, value_of(header, "shape"))) ||
               damaged(file, error));
    file->fortran &= file->axes > 1;
    return ok;
}

static bool unreadable(const struct datafile *file, const char *cause, clroof_error *error)
{
    return refuse(error, "cannot read %s: %s", file->path, cause);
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
    else if (!read_npy(file, head, head_size, error))
        return false;
    if (end_of(file) > size)
        return refuse(error, "%s is cut short: it has %" PRIu64 " of %" PRIu64 " bytes", file->path,
                      size, end_of(file));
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
 * The two scalars of a complex number stay side by side. */
static void gather(const struct datafile *file, const char *data, uint64_t first, size_t count,
                   char *out)
{
    unsigned paired = file->is_complex;
    size_t size = scalar_size(file->scalar);
    uint64_t numbers = file->shape[file->axes - 1], width = numbers << paired;
    uint64_t stride = file->count / numbers;
    while (count > 0) {
        uint64_t row = first / width, column = first % width, place = 0;
        for (unsigned axis = file->axes - 1; axis-- > 0; row /= file->shape[axis])
            place = place * file->shape[axis] + row % file->shape[axis];
        for (; column < width && count > 0; column++, first++, count--, out += size) {
            uint64_t at = (place << paired) + (column >> paired) * stride + (column & paired);
            if (size == 4)
                memcpy(out, data + at * 4, 4);
            else
                memcpy(out, data + at * size, size);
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
    gather(file, map + file->start, first, count, out);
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

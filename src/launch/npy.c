#include "launch/npy.h"

#include <stdlib.h>
#include <string.h>

#include "base/text.h"
#include "launch/scope.h"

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
    return fail(error, CLROOF_INPUT, "%s has no valid .npy header; save it again with numpy.save",
                file->path);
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
        return fail(error, CLROOF_INPUT, "%s holds records; save their bytes with tofile",
                    file->path);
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
    return fail(error, CLROOF_INPUT, "%s holds the type `%.*s`, which OpenCL lacks; use astype",
                file->path, length < 16 ? (int)length : 16, at);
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

bool npy_parse(struct datafile *file, const char *bytes, size_t size, clroof_error *error)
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

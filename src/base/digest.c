#include "base/digest.h"

#include <stdio.h>
#include <string.h>

#include "base/text.h"

uint64_t digest_bytes(uint64_t digest, const void *bytes, size_t count)
{
    for (size_t i = 0; i < count; i++)
        digest = (digest ^ ((const unsigned char *)bytes)[i]) * UINT64_C(0x100000001b3);
    return digest;
}

uint64_t digest_string(uint64_t digest, const char *string)
{
    return string ? digest_bytes(digest, string, strlen(string) + 1) : digest;
}

/* A file that cannot be read adds nothing; whatever needs it will say so. */
static uint64_t digest_file(uint64_t digest, const char *path)
{
    char chunk[1 << 14];
    FILE *file = fopen(path, "rbe");
    if (!file)
        return digest;
    for (size_t got; (got = fread(chunk, 1, sizeof chunk, file));)
        digest = digest_bytes(digest, chunk, got);
    fclose(file);
    return digest;
}

uint64_t digest_json(uint64_t digest, const json_t *value)
{
    const char *key;
    json_t *member;
    json_object_foreach ((json_t *)value, key, member) {
        digest = digest_string(digest, key);
        digest = same(key, "file") ? digest_file(digest, get_string(member, ""))
                                   : digest_json(digest, member);
    }
    for (size_t i = 0; i < json_array_size(value); i++)
        digest = digest_json(digest, json_array_get(value, i));
    char leaf[64];
    snprintf(leaf, sizeof leaf, "%d %lld %a", value ? (int)json_typeof(value) : -1,
             (long long)json_integer_value(value), json_real_value(value));
    return digest_string(digest_string(digest, leaf), json_string_value(value));
}

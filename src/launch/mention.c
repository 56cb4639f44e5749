#include "launch/mention.h"

#include <string.h>

#include "base/expr.h"
#include "base/text.h"

const char *next_name(const char **text, size_t *length)
{
    const char *at = *text;
    while (*at) {
        bool number = *at >= '0' && *at <= '9';
        *length = name_length(at);
        if (starts_with(at, "//")) {
            at += strcspn(at, "\n");
        } else if (starts_with(at, "/*")) {
            const char *end = strstr(at + 2, "*/");
            at = end ? end + 2 : at + strlen(at);
        } else if (number) {
            at += 1 + name_length(at + 1);
        } else if (*length) {
            *text = at + *length;
            return at;
        } else {
            at++;
        }
    }
    return NULL;
}

bool text_mentions(const char *text, const char *name)
{
    size_t length;
    for (const char *found; (found = next_name(&text, &length));)
        if (strncmp(found, name, length) == 0 && !name[length])
            return true;
    return false;
}

bool json_mentions(const json_t *value, const char *name)
{
    const char *key;
    json_t *member;
    json_object_foreach ((json_t *)value, key, member)
        if (!same(key, "file") && json_mentions(member, name))
            return true;
    for (size_t i = 0; i < json_array_size(value); i++)
        if (json_mentions(json_array_get(value, i), name))
            return true;
    return text_mentions(get_string(value, ""), name);
}

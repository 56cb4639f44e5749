#include "result/flat.h"

#include <string.h>

#include "base/json.h"
#include "base/text.h"

struct walk {
    struct arena *arena;
    const char *only_list;
    leaf_list leaves;
};

static const char *text_of(struct arena *arena, const json_t *value)
{
    if (!json_is_array(value)) {
        const char *text = or_empty(literal_of(arena, value).text);
        bool whole = json_is_real(value) && g_str_has_suffix(text, ".0");
        return whole ? arena_printf(arena, "%.*s", (int)strlen(text) - 2, text) : text;
    }
    GString *text = g_string_new(NULL);
    for (size_t i = 0; i < json_array_size(value); i++)
        g_string_append_printf(text, "%s%s", i ? " " : "",
                               text_of(arena, json_array_get(value, i)));
    return arena_keep(arena, g_string_free(text, FALSE));
}

static void visit(struct walk *walk, const char *path, json_t *value)
{
    const char *key;
    json_t *item;
    size_t i;
    if (json_is_object(value)) {
        json_object_foreach (value, key, item)
            visit(walk, arena_printf(walk->arena, "%s%s%s", path, *path ? "." : "", key), item);
    } else if (!json_is_object(json_array_get(value, 0))) {
        LIST_ADD(walk->arena, &walk->leaves,
                 { path, text_of(walk->arena, value), json_is_string(value) || json_is_array(value),
                   get_number(value, "") });
    } else if (!walk->only_list || text_equal(path, walk->only_list)) {
        json_array_foreach (value, i, item)
            visit(walk, arena_printf(walk->arena, "%s.%zu", path, i), item);
    }
}

leaf_list flatten(struct arena *arena, const struct schema *schema, const void *record,
                  const char *only_list)
{
    json_auto_t *json = schema_write(schema, record);
    struct walk walk = { arena, only_list };
    visit(&walk, "", json);
    return walk.leaves;
}

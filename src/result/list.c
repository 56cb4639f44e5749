#include "result/list.h"

#include <glib.h>
#include <string.h>

void *list_add(struct arena *arena, void *list, const void *item, size_t size)
{
    LIST(char) any;
    memcpy(&any, list, sizeof any);
    if (any.count >= any.capacity) {
        any.capacity = 2 * any.count + 1;
        char *items = arena_array(arena, any.capacity, size);
        any.items = any.count ? memcpy(items, any.items, any.count * size) : items;
    }
    void *added = memcpy(any.items + any.count++ * size, item, size);
    memcpy(list, &any, sizeof any);
    return added;
}

size_list size_list_of(struct arena *arena, const uint64_t *sizes, size_t count)
{
    return (size_list){ arena_copy(arena, sizes, count, sizeof *sizes), count };
}

void list_printf(struct arena *arena, string_list *list, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    LIST_ADD(arena, list, arena_keep(arena, g_strdup_vprintf(format, arguments)));
    va_end(arguments);
}

bool list_holds(const string_list *list, const char *string)
{
    LIST_EACH (item, list)
        if (g_strcmp0(*item, string) == 0)
            return true;
    return false;
}

bool size_list_holds(const size_list *list, uint64_t value)
{
    LIST_EACH (item, list)
        if (*item == value)
            return true;
    return false;
}

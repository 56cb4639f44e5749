#include "base/arena.h"

#include <string.h>

void *arena_keep(struct arena *arena, void *memory)
{
    if (!arena->blocks)
        arena->blocks = g_ptr_array_new_with_free_func(g_free);
    g_ptr_array_add(arena->blocks, memory);
    return memory;
}

void *arena_array(struct arena *arena, size_t count, size_t size)
{
    return arena_keep(arena, count && size ? g_malloc0_n(count, size) : g_malloc0(1));
}

void *arena_try_array(struct arena *arena, size_t count, size_t size, clroof_error *error)
{
    void *memory = count && size ? g_try_malloc0_n(count, size) : g_malloc0(1);
    if (!memory)
        error_set(error, CLROOF_SYSTEM, "out of host memory: %.3g GB are needed",
                  (double)count * (double)size / 1e9);
    return arena_keep(arena, memory);
}

void *arena_copy(struct arena *arena, const void *items, size_t count, size_t size)
{
    void *copy = arena_array(arena, count, size);
    return count ? memcpy(copy, items, count * size) : copy;
}

char *arena_string(struct arena *arena, const char *string)
{
    return arena_keep(arena, g_strdup(string));
}

char *arena_printf(struct arena *arena, const char *format, ...)
{
    va_list list;
    va_start(list, format);
    char *string = g_strdup_vprintf(format, list);
    va_end(list);
    return arena_keep(arena, string);
}

void arena_free(struct arena *arena)
{
    g_clear_pointer(&arena->blocks, g_ptr_array_unref);
}

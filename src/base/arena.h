/* Allocations that are all released together, by arena_free().
 *
 * As in GLib, running out of memory aborts, so nothing here returns NULL save arena_try_array(),
 * which is for sizes that the user's input decides. */
#pragma once

#include <glib.h>

#include "base/error.h"

/* Starts as { 0 }, and may be moved. */
struct arena {
    GPtrArray *blocks;
};

/* Zeroed memory. A count of 0 gives a valid pointer. */
void *arena_array(struct arena *arena, size_t count, size_t size);

/* The same, or NULL with an error that says how much was asked for. */
void *arena_try_array(struct arena *arena, size_t count, size_t size, clroof_error *error);

void *arena_copy(struct arena *arena, const void *items, size_t count, size_t size);

/* A copy; NULL for NULL. */
char *arena_string(struct arena *arena, const char *string);
char *arena_printf(struct arena *arena, const char *format, ...) PRINTF_LIKE(2, 3);

/* Takes over, and returns, memory that is for g_free(): the result of g_strndup(), say, or of
 * g_string_free(string, FALSE). Accepts NULL. */
void *arena_keep(struct arena *arena, void *memory);

/* Leaves the arena empty, and fit for use. */
void arena_free(struct arena *arena);

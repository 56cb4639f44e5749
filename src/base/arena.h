/* Allocations that are all released together. */
#ifndef BASE_ARENA_H
#define BASE_ARENA_H

#include <stddef.h>

/* Starts as { 0 }. */
struct arena {
    struct arena_block *blocks;
};

/* Zeroed memory, or NULL. A count of 0 gives a valid pointer. */
void *arena_array(struct arena *arena, size_t count, size_t size);

/* A copy, or NULL. */
char *arena_string(struct arena *arena, const char *string);
void arena_free(struct arena *arena);

#endif

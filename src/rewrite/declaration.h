/* Changing an array's declaration in the user's own text. Nothing else moves, so lines keep their
 * numbers. Text cannot show every use of an array: check the changed program by its output. */
#pragma once

#include "rewrite/outline.h"

struct wider_rows {
    const struct object *array; /* local, and declared with several dimensions */
    uint64_t elements;          /* to add to each row */
};

/* A program's `text` with those rows made longer, for g_free(). Where an array is reached through
 * pointers to its rows, they change too, with every local array whose rows are spelt alike. Fails
 * if a macro or typedef hides the declaration, or if the kernel takes the array for a flat one. */
char *declarations_widen(const char *text, const struct wider_rows *changes, size_t count,
                         clroof_error *error);

/* Small questions about words, which GLib does not answer. */
#pragma once

#include <glib.h>
#include <stdbool.h>

#define DIGITS "0123456789"

/* Equality in which NULL equals nothing. */
bool text_equal(const char *a, const char *b);

/* Whether `word` is one of the space-separated words of `list`. */
bool has_word(const char *list, const char *word);

/* The length of the name, as in C, that starts `text`; or 0. */
size_t name_length(const char *text);

/* The candidate that `word` is most likely a slip for, or NULL if none is close. */
const char *nearest_word(const char *word, const char *const *candidates, size_t count);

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

/* Whether a terminal would obey the character, it reorders the text around it, or XML forbids it.
 */
bool is_unprintable(gunichar c);

/* Puts `?` for each such character, and for each byte that is not UTF-8. Allocates nothing. */
void make_printable(char *text);

/* The candidate that `word` is most likely a slip for, or NULL if none is close. */
const char *nearest_word(const char *word, const char *const *candidates, size_t count);

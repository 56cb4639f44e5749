/* Growing strings, and small questions about words. */
#ifndef BASE_TEXT_H
#define BASE_TEXT_H

#include <glib.h>
#include <stdarg.h>
#include <stddef.h>

#include "base/error.h"

#define DIGITS "0123456789"

/* Starts as { 0 }. Running out of memory is remembered, and shows at text_take(). */
struct text {
    char *data;
    size_t length, capacity;
    bool failed;
};

void text_add(struct text *text, const char *string);
void text_add_bytes(struct text *text, const void *bytes, size_t count);
void text_repeat(struct text *text, char character, size_t count);
void text_printf(struct text *text, const char *format, ...) PRINTF_LIKE(2, 3);
void text_vprintf(struct text *text, const char *format, va_list list) PRINTF_LIKE(2, 0);

/* The string so far; never NULL. */
const char *text_view(const struct text *text);

/* Hands the string over for free(), and empties `text`. NULL if memory ran out. */
char *text_take(struct text *text);
void text_free(struct text *text);

/* A new string for free(), or NULL. */
char *string_printf(const char *format, ...) PRINTF_LIKE(1, 2);

/* Equality in which NULL equals nothing. */
bool text_equal(const char *a, const char *b);
bool same(const char *a, const char *b);
bool starts_with(const char *string, const char *prefix);
bool ends_with(const char *string, const char *suffix);

/* Whether `word` is one of the space-separated words of `list`. */
bool has_word(const char *list, const char *word);

/* The length of the name, as in C, that starts `text`; or 0. */
size_t name_length(const char *text);

/* The candidate that `word` is most likely a slip for, or NULL if none is close. */
const char *nearest_word(const char *word, const char *const *candidates, size_t count);

#endif

#include "base/text.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

/* Makes room for `count` more bytes and a terminator, and returns where they go. */
static char *extend(struct text *text, size_t count)
{
    if (text->failed)
        return NULL;
    if (!text->data || text->length + count >= text->capacity) {
        size_t capacity = (text->length + count) * 2 + 64;
        char *data = realloc(text->data, capacity);
        if (!data) {
            text->failed = true;
            return NULL;
        }
        text->data = data;
        text->capacity = capacity;
    }
    char *end = text->data + text->length;
    text->length += count;
    end[count] = '\0';
    return end;
}

void text_add_bytes(struct text *text, const void *bytes, size_t count)
{
    char *end = extend(text, count);
    if (end && count)
        memcpy(end, bytes, count);
}

void text_add(struct text *text, const char *string)
{
    text_add_bytes(text, string, strlen(string));
}

void text_repeat(struct text *text, char character, size_t count)
{
    char *end = extend(text, count);
    if (end)
        memset(end, character, count);
}

void text_vprintf(struct text *text, const char *format, va_list list)
{
    char *piece = NULL;
    int length = vasprintf(&piece, format, list);
    if (length < 0) {
        text->failed = true;
        return;
    }
    text_add_bytes(text, piece, (size_t)length);
    free(piece);
}

void text_printf(struct text *text, const char *format, ...)
{
    va_list list;
    va_start(list, format);
    text_vprintf(text, format, list);
    va_end(list);
}

const char *text_view(const struct text *text)
{
    return text->data ? text->data : "";
}

char *text_take(struct text *text)
{
    char *data = extend(text, 0) ? text->data : NULL;
    if (data)
        text->data = NULL;
    text_free(text);
    return data;
}

void text_free(struct text *text)
{
    free(text->data);
    *text = (struct text){ 0 };
}

char *string_printf(const char *format, ...)
{
    char *string = NULL;
    va_list list;
    va_start(list, format);
    int length = vasprintf(&string, format, list);
    va_end(list);
    return length < 0 ? NULL : string;
}

bool text_equal(const char *a, const char *b)
{
    return a && b && strcmp(a, b) == 0;
}

bool same(const char *a, const char *b)
{
    return text_equal(a, b);
}

bool starts_with(const char *string, const char *prefix)
{
    return strncmp(string, prefix, strlen(prefix)) == 0;
}

bool ends_with(const char *string, const char *suffix)
{
    size_t length = strlen(string), tail = strlen(suffix);
    return length >= tail && strcmp(string + length - tail, suffix) == 0;
}

bool has_word(const char *list, const char *word)
{
    size_t length = strlen(word);
    for (const char *at = list; length && (at = strstr(at, word)); at++)
        if ((at == list || at[-1] == ' ') && (at[length] == ' ' || at[length] == '\0'))
            return true;
    return false;
}

size_t name_length(const char *text)
{
    static const char letters[] = DIGITS "_abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ";
    return g_ascii_isdigit(*text) ? 0 : strspn(text, letters);
}

enum { LONGEST_WORD = 63 };

/* Insertions, deletions, substitutions and swaps of neighbours, ignoring case. */
static size_t edit_distance(const char *a, const char *b)
{
    size_t rows = strnlen(a, LONGEST_WORD), columns = strnlen(b, LONGEST_WORD);
    size_t cost[LONGEST_WORD + 1][LONGEST_WORD + 1] = { { 0 } };
    for (size_t i = 0; i <= rows; i++) {
        for (size_t j = 0; j <= columns; j++) {
            if (i == 0 || j == 0) {
                cost[i][j] = i + j;
                continue;
            }
            bool differ = g_ascii_tolower(a[i - 1]) != g_ascii_tolower(b[j - 1]);
            size_t shorter = MIN(cost[i - 1][j], cost[i][j - 1]);
            cost[i][j] = MIN(shorter + 1, cost[i - 1][j - 1] + differ);
            if (i > 1 && j > 1 && a[i - 1] == b[j - 2] && a[i - 2] == b[j - 1])
                cost[i][j] = MIN(cost[i][j], cost[i - 2][j - 2] + 1);
        }
    }
    return cost[rows][columns];
}

const char *nearest_word(const char *word, const char *const *candidates, size_t count)
{
    const char *best = NULL;
    size_t limit = strlen(word) / 3 + 2;
    for (size_t i = 0; i < count; i++) {
        size_t distance = edit_distance(word, candidates[i]);
        if (distance < limit) {
            limit = distance;
            best = candidates[i];
        }
    }
    return best;
}

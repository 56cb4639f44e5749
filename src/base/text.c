#include "base/text.h"

#include <string.h>

bool text_equal(const char *a, const char *b)
{
    return a && b && strcmp(a, b) == 0;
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

bool is_unprintable(gunichar c)
{
    bool reorders = c == 0x61c || c == 0x200e || c == 0x200f || (c >= 0x2028 && c <= 0x202e) ||
                    (c >= 0x2066 && c <= 0x2069);
    return reorders || c == 0xfffe || c == 0xffff ||
           (g_unichar_iscntrl(c) && c != '\n' && c != '\t');
}

void make_printable(char *text)
{
    char *to = text;
    for (const char *from = text, *next; *from; from = next) {
        gunichar c = g_utf8_get_char_validated(from, -1);
        bool valid = g_unichar_validate(c);
        next = valid ? g_utf8_next_char(from) : from + 1;
        if (valid && !is_unprintable(c))
            to += g_unichar_to_utf8(c, to);
        else if (c != '\r')
            *to++ = '?';
    }
    *to = '\0';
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

/* Building the words for a page. Results last as long as the page and are never NULL. What is
 * unknown comes out as "", and drops out of any phrase, list or table that it is put in. */
#pragma once

#include "report/page/page.h"

static inline bool has_text(const char *words)
{
    return words && *words;
}

static inline const char *either(const char *words, const char *otherwise)
{
    return has_text(words) ? words : otherwise;
}

#define compose(page, ...) arena_printf(&(page)->arena, __VA_ARGS__)

/* As compose(), but "" unless every argument has text. The format may hold only %s. */
const char *phrase(struct page *page, const char *format, ...) PRINTF_LIKE(2, 3);

/* Those parts that have text, with `gap` between them. */
const char *list_words(struct page *page, const char *gap, const string_list *parts);
#define join(page, gap, ...)                                                                       \
    list_words(page, gap,                                                                          \
               &(string_list){ (const char *[]){ __VA_ARGS__ },                                    \
                               COUNT(((const char *[]){ __VA_ARGS__ })) })

/* With a capital, unless it begins with a term such as "fp32". */
const char *capitalised(struct page *page, const char *words);

/* The same with a full stop. */
const char *sentence(struct page *page, const char *words);

const char *as_integer(struct page *page, double value);                  /* 1048576 */
const char *as_number(struct page *page, double value);                   /* 2.10, 110 */
const char *as_ratio(struct page *page, double ratio);                    /* 2.10× */
const char *as_percent(struct page *page, double share);                  /* 32% */
const char *as_count(struct page *page, double count);                    /* 2.15 G */
const char *as_time(struct page *page, double seconds);                   /* 93.0 µs */
const char *as_scaled(struct page *page, double value, const char *unit); /* 134 MB; "s" is time */

/* "1 kernel", "2 kernels" */
const char *counted(struct page *page, double count, const char *noun);

/* "file.cl:18:43"; a line or column of 0 is unknown. */
const char *as_place(struct page *page, const char *file, size_t line, size_t column);

/* "file.cl:18:43 · bank-conflict · on nvidia" */
const char *diagnostic_origin(struct page *page, const struct diagnostic *diagnostic);

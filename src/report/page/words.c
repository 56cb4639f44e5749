#include "report/page/words.h"

#include <math.h>
#include <string.h>

#include "base/text.h"
#include "base/units.h"

const char *phrase(struct page *page, const char *format, ...)
{
    va_list list, parts;
    va_start(list, format);
    va_copy(parts, list);
    bool whole = true;
    for (const char *at = format; whole && (at = strstr(at, "%s")); at++)
        whole = has_text(va_arg(parts, const char *));
    const char *words = whole ? arena_keep(&page->arena, g_strdup_vprintf(format, list)) : "";
    va_end(parts);
    va_end(list);
    return words;
}

const char *list_words(struct page *page, const char *gap, const string_list *parts)
{
    GString *words = g_string_new(NULL);
    LIST_EACH (part, parts)
        if (has_text(*part))
            g_string_append_printf(words, "%s%s", words->len ? gap : "", *part);
    return arena_keep(&page->arena, g_string_free(words, FALSE));
}

const char *capitalised(struct page *page, const char *words)
{
    if (!has_text(words))
        return "";
    const char *first = words + strspn(words, "~");
    char after = first[strspn(first, "abcdefghijklmnopqrstuvwxyz")];
    if (!g_ascii_islower(*first) || (after && !strchr(" ,:;-", after)))
        return words;
    return compose(page, "%.*s%c%s", (int)(first - words), words, g_ascii_toupper(*first),
                   first + 1);
}

const char *sentence(struct page *page, const char *words)
{
    bool ended = !has_text(words) || strchr(".!?", words[strlen(words) - 1]);
    return compose(page, "%s%s", capitalised(page, words), ended ? "" : ".");
}

static const char *if_known(struct page *page, double value, struct shown shown)
{
    return isfinite(value) ? arena_string(&page->arena, shown.s) : "";
}

const char *as_integer(struct page *page, double value)
{
    return isfinite(value) ? compose(page, "%.0f", value) : "";
}

const char *as_number(struct page *page, double value)
{
    return if_known(page, value, show_number(value));
}

const char *as_ratio(struct page *page, double ratio)
{
    return phrase(page, "%s×", as_number(page, ratio));
}

const char *as_percent(struct page *page, double share)
{
    return if_known(page, share, show_percent(share));
}

const char *as_count(struct page *page, double count)
{
    return if_known(page, count, show_count(count));
}

const char *as_time(struct page *page, double seconds)
{
    const char *time = if_known(page, seconds, show_time(seconds));
    return g_str_has_suffix(time, "us") ? compose(page, "%.*sµs", (int)strlen(time) - 2, time)
                                        : time;
}

const char *as_scaled(struct page *page, double value, const char *unit)
{
    return text_equal(unit, "s") ? as_time(page, value)
                                 : if_known(page, value, show_scaled(value, either(unit, "")));
}

const char *counted(struct page *page, double count, const char *noun)
{
    return phrase(page, count == 1 ? "%s %s" : "%s %ss", as_integer(page, count), noun);
}

const char *as_place(struct page *page, const char *file, size_t line, size_t column)
{
    g_autofree char *name = has_text(file) ? g_path_get_basename(file) : NULL;
    const char *at = column ? compose(page, "%zu:%zu", line, column) : compose(page, "%zu", line);
    return !line ? "" : name ? phrase(page, "%s:%s", name, at) : phrase(page, "line %s", at);
}

const char *diagnostic_origin(struct page *page, const struct diagnostic *diagnostic)
{
    return join(page, " · ", as_place(page, diagnostic->file, diagnostic->line, diagnostic->column),
                diagnostic->rule, phrase(page, "on %s", diagnostic->models));
}

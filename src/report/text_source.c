/* The kernel, with each line's work and waste in the margin. */
#include <math.h>
#include <string.h>

#include "base/units.h"
#include "report/excerpt.h"

enum { MARGIN = 37, CONTEXT_LINES = 3 };

void terminal_clipped(struct text *out, const char *start, size_t length, size_t room)
{
    size_t shown = length > room ? room - 3 : length;
    while (shown > 0 && shown < length && is_continuation(start[shown]))
        shown--;
    struct text part = { 0 };
    text_add_bytes(&part, start, shown);
    terminal_plain(out, text_view(&part));
    text_add(out, shown < length ? "..." : "");
    text_free(&part);
}

static double sum_of(const json_t *line, const char *first, const char *second)
{
    return fmax(0, get_number(line, first)) + fmax(0, get_number(line, second));
}

/* Without the space before the prefix, and blank for nothing. */
static void add_count(struct text *out, double count)
{
    struct shown shown = show_count(count);
    char *space = strchr(shown.s, ' ');
    if (space)
        memmove(space, space + 1, strlen(space));
    text_printf(out, "%6s", count > 0 ? shown.s : "");
}

static void add_margin(struct text *out, const json_t *line)
{
    double sectors = sum_of(line, "global_load_sectors", "global_store_sectors");
    double lanes = get_number(line, "active_lanes");
    add_count(out, sum_of(line, "fp32", "fp64") + sum_of(line, "fp16", "special"));
    text_add(out, " ");
    add_count(out, sectors);
    text_printf(out, " %4s ",
                sectors > 0 ? show_percent(get_number(line, "global_efficiency")).s : "");
    add_count(out, sum_of(line, "local_load_conflicts", "local_store_conflicts") +
                       sum_of(line, "constant_conflicts", "atomic_conflicts"));
    if (isfinite(lanes))
        text_printf(out, " %4.0f", lanes);
    else
        text_add(out, "     ");
}

/* The first of `list` within `reach` lines of a place. */
static const json_t *entry_near(const json_t *list, const char *file, int64_t line, int reach)
{
    size_t i;
    const json_t *entry;
    json_array_foreach (list, i, entry)
        if (fabs(get_number(entry, "line") - (double)line) <= reach &&
            same(get_string(entry, "file"), file))
            return entry;
    return NULL;
}

static void show_file(struct text *out, const json_t *kernel, const json_t *source,
                      const clroof_style *style)
{
    const char *file = get_string(source, "file"), *text = get_string(source, "text");
    const json_t *lines = get(kernel, "lines");
    int64_t last_shown = 0;
    for (int64_t number = 1; *text; number++) {
        const char *start = text;
        size_t length = strcspn(start, "\n");
        text += length + (start[length] != '\0');
        if (!entry_near(lines, file, number, CONTEXT_LINES))
            continue;
        if (!last_shown) {
            text_add(out, "\n flops ~sect. used ~conf. lanes     ");
            terminal_strong(out, file, style);
            text_add(out, "\n");
        } else if (last_shown != number - 1) {
            text_printf(out, "%*s\n", MARGIN - 2, "...");
        }
        last_shown = number;
        add_margin(out, entry_near(lines, file, number, 0));
        text_printf(out, " %4lld%c", (long long)number,
                    entry_near(get(kernel, "findings"), file, number, 0) ? '!' : '|');
        text_add(out, length ? " " : "");
        /* Source is never cut to the usual width here: a reader needs the whole statement. */
        terminal_clipped(out, start, length, 3 * COLUMNS);
        text_add(out, "\n");
    }
}

void text_source(struct text *out, const json_t *kernel, const clroof_style *style)
{
    size_t i;
    const json_t *source;
    json_array_foreach (get(kernel, "sources"), i, source)
        show_file(out, kernel, source, style);
}

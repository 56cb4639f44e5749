/* The kernel's source in HTML, with each line's costs as heat and its findings in place. */
#include <ctype.h>
#include <math.h>
#include <string.h>

#include "base/file.h"
#include "report/escape.h"
#include "report/views.h"

enum { CONTEXT = 10 };

/* No line's time can be measured, so each resource has a column. */
static const struct heat {
    const char *heading, *paths, *unit, *tone;
} heats[] = {
    { "FLOP", "fp16 fp32 fp64 special", "", "compute" },
    { "Integer", "int", "", "plain" },
    { "Global", "global_load_bytes global_store_bytes constant_load_bytes", "B", "memory" },
    { "Sectors", "global_load_sectors global_store_sectors", "", "balanced" },
    { "Image", "image_load_bytes image_store_bytes", "B", "good" },
    { "Local", "local_load_bytes local_store_bytes", "B", "local" },
    { "Conflicts", "local_load_conflicts local_store_conflicts", "", "bad" },
};

struct source_line {
    const json_t *costs;
    const char *code;
    bool shown, flagged;
};

struct listing {
    struct page *page;
    const json_t *kernel;
    const char *file;
    double hottest[COUNT(heats)];
    int columns;
    struct source_line *lines; /* counted from 1 */
    size_t count;
    bool in_comment;
};

/* The line that an entry of "lines" or "findings" names, or 0 if it is not in this file. */
static size_t line_of(const struct listing *listing, const json_t *place)
{
    const char *file = get_string(place, "file");
    size_t line = (size_t)get_integer(place, "line");
    bool here = same(path_name(file), path_name(listing->file)) &&
                (ends_with(file, listing->file) || ends_with(listing->file, file));
    return here && line <= listing->count ? line : 0;
}

/* A brace in the first column ends a function, and its neighbours are of no interest. */
static void show_around(struct listing *listing, size_t line)
{
    struct source_line *lines = listing->lines;
    lines[line].shown = true;
    for (size_t i = line - 1; i > 0 && line - i <= CONTEXT && *lines[i].code != '}'; i--)
        lines[i].shown = true;
    for (size_t i = line; i < listing->count && i - line < CONTEXT && *lines[i].code != '}'; i++)
        lines[i + 1].shown = true;
}

static bool split_lines(struct listing *listing, const char *text)
{
    for (const char *at = text; *at; at++)
        listing->count += *at == '\n' || !at[1];
    listing->lines = page_array(listing->page, listing->count + 1, sizeof *listing->lines);
    for (size_t i = 1; listing->lines && i <= listing->count; i++) {
        listing->lines[i].code = text;
        text += strcspn(text, "\n") + 1;
    }
    return listing->lines != NULL;
}

static bool has_heat(const json_t *costs)
{
    for (size_t i = 0; i < COUNT(heats); i++)
        if (sum_of(costs, heats[i].paths) > 0)
            return true;
    return false;
}

static bool choose_lines(struct listing *listing)
{
    bool any = false;
    size_t i, line;
    const json_t *place;
    json_array_foreach (get(listing->kernel, "lines"), i, place)
        if (has_heat(place))
            listing->lines[line_of(listing, place)].costs = place;
    json_array_foreach (get(listing->kernel, "findings"), i, place)
        listing->lines[line_of(listing, place)].flagged = true;
    for (line = 1; line <= listing->count; line++) {
        if (listing->lines[line].costs || listing->lines[line].flagged) {
            show_around(listing, line);
            any = true;
        }
    }
    return any;
}

/* The length of the piece of code at `at`, and in `*element` what sets it off. */
static size_t next_token(const char *at, bool *in_comment, const char **element)
{
    static const char keywords[] = "kernel global local constant private const restrict void "
                                   "if else for while do switch case break continue return "
                                   "struct typedef barrier #define #include #pragma #if #ifdef "
                                   "#ifndef #else #endif";
    size_t length = 0;
    *element = "i";
    if (*in_comment || starts_with(at, "/*")) {
        const char *end = strstr(at + (*in_comment ? 0 : 2), "*/");
        *in_comment = !end;
        return end ? (size_t)(end - at) + 2 : strlen(at);
    }
    if (starts_with(at, "//"))
        return strlen(at);
    while (isalnum((unsigned char)at[length]) || at[length] == '_' || at[length] == '#' ||
           (at[length] & 0x80))
        length++;
    char word[16] = "";
    if (length < sizeof word)
        memcpy(word, at, length);
    *element = has_word(keywords, word + strspn(word, "_")) ? "b" : NULL;
    return length ? length : 1;
}

/* Hidden lines come here too, since a comment may open in one. */
static void add_code(struct listing *listing, const char *code, bool shown)
{
    struct text token = { 0 };
    for (size_t length; *code; code += length) {
        const char *element;
        length = next_token(code, &listing->in_comment, &element);
        if (!shown)
            continue;
        token.length = 0;
        text_add_bytes(&token, code, length);
        if (element)
            markup(listing->page->out, "<%s>%s</%s>", element, text_view(&token), element);
        else
            escape_markup(listing->page->out, text_view(&token));
    }
    listing->page->out->failed |= token.failed;
    text_free(&token);
}

static void add_line(struct listing *listing, size_t number, const char *code)
{
    struct text *out = listing->page->out;
    const struct source_line *line = &listing->lines[number];
    markup(out, "<tr%s><td class=\"number\">%zu</td><td class=\"code\" colspan=\"%d\">",
           line->flagged ? " class=flagged" : "", number, line->costs ? 1 : listing->columns + 1);
    add_code(listing, code, true);
    text_add(out, "</td>");
    for (size_t i = 0; line->costs && i < COUNT(heats); i++) {
        double cost = sum_of(line->costs, heats[i].paths);
        if (listing->hottest[i] > 0 && cost > 0)
            markup(out, "<td class=\"heat %s\" style=\"--heat:%f%%\">%s</td>", heats[i].tone,
                   4 + 38 * cost / listing->hottest[i], show_scaled(cost, heats[i].unit).s);
        else if (listing->hottest[i] > 0)
            text_add(out, "<td></td>");
    }
    text_add(out, "</tr>\n");
    size_t i;
    const json_t *finding;
    json_array_foreach (line->flagged ? get(listing->kernel, "findings") : NULL, i, finding) {
        if (line_of(listing, finding) != number)
            continue;
        markup(out, "<tr><td></td><td colspan=\"%d\">", listing->columns + 1);
        show_finding(listing->page, finding, true);
        text_add(out, "</td></tr>\n");
    }
}

static void add_listing(struct listing *listing)
{
    struct text *out = listing->page->out;
    markup(out, "<div class=\"source\"><table><thead><tr><th></th><th>%s</th>",
           path_name(listing->file));
    for (size_t i = 0; i < COUNT(heats); i++) {
        listing->hottest[i] = largest_of(get(listing->kernel, "lines"), heats[i].paths);
        listing->columns += listing->hottest[i] > 0;
        if (listing->hottest[i] > 0)
            markup(out, "<th class=\"figure\">%s</th>", heats[i].heading);
    }
    text_add(out, "</tr></thead>\n");
    bool started = false;
    for (size_t number = 1; number <= listing->count; number++) {
        const char *text = listing->lines[number].code;
        const char *code = say(listing->page, "%.*s", (int)strcspn(text, "\n"), text);
        if (!listing->lines[number].shown ||
            (!started && !*code && !listing->lines[number].flagged)) {
            add_code(listing, code, false);
            continue;
        }
        if (started && !listing->lines[number - 1].shown)
            markup(out, "<tr class=\"gap\"><td colspan=\"%d\">⋯</td></tr>\n", listing->columns + 2);
        add_line(listing, number, code);
        started = true;
    }
    text_add(out, "</table></div>\n");
}

void show_source(struct page *page, const json_t *kernel)
{
    const char *heading = "Source";
    size_t i;
    const json_t *source;
    json_array_foreach (page->format == CLROOF_HTML ? get(kernel, "sources") : NULL, i, source) {
        struct listing listing = { page, kernel, get_string(source, "file") };
        if (!split_lines(&listing, get_string(source, "text")) || !choose_lines(&listing))
            continue;
        page_heading(page, heading);
        heading = "";
        add_listing(&listing);
    }
}

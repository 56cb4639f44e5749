#include "report/page.h"

#include <ctype.h>
#include <string.h>

#include "report/escape.h"
#include "report/terminal.h"

void *page_array(struct page *page, size_t count, size_t size)
{
    void *array = arena_array(&page->arena, count, size);
    page->out->failed |= !array;
    return array;
}

const char *say_text(struct page *page, struct text *text)
{
    const char *kept = text->failed ? NULL : arena_string(&page->arena, text_view(text));
    text_free(text);
    page->out->failed |= !kept;
    return kept ? kept : "";
}

const char *say(struct page *page, const char *format, ...)
{
    struct text text = { 0 };
    va_list list;
    va_start(list, format);
    text_vprintf(&text, format, list);
    va_end(list);
    return say_text(page, &text);
}

const char *known(struct page *page, struct shown figure)
{
    if (same(figure.s, "unknown"))
        return "";
    if (page->format != CLROOF_TEXT && ends_with(figure.s, " us"))
        return say(page, "%.*sµs", (int)strlen(figure.s) - 2, figure.s);
    return say(page, "%s", figure.s);
}

const char *around(struct page *page, const char *before, const char *part, const char *after)
{
    return *part ? say(page, "%s%s%s", before, part, after) : "";
}

const char *joined(struct page *page, const char *first, const char *gap, const char *second)
{
    return !*first ? second : !*second ? first : say(page, "%s%s%s", first, gap, second);
}

const char *sentence(struct page *page, const char *words)
{
    if (!*words)
        return "";
    bool ended = strchr(".!?", words[strlen(words) - 1]) != NULL;
    int first = (unsigned char)*words;
    return say(page, "%c%s%s", first < 0x80 ? toupper(first) : first, words + 1, ended ? "" : ".");
}

size_t page_section(const struct page *page, const json_t *kernel)
{
    for (size_t i = 0; i < page->section_count; i++)
        if (page->sections[i] == kernel)
            return i + 1;
    return 0;
}

static void add_plain(struct page *page, const char *words)
{
    if (page->format == CLROOF_HTML) {
        escape_markup(page->out, words);
        return;
    }
    bool within_line = page->out->length && page->out->data[page->out->length - 1] != '\n';
    text_add(page->out, within_line && *words == ' ' ? " " : "");
    escape_markdown(page->out, words);
}

/* The project's sentences set names from the user's code between backticks. */
static void add_prose(struct page *page, const char *words)
{
    for (const char *open, *close; (open = strchr(words, '`')) && (close = strchr(open + 1, '`'));
         words = close + 1) {
        add_plain(page, say(page, "%.*s", (int)(open - words), words));
        text_add(page->out, "<code>");
        add_plain(page, say(page, "%.*s", (int)(close - open - 1), open + 1));
        text_add(page->out, "</code>");
    }
    add_plain(page, words);
}

enum block { TITLE, SUBTITLE, HEADING, SUBHEADING, HEADLINE, PARAGRAPH, CAPTION, ITEM };

static void add_block(struct page *page, enum block block, const char *words)
{
    static const struct {
        const char *html[2], *markdown[2];
        void (*add)(struct page *page, const char *words);
    } blocks[] = {
        [TITLE] = { { "<h1>", "</h1>" }, { "## ", "\n" }, add_plain },
        [SUBTITLE] = { { "<p class=\"subtitle\">", "</p>" }, { "", "\n" }, add_plain },
        [HEADING] = { { "<h2>", "</h2>" }, { "### ", "\n" }, add_plain },
        [SUBHEADING] = { { "<h3>", "</h3>" }, { "#### ", "\n" }, add_plain },
        [HEADLINE] = { { "<p class=\"headline\">", "</p>" }, { "**", "**\n" }, add_prose },
        [PARAGRAPH] = { { "<p>", "</p>" }, { "", "\n" }, add_prose },
        [CAPTION] = { { "<p class=\"caption\">", "</p>" }, { "", "\n" }, add_prose },
        [ITEM] = { { "<li>", "</li>" }, { "- ", "\n" }, add_prose },
    };
    if (!*words || page->format == CLROOF_SVG)
        return;
    if (page->format == CLROOF_TEXT) {
        terminal_paragraph(page->out, "", words);
    } else {
        const char *const *marks =
            page->format == CLROOF_HTML ? blocks[block].html : blocks[block].markdown;
        text_add(page->out, marks[0]);
        blocks[block].add(page, words);
        text_add(page->out, marks[1]);
    }
    text_add(page->out, "\n");
}

void page_layout(struct page *page, const char *html)
{
    if (page->format == CLROOF_HTML)
        text_add(page->out, html);
}

void page_title(struct page *page, const char *title, const char *subtitle)
{
    if (!page->depth)
        add_block(page, TITLE, title);
    add_block(page, SUBTITLE, subtitle);
}

void page_verdict(struct page *page, const char *tone, const char *headline, const char *reason)
{
    if (page->format == CLROOF_HTML)
        markup(page->out, "<div class=\"verdict %s\">", tone);
    add_block(page, HEADLINE, headline);
    page_paragraph(page, reason);
    page_layout(page, "</div>\n");
}

void page_heading(struct page *page, const char *heading)
{
    add_block(page, page->depth ? SUBHEADING : HEADING, heading);
}

void page_paragraph(struct page *page, const char *words)
{
    add_block(page, PARAGRAPH, words);
}

void page_caption(struct page *page, const char *words)
{
    add_block(page, CAPTION, words);
}

void page_code(struct page *page, const char *code)
{
    if (!*code)
        return;
    if (page->format == CLROOF_HTML) {
        markup(page->out, "<pre>%s</pre>\n", code);
        return;
    }
    if (page->format == CLROOF_MARKDOWN)
        escape_markdown_block(page->out, code);
    else
        terminal_paragraph(page->out, "  ", code);
    text_add(page->out, "\n");
}

void page_notes(struct page *page, const char *heading, const json_t *notes)
{
    if (!json_array_size(notes))
        return;
    page_heading(page, heading);
    page_layout(page, "<ul>");
    size_t i;
    const json_t *note;
    json_array_foreach (notes, i, note)
        add_block(page, ITEM, get_string(note, ""));
    page_layout(page, "</ul>\n");
}

void page_tiles(struct page *page, const struct tile *tiles, size_t count)
{
    page_layout(page, "<dl class=\"tiles\">");
    for (const struct tile *tile = tiles; tile < tiles + count; tile++) {
        const char *remark = tile->remark ? tile->remark : "";
        if (!*tile->value)
            continue;
        if (page->format == CLROOF_HTML) {
            markup(page->out, "<div><dt>%s</dt><dd><b>%s</b>%s</dd></div>", tile->name, tile->value,
                   remark);
        } else {
            text_add(page->out, "- ");
            escape_markdown(page->out, say(page, "%s: %s%s", tile->name, tile->value,
                                           around(page, " (", remark, ")")));
            text_add(page->out, "\n");
        }
    }
    text_add(page->out, page->format == CLROOF_HTML ? "</dl>\n" : "\n");
}

void page_fold(struct page *page, const char *title, const char *remark, bool open, size_t section)
{
    if (page->format == CLROOF_TEXT) {
        page_heading(page, joined(page, title, ": ", remark));
    } else if (page->format == CLROOF_MARKDOWN) {
        text_printf(page->out, "<details%s><summary>", open ? " open" : "");
        escape_markdown_html(page->out, joined(page, title, ": ", remark));
        text_add(page->out, "</summary>\n\n");
    } else {
        markup(page->out, "<details%s><summary><b>%s</b> <span>%s</span></summary><div",
               open ? " open" : "", title, remark);
        /* A link to something inside a fold opens it. */
        if (section)
            markup(page->out, " id=\"k%zu\"", section);
        text_add(page->out, ">\n");
    }
    page->depth++;
}

void page_unfold(struct page *page)
{
    page->depth--;
    page_layout(page, "</div>");
    if (page->format != CLROOF_TEXT)
        text_add(page->out, "</details>\n\n");
}

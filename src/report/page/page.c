#include "report/page/page.h"

#include "report/page/words.h"

struct page page_open(const struct layout *layout, const clroof_style *style)
{
    return (struct page){
        .layout = layout,
        .out = g_string_new(NULL),
        .detailed = layout->detailed,
        .source = layout->listing && (layout->detailed || (style && style->source)),
        .colour = style && style->colour,
    };
}

char *page_close(struct page *page)
{
    arena_free(&page->arena);
    return g_string_free(page->out, FALSE);
}

size_t page_section(const struct page *page, const void *subject)
{
    for (size_t i = 0; i < page->sections.count; i++)
        if (page->sections.items[i] == subject)
            return i + 1;
    return 0;
}

void page_title(struct page *page, struct title title)
{
    page->layout->title(page, &title);
}

void page_banner(struct page *page, struct banner banner)
{
    if (has_text(banner.headline))
        page->layout->banner(page, &banner);
}

void page_tiles(struct page *page, const struct tile *tiles, size_t count)
{
    struct tile *filled = page_array(page, struct tile, count);
    size_t kept = 0;
    for (size_t i = 0; i < count; i++)
        if (has_text(tiles[i].value))
            filled[kept++] = tiles[i];
    if (kept && page->layout->tiles)
        page->layout->tiles(page, filled, kept);
}

void page_text(struct page *page, enum text_kind kind, const char *words)
{
    if (has_text(words))
        page->layout->text(page, kind, words);
}

void page_note(struct page *page, const char *label, const char *words)
{
    if (has_text(words))
        page->layout->note(page, label, words);
}

void page_diagnostic(struct page *page, const struct diagnostic *diagnostic)
{
    page->layout->diagnostic(page, diagnostic);
}

void page_listing(struct page *page, const struct listing *listing)
{
    page->layout->listing(page, listing);
}

bool page_figure(struct page *page, struct figure figure)
{
    return page->layout->figure && page->layout->figure(page, &figure);
}

void page_fold(struct page *page, struct fold fold)
{
    page->layout->fold(page, &fold);
    page->depth++;
}

void page_unfold(struct page *page)
{
    page->depth--;
    page->layout->unfold(page);
}

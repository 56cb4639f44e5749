#include "report/page/page.h"

#include "report/page/words.h"

struct page page_open(const struct layout *layout)
{
    return (struct page){ .layout = layout,
                          .out = g_string_new(NULL),
                          .sections = g_hash_table_new(NULL, NULL),
                          .detailed = layout->detailed,
                          .source = layout->detailed && layout->listing };
}

char *page_close(struct page *page)
{
    g_hash_table_unref(page->sections);
    arena_free(&page->arena);
    return g_string_free(page->out, FALSE);
}

void page_add_section(struct page *page, const void *subject)
{
    size_t count = g_hash_table_size(page->sections);
    if (count < page->layout->most_sections)
        g_hash_table_insert(page->sections, (void *)subject,
                            arena_copy(&page->arena, &(size_t){ count + 1 }, 1, sizeof count));
}

size_t page_section(const struct page *page, const void *subject)
{
    const size_t *number = g_hash_table_lookup(page->sections, subject);
    return number ? *number : 0;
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
    if (page->layout->listing)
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
    if (page->layout->unfold)
        page->layout->unfold(page);
}

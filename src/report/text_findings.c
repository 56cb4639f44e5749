/* Findings as compiler diagnostics, which editors can follow. */
#include <string.h>

#include "result/finding.h"
#include "report/excerpt.h"

/* A long line is shown from just before the caret. */
static void show_source(struct text *out, const json_t *kernel, const json_t *finding)
{
    enum { ROOM = COLUMNS - 8, CONTEXT = 40 };
    int64_t line = get_integer(finding, "line"), column = get_integer(finding, "column");
    source_list sources = { &(struct source_text){ get_string(finding, "file") }, 1 };
    for (size_t i = 0; i < json_array_size(get(kernel, "sources")); i++)
        if (same(get_string(json_array_get(get(kernel, "sources"), i), "file"), sources.items->file))
            sources.items->text = get_string(json_array_get(get(kernel, "sources"), i), "text");
    const char *start = source_from_line(&sources, sources.items->file, (int)line);
    size_t length = strcspn(start, "\n");
    if (length == 0)
        return;
    size_t caret = column >= 1 && (uint64_t)column <= length ? (size_t)column - 1 : 0;
    size_t from = length > ROOM && caret > CONTEXT ? caret - CONTEXT : 0;
    while (from > 0 && is_continuation(start[from]))
        from--;
    text_printf(out, "%5lld | ", (long long)line);
    terminal_clipped(out, start + from, length - from, ROOM);
    text_add(out, "\n");
    if (column < 1)
        return;
    text_add(out, "      | ");
    for (size_t i = from; i < caret; i++)
        text_repeat(out, ' ', !is_continuation(start[i]));
    text_add(out, "^\n");
}

static void show_models(struct text *out, const json_t *finding)
{
    struct text names = { 0 };
    size_t i;
    const json_t *name;
    json_array_foreach (get(finding, "models"), i, name)
        text_printf(&names, "%s%s", i ? ", " : "on ", get_string(name, ""));
    if (names.length)
        terminal_paragraph(out, "   note: ", text_view(&names));
    text_free(&names);
}

static void show_finding(struct text *out, const json_t *kernel, const json_t *finding,
                         const clroof_style *style)
{
    long long column = get_integer(finding, "column");
    struct text head = { 0 };
    text_printf(&head, "%s:%lld:%lld: %s:", get_string(finding, "file"),
                (long long)get_integer(finding, "line"), column > 0 ? column : 1,
                same(get_string(finding, "severity"), "note") ? "note" : "warning");
    text_add(out, "\n");
    terminal_strong(out, text_view(&head), style);
    text_free(&head);
    /* Never folded, so that a tool that reads one line gets the rule too. */
    text_add(out, " ");
    terminal_plain(out, get_string(finding, "message"));
    text_add(out, " [");
    terminal_plain(out, get_string(finding, "rule"));
    text_add(out, "]\n");
    show_source(out, kernel, finding);
    if (get(kernel, "access.models"))
        show_models(out, finding);
    size_t i;
    const json_t *note;
    json_array_foreach (get(finding, "notes"), i, note)
        terminal_paragraph(out, "   note: ", get_string(note, ""));
    if (*get_string(finding, "help"))
        terminal_paragraph(out, "   help: ", get_string(finding, "help"));
}

void text_findings(struct text *out, const json_t *kernel, const clroof_style *style)
{
    size_t i;
    const json_t *finding;
    json_array_foreach (get(kernel, "findings"), i, finding)
        show_finding(out, kernel, finding, style);
}

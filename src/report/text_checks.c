#include "report/text_checks.h"

#include <string.h>

void add_params(struct text *out, const json_t *params, bool names)
{
    const char *name, *gap = "";
    json_t *value;
    json_object_foreach ((json_t *)params, name, value) {
        text_add(out, gap);
        terminal_plain(out, names ? name : "");
        text_add(out, names ? "=" : "");
        terminal_plain(out, get_string(value, ""));
        if (json_is_number(value))
            text_printf(out, "%.15g", json_number_value(value));
        gap = " ";
    }
}

void add_folded(struct text *out, const char *lead, struct text *line)
{
    terminal_paragraph(out, lead, text_view(line));
    out->failed = out->failed || line->failed;
    text_free(line);
}

void add_cause(struct text *out, const char *lead, const char *message)
{
    const char *start = strstr(message, "error:");
    if (!start)
        start = message;
    while (start > message && start[-1] != '\n')
        start--;
    struct text line = { 0 };
    text_add_bytes(&line, start, strcspn(start, "\n"));
    add_folded(out, lead, &line);
}

void add_result_notes(struct text *out, const json_t *root)
{
    size_t i;
    json_t *note;
    json_array_foreach (get(root, "notes"), i, note) {
        text_add(out, i ? "" : "\n");
        terminal_paragraph(out, "note: ", get_string(note, ""));
    }
}

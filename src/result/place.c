#include "result/place.h"

#include <string.h>

#include "result/table.h"

static const struct member place_members[] = {
    MEMBER(struct place, file),
    MEMBER(struct place, line),
    MEMBER(struct place, column),
};
RECORD_SCHEMA(place);

static const struct member source_text_members[] = {
    MEMBER(struct source_text, file),
    MEMBER(struct source_text, text),
};
RECORD_SCHEMA(source_text);

bool on_one_line(struct place first, struct place second)
{
    return first.line == second.line && g_strcmp0(first.file, second.file) == 0;
}

char *place_show(struct place place)
{
    return g_strdup_printf(place.line ? "%s:%d:%d" : "%s", or_empty(place.file), place.line,
                           place.column);
}

const char *source_from_line(const source_list *sources, const char *file, int line)
{
    LIST_EACH (source, sources) {
        if (line < 1 || g_strcmp0(source->file, file) != 0)
            continue;
        const char *text = or_empty(source->text);
        for (; line > 1 && *text; line--) {
            text += strcspn(text, "\n");
            text += *text != '\0';
        }
        return text;
    }
    return "";
}

/* Places in a kernel's source, and the source itself. */
#pragma once

#include "result/schema.h"

/* Its keys stand among those of the record that holds it. */
struct place {
    const char *file;
    int line, column; /* 0 if the compiler lost it */
};

struct source_text {
    const char *file, *text;
};
typedef LIST(struct source_text) source_list;

extern const struct schema place_schema, source_text_schema;

bool on_one_line(struct place first, struct place second);

/* "file:line:column", or the file alone where there are no lines. For g_free(). */
char *place_show(struct place place);

/* The file's text from the start of that line on; "" if there is none. */
const char *source_from_line(const source_list *sources, const char *file, int line);

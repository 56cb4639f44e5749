/* Results as text, data and pictures. */
#ifndef CLROOF_REPORT_H
#define CLROOF_REPORT_H

#include "clroof/result.h"

CLROOF_BEGIN

typedef enum clroof_format {
    CLROOF_TEXT,
    CLROOF_JSON,
    CLROOF_CSV,
    CLROOF_MARKDOWN,
    CLROOF_SVG,
    CLROOF_HTML,
    CLROOF_SARIF, /* the findings, in SARIF 2.1.0 */
    CLROOF_JUNIT  /* a test case for each kernel */
} clroof_format;

/* Zero means the default in every field, and a NULL pointer means all defaults. */
typedef struct clroof_style {
    bool colour; /* terminal escapes for emphasis, in text */
    bool source; /* the kernel annotated line by line, in text */
    void *reserved[4];
} clroof_style;

/* Returns the whole report, to be released with free(), or NULL after filling `error`. */
CLROOF_API char *clroof_render(const clroof_result *result, clroof_format format,
                               const clroof_style *style, clroof_error *error);

/* Whether clroof_save() could write `path`: its extension names a format and its folder is
 * writable. Ask before long work, so that no result is lost to a slip in the name. */
CLROOF_API bool clroof_can_save(const char *path, clroof_error *error);

/* Whether saving at `path` would replace `other`: both lead to one regular file, or to one place
 * where there is none yet. */
CLROOF_API bool clroof_same_file(const char *other, const char *path);

/* Writes the report in the format that the extension names. The file is replaced whole or not
 * at all. */
CLROOF_API bool clroof_save(const clroof_result *result, const char *path,
                            const clroof_style *style, clroof_error *error);

CLROOF_END

#endif

/* Choosing a format, and saving what it writes. */
#include "clroof/report.h"

#include <string.h>

#include "base/file.h"
#include "report/export/csv.h"
#include "report/export/junit.h"
#include "report/export/sarif.h"
#include "report/layout/html.h"
#include "report/layout/markdown.h"
#include "report/layout/svg.h"
#include "report/layout/terminal.h"
#include "report/page/escape.h"
#include "report/page/words.h"
#include "report/view/view.h"

static const char *const extensions[] = {
    [CLROOF_TEXT] = ".txt",    [CLROOF_JSON] = ".json", [CLROOF_CSV] = ".csv",
    [CLROOF_MARKDOWN] = ".md", [CLROOF_SVG] = ".svg",   [CLROOF_HTML] = ".html",
    [CLROOF_SARIF] = ".sarif", [CLROOF_JUNIT] = ".xml",
};

static char *report_of(const clroof_result *result, const struct layout *layout,
                       const clroof_style *style)
{
    struct page page = page_open(layout, style);
    show_result(&page, result);
    return page_close(&page);
}

static char *html_of(const clroof_result *result)
{
    struct page page = page_open(&html_layout, NULL);
    struct device_facts device = result->device ? *result->device : BLANK(device_facts);
    const char *command = WORD(made_by, result->command);
    const char *subject = result->kernels.count == 1 ? result->kernels.items->name : command;
    html_begin(&page, join(&page, " on ", subject, device.name), command);
    show_result(&page, result);
    html_end(&page, join(&page, " · ", join(&page, " ", "clroof", result->clroof), device.name,
                         device.platform, phrase(&page, "driver %s", device.driver)));
    return page_close(&page);
}

static char *svg_of(const clroof_result *result, bool prefer_roofline)
{
    struct page page = page_open(&svg_layout, NULL);
    draw_result(&page, result, prefer_roofline);
    return page_close(&page);
}

static char *json_of(const clroof_result *result)
{
    g_autofree char *text = RECORD_TEXT(clroof_result, result);
    GString *out = g_string_new(NULL);
    escape_json(out, text);
    return g_string_free(g_string_append_c(out, '\n'), FALSE);
}

char *clroof_render(const clroof_result *result, clroof_format format, const clroof_style *style,
                    clroof_error *error)
{
    switch (format) {
    case CLROOF_TEXT:
        return report_of(result, &terminal_layout, style);
    case CLROOF_MARKDOWN:
        return report_of(result, &markdown_layout, style);
    case CLROOF_HTML:
        return html_of(result);
    case CLROOF_SVG:
        return svg_of(result, false);
    case CLROOF_CSV:
        return csv_of(result);
    case CLROOF_SARIF:
        return sarif_of(result);
    case CLROOF_JUNIT:
        return junit_of(result);
    case CLROOF_JSON:
        return json_of(result);
    }
    error_set(error, CLROOF_INPUT, "there is no report format %d", (int)format);
    return NULL;
}

static bool format_of(const char *path, clroof_format *format, clroof_error *error)
{
    const char *extension = strrchr(path, '.');
    for (*format = 0; extension && (size_t)*format < COUNT(extensions); ++*format)
        if (g_ascii_strcasecmp(extension, extensions[*format]) == 0)
            return true;
    return fail(error, CLROOF_INPUT,
                "cannot tell the format of %s; end it in .txt, .json, .csv, .md, .svg, .html, "
                ".sarif or .xml",
                path);
}

bool clroof_can_save(const char *path, clroof_error *error)
{
    clroof_format format;
    if (!format_of(path, &format, error))
        return false;
    return path_writable(path, false, error);
}

bool clroof_save(const clroof_result *result, const char *path, const clroof_style *style,
                 clroof_error *error)
{
    clroof_format format;
    if (!format_of(path, &format, error))
        return false;
    g_autofree char *name = g_path_get_basename(path);
    g_autofree char *report = format == CLROOF_SVG ? svg_of(result, strcasestr(name, "roofline"))
                                                   : clroof_render(result, format, style, error);
    return file_replace(path, report, strlen(report), error);
}

/* Choosing a renderer, and saving what it writes. */
#include <errno.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#include "base/file.h"
#include "report/report.h"
#include "result/result.h"

static void render_text(struct text *out, const json_t *root, const clroof_style *style)
{
    static const struct {
        const char *command;
        renderer *render;
    } views[] = {
        { "devices", text_devices }, { "roof", text_roof },      { "profile", text_profile },
        { "sweep", text_sweep },     { "verify", text_verify },  { "compare", text_compare },
        { "lab", text_lab },         { "report", text_overlay },
    };
    renderer *render = text_analyze;
    for (size_t i = 0; i < COUNT(views); i++)
        if (same(views[i].command, get_string(root, "command")))
            render = views[i].render;
    render(out, root, style);
}

static void render_json(struct text *out, const json_t *root, const clroof_style *style)
{
    (void)style;
    char *json = json_dumps(root, JSON_INDENT(1) | JSON_REAL_PRECISION(15));
    if (json)
        text_printf(out, "%s\n", json);
    else
        out->failed = true;
    free(json);
}

static const struct {
    const char *extension;
    renderer *render;
} formats[] = {
    [CLROOF_TEXT] = { ".txt", render_text }, [CLROOF_JSON] = { ".json", render_json },
    [CLROOF_CSV] = { ".csv", render_csv },   [CLROOF_MARKDOWN] = { ".md", render_markdown },
    [CLROOF_SVG] = { ".svg", render_svg },   [CLROOF_HTML] = { ".html", render_html },
};

static char *render_with(renderer *render, const clroof_result *result, const clroof_style *style,
                         clroof_error *error)
{
    struct text out = { 0 };
    render(&out, result_json(result), style ? style : &(clroof_style){ 0 });
    char *report = text_take(&out);
    if (!report)
        fail_memory(error);
    return report;
}

char *clroof_render(const clroof_result *result, clroof_format format, const clroof_style *style,
                    clroof_error *error)
{
    if ((size_t)format >= COUNT(formats)) {
        error_set(error, CLROOF_INPUT, "there is no report format %d", (int)format);
        return NULL;
    }
    return render_with(formats[format].render, result, style, error);
}

static bool format_of(const char *path, clroof_format *format, clroof_error *error)
{
    const char *extension = strrchr(path_name(path), '.');
    for (*format = 0; extension && (size_t)*format < COUNT(formats); ++*format)
        if (strcasecmp(extension, formats[*format].extension) == 0)
            return true;
    return fail(error, CLROOF_INPUT,
                "cannot tell the format of %s; end it in .txt, .json, .csv, .md, .svg or .html",
                path);
}

bool clroof_can_save(const char *path, clroof_error *error)
{
    clroof_format format;
    if (!format_of(path, &format, error))
        return false;
    char *folder = path_folder(path);
    bool writable = folder && access(folder, W_OK) == 0;
    if (!writable)
        error_set(error, CLROOF_INPUT, "cannot write %s: %s", path, strerror(errno));
    free(folder);
    return writable;
}

bool clroof_save(const clroof_result *result, const char *path, const clroof_style *style,
                 clroof_error *error)
{
    clroof_format format;
    if (!format_of(path, &format, error))
        return false;
    bool roofline = format == CLROOF_SVG && strcasestr(path_name(path), "roofline");
    char *report =
        render_with(roofline ? render_roofline : formats[format].render, result, style, error);
    bool saved = report && file_replace(path, report, strlen(report), error);
    free(report);
    return saved;
}

/* Choosing the view for a result, and the pieces that several views share. */
#include "report/views.h"

#include <math.h>

#include "base/embedded.h"
#include "report/escape.h"
#include "report/overlay.h"

static const struct command_view {
    const char *command;
    view *show;
    picture *draw;
} views[] = {
    { "analyze", view_analyze, picture_roofline }, { "devices", view_devices, picture_devices },
    { "roof", view_roof, picture_roofline },       { "profile", view_profile, picture_timeline },
    { "sweep", view_sweep, picture_sweep },        { "verify", view_verify, picture_times },
    { "compare", view_compare, picture_compare },  { "lab", view_lab, picture_lab },
    { "report", view_overlay, picture_overlay },
};

static const struct command_view *view_of(const json_t *root)
{
    for (size_t i = 0; i < COUNT(views); i++)
        if (same(views[i].command, get_string(root, "command")))
            return &views[i];
    return &views[0];
}

void view_result(struct page *page, const json_t *root)
{
    view_of(root)->show(page, root);
    page_notes(page, "Notes", get(root, "notes"));
}

void show_title(struct page *page, const json_t *root, const char *title, const char *subtitle)
{
    page_title(page, title, joined(page, get_string(root, "device.name"), " · ", subtitle));
    if (get_flag(root, "roof.busy") && !get(root, "lab"))
        page_caption(
            page, "The roof was measured beside other programs, so shares of it may be too high.");
    if (get_flag(root, "roof.projected"))
        page_caption(page, say(page,
                               "A projection: the ceilings are those of %s, and a kernel is drawn "
                               "at the most that it could reach there. Times are this device's.",
                               get_string(root, "roof.device")));
}

void table_kernel(struct table *table, const char *heading, const char *name, const json_t *kernel)
{
    table_cell(table, heading, CELL_NAME,
               (struct cell){ name, .section = page_section(table->page, kernel) });
}

void table_bound(struct table *table, const json_t *kernel)
{
    const struct bound *bound = bound_of(kernel);
    const char *doubt =
        *get_string(kernel, "verdict.reason") && is_analysed(kernel) ? "unknown" : "";
    table_cell(table, "Verdict", CELL_BADGE,
               (struct cell){ *bound->brief ? bound->brief : doubt, bound->tone });
}

size_t rows_shown(const struct page *page, size_t count)
{
    /* A comment on a pull request holds 65,536 characters. */
    size_t most = page->format == CLROOF_HTML ? 2000 : 100;
    return count < most ? count : most;
}

void show_rows_left(struct page *page, size_t count)
{
    if (rows_shown(page, count) < count)
        page_caption(page, say(page, "%zu more rows are in the CSV and JSON forms.",
                               count - rows_shown(page, count)));
}

bool picture_roofline(struct page *page, const json_t *root)
{
    struct roofline plot = roofline_of(page, root);
    return page_roofline(page, &plot);
}

bool picture_times(struct page *page, const json_t *root)
{
    const json_t *kernels = get(root, "kernels");
    struct bars plot = { { "Time", "s" },
                         page_array(page, json_array_size(kernels), sizeof *plot.bars) };
    for (size_t i = 0; plot.bars && i < json_array_size(kernels); i++) {
        const json_t *kernel = json_array_get(kernels, i);
        const char *device = get_string(kernel, "device");
        double seconds = has_failed(kernel) ? NAN : get_number(kernel, "time.median_s");
        plot.bars[plot.count++] = (struct bar){ *device ? device : kernel_label(page, kernel),
                                                joined(page, known(page, show_time(seconds)), ", ",
                                                       bound_of(kernel)->brief),
                                                colour_class(bound_of(kernel)->colour), seconds };
    }
    return page_figure(page, "Times", paint_bars, &plot);
}

static bool is_lone_kernel(const json_t *root)
{
    return view_of(root) == &views[0] && json_array_size(get(root, "kernels")) == 1;
}

void view_analyze(struct page *page, const json_t *root)
{
    const json_t *kernels = get(root, "kernels"), *kernel = json_array_get(kernels, 0);
    if (is_lone_kernel(root)) {
        show_title(page, root, kernel_label(page, kernel),
                   shape_words(page, get(kernel, "launch")));
        show_kernel(page, root, kernel);
        return;
    }
    show_title(page, root, counted(page, (double)json_array_size(kernels), "kernel", "kernels"),
               "");
    picture_roofline(page, root);
    struct table table = { page };
    for (size_t i = 0; i < rows_shown(page, json_array_size(kernels)); i++) {
        kernel = json_array_get(kernels, i);
        table_row(&table, NULL);
        table_kernel(&table, "Kernel", kernel_label(page, kernel), kernel);
        table_figure(&table, "Time", show_time(get_number(kernel, "time.median_s")));
        table_bound(&table, kernel);
    }
    table_end(&table, "Kernels");
    show_rows_left(page, json_array_size(kernels));
}

/* Winners come first, so that a long sweep's have a section whatever else is left out. */
static void choose_sections(struct page *page, const json_t *root)
{
    if (is_lone_kernel(root) || view_of(root)->show == view_compare)
        return;
    size_t most = page->format == CLROOF_HTML ? MAX_SECTIONS : 10, i;
    const json_t *kernel;
    for (int pass = 0; pass < 3; pass++) {
        json_array_foreach (get(root, "kernels"), i, kernel) {
            int turn = same(get_string(kernel, "rank"), "best") ? 0 : has_failed(kernel) ? 2 : 1;
            if (turn == pass && page->section_count < most && is_analysed(kernel))
                page->sections[page->section_count++] = kernel;
        }
    }
}

static void show_sections(struct page *page, const json_t *root)
{
    page_heading(page, page->section_count ? "Kernels in detail" : "");
    size_t i;
    const json_t *kernel;
    json_array_foreach (get(root, "kernels"), i, kernel) {
        size_t section = page_section(page, kernel);
        if (!section)
            continue;
        const char *remark =
            joined(page, known(page, show_time(get_number(kernel, "time.median_s"))), " · ",
                   bound_of(kernel)->brief);
        remark = joined(page, remark, " · ", get_string(kernel, "device"));
        remark = joined(page, remark, " · ", get_string(overlay_source(root, kernel), "label"));
        page_fold(page, kernel_label(page, kernel), remark,
                  section == 1 && page->format == CLROOF_HTML, section);
        show_kernel(page, NULL, kernel);
        page_unfold(page);
    }
}

static void show_all(struct page *page, const json_t *root)
{
    choose_sections(page, root);
    view_result(page, root);
    show_sections(page, root);
}

void render_html(struct text *out, const json_t *root, const clroof_style *style)
{
    (void)style;
    struct page page = { out, CLROOF_HTML };
    const char *command = get_string(root, "command"), *device = get_string(root, "device.name");
    const char *subject = is_lone_kernel(root) ? get_string(root, "kernels.0.name") : command;
    markup(out,
           "<!DOCTYPE html>\n<html lang=\"en\"><head><meta charset=\"utf-8\">\n"
           "<meta http-equiv=\"Content-Security-Policy\" "
           "content=\"default-src 'none'; style-src 'unsafe-inline'\">\n"
           "<meta name=\"viewport\" content=\"width=device-width, initial-scale=1\">\n"
           "<title>%s · clroof</title>\n",
           joined(&page, subject, " on ", device));
    text_printf(out, "<style>\n%s%s</style>\n", embedded_text("plot.css"),
                embedded_text("page.css"));
    markup(out, "</head><body>\n<header><b>clroof</b> %s</header>\n<main>\n", command);
    show_all(&page, root);
    markup(out, "</main>\n<footer>clroof %s%s%s%s</footer>\n</body></html>\n",
           get_string(root, "clroof"), around(&page, " · ", device, ""),
           around(&page, " · ", get_string(root, "device.platform"), ""),
           around(&page, " · driver ", get_string(root, "device.driver"), ""));
    arena_free(&page.arena);
}

void render_markdown(struct text *out, const json_t *root, const clroof_style *style)
{
    (void)style;
    struct page page = { out, CLROOF_MARKDOWN };
    show_all(&page, root);
    arena_free(&page.arena);
}

void text_overlay(struct text *out, const json_t *root, const clroof_style *style)
{
    (void)style;
    struct page page = { out, CLROOF_TEXT };
    view_result(&page, root);
    arena_free(&page.arena);
}

static void paint_apology(struct canvas *canvas, const void *subject)
{
    (void)subject;
    draw_text(canvas, 0, 10, ANCHOR_START, "", "This result has no times or ceilings to plot.");
    canvas->height = 20;
}

void render_roofline(struct text *out, const json_t *root, const clroof_style *style)
{
    struct page page = { out, CLROOF_SVG };
    if (view_of(root)->draw == picture_overlay || !picture_roofline(&page, root))
        render_svg(out, root, style);
    arena_free(&page.arena);
}

void render_svg(struct text *out, const json_t *root, const clroof_style *style)
{
    (void)style;
    struct page page = { out, CLROOF_SVG };
    if (!view_of(root)->draw(&page, root) && !picture_roofline(&page, root) &&
        !picture_times(&page, root))
        page_figure(&page, "Nothing to plot", paint_apology, NULL);
    arena_free(&page.arena);
}

#include "report/canvas.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

#include "base/embedded.h"
#include "report/escape.h"

enum { DESK_WIDTH = 920, PAPER_WIDTH = 680, PHONE_WIDTH = 350, MARGIN = 10 };

void canvas_clear(struct canvas *canvas)
{
    canvas->page->out->failed |= canvas->body.failed;
    text_free(&canvas->body);
    free(canvas->obstacles);
    *canvas = (struct canvas){ canvas->page, .width = canvas->width, .narrow = canvas->narrow };
}

static void write_file(const struct canvas *canvas, const char *title)
{
    struct text *out = canvas->page->out;
    double width = canvas->width + 2 * MARGIN, height = canvas->height + 2 * MARGIN;
    markup(out,
           "<?xml version=\"1.0\" encoding=\"UTF-8\"?>\n<svg xmlns=\"http://www.w3.org/2000/svg\" "
           "class=\"plot\" width=\"%f\" height=\"%f\" viewBox=\"%d %d %f %f\" role=\"img\">\n"
           "<title>%s</title>\n<style>\n%s</style>\n"
           "<rect x=\"%d\" y=\"%d\" width=\"%f\" height=\"%f\" fill=\"#fff\"/>\n",
           width, height, -MARGIN, -MARGIN, width, height, title, embedded_text("plot.css"),
           -MARGIN, -MARGIN, width, height);
    text_printf(out, "%s</svg>\n", text_view(&canvas->body));
}

static void write_inline(const struct canvas *canvas, const char *title)
{
    markup(canvas->page->out, "<svg class=\"plot %s\" viewBox=\"0 0 %f %f\" aria-label=\"%s\">\n",
           canvas->narrow ? "phone" : "desk", canvas->width, canvas->height, title);
    text_printf(canvas->page->out, "%s</svg>\n", text_view(&canvas->body));
}

bool page_figure(struct page *page, const char *heading, painter *paint, const void *subject)
{
    if (page->format != CLROOF_HTML && page->format != CLROOF_SVG)
        return false;
    struct canvas canvas = { page, .width = page->format == CLROOF_SVG ? PAPER_WIDTH : DESK_WIDTH };
    paint(&canvas, subject);
    bool drawn = canvas.height > 0;
    if (drawn && page->format == CLROOF_SVG) {
        write_file(&canvas, heading);
    } else if (drawn) {
        page_heading(page, heading);
        text_add(page->out, "<figure>");
        write_inline(&canvas, heading);
        /* Scaled down, the wide drawing's text would be too small to read. */
        canvas.width = PHONE_WIDTH;
        canvas.narrow = true;
        canvas_clear(&canvas);
        paint(&canvas, subject);
        write_inline(&canvas, heading);
        text_add(page->out, "</figure>\n");
    }
    canvas_clear(&canvas);
    return drawn;
}

const char *colour_class(size_t series)
{
    static const char *const classes[COLOURS] = { "c0", "c1", "c2", "c3", "c4", "c5", "c6", "c7" };
    return classes[series % COLOURS];
}

void draw_line(struct canvas *canvas, double x0, double y0, double x1, double y1, const char *class)
{
    markup(&canvas->body, "<path class=\"%s\" d=\"M%f %fL%f %f\"/>\n", class, x0, y0, x1, y1);
}

void draw_rect(struct canvas *canvas, double x, double y, double width, double height,
               const char *class, const char *tip)
{
    markup(&canvas->body, "<rect class=\"%s\" x=\"%f\" y=\"%f\" width=\"%f\" height=\"%f\"", class,
           x, y, fmax(width, 0), fmax(height, 0));
    if (*tip)
        markup(&canvas->body, "><title>%s</title></rect>\n", tip);
    else
        text_add(&canvas->body, "/>\n");
}

void draw_mark(struct canvas *canvas, double x, double y, size_t shape, double radius,
               const char *class)
{
    static const struct {
        int corners;
        double turn, scale;
    } polygons[] = {
        { 0 },          { 4, 0.125, 1.25 }, { 4, 0, 1.3 },    { 3, 0, 1.35 }, { 3, 0.5, 1.35 },
        { 5, 0, 1.15 }, { 3, 0.25, 1.35 },  { 3, 0.75, 1.35 }
    };
    shape %= COUNT(polygons);
    if (!shape) {
        markup(&canvas->body, "<circle class=\"mark %s\" cx=\"%f\" cy=\"%f\" r=\"%f\"/>\n", class,
               x, y, radius);
        return;
    }
    markup(&canvas->body, "<path class=\"mark %s\" d=\"", class);
    radius *= polygons[shape].scale;
    for (int i = 0; i < polygons[shape].corners; i++) {
        double angle = 2 * M_PI * (polygons[shape].turn + (double)i / polygons[shape].corners);
        markup(&canvas->body, "%s%f %f", i ? "L" : "M", x + radius * sin(angle),
               y - radius * cos(angle));
    }
    text_add(&canvas->body, "Z\"/>\n");
}

void canvas_group(struct canvas *canvas, const char *tip, size_t section)
{
    if (section)
        markup(&canvas->body, "<a class=\"item\" href=\"#k%zu\">", section);
    else
        text_add(&canvas->body, "<g class=\"item\">");
    markup(&canvas->body, "<title>%s</title>\n", tip);
}

void canvas_ungroup(struct canvas *canvas, size_t section)
{
    text_add(&canvas->body, section ? "</a>\n" : "</g>\n");
}

void draw_legend(struct canvas *canvas, double left, const struct key *keys, size_t count)
{
    enum { GAP = 18, MARK = 14, ROW = 18 };
    double room = canvas->width - left, widest = 0;
    for (size_t i = 0; i < count; i++)
        widest = fmax(widest, label_width(keys[i].text));
    double columns = fmax(canvas->narrow ? 2 : 3, floor(room / (widest + GAP)));
    double x = canvas->width;
    canvas->height += count ? 4 : 0;
    for (const struct key *key = keys; key < keys + count; key++) {
        double indent = key->class ? MARK : 0;
        const char *text =
            label_fit(canvas->page, key->text, (key->class ? room : room / columns) - GAP);
        if (x + indent + fmax(label_width(text), key->class ? 0 : GAP) > canvas->width) {
            x = left;
            canvas->height += ROW;
        }
        if (key->class)
            draw_mark(canvas, x + 5, canvas->height - ROW / 2.0, key->shape, 4.5, key->class);
        draw_text(canvas, x + indent, canvas->height - ROW / 2.0, ANCHOR_START, "", text);
        x += key->class ? indent + label_width(text) + GAP : room / columns;
    }
}

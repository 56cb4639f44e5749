#include "report/plot/canvas.h"

#include <math.h>

#include "report/page/escape.h"
#include "report/page/words.h"

struct drawing canvas_paint(struct page *page, enum medium medium, const struct figure *figure)
{
    static const double widths[] = {
        [MEDIUM_DESK] = 920, [MEDIUM_PHONE] = 350, [MEDIUM_PAPER] = 680
    };
    g_autoptr(GArray) obstacles = g_array_new(FALSE, FALSE, sizeof(struct obstacle));
    struct canvas canvas = { .page = page,
                             .body = g_string_new(NULL),
                             .width = widths[medium],
                             .narrow = medium == MEDIUM_PHONE,
                             .alone = medium == MEDIUM_PAPER,
                             .obstacles = obstacles };
    if (figure->paint)
        figure->paint(&canvas, figure->subject);
    return (struct drawing){ arena_keep(&page->arena, g_string_free(canvas.body, FALSE)),
                             canvas.width, canvas.height };
}

void canvas_clear(struct canvas *canvas)
{
    g_string_truncate(canvas->body, 0);
    g_array_set_size(canvas->obstacles, 0);
    canvas->height = 0;
}

const char *tone_class(enum tone tone)
{
    static const char *const classes[] = { "c0", "c1", "c2", "c3", "c4", "c5", "c6", "c7", "bad" };
    return classes[tone];
}

void draw_line(struct canvas *canvas, double x0, double y0, double x1, double y1, const char *class)
{
    markup(canvas->body, "<path class=\"%s\" d=\"M%f %fL%f %f\"/>\n", class, x0, y0, x1, y1);
}

void draw_rect(struct canvas *canvas, double x, double y, double width, double height,
               const char *class, const char *tip)
{
    markup(canvas->body, "<rect class=\"%s\" x=\"%f\" y=\"%f\" width=\"%f\" height=\"%f\"", class,
           x, y, fmax(width, 0), fmax(height, 0));
    if (has_text(tip))
        markup(canvas->body, "><title>%s</title></rect>\n", tip);
    else
        g_string_append(canvas->body, "/>\n");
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
        markup(canvas->body, "<circle class=\"mark %s\" cx=\"%f\" cy=\"%f\" r=\"%f\"/>\n", class, x,
               y, radius);
        return;
    }
    markup(canvas->body, "<path class=\"mark %s\" d=\"", class);
    radius *= polygons[shape].scale;
    for (int i = 0; i < polygons[shape].corners; i++) {
        double angle = 2 * M_PI * (polygons[shape].turn + (double)i / polygons[shape].corners);
        markup(canvas->body, "%s%f %f", i ? "L" : "M", x + radius * sin(angle),
               y - radius * cos(angle));
    }
    g_string_append(canvas->body, "Z\"/>\n");
}

void canvas_group(struct canvas *canvas, const char *tip, size_t section)
{
    if (section)
        markup(canvas->body, "<a class=\"item\" href=\"#k%zu\">", section);
    else
        g_string_append(canvas->body, "<g class=\"item\">");
    markup(canvas->body, "<title>%s</title>\n", tip);
}

void canvas_ungroup(struct canvas *canvas, size_t section)
{
    g_string_append(canvas->body, section ? "</a>\n" : "</g>\n");
}

#include "report/layout/svg.h"

#include "base/embedded.h"
#include "report/page/escape.h"
#include "report/plot/canvas.h"

static bool add_figure(struct page *page, const struct figure *figure)
{
    enum { MARGIN = 10 };
    struct drawing drawing = canvas_paint(page, MEDIUM_PAPER, figure);
    if (!drawing.height)
        return false;
    double width = drawing.width + 2 * MARGIN, height = drawing.height + 2 * MARGIN;
    markup(page->out,
           "<?xml version=\"1.0\" encoding=\"UTF-8\"?>\n<svg xmlns=\"http://www.w3.org/2000/svg\" "
           "class=\"plot\" width=\"%f\" height=\"%f\" viewBox=\"%d %d %f %f\" role=\"img\">\n"
           "<title>%s</title>\n<style>\n%s</style>\n"
           "<rect x=\"%d\" y=\"%d\" width=\"%f\" height=\"%f\" fill=\"#fff\"/>\n",
           width, height, -MARGIN, -MARGIN, width, height, figure->heading,
           embedded_text("plot.css"), -MARGIN, -MARGIN, width, height);
    g_string_append_printf(page->out, "%s</svg>\n", drawing.body);
    return true;
}

const struct layout svg_layout = { .figure = add_figure };

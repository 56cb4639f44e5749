#include "report/plot/canvas.h"

#include <math.h>
#include <string.h>

#include "report/page/escape.h"
#include "report/page/words.h"

enum { FONT_SIZE = 12 };

struct drawing canvas_paint(struct page *page, enum medium medium, const struct figure *figure)
{
    static const double widths[] = {
        [MEDIUM_DESK] = 920, [MEDIUM_PHONE] = 350, [MEDIUM_PAPER] = 680
    };
    struct canvas canvas = { .page = page,
                             .body = g_string_new(NULL),
                             .width = widths[medium],
                             .narrow = medium == MEDIUM_PHONE,
                             .alone = medium == MEDIUM_PAPER };
    if (figure->paint)
        figure->paint(&canvas, figure->subject);
    return (struct drawing){ arena_keep(&page->arena, g_string_free(canvas.body, FALSE)),
                             canvas.width, canvas.height };
}

void canvas_clear(struct canvas *canvas)
{
    g_string_truncate(canvas->body, 0);
    canvas->obstacles.count = 0;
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

/* In hundredths of the font size, near enough to Helvetica and its look-alikes. */
static int advance(unsigned char lead)
{
    static const struct {
        const char *characters;
        int width;
    } widths[] = {
        { "ijl'", 22 },      { " !,./:;I[\\]ft|", 28 },
        { "()-`r{}\"", 33 }, { "*", 39 },
        { "Jcksvxyz", 50 },  { "+<=>~", 58 },
        { "FTZ", 61 },       { "&ABEKPSVXY", 67 },
        { "CDHNRUw", 72 },   { "GOQ", 78 },
        { "Mm", 83 },        { "%W@", 95 },
    };
    if (lead >= 0x80)
        return lead < 0xc0 ? 0 : lead < 0xe0 ? 58 : 100;
    for (size_t i = 0; i < COUNT(widths); i++)
        if (strchr(widths[i].characters, lead))
            return widths[i].width;
    return 56;
}

static double width_of(char lead)
{
    return advance((unsigned char)lead) * FONT_SIZE / 100.0;
}

double label_width(const char *text)
{
    double width = 0;
    for (; has_text(text); text++)
        width += width_of(*text);
    return width;
}

const char *label_fit(struct page *page, const char *text, double width)
{
    text = either(text, "");
    /* A width worked out from this very text may come back a rounding error short. */
    if (label_width(text) <= width + 1e-6)
        return text;
    /* Related kernels tend to differ at the end of their names. A character's later bytes have
     * no width, so they stay with the head, and are dropped from the start of the tail. */
    double half = fmax(0, (width - label_width("…")) / 2);
    const char *head = text, *tail = text + strlen(text);
    for (double used = 0; *head && (used += width_of(*head)) <= half;)
        head++;
    for (double used = 0; tail > head && (used += width_of(tail[-1])) <= half;)
        tail--;
    while ((*tail & 0xc0) == 0x80)
        tail++;
    return compose(page, "%.*s…%s", (int)(head - text), text, tail);
}

/* Half the length of the shadow that `box` casts on a line at `angle`. */
static double half_shadow(const struct box *box, double angle)
{
    double turn = box->angle - angle;
    return (box->width * fabs(cos(turn)) + box->height * fabs(sin(turn))) / 2;
}

bool boxes_overlap(const struct box *a, const struct box *b)
{
    double dx = a->x - b->x, dy = a->y - b->y;
    if (a->angle == 0 && b->angle == 0)
        return 2 * fabs(dx) < a->width + b->width && 2 * fabs(dy) < a->height + b->height;
    if (2 * fmax(fabs(dx), fabs(dy)) > a->width + a->height + b->width + b->height)
        return false;
    /* Two rectangles are apart if their shadows are, along a side of either. */
    const double sides[] = { a->angle, a->angle + M_PI_2, b->angle, b->angle + M_PI_2 };
    for (size_t i = 0; i < COUNT(sides); i++)
        if (fabs(dx * cos(sides[i]) + dy * sin(sides[i])) >=
            half_shadow(a, sides[i]) + half_shadow(b, sides[i]))
            return false;
    return true;
}

void canvas_reserve(struct canvas *canvas, struct box box)
{
    LIST_ADD(&canvas->page->arena, &canvas->obstacles, { box, false });
}

static struct box line_box(double x0, double y0, double x1, double y1)
{
    return (struct box){ (x0 + x1) / 2, (y0 + y1) / 2, hypot(x1 - x0, y1 - y0), 1,
                         atan2(y1 - y0, x1 - x0) };
}

void draw_avoided_line(struct canvas *canvas, double x0, double y0, double x1, double y1,
                       const char *class)
{
    draw_line(canvas, x0, y0, x1, y1, class);
    LIST_ADD(&canvas->page->arena, &canvas->obstacles, { line_box(x0, y0, x1, y1), true });
}

double canvas_clutter(const struct canvas *canvas, struct box box)
{
    double lines = 0;
    box.width += 4;
    box.height += 1;
    LIST_EACH (obstacle, &canvas->obstacles) {
        if (!boxes_overlap(&box, &obstacle->box))
            continue;
        if (!obstacle->is_line)
            return INFINITY;
        lines++;
    }
    return lines;
}

struct box label_box(double x, double y, enum anchor anchor, const char *text)
{
    double width = label_width(text);
    return (struct box){ x + width / 2 * (1 - (int)anchor), y, width, LINE_HEIGHT };
}

void draw_label(struct canvas *canvas, struct box box, const char *class, const char *text)
{
    if (!*text)
        return;
    markup(canvas->body,
           "<text class=\"%s\" x=\"%f\" y=\"%f\" textLength=\"%f\" "
           "lengthAdjust=\"spacingAndGlyphs\"",
           class, box.x - box.width / 2, box.y + 4, box.width);
    if (box.angle != 0)
        markup(canvas->body, " transform=\"rotate(%f %f %f)\"", box.angle * 180 / M_PI, box.x,
               box.y);
    markup(canvas->body, ">%s</text>\n", text);
    canvas_reserve(canvas, box);
}

void draw_text(struct canvas *canvas, double x, double y, enum anchor anchor, const char *class,
               const char *text)
{
    draw_label(canvas, label_box(x, y, anchor, text), class, text);
}

void draw_text_if_clear(struct canvas *canvas, double x, double y, enum anchor anchor,
                        const char *class, const char *text)
{
    struct box box = label_box(x, y, anchor, text);
    if (box.x - box.width / 2 >= 0 && box.x + box.width / 2 <= canvas->width &&
        isfinite(canvas_clutter(canvas, box)))
        draw_label(canvas, box, class, text);
}

static bool is_inside(const struct box *box, const struct box *area)
{
    return 2 * fabs(box->x - area->x) + box->width + 4 <= area->width &&
           2 * fabs(box->y - area->y) + box->height + 2 <= area->height;
}

static double labels_crossed(const struct canvas *canvas, struct box line)
{
    double count = 0;
    LIST_EACH (obstacle, &canvas->obstacles)
        count += obstacle->box.height == LINE_HEIGHT && boxes_overlap(&line, &obstacle->box);
    return count;
}

bool draw_label_near(struct canvas *canvas, double x, double y, const struct box *area,
                     double reach, const char *class, const char *text)
{
    /* Costs are in pixels of distance from the mark. */
    enum { BESIDE = 9, STEP = 7, DIRECTIONS = 24, ON_LINE = 22, THROUGH_LABEL = 30 };
    struct choice {
        struct box box;
        double cost, x, y;
    } best = { .cost = INFINITY };
    struct box box = label_box(0, 0, ANCHOR_MIDDLE, text);
    for (int distance = BESIDE; distance <= reach && distance < best.cost; distance += STEP) {
        for (int i = 0; i < DIRECTIONS; i++) {
            double dx = cos(2 * M_PI * i / DIRECTIONS), dy = sin(2 * M_PI * i / DIRECTIONS);
            double end_x = x + distance * dx, end_y = y + distance * dy;
            box.x = end_x + box.width / 2 * fmax(-1, fmin(1, 3 * dx));
            box.y = end_y + box.height / 2 * fmax(-1, fmin(1, 1.5 * dy));
            double cost = distance + (i % (DIRECTIONS / 4) ? 3 : 0) + (1 - dx) / 2;
            if (cost >= best.cost || !is_inside(&box, area))
                continue;
            cost += ON_LINE * canvas_clutter(canvas, box);
            if (cost < best.cost && distance > BESIDE)
                cost += THROUGH_LABEL * labels_crossed(canvas, line_box(x, y, end_x, end_y));
            if (cost < best.cost)
                best = (struct choice){ box, cost, end_x, end_y };
        }
    }
    if (!isfinite(best.cost))
        return false;
    if (hypot(best.x - x, best.y - y) > BESIDE + STEP - 1)
        draw_avoided_line(canvas, x, y, best.x, best.y, "leader");
    draw_label(canvas, best.box, class, text);
    return true;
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

#include "report/plot/heat_map.h"

#include <math.h>

#include "report/page/words.h"
#include "report/plot/axes.h"

static void draw_heat_cell(struct canvas *canvas, struct box cell, const struct heat_cell *heat,
                           const struct axis *times)
{
    struct page *page = canvas->page;
    double left = cell.x - cell.width / 2, top = cell.y - cell.height / 2;
    if (!heat->name) {
        draw_rect(canvas, left, top, cell.width, cell.height, "blank", "not tried");
        return;
    }
    bool timed = is_plottable(heat->seconds);
    int shade = timed ? (int)fmin(7.99 * axis_place(times, heat->seconds), 7) : 0;
    canvas_group(canvas, join(page, "\n", heat->name, heat->words), heat->section);
    draw_rect(canvas, left, top, cell.width, cell.height,
              timed ? compose(page, "h%d", shade) : "pale bad", "");
    if (heat->best)
        draw_rect(canvas, left, top, cell.width, cell.height, "chosen c1", "");
    const char *words = label_width(heat->words) + 4 <= cell.width ? heat->words : timed ? "" : "×";
    draw_text_if_clear(canvas, cell.x, cell.y, ANCHOR_MIDDLE,
                       !timed       ? "bad"
                       : shade >= 5 ? "on-deep"
                                    : "on-pale",
                       words);
    canvas_ungroup(canvas, heat->section);
}

static void draw_shades(struct canvas *canvas, double left, const struct axis *times)
{
    enum { SHADES = 8, WIDTH = 14 };
    const char *slowest = as_time(canvas->page, times->high);
    double y = canvas->height + 10, x = left + label_width(slowest) + 6;
    draw_text(canvas, left, y, ANCHOR_START, "tick", slowest);
    for (int i = 0; i < SHADES; i++)
        draw_rect(canvas, x + i * WIDTH, y - 5, WIDTH, 10, compose(canvas->page, "h%d", i), "");
    draw_text(canvas, x + SHADES * WIDTH + 6, y, ANCHOR_START, "tick",
              as_time(canvas->page, times->low));
    canvas->height = y + 10;
}

void paint_heat_map(struct canvas *canvas, const void *subject)
{
    enum { ROW = 32, TOP = 22 };
    const struct heat_map *map = subject;
    struct page *page = canvas->page;
    size_t columns = map->across.labels.count, rows = map->down.labels.count;
    struct axis times = { .scale = SCALE_LOG10, .from = 1, .to = 0 };
    for (size_t i = 0; i < columns * rows; i++)
        axis_include(&times, map->cells[i].seconds);
    if (!times.used)
        return;
    struct axis shades = times;
    /* Differences within noise must not span the whole range of shades. */
    shades.high = fmax(times.high, times.low * 1.5);
    double left = 20;
    for (size_t row = 0; row < rows; row++)
        left = fmin(fmax(left, label_width(map->down.labels.items[row]) + 10), 100);
    double width = fmin(140, (canvas->width - left) / (double)columns);
    double bottom = TOP + (double)rows * ROW, across = width * (double)columns;
    draw_text(canvas, 0, 8, ANCHOR_START, "", label_fit(page, map->down.title, canvas->width));
    for (size_t row = 0; row < rows; row++) {
        double y = TOP + ((double)row + 0.5) * ROW;
        draw_text(canvas, left - 8, y, ANCHOR_END, "tick",
                  label_fit(page, map->down.labels.items[row], left - 10));
        for (size_t i = 0; i < columns; i++) {
            struct box cell = { left + ((double)i + 0.5) * width, y, width - 2, ROW - 2 };
            draw_heat_cell(canvas, cell, &map->cells[row * columns + i], &shades);
        }
    }
    for (size_t i = 0; i < columns; i++)
        draw_text_if_clear(canvas, left + ((double)i + 0.5) * width, bottom + 10, ANCHOR_MIDDLE,
                           "tick",
                           label_fit(page, map->across.labels.items[i], fmax(width - 4, 40)));
    draw_text(canvas, left + across / 2, bottom + 29, ANCHOR_MIDDLE, "",
              label_fit(page, map->across.title, across));
    canvas->height = bottom + 38;
    draw_shades(canvas, left, &shades);
}

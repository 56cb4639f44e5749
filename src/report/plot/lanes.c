#include "report/plot/lanes.h"

#include <math.h>
#include <string.h>

#include "report/page/escape.h"
#include "report/page/words.h"

enum { MAX_LANES = 128, MAX_UNITS = 16 * MAX_LANES, TOP = 20, LANE = 20, WIRES = 60 };

/* The distinct sectors or words that a request touches, in rising order. */
struct units {
    int64_t size, list[MAX_UNITS];
    size_t count;
};

static size_t lane_count(const struct wiring *request)
{
    return MIN(request->offsets.count, MAX_LANES);
}

/* Negative for an idle lane. */
static int64_t offset_of(const struct wiring *request, size_t lane)
{
    double offset = request->offsets.items[lane];
    return offset >= 0 && offset < 0x1p53 ? (int64_t)offset : -1;
}

/* Where `unit` is, or else belongs. */
static size_t index_of(const struct units *units, int64_t unit)
{
    size_t at = 0;
    while (at < units->count && units->list[at] < unit)
        at++;
    return at;
}

static void add_unit(struct units *units, int64_t unit)
{
    size_t at = index_of(units, unit);
    if (at < units->count && units->list[at] == unit)
        return;
    memmove(&units->list[at + 1], &units->list[at], (units->count++ - at) * sizeof unit);
    units->list[at] = unit;
}

static bool find_units(const struct wiring *request, double size, struct units *units)
{
    if (!(size >= 1 && size <= 4096 && request->bytes >= 1 && request->bytes <= 15 * floor(size)))
        return false;
    units->size = (int64_t)size;
    for (size_t lane = 0; lane < lane_count(request); lane++) {
        int64_t offset = offset_of(request, lane);
        for (int64_t unit = offset / units->size;
             offset >= 0 && unit * units->size < offset + (int64_t)request->bytes; unit++)
            add_unit(units, unit);
    }
    return units->count > 0;
}

/* A numbered row of cells, across the canvas. */
static void draw_numbers(struct canvas *canvas, size_t count, double y)
{
    double width = canvas->width / (double)count;
    size_t stride = 1;
    while ((double)stride * width < (count > 100 ? 26 : 19))
        stride *= 2;
    for (size_t i = 0; i < count; i += stride)
        draw_text_if_clear(canvas, ((double)i + 0.5) * width, y, ANCHOR_MIDDLE, "tick",
                           compose(canvas->page, "%zu", i));
}

static void draw_lane(struct canvas *canvas, const struct wiring *request, size_t lane,
                      double target, const char *where)
{
    double width = canvas->width / (double)lane_count(request), x = ((double)lane + 0.5) * width;
    double top = TOP + LINE_HEIGHT + 2, from = top + LANE / 2.0, to = TOP + LANE + WIRES + 6;
    int64_t offset = offset_of(request, lane);
    if (offset < 0) {
        draw_rect(canvas, x - width * 0.45, top, width * 0.9, LANE / 2.0, "blank", "idle");
        return;
    }
    canvas_group(canvas,
                 compose(canvas->page, "lane %zu: byte %lld%s", lane, (long long)offset, where), 0);
    draw_rect(canvas, x - width * 0.45, top, width * 0.9, LANE / 2.0, "solid c0", "");
    markup(canvas->body, "<path class=\"wire c0\" d=\"M%f %fC%f %f %f %f %f %f\"/>\n", x, from, x,
           from + WIRES / 3.0, target, to - WIRES / 3.0, target, to);
    canvas_ungroup(canvas, 0);
}

static double draw_lane_titles(struct canvas *canvas, const struct wiring *request)
{
    draw_text(canvas, 0, 8, ANCHOR_START, "",
              compose(canvas->page, "%zu lanes, %s each", lane_count(request),
                      counted(canvas->page, request->bytes, "byte")));
    draw_numbers(canvas, lane_count(request), TOP + 7);
    return TOP + LANE + WIRES + 6;
}

void paint_sectors(struct canvas *canvas, const void *subject)
{
    enum { HEIGHT = 26 };
    const struct wiring *request = subject;
    struct page *page = canvas->page;
    struct units sectors = { 0 };
    if (!find_units(request, request->granule, &sectors))
        return;
    /* In sectors' widths, with a gap where addresses jump. */
    double places[MAX_UNITS] = { 0 }, top = draw_lane_titles(canvas, request);
    for (size_t i = 1; i < sectors.count; i++)
        places[i] = places[i - 1] + (sectors.list[i] == sectors.list[i - 1] + 1 ? 1.04 : 1.4);
    double width = canvas->width / fmax(places[sectors.count - 1] + 1, 4);
    double left = (canvas->width - width * (places[sectors.count - 1] + 1)) / 2;
    double byte = width / (double)sectors.size;
    for (size_t i = 0; i < sectors.count; i++)
        draw_rect(canvas, left + places[i] * width, top, width, HEIGHT,
                  request->wasteful ? "pale bad" : "pale c7",
                  compose(page, "sector at byte %lld", (long long)sectors.list[i] * sectors.size));
    for (size_t lane = 0; lane < lane_count(request); lane++) {
        int64_t offset = offset_of(request, lane), end = offset + (int64_t)request->bytes;
        double target = 0;
        for (int64_t at = offset, run; offset >= 0 && at < end; at += run) {
            int64_t inside = at % sectors.size;
            run = MIN(end - at, sectors.size - inside);
            double x = left + places[index_of(&sectors, at / sectors.size)] * width +
                       (double)inside * byte;
            double length = (double)run * byte;
            draw_rect(canvas, x, top, length > 4 ? length - 1 : fmax(length, 0.6), HEIGHT,
                      "solid c0", "");
            target = at == offset ? x + length / 2 : target;
        }
        draw_lane(canvas, request, lane, target, "");
    }
    draw_text(canvas, 0, top + HEIGHT + 14, ANCHOR_START, "",
              compose(page, "%s of %lld bytes; the solid parts are used",
                      counted(page, (double)sectors.count, "sector"), (long long)sectors.size));
    canvas->height = top + HEIGHT + 24;
}

void paint_banks(struct canvas *canvas, const void *subject)
{
    const struct wiring *request = subject;
    struct page *page = canvas->page;
    struct units words = { 0 };
    if (!(request->banks >= 1 && request->banks <= MAX_LANES) ||
        !find_units(request, request->bank_bytes, &words))
        return;
    int64_t banks = (int64_t)request->banks;
    double depths[MAX_LANES] = { 0 }, deepest = 0, top = draw_lane_titles(canvas, request);
    for (size_t i = 0; i < words.count; i++)
        deepest = fmax(deepest, ++depths[words.list[i] % banks]);
    double width = canvas->width / (double)banks, height = fmin(16, 130 / deepest);
    double fewest = ceil((double)words.count / (double)banks), bottom = top + deepest * height;
    for (int64_t bank = 0; bank < banks; bank++) {
        double x = ((double)bank + 0.05) * width;
        draw_rect(canvas, x, top, width * 0.9, bottom - top, "blank", "");
        for (int depth = 0; depth < depths[bank]; depth++)
            draw_rect(canvas, x, top + depth * height, width * 0.9, height - fmin(1, height / 4),
                      request->wasteful && depth >= fewest ? "solid bad" : "solid c0", "");
    }
    for (size_t lane = 0; lane < lane_count(request); lane++) {
        long long bank = offset_of(request, lane) / words.size % banks;
        draw_lane(canvas, request, lane, ((double)bank + 0.5) * width,
                  compose(page, ", bank %lld", bank));
    }
    draw_numbers(canvas, (size_t)banks, bottom + 10);
    draw_text(
        canvas, 0, bottom + 29, ANCHOR_START, "",
        compose(page, "%lld banks; words stacked in one are served in turn", (long long)banks));
    canvas->height = bottom + 39;
}

#include "report/plot/sketch.h"

#include <string.h>

#include "report/page/words.h"
#include "report/plot/axes.h"
#include "report/plot/roofline.h"

enum { ROWS = 6, WIDTH = 44, MARGIN = 16 };

struct window {
    double left, right, bottom, top; /* as powers of ten */
};

static int cell(double value, double low, double high, int count)
{
    return (int)fmin(count - 1, fmax(0, round((log10(value) - low) / (high - low) * (count - 1))));
}

static void draw_roof(char grid[ROWS][WIDTH + 1], struct window window, double peak,
                      double bandwidth)
{
    for (int x = 0; x < WIDTH; x++) {
        double intensity = pow(10, window.left + (window.right - window.left) * x / (WIDTH - 1));
        double height = fmin(peak, bandwidth * intensity);
        if (log10(height) >= window.bottom - (window.top - window.bottom) / (2 * ROWS))
            grid[cell(height, window.bottom, window.top, ROWS)][x] = height < peak ? '.' : '-';
    }
}

const char *sketch_roofline(struct page *page, const struct roofline_point *place)
{
    double peak = place->mix_peak, bandwidth = roofline_home(place).peak;
    double intensity = place->intensity, rate = roofline_height(place);
    if (!is_plottable(peak) || !is_plottable(bandwidth) || !is_plottable(intensity) ||
        !is_plottable(rate))
        return "";
    double ridge = peak / bandwidth;
    struct window window = { floor(log10(fmin(intensity, ridge)) - 0.5),
                             ceil(log10(fmax(intensity, ridge)) + 0.3), 0, log10(peak) };
    window.bottom = fmin(log10(rate), window.left + log10(bandwidth));

    char grid[ROWS][WIDTH + 1];
    memset(grid, ' ', sizeof grid);
    draw_roof(grid, window, peak, bandwidth);
    int row = cell(rate, window.bottom, window.top, ROWS);
    grid[row][cell(intensity, window.left, window.right, WIDTH)] = '*';

    g_autoptr(GString) text = g_string_new(NULL);
    for (int y = ROWS; y-- > 0;) {
        double height = y == ROWS - 1 ? peak : y == row ? rate : NAN;
        grid[y][WIDTH] = '\0';
        g_string_append_printf(text, "%*s |%s\n", MARGIN - 2,
                               as_scaled(page, height, rate_unit(place->kind)),
                               g_strchomp(grid[y]));
    }
    const char *low = compose(page, "%g", pow(10, window.left));
    return compose(page, "%s%*s%s%*g ops/byte, * at %s\n", text->str, MARGIN, "", low,
                   WIDTH - 2 - (int)strlen(low), pow(10, window.right), as_number(page, intensity));
}

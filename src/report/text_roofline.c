/* The roofline in a few lines of text: both axes logarithmic, the kernel as a star. */
#include <math.h>
#include <string.h>

#include "base/units.h"
#include "report/text_roofline.h"

enum { ROWS = 6, WIDTH = 44, MARGIN = 16 };

struct frame {
    double left, right, bottom, top; /* as powers of ten */
};

static int cell(double value, double low, double high, int count)
{
    return (int)fmin(count - 1, fmax(0, round((log10(value) - low) / (high - low) * (count - 1))));
}

static void draw_roof(char grid[ROWS][WIDTH + 1], struct frame frame, double peak, double bandwidth)
{
    for (int x = 0; x < WIDTH; x++) {
        double intensity = pow(10, frame.left + (frame.right - frame.left) * x / (WIDTH - 1));
        double height = fmin(peak, bandwidth * intensity);
        if (log10(height) >= frame.bottom - (frame.top - frame.bottom) / (2 * ROWS))
            grid[cell(height, frame.bottom, frame.top, ROWS)][x] = height < peak ? '.' : '-';
    }
}

void text_roofline(struct text *out, const json_t *roofline)
{
    double peak = get_number(roofline, "mix_peak"),
           bandwidth = get_number(roofline, "levels.0.peak");
    double intensity = get_number(roofline, "intensity");
    bool projected = get_flag(roofline, "projected");
    double rate = get_number(roofline, projected ? "attainable" : "rate");
    if (!(peak > 0 && bandwidth > 0 && intensity > 0 && rate > 0))
        return;
    double ridge = peak / bandwidth;
    struct frame frame = { floor(log10(fmin(intensity, ridge)) - 0.5),
                           ceil(log10(fmax(intensity, ridge)) + 0.3), 0, log10(peak) };
    frame.bottom = fmin(log10(rate), frame.left + log10(bandwidth));

    char grid[ROWS][WIDTH + 1];
    memset(grid, ' ', sizeof grid);
    draw_roof(grid, frame, peak, bandwidth);
    int row = cell(rate, frame.bottom, frame.top, ROWS);
    grid[row][cell(intensity, frame.left, frame.right, WIDTH)] = '*';

    const char *unit = same(get_string(roofline, "kind"), "int32") ? "IOP/s" : "FLOP/s";
    text_add(out, "\n");
    for (int y = ROWS; y-- > 0;) {
        int length = WIDTH;
        while (length > 0 && grid[y][length - 1] == ' ')
            length--;
        struct shown label = show_scaled(y == ROWS - 1 ? peak : rate, unit);
        text_printf(out, "%*s |%.*s\n", MARGIN - 2, y == ROWS - 1 || y == row ? label.s : "",
                    length, grid[y]);
    }
    char low[24];
    snprintf(low, sizeof low, "%g", pow(10, frame.left));
    text_printf(out, "%*s%s%*g ops/byte, * at %s\n", MARGIN, "", low, WIDTH - 2 - (int)strlen(low),
                pow(10, frame.right), show_number(intensity).s);
}

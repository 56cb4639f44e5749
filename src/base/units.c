#include "base/units.h"

#include <math.h>
#include <stdio.h>

static const struct shown unknown = { "unknown" };

/* Values from here on round up to the next power of ten at three digits. */
static const double rounds_to_1000 = 999.5;

struct shown show_number(double value)
{
    struct shown out;
    double size = fabs(value);
    if (!isfinite(value))
        return unknown;
    if (size == 0 || size < 0.001 || size >= 1e9)
        snprintf(out.s, sizeof out.s, "%.3g", value);
    else
        snprintf(out.s, sizeof out.s, "%.*f", (int)fmax(0, ceil(log10(rounds_to_1000 / size)) - 1),
                 value);
    return out;
}

struct shown show_scaled(double value, const char *unit)
{
    static const char *const prefixes[] = { "", "k", "M", "G", "T", "P", "E" };
    struct shown out;
    int step = 0;
    if (!isfinite(value))
        return unknown;
    for (; fabs(value) >= rounds_to_1000 && step < 6; step++)
        value /= 1000;
    const char *gap = step || *unit ? " " : "";
    if (step == 0 && value == floor(value))
        snprintf(out.s, sizeof out.s, "%.0f%s%.16s", value, gap, unit);
    else
        snprintf(out.s, sizeof out.s, "%.16s%s%s%.16s", show_number(value).s, gap, prefixes[step],
                 unit);
    return out;
}

struct shown show_count(double count)
{
    return show_scaled(count, "");
}

struct shown show_time(double seconds)
{
    static const char *const units[] = { "ns", "us", "ms", "s" };
    struct shown out;
    double value = seconds * 1e9;
    int step = 0;
    if (!isfinite(seconds))
        return unknown;
    for (; fabs(value) >= rounds_to_1000 && step < 3; step++)
        value /= 1000;
    snprintf(out.s, sizeof out.s, "%.16s %s", show_number(value).s, units[step]);
    return out;
}

struct shown show_percent(double share)
{
    struct shown out;
    if (!isfinite(share))
        return unknown;
    snprintf(out.s, sizeof out.s, "%.*f%%", share != 0 && fabs(share) < 0.0995, share * 100);
    return out;
}

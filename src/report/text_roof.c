/* A roof, for the terminal. A row or table with nothing measured is left out. */
#include <math.h>
#include <stdio.h>
#include <string.h>

#include "base/units.h"
#include "report/terminal.h"

/* A figure with no unit is a time. */
struct row {
    const char *label, *path, *unit;
};

static struct shown show(double figure, const char *unit)
{
    if (!isfinite(figure))
        return (struct shown){ "-" };
    return unit ? show_scaled(figure, unit) : show_time(figure);
}

static void heading(struct text *out, const char *title, const clroof_style *style)
{
    text_add(out, "\n");
    terminal_strong(out, title, style);
    text_add(out, "\n");
}

static void add_rows(struct text *out, const json_t *roof, const struct row *rows, size_t count)
{
    for (size_t i = 0; i < count; i++)
        if (isfinite(get_number(roof, rows[i].path)))
            text_printf(out, "  %-26s %12s\n", rows[i].label,
                        show(get_number(roof, rows[i].path), rows[i].unit).s);
}

static void add_table(struct text *out, const char *title, const json_t *roof,
                      const struct row *rows, size_t count, const clroof_style *style)
{
    struct text body = { 0 };
    add_rows(&body, roof, rows, count);
    if (body.length)
        heading(out, title, style);
    text_add(out, text_view(&body));
    text_free(&body);
}

static void add_arithmetic(struct text *out, const json_t *roof, const clroof_style *style)
{
    static const char *const types[] = { "fp16", "fp32", "fp64", "int32", "int64" };
    static const struct row rows[] = {
        { "multiply-add", "multiply_add", "" },
        { "add", "add", "" },
        { "mixed", "mixed", "" },
        { "divide", "divide", "" },
        { "  native", "native_divide", "" },
        { "square root", "sqrt", "" },
        { "  native", "native_sqrt", "" },
        { "exp", "exp", "" },
        { "  native", "native_exp", "" },
        { "sin", "sin", "" },
        { "  native", "native_sin", "" },
        { "latency", "latency_s", NULL },
    };
    heading(out, "Arithmetic, operations a second", style);
    text_printf(out, "  %-17s", "");
    for (size_t type = 0; type < COUNT(types); type++)
        text_printf(out, " %10s", types[type]);
    text_printf(out, "\n  %-17s", "ceiling");
    for (size_t type = 0; type < COUNT(types); type++)
        text_printf(out, " %10s",
                    show(get_number(get(roof, type < 3 ? "flops" : "int_ops"), types[type]), "").s);
    text_add(out, "\n");
    for (size_t i = 0; get_flag(roof, "full") && i < COUNT(rows); i++) {
        text_printf(out, "  %-17s", rows[i].label);
        for (size_t type = 0; type < COUNT(types); type++) {
            const json_t *rates = get(get(roof, "operations"), types[type]);
            text_printf(out, " %10s", show(get_number(rates, rows[i].path), rows[i].unit).s);
        }
        text_add(out, "\n");
    }
}

static void add_level(struct text *out, const char *name, double bandwidth, double bytes,
                      double latency_s)
{
    text_printf(out, "  %-26s %12s %10s %10s\n", name, show(bandwidth, "B/s").s, show(bytes, "B").s,
                show(latency_s, NULL).s);
}

static void add_memory(struct text *out, const json_t *roof, const clroof_style *style)
{
    static const struct row dram[] = {
        { "  read", "dram.read", "B/s" },     { "  write", "dram.write", "B/s" },
        { "  copy", "dram.copy", "B/s" },     { "  triad", "dram.triad", "B/s" },
        { "  update", "dram.update", "B/s" },
    };
    static const struct row others[] = {
        { "constant", "bandwidth.constant", "B/s" },
        { "  scattered", "bandwidth.constant_scattered", "B/s" },
        { "image", "bandwidth.image", "B/s" },
    };
    heading(out, "Memory", style);
    text_printf(out, "  %-26s %12s %10s %10s\n", "", "bandwidth", "holds", "latency");
    size_t i;
    const json_t *cache;
    json_array_foreach (get(roof, "caches"), i, cache) {
        char name[40];
        snprintf(name, sizeof name, "cache level %zu", i + 1);
        add_level(out, name, get_number(cache, "bandwidth"), get_number(cache, "bytes"),
                  get_number(cache, "latency_s"));
    }
    add_level(out, "DRAM", get_number(roof, "bandwidth.dram"), NAN,
              get_number(roof, "latency.dram_s"));
    add_rows(out, roof, dram, COUNT(dram));
    add_level(out, "local", get_number(roof, "bandwidth.local"), NAN,
              get_number(roof, "latency.local_s"));
    add_rows(out, roof, others, COUNT(others));
}

static void add_cost(struct text *out, const json_t *cost)
{
    text_printf(out, " %9s + %-10s", show(get_number(cost, "fixed_s"), NULL).s,
                get_flag(cost, "zero_copy") ? "no copy" : show(get_number(cost, "rate"), "B/s").s);
}

static void add_transfers(struct text *out, const json_t *roof, const clroof_style *style)
{
    static const struct row methods[] = {
        { "pageable", "pageable" },
        { "pinned", "pinned" },
        { "map", "map" },
        { "host pointer", "host_ptr" },
        { "SVM, coarse", "svm_coarse" },
        { "SVM, fine", "svm_fine" },
        { "USM", "usm" },
    };
    if (!json_object_size(get(roof, "transfers")))
        return;
    heading(out, "Host and device", style);
    text_printf(out, "  %-17s %17s %22s\n", "", "to the device", "from the device");
    for (size_t i = 0; i < COUNT(methods); i++) {
        const json_t *method = get(get(roof, "transfers"), methods[i].path);
        if (!method)
            continue;
        text_printf(out, "  %-17s", methods[i].label);
        add_cost(out, get(method, "to_device"));
        add_cost(out, get(method, "from_device"));
        text_add(out, "\n");
    }
}

static void add_intensity(struct text *out, const json_t *roof, const clroof_style *style)
{
    size_t i;
    const json_t *point;
    json_array_foreach (get(roof, "intensity"), i, point) {
        if (i == 0)
            heading(out, "One kernel with more and more arithmetic", style);
        double rate = get_number(point, "rate");
        text_printf(out, "  %6s FLOP a byte %20s %6s of the roof\n",
                    show_number(get_number(point, "intensity")).s, show(rate, "FLOP/s").s,
                    show_percent(rate / get_number(point, "attainable")).s);
    }
}

/* Figures that are missing for one reason share a line. */
static void add_skipped(struct text *out, const json_t *roof)
{
    json_t *by_reason = json_object(), *value;
    const char *key;
    json_object_foreach (get(roof, "skipped"), key, value) {
        const char *reason = get_string(value, "");
        const char *so_far = json_string_value(json_object_get(by_reason, reason));
        put(by_reason, reason, so_far ? json_sprintf("%s, %s", so_far, key) : json_text(key));
    }
    json_object_foreach (by_reason, key, value) {
        struct text line = { 0 };
        text_printf(&line, "%s: %s", get_string(value, ""), key);
        terminal_paragraph(out, "skipped: ", text_view(&line));
        text_free(&line);
    }
    json_decref(by_reason);
}

void text_roof(struct text *out, const json_t *root, const clroof_style *style)
{
    static const struct row launches[] = {
        { "empty kernel", "launch_s" },
        { "back to back", "launch.back_to_back_s" },
        { "launched and waited for", "launch.waited_s" },
        { "work-groups a second", "launch.groups_per_s", "" },
        { "barrier", "latency.barrier_s" },
    };
    static const struct row atomics[] = {
        { "global", "atomics.global", "" },
        { "  on one word", "atomics.global_contended", "" },
        { "local", "atomics.local", "" },
        { "  on one word", "atomics.local_contended", "" },
    };
    static const struct row geometry[] = {
        { "granule of global memory", "geometry.granule_bytes", "B" },
        { "banks of local memory", "geometry.banks", "" },
        { "width of a bank", "geometry.bank_bytes", "B" },
        { "work-items in lockstep", "geometry.lanes", "" },
    };
    const json_t *roof = get(root, "roof");
    terminal_strong(out, get_string(root, "device.name"), style);
    text_add(out, "\n");
    add_arithmetic(out, roof, style);
    add_memory(out, roof, style);
    add_table(out, "Atomics a second", roof, atomics, COUNT(atomics), style);
    add_table(out, "Launches", roof, launches, COUNT(launches), style);
    add_transfers(out, roof, style);
    add_table(out, "Geometry", roof, geometry, COUNT(geometry), style);
    add_intensity(out, roof, style);
    text_add(out, "\n");
    add_skipped(out, roof);
    size_t i;
    const json_t *note;
    json_array_foreach (get(roof, "notes"), i, note)
        terminal_paragraph(out, "note: ", get_string(note, ""));
    if (!get_flag(roof, "full"))
        text_add(out, "help: `clroof roof --full` measures the rest\n");
}

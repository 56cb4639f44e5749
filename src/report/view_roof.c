/* The devices, and one device's ceilings and curves. */
#include <math.h>

#include "report/views.h"

bool picture_devices(struct page *page, const json_t *root)
{
    const json_t *devices = get(root, "devices");
    struct bars plot = { { "Global memory", "B" },
                         page_array(page, json_array_size(devices), sizeof *plot.bars) };
    for (size_t i = 0; plot.bars && i < json_array_size(devices); i++) {
        const json_t *device = json_array_get(devices, i);
        double bytes = get_number(device, "global_bytes");
        plot.bars[plot.count++] = (struct bar){ get_string(device, "name"),
                                                known(page, show_scaled(bytes, "B")), "c0", bytes };
    }
    return page_figure(page, "Memory", paint_bars, &plot);
}

static void show_device(struct page *page, const json_t *device, size_t index)
{
    static const char *const features[] = { "fp16", "fp64", "images" };
    const char *has = "";
    for (size_t i = 0; i < COUNT(features); i++)
        has = joined(page, has, ", ", get_flag(device, features[i]) ? features[i] : "");
    struct table table = { page };
    table_fact(&table, "Type", get_string(device, "type"));
    table_fact(&table, "Platform", get_string(device, "platform"));
    table_fact(&table, "Driver", get_string(device, "driver"));
    table_fact(&table, "Language", get_string(device, "c_version"));
    table_fact(&table, "Compute units", value_words(page, get(device, "compute_units")));
    table_fact(&table, "Global memory",
               known(page, show_scaled(get_number(device, "global_bytes"), "B")));
    table_fact(&table, "Local memory",
               known(page, show_scaled(get_number(device, "local_bytes"), "B")));
    table_fact(&table, "Has", has);
    table_end(&table, say(page, "%zu: %s", index, get_string(device, "name")));
}

void view_devices(struct page *page, const json_t *root)
{
    const json_t *devices = get(root, "devices"), *device;
    page_title(page,
               counted(page, (double)json_array_size(devices), "OpenCL device", "OpenCL devices"),
               "");
    page_caption(page, "Choose one with `--device` and its number, or part of its name.");
    size_t i;
    json_array_foreach (devices, i, device)
        show_device(page, device, i);
    page_notes(page, "Problems", get(root, "problems"));
}

static void show_headline(struct page *page, const json_t *roof)
{
    double flops = get_number(roof, "flops.fp32"), dram = get_number(roof, "bandwidth.dram");
    if (isfinite(flops / dram))
        page_verdict(page, "memory",
                     say(page, "%s in fp32, and %s from DRAM", show_scaled(flops, "FLOP/s").s,
                         show_scaled(dram, "B/s").s),
                     say(page,
                         "A kernel needs %s operations for each byte from DRAM to reach the "
                         "arithmetic ceiling.",
                         show_number(flops / dram).s));
    const struct tile tiles[] = {
        { "fp64", known(page, show_scaled(get_number(roof, "flops.fp64"), "FLOP/s")) },
        { "int32", known(page, show_scaled(get_number(roof, "int_ops.int32"), "IOP/s")) },
        { "Local memory", known(page, show_scaled(get_number(roof, "bandwidth.local"), "B/s")) },
        { "Empty launch", known(page, show_time(get_number(roof, "launch_s"))) },
    };
    page_tiles(page, tiles, COUNT(tiles));
}

static const char *spaced(struct page *page, const char *key)
{
    struct text words = { 0 };
    for (; *key; key++)
        text_add_bytes(&words, *key == '_' ? " " : key, 1);
    return say_text(page, &words);
}

static void show_arithmetic(struct page *page, const json_t *roof)
{
    static const char *const types[] = { "fp16", "fp32", "fp64", "int32", "int64" };
    static const char *const rows[] = { "",         "multiply_add",  "add",  "mixed",
                                        "divide",   "native_divide", "sqrt", "native_sqrt",
                                        "exp",      "native_exp",    "sin",  "native_sin",
                                        "latency_s" };
    struct table table = { page };
    for (size_t row = 0; row < COUNT(rows); row++) {
        double figures[COUNT(types)], any = NAN;
        for (size_t i = 0; i < COUNT(types); i++) {
            const json_t *group = get(roof, row ? "operations" : i < 3 ? "flops" : "int_ops");
            figures[i] = get_number(get(group, types[i]), rows[row]);
            any = fmax(any, figures[i]);
        }
        if (isnan(any))
            continue;
        bool latency = same(rows[row], "latency_s");
        table_row(&table, row ? NULL : "best");
        table_name(&table, "Operation",
                   !row      ? "ceiling"
                   : latency ? "latency"
                             : spaced(page, rows[row]));
        for (size_t i = 0; i < COUNT(types); i++)
            table_figure(&table, types[i],
                         latency ? show_time(figures[i]) : show_scaled(figures[i], "OP/s"));
    }
    if (table_end(&table, "Arithmetic"))
        page_caption(page,
                     "A multiply-add counts as 2 in the ceiling and the mix, and elsewhere as 1.");
}

struct level {
    const char *name;
    double bandwidth, bytes, latency;
    const char *tone;
};

static void show_memory(struct page *page, const json_t *roof)
{
    static const char *const fixed[][4] = {
        { "DRAM", "bandwidth.dram", "latency.dram_s", "memory" },
        { "read", "dram.read" },
        { "write", "dram.write" },
        { "copy", "dram.copy" },
        { "triad", "dram.triad" },
        { "update", "dram.update" },
        { "Local", "bandwidth.local", "latency.local_s", "local" },
        { "Constant, one address", "bandwidth.constant", NULL, "balanced" },
        { "Constant, scattered", "bandwidth.constant_scattered", NULL, "balanced" },
        { "Image", "bandwidth.image", NULL, "good" },
    };
    const json_t *caches = get(roof, "caches");
    struct level levels[COLOURS + COUNT(fixed)];
    size_t count = 0;
    for (; count < json_array_size(caches) && count < COLOURS; count++) {
        const json_t *cache = json_array_get(caches, count);
        levels[count] =
            (struct level){ cache_name(page, caches, count), get_number(cache, "bandwidth"),
                            get_number(cache, "bytes"), get_number(cache, "latency_s"), "memory" };
    }
    for (size_t i = 0; i < COUNT(fixed); i++)
        levels[count++] =
            (struct level){ fixed[i][0], get_number(roof, fixed[i][1]), NAN,
                            fixed[i][2] ? get_number(roof, fixed[i][2]) : NAN, fixed[i][3] };
    double fastest = 0;
    for (size_t i = 0; i < count; i++)
        fastest = fmax(fastest, levels[i].bandwidth);
    struct table table = { page };
    for (const struct level *level = levels; level < levels + count; level++) {
        if (isnan(level->bandwidth))
            continue;
        table_row(&table, level->tone ? NULL : "inner aside");
        table_name(&table, "Memory", level->tone ? level->name : say(page, "DRAM %s", level->name));
        table_bar(&table, "Bandwidth", show_scaled(level->bandwidth, "B/s"),
                  level->bandwidth / fastest, level->tone ? level->tone : "plain");
        table_figure(&table, "Size", show_scaled(level->bytes, "B"));
        table_figure(&table, "Latency", show_time(level->latency));
    }
    table_end(&table, "Memory");
}

static void add_curve(struct page *page, struct chart *chart, const char *name, const json_t *list,
                      const char *x, const char *y)
{
    struct series *series = &chart->series[chart->series_count++];
    *series =
        (struct series){ name, page_array(page, json_array_size(list), sizeof *series->points) };
    for (; series->points && series->count < json_array_size(list); series->count++) {
        const json_t *point = json_array_get(list, series->count);
        series->points[series->count] =
            (struct point){ get_number(point, x), get_number(point, y) };
    }
}

static void show_working_sets(struct page *page, const json_t *roof)
{
    const json_t *caches = get(roof, "caches");
    struct chart chart = { { "Working set", "B", SCALE_LOG2 },
                           { "Bandwidth", "B/s", SCALE_LOG10 } };
    add_curve(page, &chart, "", get(roof, "working_sets"), "bytes", "bandwidth");
    for (size_t i = 0; i < json_array_size(caches) && i < COLOURS; i++)
        chart.guides[chart.guide_count++] =
            (struct guide){ cache_name(page, caches, i),
                            get_number(json_array_get(caches, i), "bytes") };
    page_figure(page, "Reading a growing working set", paint_chart, &chart);
}

static void show_curves(struct page *page, const json_t *roof)
{
    static const struct {
        const char *heading, *path, *across;
        enum scale scale;
    } curves[] = {
        { "Global memory against stride", "geometry.strides", "Stride", SCALE_LOG2 },
        { "Global memory against offset", "geometry.offsets", "Offset", SCALE_LINEAR },
        { "Local memory against stride", "geometry.local_strides", "Stride", SCALE_LOG2 },
    };
    for (size_t i = 0; i < COUNT(curves); i++) {
        struct chart chart = { { curves[i].across, "B", curves[i].scale }, { "Bandwidth", "B/s" } };
        add_curve(page, &chart, "", get(roof, curves[i].path), "bytes", "bandwidth");
        page_figure(page, curves[i].heading, paint_chart, &chart);
    }
    struct chart chart = { { "Arithmetic intensity (operations a byte)", NULL, SCALE_LOG10 },
                           { "FLOP/s", "", SCALE_LOG10 } };
    add_curve(page, &chart, "measured", get(roof, "intensity"), "intensity", "rate");
    add_curve(page, &chart, "the roof", get(roof, "intensity"), "intensity", "attainable");
    page_figure(page, "One kernel with more and more arithmetic", paint_chart, &chart);
}

static const char *transfer_words(struct page *page, const json_t *way)
{
    return joined(page, known(page, show_time(get_number(way, "fixed_s"))), " + ",
                  get_flag(way, "zero_copy")
                      ? "no copy"
                      : known(page, show_scaled(get_number(way, "rate"), "B/s")));
}

static void show_transfers(struct page *page, const json_t *roof)
{
    struct table table = { page };
    const char *method;
    const json_t *ways;
    json_object_foreach (get(roof, "transfers"), method, ways) {
        const char *to = transfer_words(page, get(ways, "to_device"));
        const char *from = transfer_words(page, get(ways, "from_device"));
        if (!*to && !*from)
            continue;
        table_row(&table, NULL);
        table_name(&table, "Method", spaced(page, method));
        table_cell(&table, "To the device", CELL_FIGURE, (struct cell){ to });
        table_cell(&table, "From the device", CELL_FIGURE, (struct cell){ from });
    }
    table_end(&table, "Transfers: a fixed cost and a rate");
}

static void show_overheads(struct page *page, const json_t *roof)
{
    static const char *const facts[][3] = {
        { "Launch, waited for", "launch.waited_s", "s" },
        { "Launch, back to back", "launch.back_to_back_s", "s" },
        { "From queue to start", "launch.queued_s", "s" },
        { "Work-groups started", "launch.groups_per_s", "/s" },
        { "Barrier", "latency.barrier_s", "s" },
        { "Global atomics", "atomics.global", "OP/s" },
        { "Global atomics, contended", "atomics.global_contended", "OP/s" },
        { "Local atomics", "atomics.local", "OP/s" },
        { "Local atomics, contended", "atomics.local_contended", "OP/s" },
        { "Global granule", "geometry.granule_bytes", "B" },
        { "Banks", "geometry.banks", "" },
        { "Bank width", "geometry.bank_bytes", "B" },
        { "Lanes", "geometry.lanes", "" },
    };
    struct table table = { page };
    for (size_t i = 0; i < COUNT(facts); i++) {
        double value = get_number(roof, facts[i][1]);
        table_fact(&table, facts[i][0],
                   known(page, same(facts[i][2], "s") ? show_time(value)
                                                      : show_scaled(value, facts[i][2])));
    }
    table_end(&table, "Overheads and geometry");
}

void view_roof(struct page *page, const json_t *root)
{
    const json_t *roof = get(root, "roof"), *reason;
    page_title(page, joined(page, "The roof", " of ", get_string(root, "device.name")),
               joined(page, get_string(root, "device.platform"), " · ",
                      counted(page, get_number(root, "device.compute_units"), "compute unit",
                              "compute units")));
    show_headline(page, roof);
    page_notes(page, "", get(roof, "notes"));
    picture_roofline(page, root);
    show_arithmetic(page, roof);
    show_memory(page, roof);
    show_working_sets(page, roof);
    show_transfers(page, roof);
    show_overheads(page, roof);
    show_curves(page, roof);
    struct table skipped = { page };
    const char *path;
    json_object_foreach (get(roof, "skipped"), path, reason)
        table_fact(&skipped, path, get_string(reason, ""));
    table_end(&skipped, "Not measured");
}

/* Several results side by side: their kernels in one table, and under one set of roofs. */
#include <math.h>

#include "report/overlay.h"
#include "report/views.h"

/* The results' devices. One that was measured twice keeps its first roof. */
struct devices {
    const json_t *first_results[COLOURS];
    size_t count;
    bool crowded; /* there are more than can be told apart */
};

static size_t device_index(struct page *page, const struct devices *devices, const json_t *result)
{
    size_t at = 0;
    while (at < devices->count &&
           !(same(roof_name(page, devices->first_results[at]), roof_name(page, result)) &&
             same(get_string(devices->first_results[at], "device.driver"),
                  get_string(result, "device.driver"))))
        at++;
    return at;
}

static struct devices devices_of(struct page *page, const json_t *root)
{
    struct devices devices = { 0 };
    size_t i;
    const json_t *result;
    json_array_foreach (get(root, "results"), i, result) {
        size_t at = device_index(page, &devices, result);
        devices.crowded |= at == COLOURS;
        if (at == COLOURS || !*roof_name(page, result))
            continue;
        if (at == devices.count || !json_is_object(get(devices.first_results[at], "roof")))
            devices.first_results[at] = result;
        devices.count += at == devices.count;
    }
    return devices;
}

static const char *device_label(struct page *page, const struct devices *devices, size_t at)
{
    const json_t *result = devices->first_results[at];
    for (size_t i = 0; i < devices->count; i++)
        if (i != at && same(roof_name(page, devices->first_results[i]), roof_name(page, result)))
            return joined(page, roof_name(page, result), ", driver ",
                          get_string(result, "device.driver"));
    return roof_name(page, result);
}

static bool is_alone_in_result(const json_t *kernels, size_t index)
{
    const json_t *own = get(json_array_get(kernels, index), "result");
    return !json_equal(own, get(json_array_get(kernels, index + 1), "result")) &&
           !json_equal(own, get(json_array_get(kernels, index - 1), "result"));
}

/* A result of one kernel lends it its label, since `before` and `after` hold the same name. */
static const char *row_label(struct page *page, const json_t *root, size_t index)
{
    const json_t *kernels = get(root, "kernels"), *kernel = json_array_get(kernels, index);
    const char *label = get_string(overlay_source(root, kernel), "label");
    return *label && is_alone_in_result(kernels, index) ? label : kernel_label(page, kernel);
}

bool picture_overlay(struct page *page, const json_t *root)
{
    struct devices devices = devices_of(page, root);
    struct roofline plot = roofline_of(page, root);
    for (plot.roof_count = 0; plot.roof_count < devices.count; plot.roof_count++)
        plot.roofs[plot.roof_count] =
            (struct device_roof){ get(devices.first_results[plot.roof_count], "roof"),
                                  device_label(page, &devices, plot.roof_count) };
    size_t kept = 0;
    for (size_t i = 0; i < plot.spot_count; i++) {
        struct spot spot = plot.spots[i];
        size_t at = device_index(page, &devices, overlay_source(root, spot.kernel));
        if (at == devices.count)
            continue;
        spot.label = row_label(page, root, i);
        if (devices.count > 1) {
            spot.group = plot.roofs[at].name;
            spot.colour = at;
        }
        plot.spots[kept++] = spot;
    }
    plot.spot_count = kept;
    bool drawn = page_roofline(page, &plot);
    if (drawn && devices.crowded)
        page_caption(page, "Only the first eight devices are drawn.");
    return drawn;
}

static void show_devices(struct page *page, const struct devices *devices)
{
    static const char *const figures[][3] = { { "fp32", "roof.flops.fp32", "FLOP/s" },
                                              { "DRAM", "roof.bandwidth.dram", "B/s" },
                                              { "fp64", "roof.flops.fp64", "FLOP/s" },
                                              { "int32", "roof.int_ops.int32", "IOP/s" },
                                              { "Local memory", "roof.bandwidth.local", "B/s" } };
    struct table table = { page };
    for (size_t i = 0; i < devices->count; i++) {
        const json_t *result = devices->first_results[i];
        table_row(&table, NULL);
        table_name(&table, "Device", device_label(page, devices, i));
        for (size_t j = 0; j < COUNT(figures); j++)
            table_figure(&table, figures[j][0],
                         show_scaled(get_number(result, figures[j][1]), figures[j][2]));
        table_figure(&table, "Empty launch", show_time(get_number(result, "roof.launch_s")));
    }
    table_end(&table, "Ceilings");
}

static void show_kernels(struct page *page, const json_t *root, const struct devices *devices)
{
    const json_t *kernels = get(root, "kernels");
    struct table table = { page };
    for (size_t i = 0; i < rows_shown(page, json_array_size(kernels)); i++) {
        const json_t *kernel = json_array_get(kernels, i), *result = overlay_source(root, kernel);
        const json_t *analysis = analysis_of(kernel);
        double share = get_number(analysis, "roofline.share");
        double rate = get_number(analysis, "roofline.rate");
        table_row(&table, NULL);
        table_kernel(&table, "Result", get_string(result, "label"), kernel);
        table_name(&table, "Kernel", kernel_label(page, kernel));
        table_figure(&table, "Time", show_time(get_number(kernel, "time.median_s")));
        table_bound(&table, kernel);
        table_figure(&table, "Rate", show_scaled(rate > 0 ? rate : NAN, rate_unit(analysis)));
        table_bar(&table, "Of the roof", show_percent(share), share, bound_of(kernel)->tone);
        table_name(&table, "Device", devices->count > 1 ? get_string(result, "device.name") : "");
    }
    table_end(&table, "Kernels");
    show_rows_left(page, json_array_size(kernels));
}

static void show_tally(struct page *page, const json_t *kernels)
{
    const struct bound *bounds[16];
    size_t counts[COUNT(bounds)] = { 0 }, kinds = 0, most = 0, i;
    const json_t *kernel;
    json_array_foreach (kernels, i, kernel) {
        size_t at = 0;
        while (at < kinds && bounds[at] != bound_of(kernel))
            at++;
        bounds[at] = bound_of(kernel);
        kinds += at == kinds;
        most = ++counts[at] > counts[most] ? at : most;
    }
    if (!kinds)
        return;
    const char *rest = "";
    for (size_t at = 0; at < kinds; at++)
        if (at != most)
            rest = joined(page, rest, ", ",
                          say(page, "%s %zu", *bounds[at]->brief ? bounds[at]->brief : "unknown",
                              counts[at]));
    page_verdict(page, bounds[most]->tone,
                 say(page, "%s: %zu of %s", bounds[most]->headline, counts[most],
                     counted(page, (double)i, "kernel", "kernels")),
                 around(page, "The rest: ", rest, "."));
}

/* An analysis is all in its kernel's section; other commands have more to show. */
static void show_own_view(struct page *page, const json_t *root, const json_t *result)
{
    const char *command = get_string(result, "command");
    if (!*command || same(command, "analyze") || same(command, "report"))
        return;
    json_t *whole = json_copy((json_t *)result), *kernel;
    put(whole, "kernels", json_array());
    size_t i;
    json_array_foreach (get(root, "kernels"), i, kernel)
        if (overlay_source(root, kernel) == result)
            json_array_append(get(whole, "kernels"), kernel);
    page_fold(page, get_string(result, "label"),
              joined(page, command, " on ", get_string(result, "device.name")), false, 0);
    view_result(page, whole);
    page_unfold(page);
    json_decref(whole);
}

void view_overlay(struct page *page, const json_t *root)
{
    const json_t *results = get(root, "results"), *result;
    struct devices devices = devices_of(page, root);
    page_title(page,
               say(page, "%s side by side",
                   counted(page, (double)json_array_size(results), "result", "results")),
               devices.count == 1 ? roof_name(page, devices.first_results[0])
               : devices.crowded  ? "On many devices"
                                  : say(page, "On %zu devices", devices.count));
    show_tally(page, get(root, "kernels"));
    picture_overlay(page, root);
    show_kernels(page, root, &devices);
    show_devices(page, &devices);
    size_t i;
    json_array_foreach (page->format == CLROOF_TEXT ? NULL : results, i, result)
        show_own_view(page, root, result);
}

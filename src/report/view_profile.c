/* An application: where its time went, its timeline and its kernels. */
#include <math.h>

#include "base/file.h"
#include "report/views.h"

static const struct {
    const char *key, *name, *headline, *tone;
} parts[] = {
    { "kernels", "Kernels", "Kernels take the most time", "memory" },
    { "transfers", "Transfers", "Transfers take the most time", "compute" },
    { "builds", "Builds", "Building programs takes the most time", "launch" },
    { "launches", "Launching and waiting", "Launching and waiting take the most time", "latency" },
    { "host", "The host", "The host takes the most time", "plain" },
};

static void show_verdict(struct page *page, const json_t *application)
{
    const char *headline = "Where the time went is unknown", *tone = "plain";
    for (size_t i = 0; i < COUNT(parts); i++) {
        if (!same(parts[i].key, get_string(application, "verdict.bound")))
            continue;
        tone = parts[i].tone;
        headline = joined(page, parts[i].headline, ": ",
                          known(page, show_percent(get_number(application, "verdict.share"))));
    }
    page_verdict(page, tone, headline, sentence(page, get_string(application, "verdict.reason")));
    const char *signal = value_words(page, get(application, "signal"));
    const struct tile tiles[] = {
        { "Run", known(page, show_time(get_number(application, "wall_s"))),
          *signal ? say(page, "ended by signal %s", signal)
                  : around(page, "exit status ", value_words(page, get(application, "exit_status")),
                           "") },
        { "Launches", known(page, show_count(get_number(application, "launches"))),
          counted(page, get_number(application, "waits"), "wait", "waits") },
        { "Builds", known(page, show_count(get_number(application, "builds.count"))),
          get_number(application, "builds.repeated") > 0
              ? counted(page, get_number(application, "builds.repeated"), "repeat", "repeats")
              : "" },
        { "Device idle", known(page, show_time(get_number(application, "idle.total_s"))),
          "between commands" },
    };
    page_tiles(page, tiles, COUNT(tiles));
}

static void show_parts(struct page *page, const json_t *application)
{
    struct table table = { page };
    for (size_t i = 0; i < COUNT(parts); i++) {
        double seconds = get_number(application, say(page, "time.%s_s", parts[i].key));
        double share = seconds / get_number(application, "wall_s");
        if (isnan(seconds))
            continue;
        table_row(&table, NULL);
        table_name(&table, "Part", parts[i].name);
        table_figure(&table, "Time", show_time(seconds));
        table_bar(&table, "Share of the run", show_percent(share), share, parts[i].tone);
    }
    table_end(&table, "Where the time went");
}

bool picture_timeline(struct page *page, const json_t *root)
{
    struct timeline whole = { root, 0, get_number(root, "application.timeline.duration_s") };
    return page_figure(page, "Timeline", paint_timeline, &whole);
}

/* Starting up and building often dwarf the kernels, which then need a closer look. */
static void show_close_up(struct page *page, const json_t *root)
{
    enum { LAUNCHES = 24 };
    struct timeline stretch = { root, NAN, NAN };
    const json_t *events = get(root, "application.timeline.events");
    size_t seen = 0;
    for (size_t i = json_array_size(events); i-- > 0 && seen < LAUNCHES;) {
        const json_t *event = json_array_get(events, i);
        if (!same(get_string(event, "kind"), "kernel"))
            continue;
        stretch.from_s = fmin(stretch.from_s, get_number(event, "start_s"));
        stretch.to_s = fmax(stretch.to_s, sum_of(event, "start_s duration_s"));
        seen++;
    }
    if (seen > 1 &&
        stretch.to_s - stretch.from_s < get_number(root, "application.timeline.duration_s") / 3)
        page_figure(page, "The last launches, close up", paint_timeline, &stretch);
}

static void show_kernels(struct page *page, const json_t *kernels)
{
    struct table table = { page }, reasons = { page };
    for (size_t i = 0; i < rows_shown(page, json_array_size(kernels)); i++) {
        const json_t *kernel = json_array_get(kernels, i), *profile = get(kernel, "profile");
        double share = get_number(profile, "share");
        table_row(&table, NULL);
        table_kernel(&table, "Kernel", kernel_label(page, kernel), kernel);
        table_bar(&table, "Share", show_percent(share), share, bound_of(kernel)->tone);
        table_bound(&table, kernel);
        table_figure(&table, "In all", show_time(get_number(profile, "total_s")));
        table_figure(&table, "Launches", show_count(get_number(kernel, "launches")));
        table_figure(&table, "Median", show_time(get_number(profile, "median_s")));
        table_fact(&reasons, kernel_label(page, kernel), get_string(profile, "reason"));
    }
    table_end(&table, "Kernels");
    show_rows_left(page, json_array_size(kernels));
    table_end(&reasons, "Timed but not analysed");
}

static void show_shapes(struct page *page, const json_t *kernels)
{
    struct table table = { page };
    size_t i, j;
    const json_t *shape;
    for (i = 0; i < json_array_size(kernels) && i < 10; i++) {
        const json_t *kernel = json_array_get(kernels, i);
        json_array_foreach (get(kernel, "profile.shapes"), j, shape) {
            table_row(&table, NULL);
            table_name(&table, "Kernel", j ? "" : kernel_label(page, kernel));
            table_words(&table, "Shape", shape_words(page, shape));
            table_figure(&table, "Launches", show_count(get_number(shape, "launches")));
            table_figure(&table, "In all", show_time(get_number(shape, "total_s")));
            table_figure(&table, "Median", show_time(get_number(shape, "median_s")));
        }
    }
    if (!table.first)
        return;
    page_fold(page, "Launch shapes", "of the top kernels", false, 0);
    table_end(&table, "");
    page_unfold(page);
}

static void show_transfers(struct page *page, const json_t *application)
{
    struct table table = { page };
    size_t i;
    const json_t *transfer;
    json_array_foreach (get(application, "transfers"), i, transfer) {
        double share = get_number(transfer, "share");
        table_row(&table, NULL);
        table_name(&table, "Kind", get_string(transfer, "kind"));
        table_figure(&table, "Count", show_count(get_number(transfer, "count")));
        table_figure(&table, "Bytes", show_scaled(get_number(transfer, "bytes"), "B"));
        table_figure(&table, "Time", show_time(get_number(transfer, "total_s")));
        table_figure(&table, "Rate", show_scaled(get_number(transfer, "rate"), "B/s"));
        table_bar(&table, "Of the ceiling", show_percent(share), share, "compute");
    }
    table_end(&table, "Transfers");
}

void view_profile(struct page *page, const json_t *root)
{
    const json_t *application = get(root, "application");
    const char *program = path_name(get_string(application, "command.0"));
    show_title(page, root, joined(page, "Profile", " of ", program),
               label_fit(page, list_words(page, get(application, "command"), " "), 900));
    show_verdict(page, application);
    show_findings(page, get(application, "findings"));
    show_parts(page, application);
    if (picture_timeline(page, root))
        show_close_up(page, root);
    show_kernels(page, get(root, "kernels"));
    show_shapes(page, get(root, "kernels"));
    if (json_array_size(get(root, "kernels")))
        picture_roofline(page, root);
    show_transfers(page, application);
    page_notes(page, "Notes", get(application, "notes"));
}

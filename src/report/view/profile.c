#include "report/view/profile.h"

#include "report/plot/canvas.h"
#include "report/plot/timeline.h"
#include "report/view/kernel.h"
#include "report/view/next.h"
#include "report/view/pictures.h"
#include "report/view/terms.h"

static const struct outcome parts[PART_COUNT] = {
    [PART_UNKNOWN] = { "", "no verdict", TONE_PLAIN },
    [PART_KERNELS] = { "kernels", "bound by kernels", TONE_MEMORY },
    [PART_TRANSFERS] = { "transfers", "bound by transfers", TONE_COMPUTE },
    [PART_BUILDS] = { "builds", "bound by builds", TONE_WARN },
    [PART_LAUNCHES] = { "launches", "bound by launches", TONE_LATENCY },
    [PART_HOST] = { "host", "bound by the host", TONE_PLAIN },
};

static void add_heading(struct page *page, const clroof_result *result)
{
    const struct application *run = result->application;
    const struct kernel_profile *top =
        result->kernels.count ? result->kernels.items->profile : NULL;
    g_autofree char *program =
        g_path_get_basename(run->command.count ? *run->command.items : "program");
    const char *command = label_fit(page, list_words(page, " ", &run->command), 900);
    const char *ending =
        either(phrase(page, "ended by signal %s", as_integer(page, run->signal)),
               phrase(page, "exit status %s",
                      as_integer(page, run->exit_status != 0 ? run->exit_status : NAN)));
    page_title(page, (struct title){ phrase(page, "Profile of %s", program),
                                     either(top ? top->device : "", result_device_name(result)),
                                     join(page, "; ", page->detailed ? command : "", ending) });
    const struct outcome *part = &parts[run->verdict.bound];
    page_banner(page, (struct banner){ part->tone, as_time(page, run->wall_s), part->headline,
                                       run->verdict.reason });
    const struct tile tiles[] = {
        { "Launches", as_count(page, run->launches), counted(page, run->waits, "wait") },
        { "Builds", as_count(page, run->builds.count),
          run->builds.repeated > 0 ? counted(page, run->builds.repeated, "repeat") : "" },
        { "Device idle", as_time(page, run->idle.total_s), "between commands" },
    };
    page_tiles(page, tiles, COUNT(tiles));
}

static void add_run_findings(struct page *page, const struct application *run)
{
    page_text(page, TEXT_HEADING, run->findings.count ? "Findings" : "");
    LIST_EACH (finding, &run->findings) {
        struct diagnostic diagnostic = { .rule = finding->rule,
                                         .message = finding->message,
                                         .help = finding->help };
        const char *gain = finding->speedup >= 1.005 ? as_ratio(page, finding->speedup) : "";
        diagnostic.gain = phrase(page, "up to %s faster", gain);
        LIST_ADD(&page->arena, &diagnostic.notes,
                 phrase(page, "without it the run is at most %s faster", gain));
        page_diagnostic(page, &diagnostic);
    }
}

static void add_parts(struct page *page, const struct application *run)
{
    struct table table = { page, "Where the time went" };
    for (enum time_part part = PART_KERNELS; part < PART_COUNT; part++) {
        double seconds = judged_part(run, part), share = seconds / judged_whole(run);
        if (isnan(seconds))
            continue;
        table_row(&table, part == run->verdict.bound ? ROW_STRONG : ROW_PLAIN);
        table_label(&table, "", parts[part].brief);
        table_bar(&table, "", as_time(page, seconds), share, parts[part].tone);
        table_figure(&table, "", as_percent(page, share));
    }
    table_end(&table);
    page_text(page, TEXT_CAPTION,
              phrase(page, "besides, the host takes %s to start up and %s to end",
                     as_time(page, run->startup_s), as_time(page, run->shutdown_s)));
}

static bool draw_timeline(struct page *page, const clroof_result *result)
{
    if (!result->application)
        return false;
    const struct event_timeline *timeline = &result->application->timeline;
    struct stretch whole = { timeline, &result->kernels, 0, timeline->duration_s };
    return page_figure(page, (struct figure){ "Timeline", paint_timeline, &whole });
}

/* Starting up and building often dwarf the kernels, which then need a closer look. */
static void draw_close_up(struct page *page, const clroof_result *result)
{
    enum { LAUNCHES = 24 };
    const struct event_timeline *timeline = &result->application->timeline;
    struct stretch last = { timeline, &result->kernels, NAN, NAN };
    size_t seen = 0;
    for (size_t i = timeline->events.count; i-- > 0 && seen < LAUNCHES;) {
        const struct timeline_event *event = &timeline->events.items[i];
        if (event->kind != EVENT_KERNEL)
            continue;
        last.from_s = fmin(last.from_s, event->start_s);
        last.to_s = fmax(last.to_s, event->start_s + event->duration_s);
        seen++;
    }
    if (seen > 1 && last.to_s - last.from_s < timeline->duration_s / 3)
        page_figure(page, (struct figure){ "The last launches, close up", paint_timeline, &last });
}

static void add_totals(struct table *table, double launches, double median_s, double total_s)
{
    table_figure(table, "launches", as_count(table->page, launches));
    table_figure(table, "median", as_time(table->page, median_s));
    table_figure(table, "total", as_time(table->page, total_s));
}

static void add_kernels(struct page *page, const kernel_list *kernels)
{
    struct table table = { page, "Kernels", .lead = 15 };
    LIST_EACH (kernel, kernels) {
        const struct kernel_profile *profile = kernel->profile;
        if (!profile)
            continue;
        table_row(&table, ROW_PLAIN);
        table_kernel(&table, "kernel", kernel_label(page, kernel), kernel);
        add_totals(&table, kernel->launches, profile->median_s, profile->total_s);
        table_bar(&table, "share", as_percent(page, profile->share), profile->share,
                  outcome_of(kernel)->tone);
        table_outcome(&table, kernel);
    }
    table_end(&table);
}

/* Of the kernels that matter, and ran at several sizes. */
static void add_shapes(struct page *page, const kernel_list *kernels)
{
    struct table table = { page, "Launch sizes" };
    LIST_EACH (kernel, kernels) {
        const struct kernel_profile *profile = kernel->profile;
        if (!profile || !(profile->shape_count > 1) || profile->share < 0.05)
            continue;
        size_t shown = MIN(profile->shapes.count, page->detailed ? 16 : 3);
        for (const struct shape_total *shape = profile->shapes.items; shown-- > 0; shape++) {
            table_row(&table, ROW_PLAIN);
            table_name(&table, "kernel",
                       shape > profile->shapes.items
                           ? ""
                           : phrase(page, "%s (%s)", kernel_label(page, kernel),
                                    counted(page, profile->shape_count, "size")));
            table_name(&table, "size",
                       join(page, " in ", either(sizes_words(page, &shape->global), "others"),
                            sizes_words(page, &shape->local)));
            add_totals(&table, shape->launches, shape->median_s, shape->total_s);
        }
    }
    table_end(&table);
}

static void add_transfers(struct page *page, const struct application *run)
{
    struct table table = { page, "Transfers" };
    LIST_EACH (transfer, &run->transfers) {
        table_row(&table, ROW_PLAIN);
        table_label(&table, "transfer", WORD(event_kind, transfer->kind));
        table_figure(&table, "count", as_count(page, transfer->count));
        table_figure(&table, "size", as_scaled(page, transfer->bytes, "B"));
        table_figure(&table, "total", as_time(page, transfer->total_s));
        table_figure(&table, "rate", as_scaled(page, transfer->rate, "B/s"));
        table_figure(&table, "ceiling", as_scaled(page, transfer->peak, "B/s"));
        table_bar(&table, "share", as_percent(page, transfer->share), transfer->share,
                  TONE_COMPUTE);
    }
    table_end(&table);
}

static const char *const memory_names[MEMORY_KINDS] = {
    [MEMORY_UNKNOWN] = "other",
    [MEMORY_BUFFER] = "buffers",
    [MEMORY_HOST_BUFFER] = "host buffers",
    [MEMORY_IMAGE] = "images",
    [MEMORY_SVM] = "SVM",
    [MEMORY_DEVICE] = "device USM",
    [MEMORY_SHARED] = "shared USM",
    [MEMORY_HOST] = "host USM",
    [MEMORY_SYSTEM] = "system memory",
};

static void add_memory_rows(struct table *table, const char *name, const memory_list *memory)
{
    struct page *page = table->page;
    LIST_EACH (total, memory) {
        bool moved = total->transfers > 0;
        table_row(table, ROW_PLAIN);
        table_name(table, "kernel", total == memory->items ? name : "");
        table_label(table, "lies in", memory_names[total->kind]);
        table_figure(table, "size", as_scaled(page, total->bytes, "B"));
        table_figure(table, "transfers", as_count(page, total->transfers));
        table_figure(table, "moved", moved ? as_scaled(page, total->moved_bytes, "B") : "");
        table_figure(table, "took", moved ? as_time(page, total->moved_s) : "");
    }
}

/* A terminal is spared this where plain OpenCL keeps all its data in buffers and images. */
static void add_memory(struct page *page, const clroof_result *result)
{
    const memory_list *whole = &result->application->memory;
    bool telling = page->detailed;
    LIST_EACH (total, whole)
        telling |= total->kind >= MEMORY_SVM;
    LIST_EACH (kernel, &result->kernels)
        telling |= kernel->profile && kernel->profile->origin == FORM_IL;
    if (!telling)
        return;
    struct table table = { page, "Where the data lies", .lead = 24 };
    add_memory_rows(&table, "(whole program)", whole);
    LIST_EACH (kernel, &result->kernels)
        if (kernel->profile)
            add_memory_rows(&table, kernel_label(page, kernel), &kernel->profile->memory);
    table_end(&table);
}

static void add_builds_and_gaps(struct page *page, const struct application *run)
{
    struct table table = { page, "Builds and gaps" };
    double deferred_s = run->builds.deferred_s > 0 ? run->builds.deferred_s : NAN;
    table_fact(&table, "builds",
               join(page, ", ",
                    phrase(page, "%s in %s", as_count(page, run->builds.count),
                           as_time(page, run->builds.total_s)),
                    phrase(page, "~%s of it at first launches", as_time(page, deferred_s))));
    const struct idle_gap *gap = run->idle.gaps.items;
    if (run->idle.gaps.count)
        table_fact(&table, "idle",
                   phrase(page, "%s in %s; the longest is %s (%s), between %s and %s",
                          as_time(page, run->idle.total_s), counted(page, run->idle.count, "gap"),
                          as_time(page, gap->duration_s),
                          either(parts[gap->cause].brief, "unknown"), gap->after, gap->before));
    table_end(&table);
}

static void add_unanalysed(struct page *page, const kernel_list *kernels)
{
    string_map excuses = { 0 };
    LIST_EACH (kernel, kernels) {
        if (!kernel->profile || kernel->profile->analysed)
            continue;
        LIST_ADD(&page->arena, &excuses, { kernel->name, kernel->profile->reason });
        if (!page_section(page, kernel))
            add_replayed(page, kernel);
    }
    add_excuses(page, "not analysed", &excuses, 3);
}

static void show_profile(struct page *page, const clroof_result *result)
{
    const struct application *run = result->application;
    if (!run)
        return;
    add_heading(page, result);
    if (page->detailed) {
        add_first_steps(page, result);
        add_run_findings(page, run);
    }
    if (result->kernels.count || run->transfers.count) {
        add_parts(page, run);
        if (draw_timeline(page, result))
            draw_close_up(page, result);
        add_kernels(page, &result->kernels);
        add_shapes(page, &result->kernels);
        if (result->kernels.count)
            draw_roofline(page, result);
        add_transfers(page, run);
        add_memory(page, result);
        add_builds_and_gaps(page, run);
    }
    if (!page->detailed)
        add_run_findings(page, run);
    add_notes(page, "note", &run->notes);
    add_unanalysed(page, &result->kernels);
}

const struct view profile_view = { show_profile, draw_timeline, SECTIONS_ALWAYS, add_first_steps };

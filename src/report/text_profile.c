/* An application: its verdict, where its time went, its kernels, and then the top ones in full. */
#include <math.h>
#include <string.h>

#include "base/units.h"
#include "report/terminal.h"

enum { KERNELS_SHOWN = 15, SHAPES_SHOWN = 3, NAME_COLUMNS = 30, BAR_COLUMNS = 30 };

/* Ends the paragraph that `text` holds, and empties it. */
static void paragraph(struct text *out, const char *lead, struct text *text)
{
    terminal_paragraph(out, lead, text_view(text));
    text_free(text);
}

static void add_heading(struct text *out, const json_t *root, const clroof_style *style)
{
    const json_t *application = get(root, "application");
    const char *program = get_string(application, "command.0"), *slash = strrchr(program, '/');
    const char *device = get_string(root, "kernels.0.profile.device");
    text_add(out, "\n");
    terminal_strong(out, slash ? slash + 1 : program, style);
    text_add(out, *device ? " on " : "");
    terminal_plain(out, device);
    if (get_integer(application, "exit_status"))
        text_printf(out, ": exit status %lld", (long long)get_integer(application, "exit_status"));
    text_add(out, "\n\n");

    struct text lead = { 0 }, verdict = { 0 };
    const char *bound = get_string(application, "verdict.bound");
    text_printf(&lead, "  %s   ", show_time(get_number(application, "wall_s")).s);
    if (same(bound, "unknown"))
        text_add(&verdict, "no verdict");
    else
        text_printf(&verdict, "bound by %s%s", same(bound, "host") ? "the " : "", bound);
    text_printf(&verdict, ": %s", get_string(application, "verdict.reason"));
    paragraph(out, text_view(&lead), &verdict);
    text_free(&lead);
}

static void add_parts(struct text *out, const json_t *application)
{
    static const char *const parts[][2] = { { "kernels", "time.kernels_s" },
                                            { "transfers", "time.transfers_s" },
                                            { "builds", "time.builds_s" },
                                            { "launches", "time.launches_s" },
                                            { "host", "time.host_s" } };
    text_add(out, "\n");
    for (size_t i = 0; i < COUNT(parts); i++) {
        double seconds = get_number(application, parts[i][1]);
        double share = seconds / get_number(application, "wall_s");
        size_t bar = (size_t)lround(fmin(fmax(share, 0), 1) * BAR_COLUMNS);
        text_printf(out, "  %-11s", parts[i][0]);
        text_repeat(out, '#', bar);
        text_repeat(out, ' ', BAR_COLUMNS - bar);
        text_printf(out, "%10s %7s\n", show_time(seconds).s, show_percent(share).s);
    }
}

static void add_row(struct text *out, const char *name, const json_t *figures, double launches)
{
    struct text cell = { 0 };
    size_t length = strlen(name);
    /* Long names tend to differ at their ends. */
    if (length > NAME_COLUMNS)
        text_printf(&cell, "%.9s...%s", name, name + length - (NAME_COLUMNS - 12));
    else
        text_add(&cell, name);
    text_add(out, "  ");
    terminal_plain(out, text_view(&cell));
    text_repeat(out, ' ', NAME_COLUMNS - cell.length);
    text_free(&cell);
    text_printf(out, "%9s%10s%10s", show_count(launches).s,
                show_time(get_number(figures, "median_s")).s,
                show_time(get_number(figures, "total_s")).s);
}

static void add_sizes(struct text *out, const json_t *sizes)
{
    for (size_t i = 0; i < json_array_size(sizes); i++)
        text_printf(out, "%s%lld", i ? "x" : "",
                    (long long)get_integer(json_array_get(sizes, i), ""));
}

static void add_shapes(struct text *out, const json_t *profile)
{
    int64_t count = get_integer(profile, "shape_count");
    for (size_t i = 0; i < json_array_size(get(profile, "shapes")) && i < SHAPES_SHOWN; i++) {
        const json_t *shape = json_array_get(get(profile, "shapes"), i);
        struct text name = { 0 };
        text_add(&name, get(shape, "global.0") ? "  " : "  other sizes");
        add_sizes(&name, get(shape, "global"));
        text_add(&name, get(shape, "local.0") ? " in " : "");
        add_sizes(&name, get(shape, "local"));
        add_row(out, text_view(&name), shape, get_number(shape, "launches"));
        text_add(out, "\n");
        text_free(&name);
    }
    if (count > SHAPES_SHOWN)
        text_printf(out, "    and %lld more sizes\n", (long long)count - SHAPES_SHOWN);
}

static void add_kernel_table(struct text *out, const json_t *kernels)
{
    size_t count = json_array_size(kernels);
    if (count)
        text_printf(out, "\n  %-*s%9s%10s%10s%6s\n", NAME_COLUMNS, "kernel", "launches", "median",
                    "total", "share");
    for (size_t i = 0; i < count && i < KERNELS_SHOWN; i++) {
        const json_t *kernel = json_array_get(kernels, i), *profile = get(kernel, "profile");
        double share = get_number(profile, "share");
        add_row(out, get_string(kernel, "name"), profile, get_number(kernel, "launches"));
        text_printf(out, "%6s", isnan(share) ? "" : share < 0.001 ? "0%" : show_percent(share).s);
        if (get_flag(profile, "analysed")) {
            text_add(out, " ");
            terminal_plain(out, get_string(kernel, "verdict.bound"));
        }
        text_add(out, "\n");
        if (get_integer(profile, "shape_count") > 1 && !(share < 0.05))
            add_shapes(out, profile);
    }
    if (count > KERNELS_SHOWN)
        text_printf(out, "  and %zu more; --json lists all\n", count - KERNELS_SHOWN);
}

static void add_transfers(struct text *out, const json_t *transfers)
{
    size_t i;
    const json_t *transfer;
    if (json_array_size(transfers))
        text_printf(out, "\n  %-9s%8s%10s%10s%12s\n", "transfer", "count", "size", "total", "rate");
    json_array_foreach (transfers, i, transfer) {
        const char *kind = get_string(transfer, "kind");
        text_add(out, "  ");
        terminal_plain(out, kind);
        text_repeat(out, ' ', strlen(kind) < 9 ? 9 - strlen(kind) : 0);
        text_printf(out, "%8s%10s%10s%12s", show_count(get_number(transfer, "count")).s,
                    show_scaled(get_number(transfer, "bytes"), "B").s,
                    show_time(get_number(transfer, "total_s")).s,
                    show_scaled(get_number(transfer, "rate"), "B/s").s);
        if (!isnan(get_number(transfer, "share")))
            text_printf(out, "  %s of %s", show_percent(get_number(transfer, "share")).s,
                        show_scaled(get_number(transfer, "peak"), "B/s").s);
        text_add(out, "\n");
    }
}

static void add_builds_and_gaps(struct text *out, const json_t *application)
{
    struct text line = { 0 };
    const json_t *builds = get(application, "builds"), *gap = get(application, "idle.gaps.0");
    text_printf(&line, "%s in %s", show_count(get_number(builds, "count")).s,
                show_time(get_number(builds, "total_s")).s);
    if (get_number(builds, "deferred_s") > 0)
        text_printf(&line, ", ~%s of it at first launches",
                    show_time(get_number(builds, "deferred_s")).s);
    text_add(out, "\n");
    paragraph(out, "  builds     ", &line);
    if (!gap)
        return;
    text_printf(&line, "%s in %s gaps; the longest is %s (%s), between %s and %s",
                show_time(get_number(application, "idle.total_s")).s,
                show_count(get_number(application, "idle.count")).s,
                show_time(get_number(gap, "duration_s")).s, get_string(gap, "cause"),
                get_string(gap, "after"), get_string(gap, "before"));
    paragraph(out, "  idle       ", &line);
}

static void add_findings(struct text *out, const json_t *application)
{
    size_t i;
    const json_t *item;
    struct text line = { 0 };
    json_array_foreach (get(application, "findings"), i, item) {
        text_add(out, "\n");
        text_printf(&line, "%s [%s]", get_string(item, "message"), get_string(item, "rule"));
        paragraph(out, "warning: ", &line);
        if (get_number(item, "speedup") >= 1.005)
            text_printf(out, "   note: without it the run is at most %sx faster\n",
                        show_number(get_number(item, "speedup")).s);
        terminal_paragraph(out, "   help: ", get_string(item, "help"));
    }
    json_array_foreach (get(application, "notes"), i, item) {
        text_add(out, "\n");
        terminal_paragraph(out, "note: ", get_string(item, ""));
    }
}

/* Kernels with one reason are named together, where the first of them stands. */
static void add_reason(struct text *out, const json_t *kernels, size_t first)
{
    const char *reason = get_string(json_array_get(kernels, first), "profile.reason");
    struct text line = { 0 };
    size_t i, count = 0;
    const json_t *kernel;
    json_array_foreach (kernels, i, kernel) {
        if (!same(get_string(kernel, "profile.reason"), reason))
            continue;
        if (i < first)
            return;
        if (count++ < 3)
            text_printf(&line, "%s%s", count > 1 ? ", " : "", get_string(kernel, "name"));
    }
    if (count > 3)
        text_printf(&line, " and %zu more", count - 3);
    text_printf(&line, ": not analysed: %s", reason);
    text_add(out, "\n");
    paragraph(out, "note: ", &line);
}

static void add_replayed(struct text *out, const json_t *kernel)
{
    const json_t *replayed = get(kernel, "profile.replayed");
    struct text line = { 0 };
    text_printf(&line, "launch %lld of %lld", (long long)get_integer(replayed, "launch"),
                (long long)get_integer(kernel, "launches"));
    if (!isnan(get_number(replayed, "time_s")))
        text_printf(&line, ", which took %s in the program",
                    show_time(get_number(replayed, "time_s")).s);
    if (*get_string(replayed, "saved"))
        text_printf(&line, "; saved as %s", get_string(replayed, "saved"));
    paragraph(out, "replayed: ", &line);
}

void text_profile(struct text *out, const json_t *root, const clroof_style *style)
{
    const json_t *application = get(root, "application"), *kernels = get(root, "kernels"), *kernel;
    add_heading(out, root, style);
    if (json_array_size(kernels) || get(application, "transfers.0")) {
        add_parts(out, application);
        add_kernel_table(out, kernels);
        add_transfers(out, get(application, "transfers"));
        add_builds_and_gaps(out, application);
    }
    add_findings(out, application);
    size_t i;
    json_array_foreach (kernels, i, kernel) {
        if (get_flag(kernel, "profile.analysed")) {
            text_add(out, "\n");
            text_repeat(out, '-', COLUMNS);
            text_add(out, "\n");
            add_replayed(out, kernel);
            text_kernel(out, root, kernel, style);
        } else if (*get_string(kernel, "profile.reason")) {
            add_reason(out, kernels, i);
            if (*get_string(kernel, "profile.replayed.saved"))
                add_replayed(out, kernel);
        }
    }
}

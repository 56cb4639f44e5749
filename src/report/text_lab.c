/* A lab for the terminal: one table, and then a sentence or two on each step. */
#include <math.h>
#include <stdio.h>
#include <string.h>

#include "base/units.h"
#include "report/terminal.h"

static struct shown formatted(const char *format, double value)
{
    struct shown shown = { "-" };
    if (isfinite(value))
        snprintf(shown.s, sizeof shown.s, format, value);
    return shown;
}

static const char *or_dash(const struct shown *shown)
{
    return same(shown->s, "unknown") || starts_with(shown->s, "unknown ") ? "-" : shown->s;
}

static void add_padded(struct text *out, const char *string, size_t width)
{
    size_t start = out->length;
    terminal_plain(out, string);
    text_repeat(out, ' ', out->length - start < width ? width - (out->length - start) : 0);
}

/* A step with no analysis has no verdict, which differs from one that the evidence left open. */
static const char *verdict_of(const json_t *entry)
{
    const char *bound = get_string(entry, "verdict.bound");
    bool open = same(bound, "unknown") || !*bound;
    if (open && (!*get_string(entry, "verdict.reason") || isnan(get_number(entry, "step.rate"))))
        return "-";
    return same(bound, "local-memory") ? "local" : bound;
}

static void add_row(struct text *out, const json_t *entry)
{
    const json_t *step = get(entry, "step");
    add_padded(out, get_string(entry, "name"), 17);
    if (!same(get_string(entry, "status"), "ok")) {
        text_add(out, " ");
        terminal_plain(out, get_string(entry, "status"));
        text_add(out, "\n");
        return;
    }
    const char *unit = get_string(step, "unit");
    unit = same(unit, "FLOP/s") ? "FLOP/s" : same(unit, "key/s") ? "key/s" : "B/s";
    struct shown time = show_time(get_number(entry, "time.median_s"));
    struct shown rate = show_scaled(get_number(step, "rate"), unit);
    struct shown share = show_percent(get_number(step, "share"));
    double error = get_number(step, "error");
    text_printf(out, "%8s %12s %5s%s ", or_dash(&time), or_dash(&rate), or_dash(&share),
                same(get_string(step, "ceiling"), "cache") ? "c" : " ");
    add_padded(out, verdict_of(entry), 8);
    text_printf(out, " %8s %7s %8s\n", formatted("~%.0f%%", 100 * get_number(step, "coalescing")).s,
                formatted("~%.1fx", get_number(step, "conflicts")).s,
                error == 0 ? "exact" : formatted("%.1e", error).s);
}

static void add_details(struct text *out, const json_t *entry, const json_t *root)
{
    const json_t *step = get(entry, "step"), *item, *main = get(entry, "main");
    size_t i;
    if (get_integer(step, "size") != get_integer(root, "lab.size"))
        text_printf(out, " Size %lld.", (long long)get_integer(step, "size"));
    if (*get_string(step, "effect"))
        text_printf(out, " %s", get_string(step, "effect"));
    json_array_foreach (get(step, "parts"), i, item)
        text_printf(out, "%s %s %s%s", i ? "," : " Time in", get_string(item, "name"),
                    show_time(get_number(item, "median_s")).s,
                    i + 1 == json_array_size(get(step, "parts")) ? "." : "");
    if (same(get_string(step, "ceiling"), "int32") && get(main, "roofline.intensity"))
        text_printf(out, " Kernel `%s` does %s at %s operations a byte.", get_string(main, "name"),
                    show_scaled(get_number(main, "roofline.rate"), "OP/s").s,
                    show_number(get_number(main, "roofline.intensity")).s);
    if (*get_string(entry, "error"))
        text_printf(out, " Failed: %s", get_string(entry, "error"));
    json_array_foreach (get(entry, "notes"), i, item)
        if (starts_with(get_string(item, ""), "not analysed"))
            text_printf(out, " Note: %s.", get_string(item, ""));
}

static void add_story(struct text *out, const json_t *entry, const json_t *root)
{
    struct text lead = { 0 }, story = { 0 };
    add_padded(&lead, get_string(entry, "name"), 17);
    text_add(&story, get_string(entry, "step.change"));
    add_details(&story, entry, root);
    terminal_paragraph(out, text_view(&lead), text_view(&story));
    text_free(&lead);
    text_free(&story);
}

static bool any_step(const json_t *root, const char *path, const char *value)
{
    size_t i;
    const json_t *entry;
    json_array_foreach (get(root, "kernels"), i, entry)
        if (value ? same(get_string(entry, path), value) : *get_string(entry, path) != '\0')
            return true;
    return false;
}

static void add_ceilings(struct text *key, const json_t *root)
{
    static const char *const meanings[][3] = {
        { "fp32", "roof.flops.fp32", "FLOP/s" },
        { "fp64", "roof.flops.fp64", "FLOP/s" },
        { "dram", "roof.bandwidth.dram", "B/s" },
    };
    for (size_t i = 0; i < COUNT(meanings); i++)
        if (any_step(root, "step.ceiling", meanings[i][0]))
            text_printf(key, "The %s roof is %s. ", meanings[i][0],
                        show_scaled(get_number(root, meanings[i][1]), meanings[i][2]).s);
    if (any_step(root, "step.ceiling", "cache"))
        text_add(key, "A `c` marks a share of the cache that holds the data. ");
    if (any_step(root, "step.ceiling", "product"))
        text_add(key, "A factorisation's roof is the product's rate. ");
    if (any_step(root, "step.ceiling", "int32"))
        text_add(key, "The roof is the integer roofline, for the main kernel. ");
}

static void add_key(struct text *out, const json_t *root)
{
    struct text key = { 0 };
    if (json_is_object(get(root, "roof")))
        add_ceilings(&key, root);
    if (any_step(root, "main.name", NULL))
        text_add(&key, "A step of several launches shows the analysis of its main one. ");
    size_t i;
    const json_t *entry;
    json_array_foreach (get(root, "kernels"), i, entry) {
        if (*get_string(entry, "access.model")) {
            text_printf(&key, "Accesses follow the `%s` model. ",
                        get_string(entry, "access.model"));
            break;
        }
    }
    text_printf(&key, "The error is %s.", get_string(root, "lab.error_means"));
    terminal_paragraph(out, "", text_view(&key));
    text_free(&key);
}

static void add_notes(struct text *out, const json_t *lab)
{
    size_t i;
    const json_t *item, *skipped = get(lab, "skipped");
    struct text line = { 0 };
    /* Neighbours that share a reason share a line. */
    json_array_foreach (skipped, i, item) {
        const char *reason = get_string(item, "reason");
        text_printf(&line, "%s%s", line.length ? ", " : "", get_string(item, "name"));
        if (same(reason, get_string(json_array_get(skipped, i + 1), "reason")))
            continue;
        text_printf(&line, ": %s", reason);
        terminal_paragraph(out, "skipped: ", text_view(&line));
        text_free(&line);
    }
    text_free(&line);
    json_array_foreach (get(lab, "notes"), i, item)
        terminal_paragraph(out, "note: ", get_string(item, ""));
}

static void add_run(struct text *out, const json_t *root, const clroof_style *style)
{
    terminal_strong(out, get_string(root, "lab.title"), style);
    struct text line = { 0 };
    text_printf(&line, "on %s; %s is %lld", get_string(root, "device.name"),
                get_string(root, "lab.size_means"), (long long)get_integer(root, "lab.size"));
    text_add(out, "\n");
    terminal_paragraph(out, "", text_view(&line));
    text_free(&line);
    text_printf(out, "\n%-17s%8s %12s %5s  %-8s %8s %7s %8s\n", "step", "time", "rate", "roof",
                "verdict", "coalesce", "banks", "error");
    size_t i;
    const json_t *entry, *kernels = get(root, "kernels");
    json_array_foreach (kernels, i, entry)
        add_row(out, entry);
    text_add(out, "\n");
    json_array_foreach (kernels, i, entry)
        add_story(out, entry, root);
    text_add(out, "\n");
    add_key(out, root);
    add_notes(out, get(root, "lab"));
}

static void add_paths(struct text *out, const char *lead, const json_t *paths)
{
    size_t i;
    const json_t *path;
    json_array_foreach (paths, i, path) {
        text_add(out, lead);
        terminal_plain(out, get_string(path, ""));
        text_add(out, "\n");
    }
}

void text_lab(struct text *out, const json_t *root, const clroof_style *style)
{
    size_t i;
    const json_t *lab;
    json_array_foreach (get(root, "labs"), i, lab) {
        add_padded(out, get_string(lab, "name"), 11);
        terminal_paragraph(out, "", get_string(lab, "title"));
    }
    if (get(root, "labs"))
        text_add(out, "\n`clroof lab NAME` runs one; add `--export FOLDER` for its files.\n");
    add_paths(out, "wrote ", get(root, "exported"));
    add_paths(out, "kept  ", get(root, "kept"));
    if (get(root, "exported"))
        text_add(out, "\nEdit them, and run the lab with `--from` and the same folder.\n");
    if (get(root, "lab"))
        add_run(out, root, style);
}

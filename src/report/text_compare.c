/* What changed between two results, in the terminal. */
#include <math.h>

#include "base/units.h"
#include "report/text_checks.h"

static struct shown show_figure(double value)
{
    return value == floor(value) || value >= 1000 ? show_count(value) : show_number(value);
}

static void add_counts(struct text *out, const json_t *comparison)
{
    size_t i;
    json_t *count;
    json_array_foreach (get(comparison, "counts"), i, count) {
        struct text name = { 0 };
        terminal_plain(&name, get_string(count, "name"));
        text_printf(out, "    %-24s %9s -> %s\n", text_view(&name),
                    show_figure(get_number(count, "old")).s,
                    show_figure(get_number(count, "new")).s);
        text_free(&name);
    }
}

static void add_kernel(struct text *out, const json_t *kernel, const clroof_style *style)
{
    const json_t *comparison = get(kernel, "comparison");
    const char *change = get_string(comparison, "change");
    const char *old = get_string(comparison, "old_bound"),
               *now = get_string(comparison, "new_bound");
    struct text line = { 0 };
    text_printf(&line, "%s%s", get_string(kernel, "name"),
                json_object_size(get(kernel, "params")) ? " " : "");
    add_params(&line, get(kernel, "params"), true);
    text_printf(&line, ": %s", same(change, "cannot-tell") ? "cannot tell" : change);
    if (same(get_string(comparison, "basis"), "time"))
        text_printf(&line, ", %s -> %s", show_time(get_number(comparison, "old_s")).s,
                    show_time(get_number(comparison, "new_s")).s);
    bool strong = get_flag(comparison, "regression") && style->colour;
    text_add(&line, get_flag(comparison, "regression") ? " [regression]" : "");
    text_add(out, strong ? "\n\033[1m" : "\n");
    add_folded(out, "  ", &line);
    text_add(out, strong ? "\033[0m" : "");
    terminal_paragraph(out, "    ", get_string(comparison, "reason"));
    if (*old && *now && !same(old, now) &&
        isfinite(get_number(comparison, "old_s") + get_number(comparison, "new_s"))) {
        text_printf(&line, "The bound was %s, and is %s.", old, now);
        add_folded(out, "    ", &line);
    }
    add_counts(out, comparison);
}

void text_compare(struct text *out, const json_t *root, const clroof_style *style)
{
    struct text line = { 0 };
    int64_t regressions = get_integer(root, "compare.regressions");
    size_t i, count = json_array_size(get(root, "kernels"));
    text_printf(&line, "%lld regression%s beyond %s in %zu kernel%s on %s", (long long)regressions,
                regressions == 1 ? "" : "s", show_percent(get_number(root, "compare.threshold")).s,
                count, count == 1 ? "" : "s", get_string(root, "device.name"));
    add_folded(out, "", &line);
    json_t *kernel;
    json_array_foreach (get(root, "kernels"), i, kernel)
        add_kernel(out, kernel, style);
    add_result_notes(out, root);
}

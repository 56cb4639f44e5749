/* One kernel in the terminal: the verdict, then the evidence, then the findings. */
#include <math.h>

#include "base/units.h"
#include "result/finding.h"
#include "report/terminal.h"
#include "report/text_roofline.h"

enum { BAR = 30 };

static void add_sizes(struct text *out, const json_t *sizes)
{
    for (size_t i = 0; i < json_array_size(sizes); i++)
        text_printf(out, "%s%.0f", i ? "x" : "", json_number_value(json_array_get(sizes, i)));
}

static void show_title(struct text *out, const json_t *root, const json_t *kernel)
{
    struct text title = { 0 };
    const json_t *device = get(kernel, "device") ? get(kernel, "device") : get(root, "device");
    text_printf(&title, "%s on %s", get_string(kernel, "name"), get_string(device, "name"));
    if (json_array_size(get(kernel, "launch.global"))) {
        text_add(&title, ": ");
        add_sizes(&title, get(kernel, "launch.global"));
        text_add(&title, ends_with(text_view(&title), ": 1") ? " item" : " items");
    }
    if (json_array_size(get(kernel, "launch.local"))) {
        text_add(&title, " in groups of ");
        add_sizes(&title, get(kernel, "launch.local"));
    }
    terminal_paragraph(out, "", text_view(&title));
    text_free(&title);
}

static const char *headline_for(const json_t *verdict)
{
    static const char *const headlines[][2] = {
        { "memory", "bound by global memory" },
        { "local-memory", "bound by local memory" },
        { "compute", "bound by arithmetic" },
        { "balanced", "balanced between memory and arithmetic" },
        { "latency", "bound by latency" },
        { "launch", "bound by the launch" },
    };
    for (size_t i = 0; i < COUNT(headlines); i++)
        if (same(get_string(verdict, "bound"), headlines[i][0]))
            return headlines[i][1];
    return "bound unknown";
}

static void show_verdict(struct text *out, const json_t *kernel, const clroof_style *style)
{
    const json_t *verdict = get(kernel, "verdict");
    double fix = get_number(kernel, "findings.0.speedup"), gain = get_number(verdict, "gain");
    text_printf(out, "\n  %-9s ", show_time(get_number(kernel, "time.median_s")).s);
    terminal_strong(out, headline_for(verdict), style);
    if (fix >= LEAST_GAIN)
        text_printf(out, "; one fix makes it %.2gx faster", fix);
    else if (gain >= LEAST_GAIN)
        text_printf(out, "; at best %sx faster", show_number(gain).s);
    text_add(out, "\n");
    terminal_paragraph(out, "            ", get_string(verdict, "reason"));
}

static void show_bar(struct text *out, const char *label, double seconds, double longest)
{
    size_t length = seconds > 0 ? (size_t)fmax(1, fmin(BAR, round(BAR * seconds / longest))) : 0;
    text_printf(out, "  %-13s ", label);
    text_repeat(out, '#', length);
    text_printf(out, "%*s%9s", (int)(BAR - length), "", show_time(seconds).s);
}

static void show_times(struct text *out, const json_t *kernel)
{
    static const char *const rows[][2] = { { "control", "rewritten" },
                                           { "memory", "memory only" },
                                           { "global", " global only" },
                                           { "math", "math only" },
                                           { "empty", "empty" } };
    const json_t *variants = get(kernel, "variants");
    double full = get_number(kernel, "time.median_s"), spread = get_number(kernel, "time.spread");
    text_add(out, "\n");
    show_bar(out, "kernel", full, full);
    text_printf(out, "  +-%s, %lld runs%s\n", show_percent(spread).s,
                (long long)get_integer(kernel, "time.samples"),
                get_flag(kernel, "time.cold") ? ", cold" : "");
    bool local = get_number(kernel, "work.local_load_bytes") > 0 ||
                 get_number(kernel, "work.local_store_bytes") > 0;
    for (size_t i = 0; i < COUNT(rows); i++) {
        const json_t *variant = get(variants, rows[i][0]);
        double seconds = get_number(variant, "median_s");
        bool aside = *get_string(variant, "set_aside");
        if ((isnan(seconds) && !aside) || (same(rows[i][0], "global") && !local) ||
            (same(rows[i][0], "control") && fabs(seconds / full - 1) < 0.1))
            continue;
        show_bar(out, rows[i][1], seconds, full);
        text_add(out, !aside ? "\n" : isnan(seconds) ? "  failed\n" : "  slower: set aside\n");
    }
}

static void show_rate(struct text *out, const char *label, double rate, double peak,
                      const char *unit, const char *amount)
{
    char rates[100];
    if (isnan(rate) || isnan(peak))
        snprintf(rates, sizeof rates, "%s%s", isnan(rate) ? "ceiling " : "",
                 show_scaled(isnan(rate) ? peak : rate, unit).s);
    else
        snprintf(rates, sizeof rates, "%s of %s", show_scaled(rate, unit).s,
                 show_scaled(peak, unit).s);
    text_printf(out, "  %-13s %-28s %4s  %s\n", label, rates,
                isnan(rate / peak) ? "" : show_percent(rate / peak).s, amount);
}

static void show_ceilings(struct text *out, const json_t *roofline)
{
    char amount[100], label[32];
    double measured = get_flag(roofline, "projected") ? NAN : 1;
    size_t i;
    const json_t *level;
    text_add(out, "\n");
    json_array_foreach (get(roofline, "levels"), i, level) {
        const char *name = get_string(level, "name");
        double bytes = get_number(level, "bytes");
        if (!(bytes > 0) ||
            (same(name, "requested") && bytes < 2 * get_number(roofline, "levels.0.bytes")))
            continue;
        snprintf(amount, sizeof amount, "%s %s", show_scaled(bytes, "B").s,
                 i == 0 ? "moved" : "asked for");
        snprintf(label, sizeof label, "%s",
                 same(name, "dram")    ? "DRAM"
                 : same(name, "cache") ? "cache"
                 : same(name, "local") ? "local memory"
                                       : "with rereads");
        show_rate(out, label, measured * get_number(level, "rate"), get_number(level, "peak"),
                  "B/s", amount);
    }
    const char *kind = get_string(roofline, "kind");
    bool integer = same(kind, "int32");
    snprintf(amount, sizeof amount, "%s%s",
             show_scaled(get_number(roofline, "operations"), integer ? "IOP" : "FLOP").s,
             integer ? ", no floating point" : "");
    if (get_number(roofline, "operations") > 0 && has_word("fp16 fp32 fp64 int32", kind))
        show_rate(out, kind, measured * get_number(roofline, "rate"),
                  get_number(roofline, "mix_peak"), integer ? "IOP/s" : "FLOP/s", amount);
}

static void show_group(struct text *out, const char *label, const json_t *work,
                       const char *const keys[][2], const char *unit)
{
    struct text list = { 0 };
    for (; (*keys)[0]; keys++)
        if (get_number(work, (*keys)[0]) > 0)
            text_printf(&list, "%s%s %s", list.length ? ", " : "",
                        show_scaled(get_number(work, (*keys)[0]), unit).s, (*keys)[1]);
    if (list.length)
        terminal_paragraph(out, label, text_view(&list));
    text_free(&list);
}

static void show_work(struct text *out, const json_t *work)
{
    static const char *const operations[][2] = {
        { "fp16", "fp16" },       { "fp32", "fp32" },      { "fp64", "fp64" }, { "int", "integer" },
        { "special", "special" }, { "atomics", "atomic" }, { NULL },
    };
    static const char *const global[][2] = { { "global_load_bytes", "loaded" },
                                             { "global_store_bytes", "stored" },
                                             { "constant_load_bytes", "constant" },
                                             { "footprint_bytes", "distinct" },
                                             { NULL } };
    static const char *const local[][2] = { { "local_load_bytes", "loaded" },
                                            { "local_store_bytes", "stored" },
                                            { NULL } };
    static const char *const image[][2] = { { "image_load_bytes", "read" },
                                            { "image_store_bytes", "written" },
                                            { NULL } };
    text_add(out, "\n");
    show_group(out, "  operations    ", work, operations, "");
    show_group(out, "  global        ", work, global, "B");
    show_group(out, "  local         ", work, local, "B");
    show_group(out, "  images        ", work, image, "B");
}

static void add_notes(json_t *notes, const json_t *root, const json_t *kernel)
{
    size_t i;
    const json_t *name;
    double transfer = get_number(kernel, "transfer.seconds");
    double times = transfer / get_number(kernel, "time.median_s");
    if (get_flag(kernel, "roofline.projected"))
        json_array_append_new(
            notes, json_sprintf("The ceilings are a projection: under the roof of %s the kernel "
                                "would take at least %s. The times above are this device's.",
                                get_string(root, "roof.device"),
                                show_time(get_number(kernel, "roofline.least_s")).s));
    else if (times > 1)
        json_array_append_new(notes,
                              json_sprintf("Copying the buffers in and out would take %s, %.2g "
                                           "times the kernel: keep them on the device.",
                                           show_time(transfer).s, times));
    json_array_foreach (get(kernel, "depends_on_data"), i, name)
        json_array_append_new(notes,
                              json_sprintf("The result depends on the data: `%s` steers addresses "
                                           "or branches and holds generated values.",
                                           get_string(name, "")));
    if (get_number(kernel, "time.spread") > 0.1)
        json_array_append_new(notes, json_string("The times vary widely; close other programs or "
                                                 "give a larger --budget."));
    if (get_flag(root, "roof.busy"))
        json_array_extend(notes, get(root, "roof.notes"));
    json_array_extend(notes, get(kernel, "notes"));
}

void text_kernel(struct text *out, const json_t *root, const json_t *kernel,
                 const clroof_style *style)
{
    bool timed = !isnan(get_number(kernel, "time.median_s"));
    const json_t *roofline = get(kernel, "roofline");
    show_title(out, root, kernel);
    if (timed) {
        show_verdict(out, kernel, style);
        show_times(out, kernel);
    }
    if (json_is_object(roofline)) {
        show_ceilings(out, roofline);
        text_roofline(out, roofline);
    }
    if (!isnan(get_number(kernel, "work.int")))
        show_work(out, get(kernel, "work"));
    text_access(out, kernel, style);
    if (style->source)
        text_source(out, kernel, style);
    text_findings(out, kernel, style);

    json_t *notes = json_array();
    if (*get_string(kernel, "error"))
        json_array_append(notes, get(kernel, "error"));
    add_notes(notes, root, kernel);
    for (size_t i = 0; i < json_array_size(notes); i++) {
        text_add(out, i ? "" : "\n");
        terminal_paragraph(out, "note: ", get_string(json_array_get(notes, i), ""));
    }
    json_decref(notes);
}

void text_analyze(struct text *out, const json_t *root, const clroof_style *style)
{
    size_t i;
    const json_t *kernel;
    json_array_foreach (get(root, "kernels"), i, kernel) {
        text_add(out, i ? "\n" : "");
        text_kernel(out, root, kernel, style);
    }
}

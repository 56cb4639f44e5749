/* Two devices' outputs, times and verdicts in the terminal. */
#include <math.h>

#include "base/units.h"
#include "report/text_checks.h"

static void add_value(struct text *out, const json_t *value)
{
    if (json_is_integer(value))
        text_printf(out, "%lld", (long long)json_integer_value(value));
    else if (json_is_real(value))
        text_printf(out, "%.*g",
                    (double)(float)json_real_value(value) == json_real_value(value) ? 9 : 15,
                    json_real_value(value));
    else
        text_add(out, get_string(value, ""));
}

static void add_extent(struct text *out, const char *lead, const json_t *buffer, const char *key)
{
    double value = get_number(buffer, key);
    text_printf(out, "%s%.3g", lead, isnan(value) ? INFINITY : value);
}

static void add_buffer(struct text *out, const json_t *buffer)
{
    struct text line = { 0 };
    const char *name = get_string(buffer, "name");
    double values = get_number(buffer, "values"), differing = get_number(buffer, "differing");
    if (get_flag(buffer, "missing")) {
        text_printf(&line, "%s: only the first device's kernel has it", name);
    } else if (get_flag(buffer, "identical")) {
        text_printf(&line, "%s: all %.0f values identical", name, values);
    } else {
        if (differing > 0)
            text_printf(&line, "%s: %.0f of %.0f values differ", name, differing, values);
        else
            text_printf(&line, "%s: all %.0f values within tolerance", name, values);
        add_extent(&line, "; at most ", buffer, "max_absolute");
        add_extent(&line, " absolute, ", buffer, "max_relative");
        add_extent(&line, " relative, ", buffer, "max_ulps");
        text_add(&line, " ULP");
    }
    add_folded(out, "  ", &line);
    size_t i;
    json_t *item;
    json_array_foreach (get(buffer, "first"), i, item) {
        const char *field = get_string(item, "field");
        text_printf(&line, "%s[%.0f]%s%s is ", name, get_number(item, "index"),
                    *field && *field != '[' ? "." : "", field);
        add_value(&line, get(item, "expected"));
        text_add(&line, " on A and ");
        add_value(&line, get(item, "found"));
        text_add(&line, " on B");
        add_folded(out, "      ", &line);
    }
}

static void add_side(struct text *out, const json_t *kernel, const json_t *facts, const char *lead)
{
    struct text line = { 0 };
    text_printf(&line, "%s (%s)", get_string(facts, "name"), get_string(facts, "platform"));
    add_folded(out, lead, &line);
    if (*get_string(kernel, "error")) {
        add_cause(out, "     fails: ", get_string(kernel, "error"));
    } else if (isfinite(get_number(kernel, "time.median_s"))) {
        text_printf(&line, "%s, bound: %s", show_time(get_number(kernel, "time.median_s")).s,
                    get_string(kernel, "verdict.bound"));
        add_folded(out, "     ", &line);
    }
}

void text_verify(struct text *out, const json_t *root, const clroof_style *style)
{
    const json_t *verify = get(root, "verify");
    terminal_plain(out, get_string(root, "kernels.0.name"));
    text_add(out, ": ");
    terminal_strong(out,
                    get_flag(verify, "passed") ? get_flag(verify, "identical")
                                                     ? "passed, with identical outputs"
                                                     : "passed, within tolerance"
                    : *get_string(root, "kernels.0.error") || *get_string(root, "kernels.1.error")
                        ? "FAILED: it does not run on both devices"
                        : "FAILED: the outputs differ",
                    style);
    text_add(out, "\n\n");
    add_side(out, get(root, "kernels.0"), get(verify, "devices.0"), "  A  ");
    add_side(out, get(root, "kernels.1"), get(verify, "devices.1"), "  B  ");
    size_t i;
    json_t *item;
    json_array_foreach (get(verify, "buffers"), i, item) {
        text_add(out, i ? "" : "\n");
        add_buffer(out, item);
    }
    json_array_foreach (get(verify, "hazards"), i, item) {
        struct text line = { 0 };
        text_printf(&line, "%s: %s [%s]", get_string(item, "device"), get_string(item, "message"),
                    get_string(item, "kind"));
        text_add(out, i ? "" : "\n");
        add_folded(out, "hazard: ", &line);
    }
    add_result_notes(out, root);
}

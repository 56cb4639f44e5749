#include "report/view/terms.h"

#include <string.h>

#include "base/text.h"

static const struct outcome bounds[] = {
    [BOUND_UNKNOWN] = { "unknown", "bound unknown", TONE_PLAIN },
    [BOUND_MEMORY] = { "memory", "bound by global memory", TONE_MEMORY },
    [BOUND_LOCAL_MEMORY] = { "local memory", "bound by local memory", TONE_LOCAL },
    [BOUND_COMPUTE] = { "compute", "bound by arithmetic", TONE_COMPUTE },
    [BOUND_BALANCED] = { "balanced", "balanced between memory and arithmetic", TONE_BALANCED },
    [BOUND_LATENCY] = { "latency", "bound by latency", TONE_LATENCY },
    [BOUND_LAUNCH] = { "launch", "bound by the launch", TONE_WARN },
};

static const struct outcome levels[] = {
    [LIMITER_L1] = { "L1", "bound by L1", TONE_MEMORY },
    [LIMITER_L2] = { "L2", "bound by L2", TONE_MEMORY },
    [LIMITER_DRAM] = { "DRAM", "bound by DRAM", TONE_MEMORY },
    [LIMITER_LAUNCH] = { NULL },
};

static const struct outcome failures[] = {
    [STATUS_COMPILE] = { "build failed", "the kernel did not build", TONE_BAD },
    [STATUS_RUNTIME] = { "failed", "the kernel failed", TONE_BAD },
    [STATUS_TIMEOUT] = { "timed out", "the kernel did not end in time", TONE_BAD },
    [STATUS_WRONG_OUTPUT] = { "wrong output", "the kernel's output is wrong", TONE_BAD },
    [STATUS_INPUT] = { "bad launch", "the launch cannot be used", TONE_BAD },
};

const struct outcome *outcome_of(const struct kernel_result *kernel)
{
    /* No verdict differs from one that the evidence left open. */
    static const struct outcome unjudged = { "", "no verdict", TONE_PLAIN };
    static const struct outcome l3 = { "L3", "bound by L3", TONE_MEMORY };
    if (has_failed(kernel))
        return &failures[kernel->status];
    if (kernel->verdict.bound == BOUND_MEMORY && unit_is_l3(limiting_unit(kernel)))
        return &l3;
    if (kernel->verdict.bound == BOUND_MEMORY && levels[kernel->verdict.limiter].brief)
        return &levels[kernel->verdict.limiter];
    bool judged = has_text(kernel->verdict.reason) && isfinite(kernel->time.median_s);
    return kernel->verdict.bound || judged ? &bounds[kernel->verdict.bound] : &unjudged;
}

bool has_failed(const struct kernel_result *kernel)
{
    return kernel->status != STATUS_OK && kernel->status != STATUS_UNKNOWN;
}

double time_of(const struct kernel_result *kernel)
{
    return has_failed(kernel) ? NAN : kernel->time.median_s;
}

double shown_time(const struct kernel_result *kernel)
{
    return kernel->target && !has_failed(kernel) ? kernel->predicted_s : time_of(kernel);
}

const char *time_words(struct page *page, const struct kernel_result *kernel)
{
    const char *time = as_time(page, shown_time(kernel));
    return kernel->target ? modelled(page, time) : time;
}

const char *modelled(struct page *page, const char *figure)
{
    return phrase(page, "~%s", figure);
}

const char *amount_words(struct page *page, double count, const char *unit, const char *what)
{
    return count > 0 ? phrase(page, "%s %s", as_scaled(page, count, unit), what) : "";
}

const char *line_words(struct page *page, const struct kernel_result *kernel, struct place place)
{
    g_autofree char *file = g_path_get_basename(or_empty(place.file));
    bool own = !kernel->sources.count || text_equal(place.file, kernel->sources.items->file);
    return own ? compose(page, "line %d", place.line) : compose(page, "%s:%d", file, place.line);
}

const struct kernel_result *analysis_of(const struct kernel_result *kernel)
{
    return kernel->main ? kernel->main : kernel;
}

double plus(double a, double b)
{
    return isnan(a) ? b : isnan(b) ? a : a + b;
}

const char *params_words(struct page *page, const param_map *params)
{
    const char *words = "";
    LIST_EACH (param, params)
        words = join(page, " ", words,
                     compose(page, "%s=%s", param->name, or_empty(param->value.text)));
    return words;
}

struct literal param_of(const struct kernel_result *kernel, const char *name)
{
    LIST_EACH (param, &kernel->params)
        if (text_equal(param->name, name))
            return param->value;
    return (struct literal){ .number = NAN };
}

const char *kernel_label(struct page *page, const struct kernel_result *kernel)
{
    return join(page, " ", either(kernel->name, "kernel"), params_words(page, &kernel->params));
}

const char *sizes_words(struct page *page, const size_list *sizes)
{
    const char *words = "";
    LIST_EACH (size, sizes)
        words = join(page, "×", words, as_integer(page, (double)*size));
    return words;
}

const char *shape_words(struct page *page, const struct launch_summary *launch)
{
    if (!launch)
        return "";
    const char *items = sizes_words(page, &launch->global);
    return join(page, " ", phrase(page, strcmp(items, "1") ? "%s items" : "%s item", items),
                phrase(page, "in groups of %s", sizes_words(page, &launch->local)));
}

const char *cause_of(struct page *page, const char *message)
{
    message = or_empty(message);
    const char *start = either(strstr(message, "error:"), message);
    while (start > message && start[-1] != '\n')
        start--;
    g_autoptr(GRegex) folders = g_regex_new("\\S*/(?=[^\\s/]+:\\d)", G_REGEX_RAW, 0, NULL);
    return arena_keep(
        &page->arena,
        g_regex_replace_literal(folders, start, (gssize)strcspn(start, "\n"), 0, "", 0, NULL));
}

const char *device_words(struct page *page, const clroof_result *result,
                         const struct kernel_result *kernel)
{
    const struct target *target = target_named(&result->targets, kernel->target);
    return either(
        phrase(page, "%s (modelled)", either(target ? target->title : "", kernel->target)),
        either(kernel->device, result_device_name(result)));
}

/* "" unless its roof is a target's. */
static const char *target_words(struct page *page, const clroof_result *result)
{
    bool one = result->targets.count == 1 && result->roof && result->roof->projected;
    return phrase(page, "%s (modelled)", one ? result->targets.items->title : "");
}

const char *roof_name(struct page *page, const clroof_result *result)
{
    if (*target_words(page, result))
        return target_words(page, result);
    bool projected = result->roof && result->roof->projected;
    return join(page, ", projected from ", projected ? result->roof->device : "",
                result_device_name(result));
}

void add_title(struct page *page, const clroof_result *result, const char *subject,
               const char *remark)
{
    const char *target = target_words(page, result);
    page_title(page, (struct title){ subject, either(target, result_device_name(result)), remark });
    if (result->roof && result->roof->projected && !*target)
        page_text(page, TEXT_CAPTION,
                  compose(page,
                          "a projection: the ceilings are those of %s, and a kernel is drawn "
                          "at the most that it could reach there. Times are this device's",
                          either(result->roof->device, "another device")));
}

void add_notes(struct page *page, const char *label, const string_list *notes)
{
    LIST_EACH (note, notes)
        page_note(page, label, *note);
}

void add_excuses(struct page *page, const char *label, const string_map *excuses, size_t most_names)
{
    g_autoptr(GHashTable) given = g_hash_table_new(g_str_hash, g_str_equal);
    LIST_EACH (first, excuses) {
        if (!has_text(first->value) || !g_hash_table_add(given, (char *)first->value))
            continue;
        string_list names = { 0 };
        size_t count = 0;
        LIST_EACH (excuse, excuses)
            if (text_equal(excuse->value, first->value) && count++ < most_names)
                LIST_ADD(&page->arena, &names, excuse->name);
        page_note(page, label,
                  join(page, "", list_words(page, ", ", &names),
                       count > most_names ? compose(page, " and %zu more", count - most_names) : "",
                       ": ", first->value));
    }
}

void table_kernel(struct table *table, const char *heading, const char *name,
                  const struct kernel_result *kernel)
{
    table_cell(table, (struct cell){ CELL_NAME, heading, name,
                                     .section = page_section(table->page, kernel) });
}

void table_outcome(struct table *table, const struct kernel_result *kernel)
{
    table_badge(table, "verdict", outcome_of(kernel)->brief, outcome_of(kernel)->tone);
}

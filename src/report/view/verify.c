#include "report/view/verify.h"

#include <string.h>

#include "report/view/pictures.h"
#include "report/view/terms.h"

static void add_verdict(struct page *page, const clroof_result *result)
{
    const struct verify_summary *verify = result->verify;
    const char *headline = !verify->passed     ? "FAILED: the outputs differ"
                           : verify->identical ? "passed, with identical outputs"
                                               : "passed, within tolerance";
    LIST_EACH (kernel, &result->kernels)
        if (!verify->passed && has_text(kernel->error))
            headline = "FAILED: it does not run on both devices";
    page_banner(page,
                (struct banner){ verify->passed ? TONE_GOOD : TONE_BAD, .headline = headline });
}

static void add_devices(struct page *page, const clroof_result *result)
{
    static const char *const sides[] = { "A", "B" };
    const struct verify_summary *verify = result->verify;
    struct table table = { page }, failures = { page };
    for (size_t i = 0; i < MIN(result->kernels.count, COUNT(sides)); i++) {
        const struct kernel_result *kernel = &result->kernels.items[i];
        const char *platform = i < verify->devices.count ? verify->devices.items[i].platform : "";
        table_row(&table, ROW_PLAIN);
        table_kernel(&table, "", sides[i], kernel);
        table_figure(&table, "", as_time(page, kernel->time.median_s));
        table_badge(&table, "", outcome_of(kernel)->brief, outcome_of(kernel)->tone);
        table_words(&table, "", join(page, " ", kernel->device, phrase(page, "(%s)", platform)));
        table_entry(&failures, phrase(page, "%s fails", sides[i]), cause_of(page, kernel->error));
    }
    table_end(&table);
    table_end(&failures);
}

/* One that is not known is that of a NaN or an infinity. */
static const char *distance_words(struct page *page, double distance)
{
    return either(distance < 1 ? as_number(page, distance) : as_count(page, distance), "infinite");
}

static const char *buffer_words(struct page *page, const struct buffer_check *buffer)
{
    const char *values = as_integer(page, (double)buffer->values);
    if (buffer->missing)
        return "only the first device's kernel has it";
    if (buffer->identical)
        return phrase(page, "all %s values identical", values);
    return phrase(page, "%s; at most %s absolute, %s relative, %s ULP",
                  buffer->differing ? phrase(page, "%s of %s values differ",
                                             as_integer(page, (double)buffer->differing), values)
                                    : phrase(page, "all %s values within tolerance", values),
                  distance_words(page, buffer->max_absolute),
                  distance_words(page, buffer->max_relative),
                  distance_words(page, buffer->max_ulps));
}

/* A float needs only nine digits. */
static const char *value_words(struct page *page, struct literal value)
{
    bool single = value.number == (float)value.number && strchr(value.json, '.');
    return single ? compose(page, "%.9g", value.number) : value.text;
}

static void add_buffers(struct page *page, const buffer_check_list *buffers)
{
    struct table table = { page, "Outputs" };
    LIST_EACH (buffer, buffers) {
        table_entry(&table, buffer->name, buffer_words(page, buffer));
        LIST_EACH (wrong, &buffer->first) {
            const char *field = or_empty(wrong->field);
            const char *element =
                compose(page, "%s[%.0f]%s%s", or_empty(buffer->name), (double)wrong->index,
                        *field && *field != '[' ? "." : "", field);
            table_entry(&table, "",
                        phrase(page, "%s is %s on A and %s on B", element,
                               value_words(page, wrong->expected),
                               value_words(page, wrong->found)));
        }
    }
    table_end(&table);
}

static void show_verification(struct page *page, const clroof_result *result)
{
    const char *kernel = result->kernels.count ? kernel_label(page, result->kernels.items) : "";
    page_title(page, (struct title){ join(page, " on ", kernel, "two devices") });
    if (!result->verify)
        return;
    add_verdict(page, result);
    add_devices(page, result);
    add_buffers(page, &result->verify->buffers);
    LIST_EACH (hazard, &result->verify->hazards)
        page_note(page, "hazard",
                  join(page, " ", phrase(page, "%s:", hazard->device), hazard->message,
                       phrase(page, "[%s]", WORD(hazard_kind, hazard->kind))));
}

const struct view verify_view = { show_verification, draw_times };

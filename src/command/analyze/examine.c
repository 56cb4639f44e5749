#include "command/analyze/examine.h"

#include "base/text.h"
#include "checker/checker.h"
#include "command/analyze/sycl_words.h"
#include "result/acceptance.h"

static struct kernel_result *entry_of(const struct run *run, const struct checkup *checkup,
                                      struct arena *arena)
{
    struct kernel_result *kernel = kernel_new(arena, run->signature.title);
    kernel->launch = run_summary(run, arena);
    kernel->launch->local_given = maybe_of(run->plan.range.local[0] != 0);
    kernel->sources = run_sources(run, arena);
    kernel->findings = checkup->findings;
    kernel->unchecked = checkup->unchecked;
    kernel->notes = checkup->assumed;
    reword_for_sycl(kernel, run, arena);
    accept_findings(kernel, arena);
    kernel->passed = maybe_of(!kernel_errors(kernel) && !kernel->unchecked.count);
    return kernel;
}

struct kernel_result *examine(struct device *device, const struct run_request *request,
                              struct arena *arena, clroof_error *error)
{
    struct run run = { 0 };
    struct checkup checkup = { 0 };
    bool done = (device_alive(device) || device_restart(device, error)) &&
                run_open(&run, device, request, error) &&
                checker_diagnose(&run, arena, &checkup, error);
    struct kernel_result *kernel = done ? entry_of(&run, &checkup, arena) : NULL;
    run_close(&run);
    return kernel;
}

struct kernel_result *examine_aside(const struct run_request *request, struct arena *arena)
{
    clroof_options options = *request->options;
    options.device = "";
    clroof_error error;
    struct device *device = device_open_preferring(DEVICE_CPU, &options, &error);
    struct kernel_result *kernel = device ? examine(device, request, arena, &error) : NULL;
    device_close(device);
    if (!kernel) {
        kernel = kernel_new(arena, "");
        kernel->passed = maybe_of(false);
        LIST_ADD(arena, &kernel->unchecked, arena_string(arena, error.message));
    }
    return kernel;
}

bool failure_may_be_fault(const clroof_error *error)
{
    return error->status == CLROOF_BOUNDS || error->status == CLROOF_CRASH ||
           error->status == CLROOF_DRIVER;
}

static bool repeats_failure(const struct finding *finding, const clroof_error *error)
{
    return error->status == CLROOF_BOUNDS && text_equal(finding->rule, "out-of-bounds");
}

bool explains_failure(const struct kernel_result *examined, const clroof_error *error)
{
    LIST_EACH (finding, &examined->findings)
        if (finding->severity == SEVERITY_ERROR && !repeats_failure(finding, error))
            return true;
    return false;
}

/* An access out of bounds that the checker does not confirm was only what this driver made of the
 * fault, so it is dropped. */
void failure_reword(clroof_error *error, const struct kernel_result *examined)
{
    g_autoptr(GString) text = g_string_new(NULL);
    bool confirmed = false;
    LIST_EACH (finding, &examined->findings) {
        g_autofree char *place = place_show(finding->place);
        if (repeats_failure(finding, error))
            confirmed = true;
        else if (finding->severity == SEVERITY_ERROR)
            g_string_append_printf(text, "%s: error: %s [%s]\n   help: %s\n", place,
                                   finding->message, finding->rule, finding->help);
    }
    if (confirmed)
        g_string_append_printf(text, "%s\n", error->message);
    else if (error->status != CLROOF_BOUNDS)
        g_string_append_printf(text, "That may be why it failed: %.*s\n",
                               (int)strcspn(error->message, "\n"), error->message);
    error_set(error, error->status, "%sFor more, run `clroof check`.", text->str);
}

void adopt_errors(struct kernel_result *kernel, const struct kernel_result *examined,
                  struct arena *arena)
{
    finding_list all = { 0 };
    LIST_EACH (finding, &examined->findings)
        if (finding->severity == SEVERITY_ERROR)
            LIST_ADD(arena, &all, *finding);
    LIST_EACH (finding, &kernel->findings)
        LIST_ADD(arena, &all, *finding);
    kernel->findings = all;
}

const struct finding *first_error(const struct kernel_result *examined)
{
    const struct finding *first =
        examined && examined->findings.count ? examined->findings.items : NULL;
    return first && first->severity == SEVERITY_ERROR ? first : NULL;
}

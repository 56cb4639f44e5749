#include "command/analyze/conclude.h"

#include <math.h>

#include "base/text.h"
#include "base/units.h"
#include "model/ceilings.h"
#include "model/roofline.h"
#include "run/counting.h"

void describe_launch(struct analysis *analysis)
{
    const struct run *run = &analysis->run;
    const struct plan *plan = &run->plan;
    struct arena *arena = analysis->kept;
    struct launch_summary *launch = analysis->kernel->launch = run_summary(run, arena);
    launch->local_given = maybe_of(plan->range.local[0] != 0);
    for (const struct plan_arg *arg = plan->args; arg < plan->args + plan->arg_count; arg++) {
        const struct plan_arg *owner = arg->same_as >= 0 ? &plan->args[arg->same_as] : arg;
        LIST_ADD(
            arena, &launch->args,
            { arena_string(arena, arg->param->name), (double)owner->bytes, size_is_inferred(arg) });
    }
    analysis->kernel->sources = run_sources(run, arena);
}

static bool is_reported(const struct kernel_result *kernel, const struct overrun *overrun)
{
    LIST_EACH (finding, &kernel->findings)
        if (text_equal(finding->rule, "out-of-bounds") &&
            on_one_line(finding->place, overrun->place))
            return true;
    return false;
}

void describe_overruns(struct analysis *analysis)
{
    struct kernel_result *kernel = analysis->kernel;
    struct arena *arena = analysis->kept;
    finding_list all = { 0 };
    LIST_EACH (overrun, &analysis->run.overruns) {
        const char *name = arena_string(arena, overrun->arg->param->name);
        ANALYSIS_NOTE(analysis, "`%s` was lengthened by %s, so that the kernel could be analysed.",
                      name,
                      show_scaled((double)(overrun->arg->bytes - overrun->given_bytes), "B").s);
        if (is_reported(kernel, overrun))
            continue;
        struct finding *finding = LIST_ADD(arena, &all, BLANK(finding));
        finding->rule = "out-of-bounds";
        finding->severity = SEVERITY_ERROR;
        finding->place = overrun->place;
        finding->place.file = arena_string(arena, overrun->place.file);
        finding->object = name;
        finding->message = arena_string(arena, overrun->what);
        finding->help = "guard the access or lengthen the buffer; `clroof check` lists any others";
    }
    LIST_EACH (finding, &kernel->findings)
        LIST_ADD(arena, &all, *finding);
    kernel->findings = all;
}

void describe_work(struct analysis *analysis)
{
    const struct outline *outline = &analysis->run.outline;
    struct kernel_result *kernel = analysis->kernel;
    struct arena *arena = analysis->kept;
    kernel->work = work_total(outline);
    kernel->lines = work_lines(outline, arena);
    LIST_EACH (object, &outline->objects) {
        if (object->steers && object->param >= 0 && object->space != SPACE_LOCAL &&
            analysis->run.plan.args[object->param].random)
            LIST_ADD(arena, &kernel->depends_on_data, arena_string(arena, object->name));
    }
}

/* Images have no marks, so each is taken to be touched once, as far as its accesses go. */
static double image_bytes(const struct outline *outline, size_t image)
{
    double bytes = 0;
    LIST_EACH (site, &outline->sites)
        if (site->object == (int)image)
            bytes += site_runs(outline, site) * site->bytes;
    return fmin(bytes, (double)outline->objects.items[image].bytes);
}

static struct load load_of(const struct analysis *analysis, const struct counts *counts)
{
    const struct outline *outline = &analysis->run.outline;
    const struct plan *plan = &analysis->run.plan;
    struct load load = { counts, plan->flops, .seconds = analysis->timings.full,
                         .cold = analysis->options->cold };
    for (size_t i = 0; counts && i < outline->objects.count; i++) {
        const struct object *object = &outline->objects.items[i];
        double image = object->space == SPACE_IMAGE ? image_bytes(outline, i) : 0;
        load.moved_bytes += (double)(object->read_line_bytes + object->written_line_bytes) + image;
        load.resident_bytes += (double)object->resident_bytes + image;
    }
    for (size_t i = 0; !counts && i < plan->arg_count; i++)
        if (owns_memory(&plan->args[i]))
            load.resident_bytes += (double)plan->args[i].bytes;
    if (!counts || !isnan(plan->bytes))
        load.moved_bytes = plan->bytes;
    return load;
}

static struct kernel_transfer *transfer_of(const struct analysis *analysis)
{
    const struct run *run = &analysis->run;
    struct kernel_transfer cost = { 0 };
    LIST_EACH (object, &run->outline.objects) {
        if (object->param < 0 || !owns_memory(&run->plan.args[object->param]))
            continue;
        cost.to_device_bytes += object->read ? (double)object->bytes : 0;
        cost.from_device_bytes += object->written ? (double)object->bytes : 0;
    }
    cost.seconds =
        ceilings_transfer_seconds(analysis->roof, cost.to_device_bytes, cost.from_device_bytes);
    return arena_copy(analysis->kept, &cost, 1, sizeof cost);
}

void describe_roofline(struct analysis *analysis)
{
    const struct run *run = &analysis->run;
    if (!analysis->roof)
        return;
    struct counts counts = run->rewriter ? counts_of(&run->outline) : (struct counts){ 0 };
    struct load load = load_of(analysis, run->rewriter ? &counts : NULL);
    analysis->kernel->roofline = roofline_place(&load, analysis->roof, analysis->kept);
    analysis->kernel->transfer = run->rewriter ? transfer_of(analysis) : NULL;
}

void describe_device(struct analysis *analysis)
{
    analysis->target = target_of_device(device_facts(analysis->run.device), own_roof(analysis),
                                        true, &analysis->arena);
}

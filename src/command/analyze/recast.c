#include "command/analyze/recast.h"

#include <string.h>

#include "rewrite/loops.h"
#include "run/foresee.h"

/* With fewer turns than this, a work-item spends its time on starting. */
enum { FEWEST_TURNS = 8 };

bool remedy_recasts(const struct remedy *remedy)
{
    return remedy->merges.count || remedy->stagings.count || remedy->item_factor > 1 ||
           remedy->passes > 1 || remedy->short_divisions;
}

/* The groups keep the size that they were counted with. */
static bool add_call(struct what_if *what_if, struct run *run, handle program, unsigned factor,
                     clroof_error *error)
{
    struct plan plan = run->plan;
    memcpy(plan.range.local, run->local, plan.range.dimensions * sizeof *run->local);
    plan.range.global[plan.range.dimensions - 1] *= factor;
    struct arguments arguments = run->arguments;
    arguments.plan = &plan;
    handle call = program ? run_own(run, arguments_bind(&arguments, program, run->signature.kernel,
                                                        NULL, NULL, 0, error))
                          : 0;
    LIST_ADD(&run->arena, &what_if->calls, call);
    return run_launch(run, call, error);
}

static json_t *add_entry(json_t *request, const char *list, const struct outline *outline, int site)
{
    json_t *entry = append_object(put_list(request, list));
    put_integer(entry, "site", site);
    put_integer(entry, "object_bytes",
                (int64_t)outline->objects.items[outline->sites.items[site].object].bytes);
    return entry;
}

static bool build_merged(struct what_if *what_if, struct run *run, const char *label,
                         clroof_error *error)
{
    json_t *request = json_object();
    LIST_EACH (merge, &what_if->remedy.merges) {
        json_t *entry = add_entry(request, "merges", &run->outline, merge->site);
        put_integer(entry, "leader", merge->leader);
        put_integer(entry, "bytes", merge->bytes);
        put_integer(entry, "offset", merge->offset);
    }
    what_if->how =
        arena_printf(&run->arena, "with accesses of %u bytes", what_if->remedy.merges.items->bytes);
    return add_call(what_if, run, variant_build(run, "merged", label, request, error), 1, error);
}

static bool build_staged(struct what_if *what_if, struct run *run, const char *label,
                         clroof_error *error)
{
    const struct range *range = &run->plan.range;
    const struct site *sites = run->outline.sites.items;
    json_t *request = json_object();
    put_integer(request, "group_items", (int64_t)range_product(range, run->local));
    LIST_EACH (staging, &what_if->remedy.stagings) {
        double fills = 0;
        LIST_EACH (other, &what_if->remedy.stagings)
            fills += sites[other->site].object == sites[staging->site].object ? other->fills : 0;
        put_integer(add_entry(request, "stagings", &run->outline, staging->site), "fills",
                    (int64_t)fmax(1, round(fills / (double)range_product(range, range->global))));
    }
    what_if->how = "with the loads served by local memory";
    return add_call(what_if, run, variant_build(run, "staged", label, request, error), 1, error);
}

/* The outermost loop with most of the instructions, if it has most of the kernel's; else NO_LOOP.
 */
static int chief_loop(const struct outline *outline)
{
    LIST_EACH (header, &outline->blocks) {
        double inside = 0, outside = 0;
        if (header->loop_depth != 1 || &outline->blocks.items[header->loop] != header)
            continue;
        LIST_EACH (block, &outline->blocks)
            *(loop_contains(header, block) ? &inside : &outside) +=
                (double)block->count * block->instructions;
        if (inside > outside)
            return header->loop;
    }
    return NO_LOOP;
}

static bool build_shared(struct what_if *what_if, struct run *run, const char *label,
                         clroof_error *error)
{
    int loop = chief_loop(&run->outline), factor = 1;
    double most = loop == NO_LOOP ? 0 : loop_trips(&run->outline, loop) / FEWEST_TURNS;
    while (factor < what_if->remedy.item_factor && 2 * factor <= most)
        factor *= 2;
    if (factor == 1)
        return fail(error, CLROOF_UNSUPPORTED, "it has no long loop to share out");
    json_t *request = json_pack("{sisisi}", "loop", loop, "factor", factor, "along",
                                (int)run->plan.range.dimensions - 1);
    what_if->how =
        arena_printf(&run->arena, "with its loop shared among %d times the work-items", factor);
    return add_call(what_if, run, variant_build(run, "shared-loop", label, request, error),
                    (unsigned)factor, error);
}

static bool build_passes(struct what_if *what_if, struct run *run, const char *label,
                         clroof_error *error)
{
    int passes = what_if->remedy.passes;
    what_if->how =
        arena_printf(&run->arena, "in %d passes, each for a part of the results", passes);
    for (int pass = 1; pass < passes; pass++)
        variant_foresee(run, "pass", json_pack("{sisi}", "pass", pass, "passes", passes), NULL,
                        NULL, 0);
    for (int pass = 0; pass < passes; pass++) {
        g_autofree char *own_label = g_strdup_printf("%s-pass-%d", label, pass + 1);
        json_t *request = json_pack("{sisi}", "pass", pass, "passes", passes);
        if (!add_call(what_if, run, variant_build(run, "pass", own_label, request, error), 1,
                      error))
            return false;
    }
    return true;
}

/* A wrong quotient could be an address, so the operands are looked at first. */
static bool build_short_divisions(struct what_if *what_if, struct run *run, const char *label,
                                  clroof_error *error)
{
    uint32_t too_long = 0;
    handle program = variant_build(run, "short-division", "long-operands",
                                   json_pack("{sb}", "watch", true), error);
    if (!variant_count(run, program, &too_long, sizeof too_long, error))
        return false;
    if (too_long)
        return fail(error, CLROOF_UNSUPPORTED, "its operands do not fit 32 bits");
    what_if->how = "with the divisions in `uint`";
    return add_call(what_if, run, variant_build(run, "short-division", label, NULL, error), 1,
                    error);
}

bool recast_build(struct what_if *what_if, struct run *run, const char *label, clroof_error *error)
{
    const struct remedy *remedy = &what_if->remedy;
    bool built = remedy->merges.count      ? build_merged(what_if, run, label, error)
                 : remedy->stagings.count  ? build_staged(what_if, run, label, error)
                 : remedy->short_divisions ? build_short_divisions(what_if, run, label, error)
                 : remedy->passes > 1      ? build_passes(what_if, run, label, error)
                                           : build_shared(what_if, run, label, error);
    what_if->call = built ? what_if->calls.items[0] : 0;
    return built;
}

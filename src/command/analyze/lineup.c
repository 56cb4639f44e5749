#include "command/analyze/lineup.h"

#include "device/report.h"
#include "model/work.h"
#include "run/foresee.h"

static const char *const variant_names[ENTRANT_COUNT] = {
    [ENTRANT_OPTIMISED] = "control", [ENTRANT_PLAIN] = "control", [ENTRANT_MEMORY] = "memory",
    [ENTRANT_GLOBAL] = "global",     [ENTRANT_MATH] = "math",     [ENTRANT_STEERING] = "steering",
    [ENTRANT_EMPTY] = "empty",
};

bool is_dear_to_compile(const struct run *run)
{
    enum { MOST_INSTRUCTIONS = 2500 }; /* which take PoCL a second or two */
    double instructions = 0;
    LIST_EACH (block, &run->outline.blocks)
        instructions += block->instructions;
    return device_is(run->device, DEVICE_CPU) && instructions > MOST_INSTRUCTIONS &&
           !run->options->emit_dir;
}

/* The memory variant puts a sum for each loaded word in the place of the arithmetic. Where that is
 * no less, it tells little that the control does not. */
static const char *reason_to_spare(const struct run *run, enum entrant entrant)
{
    const struct outline *outline = &run->outline;
    if (entrant != ENTRANT_MEMORY || !is_dear_to_compile(run))
        return NULL;
    double removed = 0, added = 0;
    LIST_EACH (block, &outline->blocks)
        removed += likely_runs(block) * block->data_effort;
    LIST_EACH (site, &outline->sites)
        if (site->kind == ACCESS_LOAD && site->space != SPACE_PRIVATE)
            added += likely_runs(&outline->blocks.items[site->block]) * site->bytes / 4;
    return removed > added ? NULL
                           : "it would be slow to compile, and add up as much as the kernel does";
}

bool entrant_is_wanted(const struct analysis *analysis, enum entrant entrant)
{
    struct counts counts = counts_of(&analysis->run.outline);
    return analysis->run.rewriter && !reason_to_spare(&analysis->run, entrant) &&
           (entrant == ENTRANT_PLAIN    ? analysis->plain_outline.blocks.items != NULL
            : entrant == ENTRANT_GLOBAL ? counts_bytes(&counts, SPACE_LOCAL) > 0
                                        : true);
}

/* Where a variant sends its sums. Only on a CPU does it ever store there. */
static struct call_arg sink_for(const struct run *run)
{
    if (!device_is(run->device, DEVICE_CPU))
        return (struct call_arg){ 0 };
    const struct range *range = &run->plan.range;
    double items = range->local[0] ? (double)range_product(range, range->local)
                                   : device_facts(run->device)->max_group;
    return ARG_LOCAL((size_t)fmax(items * sizeof(uint32_t), SINK_VECTORS * WIDEST_VECTOR_BYTES));
}

/* Sets the rewriter to the entrant's form, and returns how many extra arguments that takes. */
static size_t turn_to(struct run *run, struct timed_form form, enum entrant entrant,
                      struct call_arg extra[MOST_EXTRA])
{
    static const uint32_t zero = 0, seed = 0x3e99999a;
    bool control = entrant <= ENTRANT_PLAIN;
    if (control)
        form =
            (struct timed_form){ entrant == ENTRANT_PLAIN ? LOWERING_PLAIN : LOWERING_OPTIMISED };
    rewriter_set_form(run->rewriter, form);
    extra[0] = sink_for(run);
    extra[1] = ARG_VALUE(zero);
    extra[2] = ARG_VALUE(seed);
    return control ? 0 : MOST_EXTRA;
}

handle entrant_build(struct run *run, struct timed_form form, enum entrant entrant, bool sliced,
                     struct call_arg extra[MOST_EXTRA], size_t *extra_count, clroof_error *error)
{
    *extra_count = turn_to(run, form, entrant, extra);
    g_autofree char *label =
        g_strconcat(variant_names[entrant], entrant == ENTRANT_PLAIN ? "-plain" : "",
                    sliced ? "-sliced" : "", NULL);
    return variant_build(run, variant_names[entrant], label, json_pack("{sb}", "sliced", sliced),
                         error);
}

static handle bind_variant(struct run *run, struct timed_form form, enum entrant entrant,
                           clroof_error *error)
{
    struct call_arg extra[MOST_EXTRA];
    size_t count;
    handle program = entrant_build(run, form, entrant, false, extra, &count, error);
    return run_bind(run, program, extra, count, error);
}

/* CPU drivers say nothing true of private memory, and have few registers. */
struct timed_form first_form(const struct run *run, bool plain_is_right)
{
    if (device_is(run->device, DEVICE_CPU))
        return (struct timed_form){ plain_is_right ? LOWERING_PLAIN : LOWERING_OPTIMISED, true };
    return (struct timed_form){ LOWERING_OPTIMISED, private_bytes_of(run) >= sizeof(uint64_t) };
}

double private_bytes_of(const struct run *run)
{
    struct report_request request = { run->original, run->signature.kernel, run->local };
    struct build_report report;
    struct arena arena = { 0 };
    clroof_error ignored;
    bool told = device_report(run->device, &request, &report, &arena, &ignored);
    arena_free(&arena);
    return told ? report.private_bytes : NAN;
}

void foresee_entrant(struct run *run, struct timed_form form, enum entrant entrant)
{
    bool has_local = false;
    LIST_EACH (site, &run->outline.sites)
        has_local |= site->space == SPACE_LOCAL;
    if ((entrant == ENTRANT_GLOBAL && !has_local) || reason_to_spare(run, entrant))
        return;
    struct call_arg extra[MOST_EXTRA];
    size_t count = turn_to(run, form, entrant, extra);
    variant_foresee(run, variant_names[entrant], NULL, NULL, extra, count);
    rewriter_set_form(run->rewriter, (struct timed_form){ LOWERING_OPTIMISED });
}

bool line_up(struct analysis *analysis, struct lineup *lineup, clroof_error *error)
{
    struct run *run = &analysis->run;
    handle *calls = lineup->calls;
    memset(calls, 0, sizeof lineup->calls);
    calls[ENTRANT_KERNEL] = run->call;
    calls[ENTRANT_OPTIMISED] = analysis->control;
    calls[ENTRANT_PLAIN] = analysis->plain_control;
    for (enum entrant entrant = ENTRANT_OPTIMISED; entrant < ENTRANT_COUNT; entrant++) {
        if (!lineup->failures[entrant])
            lineup->failures[entrant] = reason_to_spare(run, entrant);
        if (lineup->failures[entrant] || (lineup->controls_only && entrant >= ENTRANT_MEMORY) ||
            !entrant_is_wanted(analysis, entrant)) {
            calls[entrant] = 0;
        } else if (!calls[entrant]) {
            calls[entrant] = bind_variant(run, lineup->form, entrant, error);
            if (run_launch(run, calls[entrant], error))
                continue;
            calls[entrant] = 0;
            lineup->failures[entrant] = arena_string(analysis->kept, error->message);
            if (!device_alive(run->device))
                return analysis_recover(analysis, error) && line_up(analysis, lineup, error);
        }
    }
    analysis->control = calls[ENTRANT_OPTIMISED];
    analysis->plain_control = calls[ENTRANT_PLAIN];
    return true;
}

bool emit_untimed(struct analysis *analysis, clroof_error *error)
{
    for (enum entrant entrant = ENTRANT_MEMORY; entrant < ENTRANT_COUNT; entrant++)
        if (entrant_is_wanted(analysis, entrant) &&
            !variant_build(&analysis->run, variant_names[entrant], NULL, NULL, error))
            return false;
    return true;
}

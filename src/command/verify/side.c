#include "command/verify/side.h"

#include "base/progress.h"
#include "base/text.h"
#include "command/analyze/analyze.h"
#include "result/result.h"
#include "run/counting.h"
#include "run/spirv.h"

const char *side_name(const struct side *side)
{
    return or_empty(device_facts(side->device)->name);
}

/* Whatever fails here only costs a time or a verdict. */
static void analyse(struct side *side, const clroof_launch *launch, struct arena *arena)
{
    const struct roof *roof = NULL;
    struct analysis_request request = { launch, .late_roof = &roof, .no_what_if = true,
                                        .no_check = true };
    progress(&side->options, "analysing on %s", side_name(side));
    side->analysed = analyze_launch(side->device, &request, arena, &side->untimed);
}

/* An analysis has checked the kernel and sized its buffers, unless it took a model's macros. */
static bool check_once(struct side *side)
{
    if (!side->analysed || side->options.model)
        return run_check(&side->run, &side->error);
    for (size_t i = 0; i < side->run.plan.arg_count; i++)
        side->run.plan.args[i].bytes = (uint64_t)side->analysed->launch->args.items[i].bytes;
    return true;
}

/* Each side checks bounds for itself, since the source may branch on the device. */
void side_prepare(struct side *side, const clroof_launch *launch, struct arena *arena)
{
    if (!side->options.no_timing)
        analyse(side, launch, arena);
    progress(&side->options, "building and checking on %s", side_name(side));
    struct run_request request = { .launch = launch };
    side->local_bytes = NAN;
    side->sound = (device_alive(side->device) || device_restart(side->device, &side->error)) &&
                  run_open(&side->run, side->device, &request, &side->error) && check_once(side);
}

void side_launch(struct side *side, const struct side *other, const struct outputs *known)
{
    struct run *run = &side->run;
    if (!side->sound)
        return;
    for (size_t i = 0; other->sound && i < other->run.plan.arg_count; i++)
        run_cover(run, other->run.plan.args[i].param->name, other->run.plan.args[i].bytes);
    for (size_t i = 0; i < run->plan.arg_count; i++) {
        const char *name = run->plan.args[i].param->name;
        run_cover(run, name, outputs_bytes(known, name));
    }
    side->sound = run_fill(run, &side->error);
    if (!side->sound)
        return;
    struct call_resources resources;
    device_resources(side->device, run->call, &resources, &side->error);
    side->local_bytes = resources.local_bytes;
    side->sound = run_launch(run, run->call, &side->error);
}

struct kernel_result *side_describe(const struct side *side, const char *kernel_name,
                                    clroof_result *result)
{
    struct arena *arena = &result->arena;
    if (side->sound && !side->analysed && !side->options.no_timing)
        list_printf(arena, &result->notes, "No time on %s: %s", side_name(side),
                    side->untimed.message);
    struct kernel_result *kernel =
        side->sound && side->analysed ? side->analysed : kernel_new(arena, kernel_name);
    kernel->device = arena_string(arena, side_name(side));
    if (side->sound && !side->analysed)
        spirv_notes(&side->run, &kernel->notes, arena);
    if (!side->sound)
        kernel_set_failure(arena, kernel, &side->error);
    return kernel;
}

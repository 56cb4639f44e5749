/* One launch on two devices, one after the other. */
#include "clroof/verify.h"

#include "base/progress.h"
#include "command/analyze/analyze.h"
#include "command/verify/hazards.h"
#include "result/result.h"
#include "run/counting.h"
#include "run/outputs.h"

struct side {
    clroof_options options;
    struct device *device;
    struct run run;
    bool sound; /* no step has failed; else `error` says why */
    clroof_error error;
    struct kernel_result *analysed; /* or NULL; if it was wanted, `untimed` says why */
    clroof_error untimed;
    double local_bytes;
};

static const char *name_of(const struct side *side)
{
    return or_empty(device_facts(side->device)->name);
}

/* Whatever fails here only costs a time or a verdict. */
static void analyse_side(struct side *side, const clroof_launch *launch, struct arena *arena)
{
    const struct roof *roof = NULL;
    struct analysis_request request = { .launch = launch, .late_roof = &roof, .no_what_if = true };
    progress(&side->options, "analysing on %s", name_of(side));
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
static void check_side(struct side *side, const clroof_launch *launch, struct arena *arena)
{
    if (!side->options.no_timing)
        analyse_side(side, launch, arena);
    progress(&side->options, "building and checking on %s", name_of(side));
    struct run_request request = { .launch = launch };
    side->sound = (device_alive(side->device) || device_restart(side->device, &side->error)) &&
                  run_open(&side->run, side->device, &request, &side->error) && check_once(side);
}

static bool launch_side(struct side *side, const struct side *other)
{
    struct run *run = &side->run;
    for (size_t i = 0; other->sound && i < other->run.plan.arg_count; i++)
        run_cover(run, other->run.plan.args[i].param->name, other->run.plan.args[i].bytes);
    if (!run_fill(run, &side->error))
        return false;
    struct call_resources resources;
    device_resources(side->device, run->call, &resources, &side->error);
    side->local_bytes = resources.local_bytes;
    return run_launch(run, run->call, &side->error);
}

static bool compare_sides(struct side sides[2], const clroof_tolerance *tolerance,
                          clroof_result *result, clroof_error *error)
{
    sides[0].sound = sides[0].sound && launch_side(&sides[0], &sides[1]);
    struct outputs *expected = sides[0].sound ? outputs_save(&sides[0].run.arguments, error) : NULL;
    if (sides[0].sound && !expected)
        return false;
    run_empty(&sides[0].run);
    sides[1].sound = sides[1].sound && launch_side(&sides[1], &sides[0]);
    bool both = sides[0].sound && sides[1].sound;
    const struct check *check =
        both ? outputs_compare(expected, &sides[1].run.arguments, tolerance, &result->arena, error)
             : NULL;
    outputs_free(expected);
    if (check) {
        result->verify->passed = check->matches;
        result->verify->identical = check->identical;
        result->verify->buffers = check->buffers;
    }
    if (!sides[0].sound && !sides[1].sound)
        return fail(error, sides[0].error.status, "%s", sides[0].error.message);
    return check || !both;
}

static void describe_sides(struct side sides[2], clroof_result *result)
{
    struct arena *arena = &result->arena;
    const struct run *run = &sides[sides[0].sound ? 0 : 1].run;
    const char *name = arena_string(arena, run->signature.kernel);
    for (size_t i = 0; i < 2; i++)
        LIST_ADD(arena, &result->verify->devices,
                 *RECORD_COPY(arena, device_facts, device_facts(sides[i].device)));
    result->device = result->verify->devices.items;
    hazards_find(result->verify, run, fmax(sides[0].local_bytes, sides[1].local_bytes), arena);
    for (struct side *side = sides; side < sides + 2; side++) {
        if (side->sound && !side->analysed && !side->options.no_timing)
            list_printf(arena, &result->notes, "No time on %s: %s", name_of(side),
                        side->untimed.message);
        struct kernel_result *kernel =
            side->sound && side->analysed ? side->analysed : kernel_new(arena, name);
        kernel->device = arena_string(arena, name_of(side));
        if (!side->sound)
            kernel_set_failure(arena, kernel, &side->error);
        LIST_ADD(arena, &result->kernels, *kernel);
    }
}

static void judge(clroof_result *result)
{
    const struct verify_summary *verify = result->verify;
    if (verify->devices.items[0].index == verify->devices.items[1].index)
        list_printf(&result->arena, &result->notes,
                    "Both runs were on the same device. `clroof devices` lists the others.");
    if (verify->passed && !verify->buffers.count)
        list_printf(&result->arena, &result->notes,
                    "The kernel writes no buffer, so there was nothing to compare.");
    if (!verify->passed && verify->buffers.count)
        result->kernels.items[1].status = STATUS_WRONG_OUTPUT;
}

static clroof_result *verify(struct side sides[2], const clroof_launch *launch,
                             const clroof_tolerance *tolerance, clroof_error *error)
{
    clroof_result *result = result_new(MADE_BY_VERIFY);
    result->verify = RECORD_NEW(&result->arena, verify_summary);
    check_side(&sides[0], launch, &result->arena);
    check_side(&sides[1], launch, &result->arena);
    if (!compare_sides(sides, tolerance, result, error)) {
        clroof_result_free(result);
        return NULL;
    }
    describe_sides(sides, result);
    judge(result);
    return result;
}

clroof_result *clroof_verify(const clroof_launch *launch, const char *against,
                             const clroof_tolerance *tolerance, const clroof_options *options,
                             clroof_error *error)
{
    struct side sides[2] = { { .options = options ? *options : (clroof_options){ 0 },
                               .local_bytes = NAN } };
    sides[1] = sides[0];
    sides[1].options.device = against;
    sides[0].device = device_open(&sides[0].options, error);
    sides[1].device = sides[0].device ? device_open(&sides[1].options, error) : NULL;
    clroof_result *result = sides[1].device ? verify(sides, launch, tolerance, error) : NULL;
    for (size_t i = 0; i < 2; i++) {
        run_close(&sides[i].run);
        device_close(sides[i].device);
    }
    return result;
}

/* One launch on two devices, one after the other. */
#include <math.h>

#include "base/progress.h"
#include "command/analyze/analyze.h"
#include "command/verify/hazards.h"
#include "device/roof/roof.h"
#include "result/result.h"
#include "run/counting.h"
#include "run/outputs.h"

struct side {
    clroof_options options;
    struct device *device;
    struct run run;
    bool planned, ran;
    double local_bytes;
    clroof_error error;
};

static const char *name_of(const struct side *side)
{
    return get_string(device_facts_json(side->device), "name");
}

static void plan_side(struct side *side, const clroof_launch *launch)
{
    progress(&side->options, "building on %s", name_of(side));
    struct run_request request = { .launch = launch };
    side->planned = run_open(&side->run, side->device, &request, &side->error) &&
                    run_check(&side->run, &side->error);
}

static void run_side(struct side *side, const struct side *other)
{
    if (!side->planned)
        return;
    for (size_t i = 0; other->planned && i < other->run.plan.arg_count; i++) {
        const struct plan_arg *arg = &other->run.plan.args[i];
        run_cover(&side->run, arg->param->name, arg->bytes);
    }
    if (!run_fill(&side->run, &side->error))
        return;
    json_t *facts = device_call_facts(side->device, side->run.call, &side->error);
    side->local_bytes = get_number(facts, "local_bytes");
    json_decref(facts);
    side->ran = run_launch(&side->run, side->run.call, &side->error);
}

static bool compare_sides(struct side sides[2], const clroof_launch *launch,
                          struct tolerance tolerance, json_t *verify, clroof_error *error)
{
    plan_side(&sides[0], launch);
    plan_side(&sides[1], launch);
    run_side(&sides[0], &sides[1]);
    struct outputs *expected = NULL;
    if (sides[0].ran) {
        expected = outputs_save(&sides[0].run.arguments, error);
        run_empty(&sides[0].run);
        if (!expected)
            return false;
    }
    run_side(&sides[1], &sides[0]);
    bool both = expected && sides[1].ran;
    json_t *comparison =
        both ? RECORD_WRITE(check, outputs_compare(expected, &sides[1].run.arguments, &tolerance,
                                                   &sides[1].run.arena, error))
             : NULL;
    put_flag(verify, "passed", get_flag(comparison, "matches"));
    put_flag(verify, "identical", get_flag(comparison, "identical"));
    json_array_extend(put_list(verify, "buffers"), get(comparison, "buffers"));
    bool compared = json_is_object(comparison) || !both;
    json_decref(comparison);
    outputs_free(expected);
    if (!sides[0].ran && !sides[1].ran)
        return fail(error, sides[0].error.status, "%s", sides[0].error.message);
    return compared;
}

static void describe_devices(const struct side sides[2], json_t *verify)
{
    const struct run *run = &sides[sides[0].ran ? 0 : 1].run;
    struct demands demands = { run->program.text, run->program.options, &run->plan,
                               fmax(sides[0].local_bytes, sides[1].local_bytes) };
    for (size_t i = 0; i < 2; i++) {
        const json_t *facts = device_facts_json(sides[i].device);
        json_t *start = result_start("verify", facts);
        json_array_append(put_list(verify, "devices"), get(start, "device"));
        json_decref(start);
        hazards_find(put_list(verify, "hazards"), &demands, facts,
                     device_facts_json(sides[1 - i].device));
    }
}

/* The outputs have been judged by now, so whatever fails here only costs a time or a verdict. */
static json_t *analyse_side(struct side *side, const clroof_launch *launch, json_t *notes)
{
    clroof_error error;
    progress(&side->options, "analysing on %s", name_of(side));
    json_t *roof = roof_get(side->device, &error), *entry = NULL;
    struct analysis_request request = { .launch = launch, .no_what_if = true };
    if (device_alive(side->device) || device_restart(side->device, &error))
        entry = analyze_launch_json(side->device, request, roof, &error);
    json_decref(roof);
    if (!entry) {
        error_set(&error, error.status, "No time on %s: %s", name_of(side), error.message);
        json_array_append_new(notes, json_text(error.message));
    }
    return entry;
}

static void add_kernels(struct side sides[2], const clroof_launch *launch, json_t *root)
{
    const char *name = sides[sides[0].ran ? 0 : 1].run.signature.kernel;
    json_t *blank = result_kernel(name);
    for (size_t i = 0; i < 2; i++)
        run_close(&sides[i].run);
    for (struct side *side = sides; side < sides + 2; side++) {
        bool wanted = side->ran && !side->options.no_timing;
        json_t *entry = wanted ? analyse_side(side, launch, get(root, "notes")) : NULL;
        if (!entry)
            entry = json_deep_copy(blank);
        put_string(entry, "device", name_of(side));
        if (!side->ran) {
            result_set_failure(entry, &side->error);
            put_flag(get(root, "verify"), "passed", false);
        }
        json_array_append_new(get(root, "kernels"), entry);
    }
    json_decref(blank);
}

static void add_notes(json_t *root)
{
    json_t *notes = put_list(root, "notes");
    if (get_integer(root, "verify.devices.0.index") == get_integer(root, "verify.devices.1.index"))
        json_array_append_new(notes, json_string("Both runs were on the same device. `clroof "
                                                 "devices` lists the others."));
    if (get_flag(root, "verify.passed") && !get(root, "verify.buffers.0"))
        json_array_append_new(notes, json_string("The kernel writes no buffer, so there was "
                                                 "nothing to compare."));
    if (get(root, "verify.buffers.0") && !get_flag(root, "verify.passed"))
        put_string(get(root, "kernels.1"), "status", "wrong-output");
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
    json_t *root =
        sides[1].device ? result_start("verify", device_facts_json(sides[0].device)) : NULL;
    clroof_result *result = NULL;
    if (root && compare_sides(sides, launch, tolerance_from(tolerance), put_object(root, "verify"),
                              error)) {
        put_list(root, "notes");
        describe_devices(sides, get(root, "verify"));
        add_kernels(sides, launch, root);
        add_notes(root);
        result = result_wrap(json_incref(root), error);
    }
    json_decref(root);
    for (size_t i = 0; i < 2; i++) {
        run_close(&sides[i].run);
        device_close(sides[i].device);
    }
    return result;
}

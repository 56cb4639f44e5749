/* One launch on one or two devices, one after the other, and then under the checker. */
#include "clroof/verify.h"

#include <inttypes.h>

#include "base/text.h"
#include "command/analyze/examine.h"
#include "command/verify/hazards.h"
#include "command/verify/side.h"
#include "launch/expected.h"
#include "result/result.h"

struct verification {
    const clroof_launch *launch;
    const clroof_verify_options *settings;
    json_t *expect;
    struct side sides[2]; /* without a second device, the second is never sound */
    size_t count;
    struct outputs *known, *first;        /* of --expect and of the first side; or NULL */
    const struct kernel_result *examined; /* or NULL */
    clroof_result *result;
};

/* One that is sound, if any is. */
static const struct side *best_side(const struct verification *job)
{
    return &job->sides[!job->sides[0].sound && job->sides[1].sound];
}

/* A file that is too short would leave the end of its buffer unchecked. */
static bool load_known(struct verification *job, clroof_error *error)
{
    const struct run *run = &best_side(job)->run;
    if (!json_object_size(job->expect) || !best_side(job)->sound)
        return true;
    job->known = outputs_expected(job->expect, job->launch, &run->signature, &run->plan, error);
    for (size_t i = 0; job->known && i < run->plan.arg_count; i++) {
        const struct plan_arg *arg = &run->plan.args[i];
        uint64_t bytes = outputs_bytes(job->known, arg->param->name);
        if (bytes && bytes < arg->bytes)
            return fail(error, CLROOF_INPUT,
                        "the expected `%s` has %" PRIu64 " bytes, and the kernel uses %" PRIu64,
                        arg->param->name, bytes, arg->bytes);
    }
    return job->known != NULL;
}

/* A side that did not run matches nothing. */
static const struct check *compare_side(struct verification *job, const struct side *side,
                                        const struct outputs *expected, clroof_error *error)
{
    struct arena *arena = &job->result->arena;
    return side->sound ? outputs_compare(expected, &side->run.arguments, &job->settings->tolerance,
                                         arena, error)
                       : RECORD_NEW(arena, check);
}

static bool run_side(struct verification *job, size_t index, clroof_error *error)
{
    struct side *side = &job->sides[index];
    side_launch(side, &job->sides[1 - index], job->known);
    const struct check *check = job->known ? compare_side(job, side, job->known, error) : NULL;
    if (check)
        LIST_ADD(&job->result->arena, &job->result->verify->expected, *check);
    return check || !job->known;
}

/* The first side's buffers are released before the second's are made. */
static bool run_second_side(struct verification *job, clroof_error *error)
{
    struct side *sides = job->sides;
    if (sides[0].sound && !(job->first = outputs_save(&sides[0].run.arguments, error)))
        return false;
    run_empty(&sides[0].run);
    if (!run_side(job, 1, error))
        return false;
    const struct check *check = job->first ? compare_side(job, &sides[1], job->first, error) : NULL;
    if (check) {
        job->result->verify->identical = check->identical;
        job->result->verify->buffers = check->buffers;
    }
    return check || !job->first;
}

/* A launch that runs nowhere is an error, unless the checker has more to say. */
static bool check_launch(struct verification *job, clroof_error *error)
{
    const struct side *side = best_side(job);
    for (size_t i = 0; i < job->count; i++)
        run_empty(&job->sides[i].run);
    if (!job->settings->no_check && (side->sound || failure_may_be_fault(&side->error)))
        job->examined = examine_aside(&(struct run_request){ job->launch, &side->options },
                                      &job->result->arena);
    return side->sound || (job->examined && explains_failure(job->examined, &side->error)) ||
           fail(error, side->error.status, "%s", side->error.message);
}

static void describe_sides(const struct verification *job)
{
    clroof_result *result = job->result;
    struct arena *arena = &result->arena;
    const struct side *best = best_side(job);
    const char *name =
        best->sound ? arena_string(arena, best->run.signature.title) : job->examined->name;
    for (const struct side *side = job->sides; side < job->sides + job->count; side++) {
        LIST_ADD(arena, &result->verify->devices,
                 *RECORD_COPY(arena, device_facts, device_facts(side->device)));
        LIST_ADD(arena, &result->kernels, *side_describe(side, name, result));
    }
    result->device = result->verify->devices.items;
    if (job->count == 2 && best->sound)
        hazards_find(result->verify, &best->run,
                     fmax(job->sides[0].local_bytes, job->sides[1].local_bytes), arena);
}

/* The checker's answer is about the source, so only the first entry carries it. */
static void describe_checks(clroof_result *result, const struct kernel_result *examined)
{
    struct kernel_result *kernel = result->kernels.items;
    adopt_errors(kernel, examined, &result->arena);
    if (examined->sources.count)
        kernel->sources = examined->sources;
    kernel->unchecked = examined->unchecked;
    kernel->passed = examined->passed;
    LIST_EACH (note, &examined->notes)
        LIST_ADD(&result->arena, &result->notes, *note);
}

/* Where the devices differ the second is blamed, unless the first is known to be wrong. */
static bool is_wrong(const struct verify_summary *verify, size_t side)
{
    const struct check *known = verify->expected.count ? verify->expected.items : NULL;
    if (known && !known[side].matches)
        return true;
    return side == 1 && (!known || known[0].matches) &&
           check_first_wrong(&(struct check){ .buffers = verify->buffers });
}

/* Returns whether all outputs are right. */
static bool judge_outputs(clroof_result *result)
{
    struct verify_summary *verify = result->verify;
    bool right = true;
    for (size_t i = 0; i < result->kernels.count; i++) {
        struct kernel_result *kernel = &result->kernels.items[i];
        if (kernel->status == STATUS_OK && is_wrong(verify, i))
            kernel->status = STATUS_WRONG_OUTPUT;
        right &= kernel->status == STATUS_OK;
    }
    if (result->kernels.count == 1)
        verify->identical = verify->expected.count && verify->expected.items->identical;
    return right;
}

static void add_doubts(clroof_result *result)
{
    const struct verify_summary *verify = result->verify;
    const struct device_facts *devices = verify->devices.items;
    if (verify->devices.count == 2 && devices[0].index == devices[1].index)
        list_printf(&result->arena, &result->notes,
                    "Both runs were on the same device. `clroof devices` lists the others.");
    if (verify->passed && !verify->buffers.count && !verify->expected.count)
        list_printf(&result->arena, &result->notes,
                    "The kernel writes no buffer, so there was nothing to compare.");
}

static bool verify(struct verification *job, clroof_error *error)
{
    clroof_result *result = job->result;
    for (size_t i = 0; i < job->count; i++)
        side_prepare(&job->sides[i], job->launch, &result->arena);
    if (!load_known(job, error) || !run_side(job, 0, error) ||
        (job->count == 2 && !run_second_side(job, error)) || !check_launch(job, error))
        return false;
    describe_sides(job);
    result->verify->passed = judge_outputs(result) && (!job->examined || job->examined->passed.yes);
    if (job->examined)
        describe_checks(result, job->examined);
    add_doubts(result);
    return true;
}

static bool open_sides(struct verification *job, const clroof_options *options, clroof_error *error)
{
    job->count = job->settings->against ? 2 : 1;
    if (job->count == 1 && !json_object_size(job->expect))
        return fail(error, CLROOF_INPUT,
                    "verify needs --against DEVICE, or --expect NAME=FILE; `clroof devices` lists "
                    "the devices");
    for (size_t i = 0; i < job->count; i++) {
        struct side *side = &job->sides[i];
        side->options = options ? *options : (clroof_options){ 0 };
        if (i == 1)
            side->options.device = job->settings->against;
        if (!(side->device = device_open(&side->options, error)))
            return false;
    }
    return true;
}

clroof_result *clroof_verify_with(const clroof_launch *launch,
                                  const clroof_verify_options *settings,
                                  const clroof_options *options, clroof_error *error)
{
    struct verification job = { launch, settings, expected_read(settings->expect, error),
                                .result = result_new(MADE_BY_VERIFY) };
    job.result->verify = RECORD_NEW(&job.result->arena, verify_summary);
    if (!job.expect || !open_sides(&job, options, error) || !verify(&job, error))
        g_clear_pointer(&job.result, clroof_result_free);
    for (size_t i = 0; i < job.count; i++) {
        run_close(&job.sides[i].run);
        device_close(job.sides[i].device);
    }
    outputs_free(job.known);
    outputs_free(job.first);
    json_decref(job.expect);
    return result_unless_cancelled(job.result, options, error);
}

clroof_result *clroof_verify(const clroof_launch *launch, const char *against,
                             const clroof_tolerance *tolerance, const clroof_options *options,
                             clroof_error *error)
{
    /* No name means the default device. */
    const char *second = against ? against : g_getenv("CLROOF_DEVICE");
    clroof_verify_options settings = { or_empty(second),
                                       .tolerance =
                                           tolerance ? *tolerance : (clroof_tolerance){ 0 } };
    return clroof_verify_with(launch, &settings, options, error);
}

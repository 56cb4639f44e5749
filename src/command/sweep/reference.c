#include "command/sweep/reference.h"

#include "base/progress.h"
#include "command/sweep/rows.h"

enum { MOST_FAILURES = 64 };

static struct outputs *outputs_from(struct runner *runner, const clroof_launch *launch)
{
    return runner_load(runner, launch, NULL) && runner_launch(runner)
               ? outputs_save(&runner->run->arguments, &runner->error)
               : NULL;
}

static struct outputs *from_configuration(struct sweep *sweep, uint64_t index)
{
    struct runner *runner = &sweep->runner;
    g_autoptr(clroof_launch) launch = space_launch(&sweep->space, index);
    struct outputs *outputs = outputs_from(runner, launch);
    bool again = !outputs && runner_may_be_spoilt(runner) && runner_refresh(runner);
    return again ? outputs_from(runner, launch) : outputs;
}

static bool names_file(const char *reference)
{
    return g_str_has_suffix(reference, ".json") || g_str_has_suffix(reference, ".sim");
}

static struct outputs *from_kernel(struct sweep *sweep, uint64_t index)
{
    g_autoptr(clroof_launch) own = space_launch(&sweep->space, index);
    g_autoptr(clroof_launch) launch = launch_borrow(own, sweep->tuning.given.reference);
    return outputs_from(&sweep->runner, launch);
}

static struct outputs *from_launch(struct sweep *sweep, uint64_t index)
{
    g_autoptr(clroof_launch) launch =
        clroof_launch_open(sweep->tuning.given.reference, &sweep->runner.error);
    if (!launch)
        return NULL;
    space_pose_problem(&sweep->space, index, launch);
    return outputs_from(&sweep->runner, launch);
}

static struct outputs *from_data(struct sweep *sweep, uint64_t index)
{
    struct runner *runner = &sweep->runner;
    g_autoptr(clroof_launch) launch = space_launch(&sweep->space, index);
    return runner_load(runner, launch, NULL)
               ? outputs_expected(sweep->tuning.expect, launch, &runner->run->signature,
                                  &runner->run->plan, &runner->error)
               : NULL;
}

struct kernel_result *references_failure(const struct references *references, uint64_t index)
{
    LIST_EACH (kernel, &references->failures)
        if (kernel->row.index == index)
            return kernel;
    return NULL;
}

static bool is_known_to_fail(const struct references *references, const struct sweep *sweep,
                             uint64_t index)
{
    const struct kernel_result *kernel = row_find(sweep, index);
    return kernel ? kernel->status != STATUS_OK && kernel->status != STATUS_WRONG_OUTPUT
                  : references_failure(references, index) != NULL;
}

/* `*outputs` stays NULL if the configuration fails, which is an error only if the host is at fault.
 */
static bool try_configuration(struct references *references, struct sweep *sweep, uint64_t index,
                              struct outputs **outputs, clroof_error *error)
{
    const clroof_error *cause = &sweep->runner.error;
    if (is_known_to_fail(references, sweep, index))
        return true;
    *outputs = from_configuration(sweep, index);
    if (*outputs || cause->status == CLROOF_SYSTEM)
        return *outputs || fail(error, CLROOF_SYSTEM, "%s", cause->message);
    struct kernel_result *kernel = row_new(sweep, index, sweep->arena);
    row_set_failure(kernel, cause, sweep->arena);
    LIST_ADD(sweep->arena, &references->failures, *kernel);
    return true;
}

static bool was_found(const struct search_space *space, uint64_t index)
{
    return index < space->size && space_allows(space, index);
}

/* Once the sweep's limits allow no more looking, the configuration that is `wanted` stands in. */
static bool first_that_runs(struct references *references, struct sweep *sweep, uint64_t index,
                            uint64_t wanted, struct outputs **outputs, clroof_error *error)
{
    const kernel_list *failures = &references->failures;
    for (size_t earlier = failures->count;
         was_found(&sweep->space, index) && failures->count < sweep->search.limit &&
         !(failures->count && sweep_is_overdue(sweep));
         index = space_next(&sweep->space, index, true)) {
        if (!try_configuration(references, sweep, index, outputs, error))
            return false;
        if (*outputs)
            return true;
        if (failures->count - earlier == MOST_FAILURES)
            return fail(error, sweep->runner.error.status,
                        "none of the first %d configurations runs; mend the kernel, or leave them "
                        "out with --where. The last said: %s",
                        MOST_FAILURES, sweep->runner.error.message);
    }
    return try_configuration(references, sweep, wanted, outputs, error);
}

/* A reference needs some configuration's macros and sizes, and the first may not do. */
static bool named_reference(struct sweep *sweep, uint64_t index, struct outputs **outputs,
                            clroof_error *error)
{
    const struct search_space *space = &sweep->space;
    const char *reference = sweep->tuning.given.reference;
    struct runner *runner = &sweep->runner;
    bool file = reference && names_file(reference);
    for (unsigned tries = 0; was_found(space, index) && tries < (file ? 1 : 8);
         index = space_next(space, index, true)) {
        if (runner_clear(runner))
            *outputs = (file ? from_launch : reference ? from_kernel : from_data)(sweep, index);
        /* Its arguments may look like the sweep's own and hold other data. */
        if (*outputs)
            return runner_clear(runner) ||
                   fail(error, runner->error.status, "%s", runner->error.message);
        if (tries++ == 0)
            error_set(error, runner->error.status, "no reference: %s", runner->error.message);
        if (runner->error.status == CLROOF_TIMEOUT)
            break;
    }
    return false;
}

bool reference_for(struct references *references, struct sweep *sweep, uint64_t index,
                   const struct outputs **outputs, clroof_error *error)
{
    struct reference found = { space_problem(&sweep->space, index) };
    *outputs = NULL;
    if (sweep->tuning.given.no_check)
        return true;
    LIST_EACH (kept, &references->kept)
        if (kept->problem == found.problem) {
            *outputs = kept->outputs;
            return true;
        }
    progress(&sweep->options, "running the reference");
    uint64_t first = space_seek(&sweep->space, found.problem, true);
    if (!was_found(&sweep->space, first))
        first = index;
    if (sweep->tuning.names_reference
            ? !named_reference(sweep, first, &found.outputs, error)
            : !first_that_runs(references, sweep, first, index, &found.outputs, error))
        return false;
    if (found.outputs)
        LIST_ADD(sweep->arena, &references->kept, found);
    *outputs = found.outputs;
    return true;
}

void references_trim(struct references *references, size_t most)
{
    while (references->kept.count > most)
        outputs_free(references->kept.items[--references->kept.count].outputs);
}

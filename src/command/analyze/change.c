#include "command/analyze/change.h"

#include "base/progress.h"
#include "command/analyze/timing.h"
#include "run/outputs.h"

/* Gains are read to two digits, which takes fewer samples than the kernel's own time. The budget is
 * for each call: a share of what was asked for the kernel, or else so many seconds. */
static const double precision = 0.02, budget_share = 0.1, usual_budget_s = 0.25;

/* Three samples of each of two equal calls lie apart by chance one time in ten, and six one time in
 * five hundred. Launches too long for six are also the steadiest. */
static const size_t sure_samples = 6;
static const double long_launch_s = 0.1;

static bool writes_the_same(struct run *run, handle call, clroof_error *error)
{
    struct outputs *expected =
        run_launch(run, run->call, error) ? outputs_save(&run->arguments, error) : NULL;
    const struct check *check =
        expected && run_launch(run, call, error)
            ? outputs_compare(expected, &run->arguments, NULL, &run->arena, error)
            : NULL;
    outputs_free(expected);
    if (check && !check->matches)
        return fail(error, CLROOF_UNSUPPORTED, "the change gives other values in `%s`",
                    check_first_wrong(check)->name);
    return check != NULL;
}

handle change_check(struct run *run, const char *label, const char *text, clroof_error *error)
{
    progress(run->options, "building the %s source", label);
    if (!variant_save(run, label, text, error))
        return 0;
    const struct program *original = &run->program;
    handle program =
        device_build(run->device, original->files[0].path, text, original->options, error);
    handle call = run_bind(run, run_own(run, program), NULL, 0, error);
    return call && writes_the_same(run, call, error) ? call : 0;
}

bool changes_time(struct analysis *analysis, struct timed *timed, size_t count, clroof_error *error)
{
    struct timer_policy policy = timing_policy(analysis);
    double asked = policy.budget_s > 0 ? policy.budget_s : analysis->options->budget_s;
    policy.budget_s = (double)count * (asked > 0 ? budget_share * asked : usual_budget_s);
    policy.precision = precision;
    policy.min_samples = analysis->timings.full < long_launch_s ? sure_samples : 0;
    policy.launched = policy.warm = true;
    return timer_measure(analysis->run.device, timed, count, &policy, error);
}

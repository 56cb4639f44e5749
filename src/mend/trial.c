#include "mend/trial.h"

#include <string.h>

#include "base/clock.h"
#include "base/progress.h"
#include "base/text.h"
#include "device/timer.h"
#include "mend/patch.h"
#include "run/spirv.h"
#include "run/variant.h"

/* Gains are read to two digits. Launches this long are steady, and dear. */
static const double precision = 0.02, long_launch_s = 0.05;
static const double screening_budget_s = 0.1, confirming_budget_s = 0.25;

/* One of two equal calls wins three rounds running one time in eight, and ten one in a thousand. */
enum { FEWEST_ROUNDS = 3, SURE_ROUNDS = 10 };

/* What those ten rounds may cost, however late it is. With fewer, only a large gain is believed. */
static const double rescreening_s = 0.5, confirming_s = 3, unsure_gain = 1.25;

struct workshop workshop_open(struct run *run, bool inexact)
{
    return (struct workshop){ run, .original.change.summary = "the kernel",
                              .reference = { run, inexact } };
}

void workshop_close(struct workshop *workshop)
{
    reference_free(&workshop->reference);
}

struct trial *trial_new(struct workshop *workshop, const struct mending *change)
{
    return arena_copy(&workshop->run->arena, &(struct trial){ *change, .gain.speedup = NAN }, 1,
                      sizeof(struct trial));
}

static bool give_up(struct workshop *workshop, struct trial *trial, const clroof_error *error)
{
    trial->failure = arena_printf(&workshop->run->arena, "it %s: %.*s",
                                  error->status == CLROOF_COMPILE ? "does not build" : "fails",
                                  (int)strcspn(error->message, "\n"), error->message);
    return false;
}

static handle program_for(struct workshop *workshop, const struct trial *trial, clroof_error *error)
{
    struct run *run = workshop->run;
    const struct program *original = &run->program;
    const char *options = mending_options(&trial->change, original->options, &run->arena);
    if (!trial->change.edits.count && text_equal(options, original->options))
        return run->original;
    g_autofree char *text = edits_apply(&trial->change.edits, original->text);
    if (trial->label && !variant_save(run, trial->label, text, error))
        return 0;
    g_autofree char *key = g_strconcat(options, "\n", text, NULL);
    LIST_EACH (built, &workshop->programs)
        if (text_equal(built->name, key) && device_holds(run->device, built->value))
            return built->value;
    handle program =
        run_own(run, original->spirv ? spirv_build(run, options, error)
                                     : device_build(run->device, original->files[0].path, text,
                                                    options, error));
    LIST_ADD(&run->arena, &workshop->programs, { arena_string(&run->arena, key), program });
    return program;
}

static handle bind(struct run *run, const struct mending *change, handle program,
                   clroof_error *error)
{
    struct plan plan = run->plan;
    plan.args = arena_copy(&run->arena, plan.args, plan.arg_count, sizeof *plan.args);
    if (change->local[0])
        memcpy(plan.range.local, change->local, sizeof plan.range.local);
    LIST_EACH (size, &change->local_bytes)
        plan_find(&plan, size->name)->bytes = size->value;
    struct arguments arguments = { run->device, &plan, run->arguments.each };
    return run_own(
        run, arguments_bind(&arguments, program, run->signature.kernel, NULL, NULL, 0, error));
}

bool trial_build(struct workshop *workshop, struct trial *trial)
{
    struct run *run = workshop->run;
    clroof_error error = { CLROOF_CRASH, "the device was lost" };
    if (trial->failure || (device_alive(run->device) && device_holds(run->device, trial->call)))
        return !trial->failure;
    workshop->lost = workshop->lost || !run_recover(run, &error);
    if (workshop->lost)
        return give_up(workshop, trial, &error);
    double start = clock_now();
    handle program = program_for(workshop, trial, &error);
    trial->call = program ? bind(run, &trial->change, program, &error) : 0;
    /* A CPU's driver does most of its compiling at the first launch. */
    bool compiles = device_is(run->device, DEVICE_CPU) && trial->change.mends;
    if (!trial->call || (compiles && !run_launch(run, trial->call, &error)))
        return give_up(workshop, trial, &error);
    workshop->build_s = fmax(workshop->build_s, clock_now() - start);
    return true;
}

bool trial_check(struct workshop *workshop, struct trial *trial)
{
    clroof_error error;
    if (trial->checked || !trial_build(workshop, trial))
        return !trial->failure;
    progress(workshop->run->options, "checking %s", trial->change.summary);
    if (!reference_compare(&workshop->reference, &trial->change, trial->call, &trial->likeness,
                           &error))
        return give_up(workshop, trial, &error);
    trial->checked = true;
    trial->failure = trial->likeness.flaw;
    return !trial->failure;
}

/* Round by round, so that a spell of load on the host falls on both. */
static struct gain gain_between(const struct timed *before, const struct timed *after)
{
    double ratios[MAX_SAMPLES];
    size_t count = MIN(before->sample_count, after->sample_count);
    for (size_t i = 0; i < count; i++)
        ratios[i] = after->samples[i] / before->samples[i];
    return gain_judge(&(struct gain_facts){ .original = { .median = 1, .low = 1, .high = 1 },
                                            .after = summarise(ratios, count),
                                            .checked = true });
}

static bool time_calls(struct workshop *workshop, struct timed *timed, size_t count,
                       struct timer_policy policy, clroof_error *error)
{
    const struct run *run = workshop->run;
    g_autofree struct copy *copies = g_new(struct copy, run->plan.arg_count + 1);
    policy.restore = copies;
    policy.restore_count = run_input_copies(run, copies);
    policy.evict_bytes = workshop->evict_bytes;
    policy.precision = precision;
    policy.launched = true;
    policy.frugal = !workshop->budget_s;
    return timer_measure(run->device, timed, count, &policy, error);
}

static size_t rounds_in(double seconds, double round_s, double fewest)
{
    return (size_t)fmax(fewest, fmin(seconds / round_s, SURE_ROUNDS));
}

bool workshop_time(struct workshop *workshop, clroof_error *error)
{
    struct run *run = workshop->run;
    struct timed timed = { run->call };
    progress(run->options, "timing the kernel");
    if (!reference_fill(&workshop->reference, error) ||
        !time_calls(workshop, &timed, 1,
                    (struct timer_policy){ screening_budget_s, .min_samples = 1 }, error))
        return false;
    workshop->original.seconds = timed.time.median;
    workshop->time = timer_result(run->device, &timed, &run->arena);
    return true;
}

void trial_screen(struct workshop *workshop, struct trial *trial, struct trial *base)
{
    progress(workshop->run->options, "trying %s", trial->change.summary);
    if (!trial_build(workshop, trial))
        return;
    if (!trial_build(workshop, base)) {
        trial->failure = base->failure;
        return;
    }
    bool alone = base->seconds > long_launch_s && !trial->screenings;
    size_t rounds = alone               ? 1
                    : trial->screenings ? rounds_in(rescreening_s, 2 * base->seconds, 1)
                                        : 0;
    struct timed timed[] = { { trial->call }, { base->call } };
    struct timer_policy policy = { screening_budget_s, .min_samples = rounds,
                                   .max_samples = alone ? 1 : 0, .warm = true };
    clroof_error error;
    if (!time_calls(workshop, timed, alone ? 1 : 2, policy, &error)) {
        give_up(workshop, trial, &error);
        return;
    }
    if (alone)
        timed[1] = (struct timed){ .samples = { base->seconds }, .sample_count = 1 };
    trial->gain = gain_between(&timed[1], &timed[0]);
    trial->screenings++;
    trial->seconds = timed[0].time.median;
}

double screening_seconds(const struct workshop *workshop, const struct trial *base)
{
    return workshop->build_s + (base->seconds > long_launch_s
                                    ? base->seconds
                                    : screening_budget_s + 2 * FEWEST_ROUNDS * base->seconds);
}

double confirming_seconds(const struct trial *trial)
{
    return fmax(confirming_budget_s, (FEWEST_ROUNDS + 1) * trial->seconds);
}

void trials_confirm(struct workshop *workshop, const trial_list *trials, double spare_s)
{
    progress(workshop->run->options, "timing afresh");
    struct trial *original = &workshop->original;
    g_autofree struct timed *timed = g_new0(struct timed, trials->count + 1);
    size_t count = 0;
    double round_s = original->seconds;
    LIST_EACH (each, trials) {
        if (trial_build(workshop, *each))
            timed[++count].call = (*each)->call;
        round_s += (*each)->seconds;
    }
    double each_s = workshop->budget_s > 0 ? workshop->budget_s : confirming_budget_s;
    struct timer_policy policy = {
        each_s * (double)(count + 1),
        .min_samples = rounds_in(fmax(spare_s, confirming_s), round_s, FEWEST_ROUNDS),
    };
    clroof_error error = { CLROOF_CRASH, "the device was lost" };
    bool done = trial_build(workshop, original) && (timed->call = original->call) &&
                time_calls(workshop, timed, count + 1, policy, &error);
    const struct timed *next = timed;
    LIST_EACH (each, trials) {
        if ((*each)->failure || !(done || give_up(workshop, *each, &error)))
            continue;
        (*each)->gain = gain_between(timed, ++next);
        (*each)->seconds = next->time.median;
        struct gain *gain = &(*each)->gain;
        if (gain->outcome == GAIN_FOUND && next->sample_count < SURE_ROUNDS &&
            gain->speedup < unsure_gain)
            gain->outcome = GAIN_NOISY;
    }
    if (done) {
        original->seconds = timed->time.median;
        workshop->time = timer_result(workshop->run->device, timed, &workshop->run->arena);
    }
}

static const char *assumptions_of(const struct workshop *workshop, const struct trial *trial,
                                  struct arena *arena)
{
    g_autoptr(GString) text = g_string_new(NULL);
    LIST_EACH (clause, &trial->change.assumptions)
        g_string_append_printf(text, "%s that %s", text->len ? "; and" : "It assumes", *clause);
    if (text->len)
        g_string_append_c(text, '.');
    if (workshop->reference.weakness)
        g_string_append_printf(text, "%sThe equal output proves little, since %s.",
                               text->len ? " " : "", workshop->reference.weakness);
    return text->len ? arena_string(arena, text->str) : NULL;
}

struct fix trial_fix(const struct workshop *workshop, const struct trial *trial,
                     const char *options, struct arena *arena)
{
    const struct run *run = workshop->run;
    const struct mending *change = &trial->change;
    struct fix fix = BLANK(fix);
    fix.rule = arena_string(arena, change->rule);
    fix.summary = arena_string(arena, change->summary);
    fix.speedup = trial->gain.speedup;
    fix.fixed_s = workshop->original.seconds / fix.speedup;
    fix.exact = trial->likeness.exact;
    fix.max_absolute = fix.exact ? NAN : trial->likeness.max_absolute;
    fix.max_relative = fix.exact ? NAN : trial->likeness.max_relative;
    fix.assumes = assumptions_of(workshop, trial, arena);
    fix.edits_source = change->edits.count > 0;
    patch_write(&fix, &change->edits, &run->program, arena);
    fix.local =
        size_list_of(arena, change->local, change->local[0] ? run->plan.range.dimensions : 0);
    LIST_EACH (size, &change->local_bytes)
        LIST_ADD(arena, &fix.local_bytes, { arena_string(arena, size->name), size->value });
    const char *changed = mending_options(change, options, arena);
    fix.options = text_equal(changed, options) ? NULL : changed;
    return fix;
}

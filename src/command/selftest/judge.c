#include "command/selftest/judge.h"

#include "base/text.h"
#include "base/units.h"

/* A ratio passes between the inner two, and fails beyond the outer two. */
struct band {
    double wrong_below, right_from, right_to, wrong_above;
};

/* The host's time also holds the delay of a launch. */
static const struct band clock_band = { 0.67, 0.85, 1.15, 1.5 };
/* Nothing beats a true ceiling. A plain kernel may reach only half of it, as where instructions
 * must be issued in pairs. */
static const struct band ceiling_band = { 0.1, 0.4, 1.15, 1.5 };
/* From 1.25 an analysis reports its control as off, and from 1.5 it stops trusting the variants. */
static const struct band control_band = { 1 / 1.5, 1 / 1.25, 1.25, 1.5 };
/* A cure by hand is not the very same code as clroof's. */
static const struct band gain_band = { 0.5, 1 / 1.3, 1.3, 2 };

static const char noisy[] = "times vary too much";

static struct self_check ruled(enum ruling outcome, const char *found)
{
    return (struct self_check){ .outcome = outcome, .ratio = NAN, .found = found };
}

/* Only an interval that lies wholly in one zone decides. */
static struct self_check weighed(struct summary ratio, const struct band *band, const char *found)
{
    struct self_check check = { .outcome = RULING_UNDECIDED,
                                .ratio = ratio.median,
                                .found = found };
    if (ratio.low >= band->right_from && ratio.high <= band->right_to)
        check.outcome = RULING_PASSED;
    else if (ratio.high < band->wrong_below || ratio.low > band->wrong_above)
        check.outcome = RULING_FAILED;
    else if (ratio.high > 1.1 * ratio.low)
        check.reason = noisy;
    return check;
}

static struct summary inverse(double above, struct summary below)
{
    return (struct summary){ .median = above / below.median,
                             .low = above / below.high,
                             .high = above / below.low };
}

static struct summary time_of(const struct kernel_result *kernel)
{
    return summarise(kernel->time.samples_s.items, kernel->time.samples_s.count);
}

static struct self_check judge_output(const struct hearing *hearing, struct arena *arena)
{
    const struct buffer_check *wrong = check_first_wrong(hearing->witness.output);
    if (!wrong)
        return ruled(RULING_PASSED, "the known values");
    return ruled(RULING_FAILED,
                 arena_printf(arena, "the untouched kernel gives %.0f wrong values of %.0f",
                              (double)wrong->differing, (double)wrong->values));
}

static struct self_check judge_host(const struct hearing *hearing, struct arena *arena)
{
    const struct witness *witness = &hearing->witness;
    const char *share = arena_string(arena, show_percent(witness->over_host.median).s);
    return weighed(witness->over_host, &clock_band,
                   witness->clock_doubt
                       ? arena_printf(arena, "the host's clock is in use, since %s (%s of a rerun)",
                                      witness->clock_doubt, share)
                       : arena_printf(arena, "%s of the host's time", share));
}

static struct self_check judge_scale(const struct hearing *hearing, struct arena *arena)
{
    struct summary ratio = hearing->witness.over_quarter;
    return weighed(ratio, &clock_band,
                   arena_printf(arena, "4 times the work takes %s times as long",
                                show_number(4 * ratio.median).s));
}

static struct self_check judge_ceiling(const struct hearing *hearing, struct arena *arena)
{
    const struct known *known = hearing->known;
    const struct roof *roof = hearing->roof;
    bool computes = known->limiter == LIMITER_COMPUTE;
    double peak = !roof ? NAN : computes ? roof->flops.fp32 : roof->bandwidth.dram;
    if (!roof || isnan(peak))
        return ruled(RULING_FAILED, "its ceiling could not be measured");
    double each = computes ? known->each.fp32 : known->each.load_bytes + known->each.store_bytes;
    struct summary share = inverse(hearing->size * each / peak, time_of(hearing->kernel));
    const char *found = arena_printf(arena, "%s of %s", show_percent(share.median).s,
                                     show_scaled(peak, computes ? "FLOP/s" : "B/s").s);
    /* DRAM's ceiling is that of its best pattern, which on a CPU is far above the stream's. */
    struct band band = ceiling_band;
    double reach = computes ? 1 : fmin(1, roof->dram.triad / peak);
    band.wrong_below *= reach;
    band.right_from *= reach;
    if (reach < 0.8)
        found = arena_printf(arena, "%s, where a triad has %s", found, show_percent(reach).s);
    struct self_check check = weighed(share, &band, found);
    /* Here a pass is in doubt too: a kernel that is held back fits under a ceiling that was. */
    if (roof->busy || hearing->busy) {
        check.outcome = RULING_UNDECIDED;
        check.reason = "other programs were running";
    }
    return check;
}

/* The analysis says in its notes why it lacks a part. */
static struct self_check missing(const struct hearing *hearing, const char *what,
                                 struct arena *arena)
{
    const string_list *notes = &hearing->kernel->notes;
    return ruled(RULING_FAILED,
                 arena_printf(arena, "%s. %s", what, notes->count ? notes->items[0] : ""));
}

static struct self_check judge_control_output(const struct hearing *hearing, struct arena *arena)
{
    const struct variant_time *control = &hearing->kernel->variants.control;
    if (!control->identical.known)
        return missing(hearing, "control did not run", arena);
    return control->identical.yes ? ruled(RULING_PASSED, "the kernel's, bit for bit")
                                  : ruled(RULING_FAILED, "not the kernel's");
}

/* The variant keeps only its spread, of which its median is uncertain by about 3.7 / sqrt(n). */
static struct self_check judge_control_time(const struct hearing *hearing, struct arena *arena)
{
    const struct kernel_result *kernel = hearing->kernel;
    double ratio = kernel->variants.control.median_s / kernel->time.median_s;
    if (isnan(ratio))
        return missing(hearing, "control was not timed", arena);
    double doubt = 1 + 3.7 * hypot(kernel->time.spread, kernel->variants.control.spread) /
                           sqrt(kernel->time.samples);
    return weighed((struct summary){ .median = ratio, .low = ratio / doubt, .high = ratio * doubt },
                   &control_band, arena_printf(arena, "%s", show_percent(ratio).s));
}

static struct self_check judge_counts(const struct hearing *hearing, struct arena *arena)
{
    const struct work *work = &hearing->kernel->work;
    const struct known_work *each = &hearing->known->each;
    const struct {
        const char *name;
        double found, each;
    } counts[] = {
        { "fp32 operations", work->fp32, each->fp32 },
        { "bytes loaded", work->global_load_bytes, each->load_bytes },
        { "bytes stored", work->global_store_bytes, each->store_bytes },
        { "local bytes loaded", work->local_load_bytes, each->local_load_bytes },
        { "local bytes stored", work->local_store_bytes, each->local_store_bytes },
        { "barriers", work->barriers, each->barriers },
    };
    if (isnan(work->fp32))
        return missing(hearing, "nothing was counted", arena);
    for (size_t i = 0; i < COUNT(counts); i++)
        if (counts[i].found != counts[i].each * hearing->size)
            return ruled(RULING_FAILED,
                         arena_printf(arena, "%.0f %s, not %.0f", counts[i].found, counts[i].name,
                                      counts[i].each * hearing->size));
    return ruled(RULING_PASSED, "exact");
}

static struct self_check judge_verdict(const struct hearing *hearing, struct arena *arena)
{
    const struct kernel_result *kernel = hearing->kernel;
    enum limiter found = kernel->verdict.limiter, right = hearing->known->limiter;
    if (found == right)
        return ruled(RULING_PASSED, WORD(limiter, right));
    if (found == LIMITER_UNKNOWN)
        return ruled(RULING_UNDECIDED, "the analysis gave none");
    struct self_check check =
        ruled(RULING_FAILED,
              arena_printf(arena, "%s, not %s", WORD(limiter, found), WORD(limiter, right)));
    if (!(kernel->time.spread < 0.1)) {
        check.outcome = RULING_UNDECIDED;
        check.reason = noisy;
    }
    return check;
}

/* Where the cure by hand gains nothing, the right answer is to promise nothing. */
static struct self_check judge_gain(const struct hearing *hearing, struct arena *arena)
{
    struct summary twin = hearing->witness.twin_gain;
    double claimed = NAN;
    bool warned = false;
    LIST_EACH (finding, &hearing->kernel->findings) {
        if (text_equal(finding->rule, hearing->known->name)) {
            claimed = fmax(claimed, finding->speedup);
            warned |= finding->severity == SEVERITY_WARNING;
        }
    }
    const char *claim =
        isnan(claimed) ? "none" : arena_printf(arena, "%sx", show_number(claimed).s);
    const char *found =
        arena_printf(arena, "%s, and %sx by hand", claim, show_number(twin.median).s);
    twin = (struct summary){ fmax(1, twin.median), .low = fmax(1, twin.low),
                             .high = fmax(1, twin.high) };
    struct self_check check = weighed(inverse(fmax(1, claimed), twin), &gain_band, found);
    if (warned && isnan(claimed) && check.outcome != RULING_PASSED) {
        check.outcome = RULING_UNDECIDED;
        check.reason = "the fault was found, and its gain could not be measured";
    }
    return check;
}

bool is_timed(const struct self_check *check)
{
    return check->aspect != ASPECT_OUTPUT && check->aspect != ASPECT_CONTROL_OUTPUT &&
           check->aspect != ASPECT_COUNTS;
}

struct self_check judge_twice(struct self_check first, struct self_check second)
{
    if (!is_timed(&first))
        return second.outcome == RULING_FAILED ? second : first;
    struct self_check failed = first.outcome == RULING_FAILED ? first : second;
    if ((first.outcome == RULING_FAILED) == (second.outcome == RULING_FAILED))
        return first.outcome == RULING_PASSED ? first : second;
    failed.outcome = RULING_UNDECIDED;
    failed.reason = "another try ended otherwise";
    return failed;
}

struct question {
    enum aspect aspect;
    struct self_check (*judge)(const struct hearing *hearing, struct arena *arena);
    bool asked, needs_llvm;
};

static struct self_check answer(const struct question *question, const struct hearing *hearing,
                                struct arena *arena)
{
    if (question->aspect == ASPECT_OUTPUT ? !hearing->witness.output : !hearing->kernel)
        return ruled(hearing->excused ? RULING_UNDECIDED : RULING_FAILED, hearing->obstacle);
    if (question->needs_llvm && !hearing->rewrites)
        return ruled(RULING_UNDECIDED, "this clroof was built without LLVM");
    struct self_check check = question->judge(hearing, arena);
    check.aspect = question->aspect;
    if (hearing->busy && is_timed(&check) && check.outcome != RULING_PASSED) {
        check.outcome = RULING_UNDECIDED;
        check.reason = "other programs were running";
    }
    return check;
}

self_check_list judge_hearing(const struct hearing *hearing, struct arena *arena)
{
    const struct known *known = hearing->known;
    bool clocked = known->limiter == LIMITER_COMPUTE;
    /* A lesson's fault may be one that LLVM mends, and an empty launch has no time to keep. */
    bool same_time = !known->lesson && known->limiter != LIMITER_LAUNCH;
    const struct question questions[] = {
        { ASPECT_OUTPUT, judge_output, true },
        { ASPECT_CLOCK, judge_host, clocked },
        { ASPECT_CLOCK, judge_scale, clocked },
        { ASPECT_CEILINGS, judge_ceiling, known->fills_roof },
        { ASPECT_CONTROL_OUTPUT, judge_control_output, true, true },
        { ASPECT_CONTROL_TIME, judge_control_time, same_time, true },
        { ASPECT_COUNTS, judge_counts, true, true },
        { ASPECT_VERDICTS, judge_verdict, known->limiter != LIMITER_UNKNOWN, true },
        { ASPECT_GAINS, judge_gain, known->lesson, true },
    };
    self_check_list checks = { 0 };
    for (size_t i = 0; i < COUNT(questions); i++) {
        if (!questions[i].asked)
            continue;
        struct self_check *check = LIST_ADD(arena, &checks, answer(&questions[i], hearing, arena));
        check->aspect = questions[i].aspect;
        check->kernel = known->name;
    }
    return checks;
}

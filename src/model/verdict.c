/* Comparisons are written so that NAN makes them false. */
#include "model/verdict.h"

#include "base/units.h"
#include "model/variants.h"

/* Shares of a ceiling. */
static const double near_ceiling = 0.7; /* tuned kernels get this far, and seldom past 0.9 */
static const double half_ceiling = 0.5; /* a unit this busy may be part of the bound */
static const double far_below = 0.25;   /* and one this idle is not */

/* Shares of the time above the empty kernel's. */
static const double most = 0.7;       /* what is left could give 1.4x, which is worth naming */
static const double minor = 0.5;      /* taking the other side away at least doubles the speed */
static const double nearly_all = 0.9; /* taking the other side away gains nothing beyond noise */
static const double clear_lead = 0.2; /* more than a variant's own sums may add to it */

/* Steering hides behind the traffic on a GPU, and adds to it on a CPU. Half of its time is taken
 * off the memory variant's, which is wrong by no more than that either way. */
static const double steering_discount = 0.5;

/* Ratios of times. */
static const double any_launch = 1.5;      /* to the shortest launch: the work is the lesser part */
static const double dispatch_share = 0.75; /* empty to kernel: no body could gain over a third */
static const double highest_floor = 0.8;   /* likewise: dividing by less would magnify noise */
static const double unfaithful = 1.5;      /* control to kernel, either way: it is other code */
static const double wild = 2;              /* variant to kernel: its sums cannot explain that */

/* Counts. */
static const double chasing = 0.25;     /* of the loads: each such load outlasts many others */
static const double deciding = 0.5;     /* of the bytes: the math variant keeps most of them */
static const double light_work = 0.2;   /* of the instructions: an access outlasts four others */
static const double library_frame = 64; /* bytes that sin() and its kin reserve for a rare path */

struct inquiry {
    const struct verdict_facts *facts;
    struct timings times;                  /* NAN for a variant that is no evidence */
    double whole;                          /* the time that variants are set against */
    double memory, global, math, steering; /* their shares of it, above the empty kernel's */
    struct arena *arena;
};

static struct verdict verdict(const struct inquiry *in, enum bound bound, double gain,
                              const char *format, ...) PRINTF_LIKE(4, 5);

static struct verdict verdict(const struct inquiry *in, enum bound bound, double gain,
                              const char *format, ...)
{
    va_list list;
    va_start(list, format);
    struct verdict found = { bound,
                             .reason = arena_keep(in->arena, g_strdup_vprintf(format, list)) };
    va_end(list);
    gain = isnan(gain) ? NAN : fmin(gain, in->times.full / in->facts->least_s);
    found.gain = gain > 1 ? gain : NAN;
    if (bound == BOUND_MEMORY && !isnan(in->facts->global_share))
        found.level = in->facts->cached ? LEVEL_CACHE : LEVEL_DRAM;
    return found;
}

/* Noise can put a variant a little above the kernel. */
static struct shown share_of(const struct inquiry *in, double variant_s)
{
    return show_percent(fmin(1, variant_s / in->whole));
}

/* What is left when one side costs nothing, as a speed-up. */
static double gain_to(const struct inquiry *in, double variant_s)
{
    return isnan(variant_s) ? NAN : in->whole / fmax(variant_s, in->times.empty);
}

static double memory_share(const struct verdict_facts *facts)
{
    return fmax(facts->global_share, facts->local_share);
}

static double best_share(const struct verdict_facts *facts)
{
    return fmax(memory_share(facts), facts->compute_share);
}

/* Why the device waits, or NULL. */
static const char *starvation(const struct verdict_facts *facts)
{
    if (facts->chained_share >= chasing && !(best_share(facts) >= half_ceiling))
        return "Each load waits for the one before it";
    if (facts->underfilled && best_share(facts) < far_below)
        return "There are too few work-items to keep the device busy";
    return NULL;
}

static struct verdict starved(const struct inquiry *in)
{
    return verdict(in, BOUND_LATENCY, NAN, "%s, and no ceiling is close.", starvation(in->facts));
}

/* No variant can keep the arithmetic and leave out the spills that it causes. They are blamed when
 * they could take the time and the instructions could not. */
static bool spills(const struct verdict_facts *facts)
{
    return facts->spill_bytes > library_frame && facts->spill_share >= half_ceiling &&
           fmax(facts->compute_share, facts->issue_share) < half_ceiling;
}

static struct verdict spilling(const struct inquiry *in)
{
    struct verdict found =
        verdict(in, BOUND_MEMORY, NAN,
                "Values are kept in memory for want of registers, and arithmetic reaches only "
                "%s of its ceiling.",
                show_percent(in->facts->compute_share).s);
    found.level = LEVEL_UNKNOWN;
    return found;
}

/* For when the variants cannot tell, for the reason `why`. */
static struct verdict by_ceilings(const struct inquiry *in, const char *why)
{
    const struct verdict_facts *facts = in->facts;
    bool computes = facts->compute_share >= near_ceiling;
    if (computes && memory_share(facts) >= near_ceiling)
        return verdict(in, BOUND_BALANCED, NAN,
                       "It is close to both the memory and arithmetic ceilings.");
    if (facts->global_share >= near_ceiling)
        return verdict(in, BOUND_MEMORY, NAN, "It reaches %s of the memory ceiling.",
                       show_percent(facts->global_share).s);
    if (facts->local_share >= near_ceiling)
        return verdict(in, BOUND_LOCAL_MEMORY, NAN,
                       "It keeps local memory busy for %s of the time.",
                       show_percent(fmin(1, facts->local_share)).s);
    if (computes)
        return verdict(in, BOUND_COMPUTE, NAN, "It reaches %s of the arithmetic ceiling.",
                       show_percent(facts->compute_share).s);
    if (starvation(facts))
        return starved(in);
    return verdict(in, BOUND_UNKNOWN, NAN, "%s, and no ceiling is close.", why);
}

/* A global variant that is too slow at least does not speak against global memory. */
static bool may_be_local(const struct inquiry *in)
{
    const struct verdict_facts *facts = in->facts;
    bool cleared = isnan(in->global)
                       ? facts->times.global > in->whole && facts->global_share > facts->local_share
                       : in->global >= most;
    return facts->uses_local && !cleared;
}

/* As by_ceilings(), where the control is faithful, so that the counts may speak too. */
static struct verdict by_counts(const struct inquiry *in, const char *why)
{
    struct verdict found = by_ceilings(in, why);
    if (found.bound != BOUND_UNKNOWN || may_be_local(in) ||
        !(in->facts->access_share >= light_work))
        return found;
    return verdict(in, BOUND_MEMORY, NAN, "%s, but %s of its instructions are accesses.", why,
                   show_percent(in->facts->access_share).s);
}

static struct verdict memory_side(const struct inquiry *in)
{
    const struct verdict_facts *facts = in->facts;
    const struct timings *times = &in->times;
    if (starvation(facts))
        return starved(in);
    if (isnan(in->global) && may_be_local(in))
        return by_ceilings(in, "Global and local memory could not be told apart");
    const char *evidence =
        isnan(in->memory) ? arena_printf(in->arena, "Arithmetic alone takes only %s of the time",
                                         share_of(in, times->math).s)
                          : arena_printf(in->arena, "Memory traffic alone takes %s of the time",
                                         share_of(in, times->memory).s);
    double without_local = facts->local_share >= near_ceiling ? nearly_all : most;
    if (facts->uses_local && in->global < without_local * fmin(in->memory, 1) &&
        !(facts->global_share >= near_ceiling))
        return verdict(in, BOUND_LOCAL_MEMORY, gain_to(in, fmax(times->global, times->math)),
                       "%s, and traffic without local memory only %s.%s", evidence,
                       share_of(in, times->global).s,
                       facts->local_share < far_below
                           ? " The cost is in the accesses themselves, not in their bytes."
                           : "");
    return verdict(in, BOUND_MEMORY, gain_to(in, times->math), "%s.", evidence);
}

static struct verdict compute_side(const struct inquiry *in)
{
    const struct verdict_facts *facts = in->facts;
    const struct timings *times = &in->times;
    if (facts->global_share >= near_ceiling)
        return verdict(in, BOUND_BALANCED, NAN,
                       "Arithmetic takes most of the time, but memory is at %s of its ceiling.",
                       show_percent(facts->global_share).s);
    if (spills(facts))
        return spilling(in);
    if (facts->underfilled && starvation(facts))
        return starved(in);
    /* The memory variant keeps the steering, and then does not show what is left without it. */
    if (in->steering >= minor)
        return verdict(in, BOUND_COMPUTE, NAN,
                       "Branches, barriers and the arithmetic behind them and the addresses take "
                       "%s of the time.",
                       share_of(in, times->steering).s);
    if (isnan(in->math))
        return verdict(in, BOUND_COMPUTE, gain_to(in, times->memory),
                       "Memory traffic alone takes only %s of the time.",
                       share_of(in, times->memory).s);
    return verdict(in, BOUND_COMPUTE, gain_to(in, times->memory),
                   "Arithmetic alone takes %s of the time.", share_of(in, times->math).s);
}

/* The memory variant's share, less that of the arithmetic which it had to keep. */
static double traffic(const struct inquiry *in)
{
    bool arithmetic = in->steering > 0 && !(in->facts->deciding_share >= deciding);
    return in->memory - (arithmetic ? steering_discount * in->steering : 0);
}

static bool only_memory_is_near(const struct verdict_facts *facts)
{
    return memory_share(facts) >= near_ceiling && !(facts->compute_share >= half_ceiling);
}

static struct verdict by_both(const struct inquiry *in)
{
    const struct verdict_facts *facts = in->facts;
    const struct timings *times = &in->times;
    if (in->memory + in->math < most && fmax(in->memory, in->math) < minor &&
        !(best_share(facts) >= near_ceiling))
        return spills(facts)
                   ? spilling(in)
                   : verdict(
                         in, BOUND_LATENCY, gain_to(in, fmax(times->memory, times->math)),
                         "The kernel takes far longer than its memory traffic and its arithmetic "
                         "do apart: each waits for the other, or they compile worse together.");
    /* The math variant pays for its stand-ins, so a near ceiling outweighs it. */
    if (traffic(in) - in->math >= clear_lead || (in->memory >= most && only_memory_is_near(facts)))
        return memory_side(in);
    if (in->math - traffic(in) >= clear_lead ||
        (in->math >= most && facts->compute_share >= near_ceiling &&
         !(memory_share(facts) >= half_ceiling)))
        return compute_side(in);
    if (facts->deciding_share >= deciding && !(in->steering < most))
        return by_counts(
            in, "The data steers most of the work, so memory and arithmetic cannot be timed apart");
    if (starvation(facts))
        return starved(in);
    return verdict(
        in, BOUND_BALANCED, gain_to(in, fmin(times->memory, times->math)),
        "Memory traffic alone takes %s of the time and arithmetic alone %s; both keep the "
        "branches and barriers.",
        share_of(in, times->memory).s, share_of(in, times->math).s);
}

/* One variant still shows what the side that it lacks costs. */
static struct verdict by_one(const struct inquiry *in)
{
    const struct verdict_facts *facts = in->facts;
    bool data_steers = facts->deciding_share >= deciding, has_memory = !isnan(in->memory);
    /* The memory variant is traffic only if its steering is little, by time or by count. */
    bool mostly_traffic = (traffic(in) >= nearly_all && !isnan(in->steering)) ||
                          (in->memory >= nearly_all && !(in->steering >= minor) &&
                           facts->traffic_share >= light_work);
    bool may_compute = facts->compute_share >= far_below && !facts->integer;
    if (in->math < minor || (mostly_traffic && !may_compute))
        return memory_side(in);
    if (in->memory < minor || (in->steering >= most && !data_steers && !only_memory_is_near(facts)))
        return compute_side(in);
    /* Counts do not outweigh a math variant that takes the time without the accesses. */
    const char *why = "Memory and arithmetic could not both be timed alone";
    struct verdict found =
        in->math >= most && !data_steers ? by_ceilings(in, why) : by_counts(in, why);
    bool tame = facts->times.memory < wild * in->whole && facts->times.math < wild * in->whole;
    if (found.bound != BOUND_UNKNOWN || data_steers || !tame || !(has_memory || in->math >= 0))
        return found;
    return verdict(
        in, BOUND_BALANCED, NAN,
        "%s alone takes %s of the time, and the other side cannot be shown to take less.",
        has_memory ? "Memory traffic" : "Arithmetic",
        share_of(in, has_memory ? in->times.memory : in->times.math).s);
}

/* One side that is quick by any measure still points to the other, if that was not quick. */
static struct verdict by_unfaithful(const struct inquiry *in)
{
    const struct timings *times = &in->facts->times;
    double least = fmin(times->full, times->control);
    if (starvation(in->facts))
        return starved(in);
    if (in->times.math < far_below * least && times->memory > most * times->full &&
        !in->facts->uses_local)
        return verdict(in, BOUND_MEMORY, NAN, "Arithmetic alone takes only %s of the time.",
                       show_percent(times->math / least).s);
    if (in->times.memory < far_below * least && times->math > most * times->full)
        return verdict(in, BOUND_COMPUTE, NAN, "Memory traffic alone takes only %s of the time.",
                       show_percent(times->memory / least).s);
    return by_ceilings(in, "The rewritten kernel does not run at the original's speed");
}

static double part(const struct inquiry *in, double variant_s)
{
    double floor_s = fmin(in->times.empty, highest_floor * in->whole);
    if (isnan(variant_s) || isnan(in->times.empty))
        return NAN;
    return fmin(1, fmax(0, (variant_s - floor_s) / (in->whole - floor_s)));
}

struct verdict verdict_of(const struct verdict_facts *facts, struct arena *arena)
{
    const struct timings *times = &facts->times;
    /* Variants come from the rewritten code, so they are set against its time. */
    struct inquiry in = { facts, sound_timings(facts),
                          isnan(times->control) ? times->full : times->control, .arena = arena };
    in.memory = part(&in, in.times.memory);
    in.global = part(&in, in.times.global);
    in.math = part(&in, in.times.math);
    in.steering = part(&in, in.times.steering) - part(&in, in.times.empty);
    /* The steering variant is made as the math variant is, so what inflates one inflates both. */
    if (isnan(in.math) && times->math > in.whole)
        in.steering *= in.whole / times->math;
    if (isnan(times->full))
        return verdict(&in, BOUND_UNKNOWN, NAN, "The kernel was not timed.");
    if (facts->idle)
        return verdict(&in, BOUND_LAUNCH, NAN, "The kernel does no work.");
    if (times->full <= any_launch * facts->launch_s)
        return verdict(&in, BOUND_LAUNCH, NAN, "Launching any kernel takes %s on this device.",
                       show_time(facts->launch_s).s);
    if (times->empty >= dispatch_share * times->full && !(best_share(facts) >= near_ceiling))
        return verdict(&in, BOUND_LAUNCH, NAN,
                       "Starting the work-groups, with nothing to do, takes %s of the time, and no "
                       "ceiling is close.",
                       show_percent(fmin(1, times->empty / times->full)).s);
    if (times->control > unfaithful * times->full || times->control < times->full / unfaithful)
        return by_unfaithful(&in);
    return isnan(in.memory) || isnan(in.math) ? by_one(&in) : by_both(&in);
}

bool verdict_is_firm(struct verdict_facts facts, struct timings low, struct timings high)
{
    enum { VARIANTS = 6 };
    struct arena arena = { 0 };
    enum bound first = BOUND_UNKNOWN;
    bool firm = true;
    for (unsigned corner = 0; firm && corner < 1U << VARIANTS; corner++) {
        facts.times = (struct timings){ .full = facts.times.full,
                                        .control = (corner & 1 ? high : low).control,
                                        .memory = (corner & 2 ? high : low).memory,
                                        .global = (corner & 4 ? high : low).global,
                                        .math = (corner & 8 ? high : low).math,
                                        .steering = (corner & 16 ? high : low).steering,
                                        .empty = (corner & 32 ? high : low).empty };
        enum bound bound = verdict_of(&facts, &arena).bound;
        first = corner ? first : bound;
        firm = bound == first && bound != BOUND_UNKNOWN;
    }
    arena_free(&arena);
    return firm;
}

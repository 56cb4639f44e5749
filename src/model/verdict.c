/* Comparisons are written so that NAN makes them false. */
#include "model/verdict.h"

#include <math.h>

#include "base/units.h"

static const double near_ceiling = 0.7; /* of a ceiling */
static const double far_below = 0.25;
static const double most = 0.7;       /* of the time above the floor */
static const double clear_lead = 0.2; /* likewise */

/* Variants come from the rewritten code, so they are set against its time. */
static double reference(const struct timings *times)
{
    return isnan(times->control) ? times->full : times->control;
}

bool is_too_slow(double variant_s, const struct timings *times)
{
    return variant_s > 1.3 * fmax(times->full, times->control);
}

/* How much of the time above the empty kernel's a variant explains. */
static double part(double variant_s, const struct timings *times)
{
    double whole = reference(times), floor_s = fmin(times->empty, 0.8 * whole);
    if (isnan(variant_s) || isnan(times->empty) || is_too_slow(variant_s, times))
        return NAN;
    return fmin(1, fmax(0, (variant_s - floor_s) / (whole - floor_s)));
}

static struct verdict verdict(enum bound bound, double gain, const char *format, ...)
    PRINTF_LIKE(3, 4);

static struct verdict verdict(enum bound bound, double gain, const char *format, ...)
{
    va_list list;
    va_start(list, format);
    char *reason = g_strdup_vprintf(format, list);
    va_end(list);
    return (struct verdict){ bound, .reason = reason, .gain = gain > 1 ? gain : NAN };
}

/* Noise can put a variant a little above the kernel. */
static struct shown share_of(double variant_s, double whole_s)
{
    return show_percent(fmin(1, variant_s / whole_s));
}

static double best_share(const struct verdict_facts *facts)
{
    return fmax(facts->global_share, fmax(facts->local_share, facts->compute_share));
}

/* What is left when one side costs nothing, as a speed-up. */
static double gain_to(double variant_s, const struct timings *times)
{
    return isnan(variant_s) ? NAN : reference(times) / fmax(variant_s, times->empty);
}

/* A blank, with no reason, unless the kernel is waiting. */
static struct verdict starved(const struct verdict_facts *facts)
{
    if (facts->chained_share >= 0.25 && !(best_share(facts) >= 2 * far_below))
        return verdict(BOUND_LATENCY, NAN,
                       "Each load waits for the one before it, and no ceiling is close.");
    if (facts->underfilled && best_share(facts) < far_below)
        return verdict(BOUND_LATENCY, NAN,
                       "There are too few work-items to keep the device busy, and no ceiling is "
                       "close.");
    return BLANK(verdict);
}

static struct verdict global_verdict(const struct verdict_facts *facts, struct verdict found)
{
    if (!isnan(facts->global_share))
        found.level = facts->cached ? LEVEL_CACHE : LEVEL_DRAM;
    return found;
}

static struct verdict by_ceilings(const struct verdict_facts *facts, const char *why)
{
    bool computes = facts->compute_share >= near_ceiling;
    if (facts->global_share >= near_ceiling && computes)
        return verdict(BOUND_BALANCED, NAN,
                       "It is close to both the memory and arithmetic ceilings.");
    if (facts->global_share >= near_ceiling)
        return global_verdict(facts,
                              verdict(BOUND_MEMORY, NAN, "It reaches %s of the memory ceiling.",
                                      show_percent(facts->global_share).s));
    if (computes)
        return verdict(BOUND_COMPUTE, NAN, "It reaches %s of the arithmetic ceiling.",
                       show_percent(facts->compute_share).s);
    struct verdict waiting = starved(facts);
    return waiting.reason ? waiting
                          : verdict(BOUND_UNKNOWN, NAN, "%s, and no ceiling is close.", why);
}

static struct verdict memory_side(const struct verdict_facts *facts)
{
    const struct timings *times = &facts->times;
    double whole = reference(times);
    struct verdict waiting = starved(facts);
    if (waiting.reason)
        return waiting;
    if (facts->uses_local && isnan(part(times->global, times)))
        return by_ceilings(facts, "Global and local memory could not be told apart");
    if (facts->uses_local && part(times->global, times) < most * part(times->memory, times) &&
        !(facts->global_share >= near_ceiling))
        return verdict(
            BOUND_LOCAL_MEMORY, gain_to(fmax(times->global, times->math), times),
            "Memory traffic alone takes %s of the time, but only %s without local memory.",
            share_of(times->memory, whole).s, share_of(times->global, whole).s);
    return global_verdict(facts, verdict(BOUND_MEMORY, gain_to(times->math, times),
                                         "Memory traffic alone takes %s of the time.",
                                         share_of(times->memory, whole).s));
}

static struct verdict compute_side(const struct verdict_facts *facts)
{
    const struct timings *times = &facts->times;
    if (facts->global_share >= near_ceiling)
        return verdict(
            BOUND_BALANCED, NAN,
            "Arithmetic alone takes most of the time, but memory is at %s of its ceiling.",
            show_percent(facts->global_share).s);
    struct verdict waiting = facts->underfilled ? starved(facts) : BLANK(verdict);
    return waiting.reason
               ? waiting
               : verdict(BOUND_COMPUTE,
                         times->math_in_memory >= 0.5 ? NAN : gain_to(times->memory, times),
                         "Arithmetic alone takes %s of the time.",
                         share_of(times->math, reference(times)).s);
}

/* Both halves take about the same. One that had to keep the other's work proves less, and the math
 * variant pays for its stand-ins, so a ceiling that only one side is near also settles it. */
static struct verdict break_tie(const struct verdict_facts *facts, double memory, double math)
{
    const struct timings *times = &facts->times;
    bool memory_mixed = times->math_in_memory >= 0.5, math_mixed = times->memory_in_math >= 0.5;
    if (memory_mixed && math_mixed)
        return by_ceilings(facts, "Memory and arithmetic cannot be separated, since the data "
                                  "steers most of the work");
    if (memory >= most &&
        (math_mixed || (fmax(facts->global_share, facts->local_share) >= near_ceiling &&
                        !(facts->compute_share >= 2 * far_below))))
        return memory_side(facts);
    if (math >= most && (memory_mixed || (facts->compute_share >= near_ceiling &&
                                          !(facts->global_share >= 2 * far_below))))
        return compute_side(facts);
    struct verdict waiting = starved(facts);
    return waiting.reason
               ? waiting
               : verdict(BOUND_BALANCED, gain_to(fmin(times->memory, times->math), times),
                         "Memory traffic alone takes %s of the time and arithmetic alone %s; "
                         "both keep the branches and barriers.",
                         share_of(times->memory, reference(times)).s,
                         share_of(times->math, reference(times)).s);
}

/* Where the variants do not add up, one half that is quick by any measure still points to the
 * other, provided that the other was tried and was not quick. */
static struct verdict by_elimination(const struct verdict_facts *facts, const char *why)
{
    const struct timings *times = &facts->times;
    double whole = fmin(times->full, times->control);
    struct verdict waiting = starved(facts);
    if (waiting.reason)
        return waiting;
    if (times->math < far_below * whole && times->memory > most * times->full && !facts->uses_local)
        return global_verdict(facts, verdict(BOUND_MEMORY, NAN,
                                             "Arithmetic alone takes only %s of the time.",
                                             share_of(times->math, whole).s));
    double quick = facts->compute_share >= 2 * far_below ? most : far_below;
    if (times->memory < quick * whole && times->math > most * times->full)
        return verdict(BOUND_COMPUTE, NAN, "Memory traffic alone takes only %s of the time.",
                       share_of(times->memory, whole).s);
    return by_ceilings(facts, why);
}

static struct verdict by_variants(const struct verdict_facts *facts)
{
    const struct timings *times = &facts->times;
    double memory = part(times->memory, times), math = part(times->math, times);
    if (times->control > 1.5 * times->full || times->control < times->full / 1.5)
        return by_elimination(facts, "The rewritten kernel does not run at the original's speed");
    /* If taking the arithmetic away gains nothing, how long it would take alone hardly matters. */
    if (isnan(math) && memory >= 0.9 && times->math_in_memory < 0.5 &&
        !(facts->compute_share >= far_below))
        return memory_side(facts);
    if (isnan(memory) || isnan(math))
        return by_elimination(facts, "Memory and arithmetic could not both be timed alone");
    if (memory + math < most && fmax(memory, math) < 0.5 && !(best_share(facts) >= near_ceiling))
        return verdict(BOUND_LATENCY, gain_to(fmax(times->memory, times->math), times),
                       "The kernel takes far longer than its memory traffic and its arithmetic "
                       "do apart: each waits for the other.");
    if (memory - math >= clear_lead)
        return memory_side(facts);
    if (math - memory >= clear_lead)
        return compute_side(facts);
    return break_tie(facts, memory, math);
}

static struct verdict decide(const struct verdict_facts *facts)
{
    const struct timings *times = &facts->times;
    if (isnan(times->full))
        return verdict(BOUND_UNKNOWN, NAN, "The kernel was not timed.");
    if (facts->idle)
        return verdict(BOUND_LAUNCH, NAN, "The kernel does no work.");
    if (times->full <= 1.5 * facts->launch_s)
        return verdict(BOUND_LAUNCH, NAN, "Launching any kernel takes %s on this device.",
                       show_time(facts->launch_s).s);
    if (times->empty >= 0.75 * times->full && !(best_share(facts) >= near_ceiling))
        return verdict(BOUND_LAUNCH, NAN,
                       "Starting the work-groups, with nothing to do, takes %s of the time, and no "
                       "ceiling is close.",
                       show_percent(times->empty / times->full).s);
    struct verdict found = by_variants(facts);
    double room = times->full / facts->least_s;
    if (room < found.gain)
        found.gain = room > 1 ? room : NAN;
    return found;
}

struct verdict verdict_of(const struct verdict_facts *facts, struct arena *arena)
{
    struct verdict found = decide(facts);
    arena_keep(arena, (char *)found.reason);
    return found;
}

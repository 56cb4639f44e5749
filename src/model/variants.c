/* Comparisons are written so that NAN makes them false. */
#include "model/variants.h"

/* Two builds of one kernel differ by up to this share through where their code and data lie. */
static const double same_speed = 0.05;

/* A variant's sums cost a little. Past this many times the kernel's time, it has gained work. */
static const double slower = 1.15;

/* A ceiling is itself measured, on a shared host to within a quarter. A variant that runs at this
 * many times its ceiling has lost work. */
static const double beats_ceiling = 1.5;

static double distance(struct summary ratios)
{
    return isnan(ratios.median) ? INFINITY : fabs(log(ratios.median));
}

bool is_more_faithful(struct summary one, struct summary other)
{
    bool may_be_right = other.low <= 1 && other.high >= 1;
    return !may_be_right && distance(one) + same_speed < distance(other);
}

bool is_surely_faster(struct summary ratios, size_t rounds)
{
    return rounds >= ENOUGH_ROUNDS ? ratios.high < 1 - same_speed : 2 * ratios.high < 1;
}

bool may_prove_faster(struct summary ratios)
{
    return ratios.median < 1 - 2 * same_speed && !is_surely_faster(ratios, ENOUGH_ROUNDS);
}

/* `share` is of the ceiling that the kernel reaches with the work that the variant should keep. A
 * ceiling that the kernel itself passes is wrong, and proves nothing. */
static const char *objection(double seconds, double share, const struct timings *times)
{
    if (seconds > slower * fmax(times->full, times->control))
        return "it is slower than the kernel, so it bounds nothing";
    if (share <= 1 && share * times->full > beats_ceiling * seconds)
        return "it beats the device's ceiling, so the compiler has dropped some of its work";
    return NULL;
}

struct objections objections_to(const struct verdict_facts *facts)
{
    const struct timings *times = &facts->times;
    return (struct objections){
        .memory = objection(times->memory, facts->global_share, times),
        .global = objection(times->global, facts->global_share, times),
        .math = objection(times->math, facts->integer ? NAN : facts->compute_share, times),
        .steering = objection(times->steering, NAN, times),
        .empty = objection(times->empty, NAN, times),
    };
}

struct timings sound_timings(const struct verdict_facts *facts)
{
    struct objections objections = objections_to(facts);
    struct timings times = facts->times;
    times.memory = objections.memory ? NAN : times.memory;
    times.global = objections.global ? NAN : times.global;
    times.math = objections.math ? NAN : times.math;
    times.steering = objections.steering ? NAN : times.steering;
    times.empty = objections.empty ? NAN : times.empty;
    return times;
}

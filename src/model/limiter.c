/* Comparisons are written so that NAN makes them false. */
#include "model/limiter.h"

#include "base/units.h"
#include "model/prospect.h"
#include "model/units.h"
#include "model/variants.h"
#include "model/verdict.h"

/* Shares of the kernel's time. */
static const double busy = 0.6;       /* halfway between a saturated unit and one with slack */
static const double idle = 0.5;       /* a unit that rests for longer than this limits nothing */
static const double level_with = 0.1; /* two estimates this close cannot be ranked */
static const double far_short = 1.5;  /* a time this many times its estimate has more in it */
static const double accounts = 0.2;   /* waiting for less than this is not the cause */
static const double explains = 0.4;   /* waiting at idle latencies, which load may double */

static const char *const unit_names[] = {
    [LIMITER_COMPUTE] = "Arithmetic",
    [LIMITER_LOCAL] = "Local memory",
    [LIMITER_L1] = "L1",
    [LIMITER_L2] = "L2",
    [LIMITER_DRAM] = "DRAM",
};

static const char *const shortages[] = {
    [SHORTAGE_ITEMS] = "there are too few work-items to keep the device busy",
    [SHORTAGE_OCCUPANCY] = "too few waves fit a compute unit to hide the waiting",
    [SHORTAGE_LOADS] = "each work-item has too few independent loads under way",
    [SHORTAGE_INSTRUCTIONS] = "each work-item has too few independent instructions",
};

/* Units hide waiting less well than each other, as queues form before they are full. */
double predicted_seconds(const unit_list *units, const struct waiting *waiting, double launch_s)
{
    double running_s = hypot(busy_seconds(units, &(struct relief){ 0 }), fmax(0, waiting->seconds));
    return units->count ? fmax(running_s, waiting->dispatch_s) + fmax(0, launch_s) : NAN;
}

/* The math variant takes the arithmetic's time and some waiting, if it keeps neither loads nor
 * spills, the device is full, and starting the groups is no match for it. Else NAN. */
static double timed_arithmetic(const struct verdict_facts *facts, struct timings times)
{
    if (facts->waiting.shortage <= SHORTAGE_OCCUPANCY || facts->deciding_share > 0 ||
        facts->spill_bytes > 0 || !(times.empty < idle * times.math))
        return NAN;
    return sqrt(pow(fmin(times.math, times.full), 2) - pow(facts->waiting.seconds, 2));
}

void units_correct(unit_list *units, const struct verdict_facts *facts)
{
    struct timings times = sound_timings(facts);
    double timed_s = timed_arithmetic(facts, times);
    LIST_EACH (unit, units) {
        if (unit->name != LIMITER_COMPUTE)
            continue;
        if (timed_s >= busy * times.full && timed_s > far_short * unit->least_s) {
            unit->least_s = timed_s;
            unit->part = "as timed";
        } else if (is_arithmetic_alone(unit)) {
            unit->least_s = fmin(unit->least_s, times.math);
        }
    }
    units_rank(units, times.full);
}

static enum bound bound_of(enum limiter limiter)
{
    static const enum bound bounds[] = {
        [LIMITER_COMPUTE] = BOUND_COMPUTE, [LIMITER_LOCAL] = BOUND_LOCAL_MEMORY,
        [LIMITER_L1] = BOUND_MEMORY,       [LIMITER_L2] = BOUND_MEMORY,
        [LIMITER_DRAM] = BOUND_MEMORY,     [LIMITER_LATENCY] = BOUND_LATENCY,
        [LIMITER_LAUNCH] = BOUND_LAUNCH,
    };
    return bounds[limiter];
}

static struct verdict named(enum limiter limiter, double gain, const char *reason)
{
    enum bound bound = bound_of(limiter);
    enum memory_level level = limiter == LIMITER_DRAM ? LEVEL_DRAM : LEVEL_CACHE;
    return (struct verdict){ bound, bound == BOUND_MEMORY ? level : LEVEL_UNKNOWN, limiter, reason,
                             gain };
}

/* The busiest unit on that side, or with BOUND_BALANCED of all; else a blank. What DRAM sends
 * passes L2 too, so L2 must be clearly the busier of the two. */
static struct unit busiest(const unit_list *units, enum bound side)
{
    struct unit top = BLANK(unit);
    LIST_EACH (unit, units) {
        bool feeds = top.name == LIMITER_L2 && unit->name == LIMITER_DRAM &&
                     unit->least_s >= (1 - level_with) * top.least_s;
        if (feeds || (!top.name && (side == BOUND_BALANCED || bound_of(unit->name) == side)))
            top = *unit;
    }
    return top;
}

static const char *busy_sentence(struct unit unit, struct arena *arena)
{
    const char *name = unit_is_l3(&unit) ? unit.part : unit_names[unit.name];
    const char *part = unit_is_l3(&unit) ? NULL : unit.part;
    return arena_printf(arena, "%s%s%s%s is busy for %s of the time.", name, part ? " (" : "",
                        or_empty(part), part ? ")" : "", show_percent(unit.share).s);
}

static struct verdict waits(const struct verdict_facts *facts, struct arena *arena)
{
    if (fmax(facts->waiting.seconds, facts->waiting.dispatch_s) < accounts * facts->times.full)
        return named(LIMITER_LATENCY, NAN,
                     "No unit is near its ceiling, and what the kernel waits for is not known.");
    return named(LIMITER_LATENCY, NAN,
                 arena_printf(arena, "No unit is near its ceiling: %s.",
                              shortages[facts->waiting.shortage]));
}

struct verdict verdict_predicted(const unit_list *units, const struct verdict_facts *facts,
                                 struct arena *arena)
{
    struct unit top = busiest(units, BOUND_BALANCED);
    const struct waiting *waiting = &facts->waiting;
    double longest = fmax(top.least_s, waiting->seconds);
    if (!units->count)
        return named(LIMITER_UNKNOWN, NAN, "The kernel's work on the target is not known.");
    if (facts->launch_s > longest)
        return named(LIMITER_LAUNCH, NAN,
                     arena_printf(arena, "Launching any kernel takes %s there.",
                                  show_time(facts->launch_s).s));
    if (top.least_s >= busy * predicted_seconds(units, waiting, 0) ||
        !(fmax(waiting->seconds, waiting->dispatch_s) > top.least_s))
        return named(top.name, NAN, busy_sentence(top, arena));
    if (idle * waiting->dispatch_s > longest)
        return named(LIMITER_LAUNCH, NAN, "The work-groups end as fast as they can be started.");
    return waits(facts, arena);
}

static bool are_opposed(enum bound units, enum bound variants)
{
    bool memory = variants == BOUND_MEMORY || variants == BOUND_LOCAL_MEMORY;
    return units == BOUND_COMPUTE ? memory : variants == BOUND_COMPUTE;
}

/* Of units that are level, the variants choose. */
static struct verdict by_units(const unit_list *units, struct verdict variants, struct arena *arena)
{
    struct unit top = busiest(units, BOUND_BALANCED), theirs = busiest(units, variants.bound);
    if (theirs.share >= top.share - level_with)
        top = theirs;
    enum bound side = bound_of(top.name);
    const char *reason = busy_sentence(top, arena);
    if (side == variants.bound)
        return named(top.name, variants.gain,
                     arena_printf(arena, "%s %s", reason, variants.reason));
    if (are_opposed(side, variants.bound))
        reason = arena_printf(arena, "%s The timed variants disagree. %s", reason, variants.reason);
    return named(top.name, NAN, reason);
}

/* The counts miss what a compiler adds, so variants that blame arithmetic stand unless the waiting
 * accounts for the time. Memory that takes the time without being busy is being waited for. */
static bool is_waiting(const unit_list *units, const struct verdict_facts *facts, enum bound side)
{
    const struct waiting *waiting = &facts->waiting;
    if (!waiting->shortage || !(busiest(units, BOUND_BALANCED).share < busy))
        return false;
    bool starved = waiting->shortage <= SHORTAGE_OCCUPANCY;
    if (starved && waiting->seconds >= explains * facts->times.full)
        return true;
    return busiest(units, BOUND_BALANCED).share < idle &&
           (side == BOUND_MEMORY || side == BOUND_LATENCY);
}

/* The limiter that goes with the variants' verdict. */
static struct verdict by_variants(const unit_list *units, struct verdict found)
{
    static const enum limiter limiters[] = {
        [BOUND_LOCAL_MEMORY] = LIMITER_LOCAL,
        [BOUND_COMPUTE] = LIMITER_COMPUTE,
        [BOUND_LATENCY] = LIMITER_LATENCY,
        [BOUND_LAUNCH] = LIMITER_LAUNCH,
    };
    found.limiter = limiters[found.bound];
    if (found.bound == BOUND_MEMORY || found.bound == BOUND_BALANCED)
        found.limiter = busiest(units, found.bound).name;
    if (found.bound == BOUND_MEMORY && found.limiter)
        found.level = named(found.limiter, NAN, NULL).level;
    return found;
}

static const char *with_vectors(const char *reason, double width, struct arena *arena)
{
    if (isnan(width))
        return reason;
    return width > 1 ? arena_printf(arena, "%s It runs in vectors of %.0f.", reason, width)
                     : arena_printf(arena, "%s It was not vectorised.", reason);
}

struct verdict verdict_measured(const unit_list *units, const struct verdict_facts *facts,
                                struct arena *arena)
{
    struct verdict found = verdict_of(facts, arena);
    if (found.bound == BOUND_LAUNCH && !(busiest(units, BOUND_BALANCED).share >= busy))
        return by_variants(units, found);

    /* What a CPU's compiler makes of a kernel is too far from the estimate to overrule a time.
     * The estimate is of the control's instructions, so a control that beats it shows it wrong. */
    bool beaten = busiest(units, BOUND_BALANCED).least_s > facts->times.control &&
                  facts->times.control < busy * facts->times.full;
    bool trusted = facts->waiting.shortage || (found.bound == BOUND_UNKNOWN && !beaten) ||
                   found.bound == bound_of(busiest(units, BOUND_BALANCED).name);
    if (trusted && busiest(units, BOUND_BALANCED).share >= busy)
        found = by_units(units, found, arena);
    else if (is_waiting(units, facts, found.bound))
        found = waits(facts, arena);
    else
        found = by_variants(units, found);
    if (!isnan(facts->times.full))
        found.reason = with_vectors(found.reason, facts->vector_width, arena);
    return found;
}

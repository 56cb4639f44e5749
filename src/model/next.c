#include "model/next.h"

#include "base/text.h"
#include "base/units.h"

enum { MOST_STEPS = 5 };

/* Ceilings are reached by kernels that do nothing else, so few real ones come nearer than this. */
static const double near_ceiling = 0.75;

/* A unit that is busy for less of the time than this is not what the kernel waits for. */
static const double busy = 0.5;

/* Of all kernels' time, and of the whole run. */
static const double notable_kernel = 0.02, notable_saving = 0.001;

const struct finding *finding_to_mend(const struct kernel_result *kernel)
{
    LIST_EACH (finding, &kernel->findings)
        if (finding_stands(finding, SEVERITY_ERROR) || (finding_stands(finding, SEVERITY_WARNING) &&
                                                        !(finding->modelled_speedup < LEAST_GAIN)))
            return finding;
    return NULL;
}

static double seconds_of(const struct kernel_result *kernel)
{
    return kernel->target ? kernel->predicted_s : kernel->time.median_s;
}

/* Whether the unit moves little but the kernel's own data, once. */
static bool streams(const struct kernel_result *kernel, enum limiter name)
{
    static const double once = 1.25;
    const struct cache_traffic *traffic = kernel->traffic;
    if (!traffic || name < LIMITER_L2)
        return false;
    double bytes = name == LIMITER_DRAM ? traffic->dram_read_bytes + traffic->dram_write_bytes
                                        : traffic->l2_read_bytes + traffic->l2_write_bytes;
    return bytes <= once * roofline_home(kernel->roofline).bytes;
}

/* The roofline counts each byte once, so a kernel that is near it has no traffic to spare. Its
 * integer operations are an estimate, and often only those of its addresses. */
static const char *why_done(const struct kernel_result *kernel, struct arena *arena)
{
    const struct roofline_point *place = kernel->roofline;
    if (!place || (place->projected && !kernel->target))
        return NULL;
    struct roofline_level home = roofline_home(place);
    double moving = home.bytes / home.peak / seconds_of(kernel);
    LIST_EACH (unit, &kernel->units)
        moving = streams(kernel, unit->name) ? fmax(moving, unit->share) : moving;
    double computing = place->kind == ARITHMETIC_INT32
                           ? NAN
                           : place->operations / place->mix_peak / seconds_of(kernel);
    if (computing >= near_ceiling && !(moving > computing))
        return arena_printf(arena,
                            "it reaches %s of the ceiling of arithmetic; only a method with fewer "
                            "operations would be much faster",
                            show_percent(fmin(1, computing)).s);
    if (moving >= near_ceiling)
        return arena_printf(arena,
                            "it moves its data at %s of the ceiling; only smaller types, or fusing "
                            "it with another kernel, would be much faster",
                            show_percent(fmin(1, moving)).s);
    return NULL;
}

static const char *advice_on(const struct kernel_result *kernel, const struct unit *unit)
{
    static const char *const advice[] = {
        [LIMITER_COMPUTE] = "do less there: move out of loops what does not change, and share "
                            "work between neighbouring results",
        [LIMITER_LOCAL] = "keep values in registers: give each work-item several results, and "
                          "read vectors",
        [LIMITER_L1] = "make fewer requests: give each work-item several neighbouring results "
                       "that share their loads, and load vectors",
        [LIMITER_L2] = "use data again while it is near: work in tiles that fit L1 or local memory",
        [LIMITER_DRAM] = "move less: work in blocks that fit a cache, or use smaller types",
    };
    if (unit->part && g_str_has_prefix(unit->part, "fp64"))
        return "use `float` wherever its digits will do";
    if (streams(kernel, unit->name))
        return "each byte moves about once, so use vectors or smaller types, or fuse it with "
               "another kernel";
    if (unit_is_l3(unit))
        return "use data again while it is near: work in tiles that fit L2 or local memory";
    if (text_equal(unit->part, "stores"))
        return "store less often, and whole lines at a time";
    return advice[unit->name];
}

static const char *advice_on_waiting(const struct kernel_result *kernel)
{
    static const char *const advice[] = {
        [SHORTAGE_UNKNOWN] = "give each work-item several independent elements, so that their "
                             "loads and arithmetic overlap",
        [SHORTAGE_ITEMS] = "launch more work-items, and give each less to do",
        [SHORTAGE_OCCUPANCY] = "use fewer registers or less local memory, so that more waves fit",
        [SHORTAGE_LOADS] = "start several loads before using any: unroll, load vectors, or give "
                           "each work-item more elements",
        [SHORTAGE_INSTRUCTIONS] = "keep several independent sums, or give each work-item several "
                                  "results",
    };
    const struct verdict_facts *facts = kernel->verdict.facts;
    return advice[facts && facts->waiting.shortage < COUNT(advice) ? facts->waiting.shortage : 0];
}

/* The limiter, even if it was miscounted and is not among the units; or else the busiest. */
static struct unit unit_to_relieve(const struct kernel_result *kernel)
{
    const struct unit *named = limiting_unit(kernel);
    if (named)
        return *named;
    enum limiter limiter = kernel->verdict.limiter;
    bool is_unit = limiter >= LIMITER_COMPUTE && limiter <= LIMITER_DRAM;
    return is_unit ? (struct unit){ limiter } : *kernel->units.items;
}

static struct next_step look_at(const struct kernel_result *kernel, struct arena *arena)
{
    static const char *const subjects[] = {
        [LIMITER_COMPUTE] = "arithmetic takes",   [LIMITER_LOCAL] = "local memory takes",
        [LIMITER_L1] = "requests to L1 take",     [LIMITER_L2] = "traffic to L2 takes",
        [LIMITER_DRAM] = "traffic to DRAM takes",
    };
    enum limiter limiter = kernel->verdict.limiter;
    if (kernel->verdict.bound == BOUND_MEMORY && !limiter)
        return (struct next_step){ NEXT_LOOK,
                                   .text =
                                       "global memory takes the time, at a level that is not "
                                       "known; move less, and use data again while it is near" };
    struct unit unit = unit_to_relieve(kernel);
    const char *subject = unit_is_l3(&unit) ? "traffic to L3 takes" : subjects[unit.name];
    struct next_step step = { NEXT_LOOK };
    LIST_EACH (line, &unit.lines)
        LIST_ADD(arena, &step.lines, *line);
    if (limiter == LIMITER_LATENCY)
        step.text = arena_printf(arena, "it mostly waits; %s", advice_on_waiting(kernel));
    else if (limiter == unit.name || unit.share >= busy)
        step.text = arena_printf(arena, "%s the time; %s", subject, advice_on(kernel, &unit));
    else
        step.text = arena_printf(arena, "the limit is not known, but by the model %s longest; %s",
                                 subject, advice_on(kernel, &unit));
    return step;
}

static const char *how_to_mend(const struct finding *finding, struct arena *arena)
{
    if (finding->fix)
        return arena_printf(arena, "%s; mended by %s", finding->message, finding->fix->summary);
    return finding->help ? arena_printf(arena, "%s; %s", finding->message, finding->help)
                         : finding->message;
}

struct next_step *next_step_of(const struct kernel_result *kernel, struct arena *arena)
{
    const struct finding *finding = finding_to_mend(kernel);
    const char *done = why_done(kernel, arena);
    bool gains = finding && (finding->severity == SEVERITY_ERROR ||
                             fmax(finding->speedup, finding->modelled_speedup) >= LEAST_GAIN);
    struct next_step step;
    if (finding && (gains || !done))
        step = (struct next_step){ NEXT_MEND, finding->rule, how_to_mend(finding, arena) };
    else if (done)
        step = (struct next_step){ NEXT_DONE, .text = done };
    else if (kernel->verdict.limiter == LIMITER_LAUNCH)
        step = (struct next_step){ NEXT_LOOK,
                                   .text = "starting it takes the time; give each launch and each "
                                           "group more work, or fuse it with another kernel" };
    else if (kernel->units.count && seconds_of(kernel) > 0)
        step = look_at(kernel, arena);
    else
        return NULL;
    return arena_copy(arena, &step, 1, sizeof step);
}

struct candidate {
    struct first_step step;
    bool urgent;    /* the kernel is wrong */
    double whole_s; /* that the step is about */
};

/* Every launch of the kernel is taken to gain as the one that was replayed. */
static struct candidate kernel_candidate(const struct kernel_result *kernel, double index)
{
    const struct next_step *next = kernel->next_step;
    const struct finding *finding = next->kind == NEXT_MEND ? finding_to_mend(kernel) : NULL;
    struct candidate found = { { index, next->rule, next->text, NAN },
                               finding && finding->severity == SEVERITY_ERROR,
                               kernel->profile->total_s };
    if (!finding || kernel->target)
        return found;
    double speedup = isnan(finding->speedup) ? finding->modelled_speedup : finding->speedup;
    found.step.saved_s = found.whole_s * (1 - 1 / speedup);
    if (!isnan(found.step.saved_s))
        found.step.basis = isnan(finding->speedup) ? SAVING_MODELLED : SAVING_MEASURED;
    return found;
}

static int by_saving(const void *first, const void *second, G_GNUC_UNUSED void *data)
{
    const struct candidate *a = first, *b = second;
    if (a->urgent != b->urgent)
        return b->urgent - a->urgent;
    double x = fmax(0, a->step.saved_s), y = fmax(0, b->step.saved_s);
    return x != y ? (x < y) - (x > y) : (a->whole_s < b->whole_s) - (a->whole_s > b->whole_s);
}

first_step_list first_steps_of(const struct application *application, const kernel_list *kernels,
                               struct arena *arena)
{
    LIST(struct candidate) all = { 0 };
    LIST_EACH (finding, &application->findings) {
        double saved_s = application->wall_s * (1 - 1 / finding->speedup);
        if (!(saved_s < notable_saving * application->wall_s))
            LIST_ADD(arena, &all,
                     { { NAN, finding->rule, how_to_mend(finding, arena), saved_s,
                         isnan(saved_s) ? SAVING_UNKNOWN : SAVING_AT_MOST } });
    }
    LIST_EACH (kernel, kernels) {
        if (!kernel->profile || !kernel->next_step || kernel->next_step->kind == NEXT_DONE)
            continue;
        struct candidate candidate = kernel_candidate(kernel, (double)(kernel - kernels->items));
        if (candidate.urgent || !(kernel->profile->share < notable_kernel))
            LIST_ADD(arena, &all, candidate);
    }
    g_qsort_with_data(all.items, (int)all.count, sizeof *all.items, by_saving, NULL);
    first_step_list steps = { 0 };
    for (size_t i = 0; i < MIN(all.count, MOST_STEPS); i++)
        LIST_ADD(arena, &steps, all.items[i].step);
    return steps;
}

#include "device/roof/arithmetic.h"

#include "base/progress.h"

enum { MAX_PROBES = 64 };
enum { WIDE_REALS = 1 << FP32 | 1 << FP64, REALS = 1 << FP16 | WIDE_REALS };
enum { INTEGERS = 1 << INT32 | 1 << INT64 };

/* What is measured of each type after its multiply-adds. */
static const struct {
    enum link link;
    unsigned numbers, usual; /* for a full roof, and for any */
} others[] = {
    { LINK_SUMS, INTEGERS, INTEGERS },
    { LINK_LOGIC, 1 << INT32, 1 << INT32 },
    { LINK_MIXED, 1 << FP32, 1 << FP32 },
    { LINK_NATIVE_DIVIDE, 1 << FP32, 1 << FP32 },
    { LINK_NATIVE_SQRT, 1 << FP32, 1 << FP32 },
    { LINK_NATIVE_EXP, 1 << FP32, 1 << FP32 },
    { LINK_ADD, REALS },
    { LINK_DIVIDE, REALS | INTEGERS, WIDE_REALS | INTEGERS },
    { LINK_SQRT, REALS, WIDE_REALS },
    { LINK_EXP, REALS, WIDE_REALS },
    { LINK_SIN, REALS, 1 << FP32 },
    { LINK_NATIVE_SIN, 1 << FP32 },
    { LINK_DEPENDENT, REALS | INTEGERS, 1 << FP32 },
};

struct plan {
    struct chains list[MAX_PROBES];
    size_t count;
};

/* Adds a probe of `link` in the layout of `like`. */
static void add(struct plan *plan, struct chains like, enum link link)
{
    like.link = link;
    like.program = 0;
    if (link >= LINK_EXP && link != LINK_NATIVE_DIVIDE && link != LINK_NATIVE_SQRT)
        like.pairs = MIN(like.pairs, 2); /* long bodies, slow to compile */
    if (link == LINK_DEPENDENT)
        like.width = like.pairs = like.group = 1;
    plan->list[plan->count++] = like;
}

/* A later candidate must win by more than noise, since the earlier ones are the likelier. */
static struct chains best_of(struct prober *prober, struct plan *plan, struct chains best)
{
    chains_measure(prober, plan->list, plan->count, false);
    for (size_t i = 0; i < plan->count; i++) {
        bool leaves_serial = best.group == 1 && plan->list[i].group > 1;
        double margin = device_is(prober->device, DEVICE_GPU) ? 1.005 : leaves_serial ? 1.3 : 1.05;
        if (plan->list[i].rate > best.rate * margin || isnan(best.rate))
            best = plan->list[i];
    }
    return best;
}

static struct chains layout(unsigned width, unsigned pairs, unsigned group)
{
    return (struct chains){ FP32, LINK_PLAIN, width, pairs, group, NAN };
}

static void add_spellings(struct plan *plan, struct chains like)
{
    for (enum link link = LINK_FMA; link <= LINK_SQUARE; link++)
        add(plan, like, link);
}

/* A CPU's driver is slow to start on a program, so its likely layout comes with its spellings. */
static struct chains search(struct prober *prober)
{
    struct plan layouts = { 0 }, spellings = { 0 };
    unsigned native = (unsigned)power_below(fmin(16, fmax(4, prober->facts->float_width)));
    struct chains scalar = layout(1, 4, prober->group);
    bool cpu = device_is(prober->device, DEVICE_CPU);
    if (!device_is(prober->device, DEVICE_GPU))
        add(&layouts, layout(native, 6, 1), LINK_PLAIN);
    if (cpu)
        add_spellings(&layouts, layout(native, 6, 1));
    add(&layouts, scalar, LINK_PLAIN);
    if (!cpu) {
        add(&layouts, layout(4, 1, prober->group), LINK_PLAIN);
        add(&layouts, layout(1, 2, MIN(prober->group, 64)), LINK_PLAIN);
    }
    struct chains best = best_of(prober, &layouts, scalar);
    if (!cpu || best.width != native)
        add_spellings(&spellings, best);
    return best_of(prober, &spellings, best);
}

/* Vectors keep their size in bytes, and GPUs work on halves in pairs. */
static struct chains tuned_for(const struct prober *prober, enum number number)
{
    struct chains like = prober->tuned;
    like.number = number;
    if (number == FP16 && like.width < 16)
        like.width *= 2;
    if ((number == FP64 || number == INT64) && like.width > 1)
        like.width /= 2;
    return like;
}

static void plan_number(const struct prober *prober, struct plan *plan, enum number number)
{
    struct chains like = tuned_for(prober, number);
    if (number == FP32)
        plan->list[plan->count++] = prober->tuned;
    else
        add(plan, like,
            number >= INT32 || device_is(prober->device, DEVICE_CPU) ? LINK_PLAIN : like.link);

    /* Three wide operands can be more than a GPU's registers deliver in a cycle. */
    if ((number == FP16 || number == FP64) && !device_is(prober->device, DEVICE_CPU)) {
        struct chains wider = like;
        wider.pairs = 4;
        wider.group = prober->group;
        add(plan, like, like.link == LINK_SQUARE ? LINK_PLAIN : LINK_SQUARE);
        add(plan, wider, LINK_SQUARE);
    }
    /* Intel's compiler fuses halves only when it is told to. */
    if (number == FP16 && like.link != LINK_FMA && !device_is(prober->device, DEVICE_CPU))
        add(plan, like, LINK_FMA);
    /* Which instructions pair up depends on their registers, and so on the layout. */
    if (number == FP32 && !device_is(prober->device, DEVICE_CPU)) {
        add(plan, layout(1, 4, prober->group), LINK_ACCUMULATE);
        add(plan, layout(4, 1, prober->group), LINK_ACCUMULATE);
    }
    for (size_t i = 0; i < COUNT(others); i++)
        if ((prober->roof->full ? others[i].numbers : others[i].usual) & 1U << number)
            add(plan, like, others[i].link);
    if (number == INT32 && !device_is(prober->device, DEVICE_CPU))
        add(plan, like, LINK_BITS);
}

static bool is_offered(const struct prober *prober, enum number number)
{
    return number == FP16 ? prober->facts->fp16 : number != FP64 || prober->facts->fp64;
}

static void measure_plan(struct prober *prober, struct plan *plan)
{
    chains_measure(prober, plan->list, plan->count, true);
    for (size_t i = 0; i < plan->count; i++)
        if (plan->list[i].number == FP64 && plan->list[i].link == prober->tuned.link)
            prober->tuned_fp64 = plan->list[i];
}

/* The long program is the same whichever spelling won, so that a CPU can compile it ahead. */
static void measure_respelled(struct prober *prober)
{
    struct plan plan = { 0 };
    for (enum number number = FP16; number <= FP64; number++)
        if (number != FP32 && is_offered(prober, number))
            add(&plan, tuned_for(prober, number), prober->tuned.link);
    measure_plan(prober, &plan);
}

void measure_arithmetic(struct prober *prober)
{
    struct chains best = prober->tuned = search(prober);
    prober->serial = best.group == 1;
    prober->width = prober->serial ? best.width : 4;

    progress(device_options(prober->device), "measuring the roof: each type's arithmetic");
    struct plan plan = { 0 };
    for (enum number number = 0; number < NUMBER_COUNT; number++)
        if (is_offered(prober, number))
            plan_number(prober, &plan, number);
    measure_plan(prober, &plan);
    if (device_is(prober->device, DEVICE_CPU) && best.link != LINK_PLAIN)
        measure_respelled(prober);
    if (best.rate / 2 > prober->roof->operations.fp32.multiply_add)
        RECORD_FIGURE(prober, operations.fp32.multiply_add, best.rate / 2);
    for (enum number number = 0; number < NUMBER_COUNT; number++)
        chains_file_ceiling(prober, number, is_offered(prober, number));
}

void measure_arithmetic_again(struct prober *prober)
{
    struct chains peaks[] = { prober->tuned, prober->tuned_fp64 };
    chains_measure(prober, peaks, is_offered(prober, FP64) ? 2 : 1, true);
    for (enum number number = FP32; number <= FP64; number++)
        chains_file_ceiling(prober, number, is_offered(prober, number));
}

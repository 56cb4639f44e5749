#include "device/roof/arithmetic.h"

#include "base/progress.h"
#include "device/roof/probe.h"

enum { MAX_PROBES = 48 };

struct plan {
    struct chains list[MAX_PROBES];
    size_t count;
};

static void add(struct plan *plan, struct chains chains)
{
    plan->list[plan->count++] = chains;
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

static unsigned native_width(const struct prober *prober)
{
    return (unsigned)power_below(fmin(16, fmax(4, prober->facts->float_width)));
}

static struct chains search(struct prober *prober)
{
    struct plan layouts = { 0 }, spellings = { 0 };
    struct chains chains = { FP32, LINK_PLAIN, native_width(prober), 6, 1, NAN };
    if (!device_is(prober->device, DEVICE_GPU))
        add(&layouts, chains);
    chains = (struct chains){ FP32, LINK_PLAIN, 1, 4, prober->group, NAN };
    add(&layouts, chains);
    if (!device_is(prober->device, DEVICE_CPU)) {
        add(&layouts, (struct chains){ FP32, LINK_PLAIN, 4, 1, prober->group, NAN });
        add(&layouts, (struct chains){ FP32, LINK_PLAIN, 1, 2,
                                       prober->group < 64 ? prober->group : 64, NAN });
    }
    struct chains best = best_of(prober, &layouts, chains);
    for (enum link link = LINK_FMA; link <= LINK_SQUARE; link++) {
        chains = best;
        chains.link = link;
        add(&spellings, chains);
    }
    return best_of(prober, &spellings, best);
}

static void add_like(struct plan *plan, struct chains chains, enum link link)
{
    chains.link = link;
    if (link >= LINK_EXP && link != LINK_NATIVE_DIVIDE && link != LINK_NATIVE_SQRT)
        chains.pairs = chains.pairs > 2 ? 2 : chains.pairs; /* long bodies, slow to compile */
    if (link == LINK_DEPENDENT)
        chains.width = chains.pairs = chains.group = 1;
    add(plan, chains);
}

static void plan_integers(const struct prober *prober, struct plan *plan, struct chains like)
{
    add_like(plan, like, LINK_PLAIN);
    add_like(plan, like, LINK_SUMS);
    if (like.number == INT32)
        add_like(plan, like, LINK_LOGIC);
    if (prober->roof->full)
        add_like(plan, like, LINK_DIVIDE);
}

static void plan_reals(const struct prober *prober, struct plan *plan, struct chains like)
{
    add_like(plan, like, like.link);

    /* Three wide operands can be more than a GPU's registers deliver in a cycle. */
    if (like.number != FP32 && !device_is(prober->device, DEVICE_CPU)) {
        struct chains wider = like;
        wider.pairs = 4;
        wider.group = prober->group;
        add_like(plan, like, like.link == LINK_SQUARE ? LINK_PLAIN : LINK_SQUARE);
        add_like(plan, wider, LINK_SQUARE);
    }
    if (like.number == FP32) {
        add_like(plan, like, LINK_MIXED);
        add_like(plan, like, LINK_NATIVE_DIVIDE);
        add_like(plan, like, LINK_NATIVE_SQRT);
        add_like(plan, like, LINK_NATIVE_EXP);
    }
    if (!prober->roof->full)
        return;
    add_like(plan, like, LINK_ADD);
    add_like(plan, like, LINK_DIVIDE);
    add_like(plan, like, LINK_SQRT);
    add_like(plan, like, LINK_EXP);
    add_like(plan, like, LINK_SIN);
    if (like.number == FP32)
        add_like(plan, like, LINK_NATIVE_SIN);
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
    if (number >= INT32)
        plan_integers(prober, plan, like);
    else
        plan_reals(prober, plan, like);
    if (prober->roof->full)
        add_like(plan, like, LINK_DEPENDENT);
}

static bool is_offered(const struct prober *prober, enum number number)
{
    return number == FP16 ? prober->facts->fp16 : number != FP64 || prober->facts->fp64;
}

static void file_ceiling(struct prober *prober, enum number number)
{
    const char *name = number_name(number);
    struct roof *roof = prober->roof;
    double *ceilings[] = { &roof->flops.fp16, &roof->flops.fp32, &roof->flops.fp64,
                           &roof->int_ops.int32, &roof->int_ops.int64 };
    const struct operation_rates *rates = number_rates(roof, number);
    g_autofree char *probe = g_strdup_printf("operations.%s.multiply_add", name);
    g_autofree char *path = g_strdup_printf("%s.%s", number >= INT32 ? "int_ops" : "flops", name);
    if (is_offered(prober, number))
        error_set(&prober->error, CLROOF_DRIVER, "%s", prober_reason(prober, probe));
    else
        error_set(&prober->error, CLROOF_UNSUPPORTED, "the device has no %s", name);
    prober_record(prober, ceilings[number], path, fmax(2 * rates->multiply_add, rates->add));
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
    chains_measure(prober, plan.list, plan.count, true);
    if (best.rate / 2 > prober->roof->operations.fp32.multiply_add)
        RECORD_FIGURE(prober, operations.fp32.multiply_add, best.rate / 2);
    for (enum number number = 0; number < NUMBER_COUNT; number++)
        file_ceiling(prober, number);
}

void measure_arithmetic_again(struct prober *prober)
{
    struct plan plan = { 0 };
    for (enum number number = FP32; number <= FP64; number++)
        if (is_offered(prober, number))
            add_like(&plan, tuned_for(prober, number), prober->tuned.link);
    chains_measure(prober, plan.list, plan.count, true);
    file_ceiling(prober, FP32);
    file_ceiling(prober, FP64);
}

/* The arithmetic ceilings. Every kernel costs a compilation, so the search runs on fp32 alone, one
 * question at a time, and the other types take over its answer. */
#include <math.h>
#include <stdio.h>

#include "base/progress.h"
#include "device/roof/bench.h"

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
static struct chains best_of(struct bench *bench, struct plan *plan, struct chains best)
{
    chains_measure(bench, plan->list, plan->count, false);
    for (size_t i = 0; i < plan->count; i++) {
        bool leaves_serial = best.group == 1 && plan->list[i].group > 1;
        double margin = device_is(bench->device, DEVICE_GPU) ? 1.005 : leaves_serial ? 1.3 : 1.05;
        if (plan->list[i].rate > best.rate * margin || isnan(best.rate))
            best = plan->list[i];
    }
    return best;
}

static unsigned native_width(const struct bench *bench)
{
    return (unsigned)power_below(fmin(16, fmax(4, get_number(bench->facts, "float_width"))));
}

static struct chains search(struct bench *bench)
{
    struct plan layouts = { 0 }, spellings = { 0 };
    struct chains chains = { NULL, FP32, STEP_PLAIN, native_width(bench), 6, 1, NAN };
    if (!device_is(bench->device, DEVICE_GPU))
        add(&layouts, chains);
    chains = (struct chains){ NULL, FP32, STEP_PLAIN, 1, 4, bench->group, NAN };
    add(&layouts, chains);
    if (!device_is(bench->device, DEVICE_CPU)) {
        add(&layouts, (struct chains){ NULL, FP32, STEP_PLAIN, 4, 1, bench->group, NAN });
        add(&layouts, (struct chains){ NULL, FP32, STEP_PLAIN, 1, 2,
                                       bench->group < 64 ? bench->group : 64, NAN });
    }
    struct chains best = best_of(bench, &layouts, chains);
    for (enum step step = STEP_FMA; step <= STEP_SQUARE; step++) {
        chains = best;
        chains.step = step;
        add(&spellings, chains);
    }
    return best_of(bench, &spellings, best);
}

static void add_like(struct plan *plan, struct chains chains, const char *key, enum step step)
{
    chains.key = key;
    chains.step = step;
    if (step >= STEP_EXP && step != STEP_NATIVE_DIVIDE && step != STEP_NATIVE_SQRT)
        chains.pairs = chains.pairs > 2 ? 2 : chains.pairs; /* long bodies, slow to compile */
    if (step == STEP_DEPENDENT)
        chains.width = chains.pairs = chains.group = 1;
    add(plan, chains);
}

static void plan_integers(const struct bench *bench, struct plan *plan, struct chains like)
{
    add_like(plan, like, "multiply_add", STEP_PLAIN);
    add_like(plan, like, "add", STEP_SUMS);
    if (like.number == INT32)
        add_like(plan, like, "mixed", STEP_LOGIC);
    if (bench->full)
        add_like(plan, like, "divide", STEP_DIVIDE);
}

static void plan_reals(const struct bench *bench, struct plan *plan, struct chains like)
{
    add_like(plan, like, "multiply_add", like.step);

    /* Three wide operands can be more than a GPU's registers deliver in a cycle. */
    if (like.number != FP32 && !device_is(bench->device, DEVICE_CPU)) {
        struct chains wider = like;
        wider.pairs = 4;
        wider.group = bench->group;
        add_like(plan, like, "multiply_add", like.step == STEP_SQUARE ? STEP_PLAIN : STEP_SQUARE);
        add_like(plan, wider, "multiply_add", STEP_SQUARE);
    }
    if (like.number == FP32) {
        add_like(plan, like, "mixed", STEP_MIXED);
        add_like(plan, like, "native_divide", STEP_NATIVE_DIVIDE);
        add_like(plan, like, "native_sqrt", STEP_NATIVE_SQRT);
        add_like(plan, like, "native_exp", STEP_NATIVE_EXP);
    }
    if (!bench->full)
        return;
    add_like(plan, like, "add", STEP_ADD);
    add_like(plan, like, "divide", STEP_DIVIDE);
    add_like(plan, like, "sqrt", STEP_SQRT);
    add_like(plan, like, "exp", STEP_EXP);
    add_like(plan, like, "sin", STEP_SIN);
    if (like.number == FP32)
        add_like(plan, like, "native_sin", STEP_NATIVE_SIN);
}

/* Vectors keep their size in bytes, and GPUs work on halves in pairs. */
static struct chains tuned_for(const struct bench *bench, enum number number)
{
    struct chains like = bench->tuned;
    like.number = number;
    if (number == FP16 && like.width < 16)
        like.width *= 2;
    if ((number == FP64 || number == INT64) && like.width > 1)
        like.width /= 2;
    return like;
}

static void plan_number(const struct bench *bench, struct plan *plan, enum number number)
{
    struct chains like = tuned_for(bench, number);
    if (number >= INT32)
        plan_integers(bench, plan, like);
    else
        plan_reals(bench, plan, like);
    if (bench->full)
        add_like(plan, like, "latency_s", STEP_DEPENDENT);
}

static bool is_offered(const struct bench *bench, enum number number)
{
    return (number != FP16 && number != FP64) || get_flag(bench->facts, number_name(number));
}

static void file_ceiling(struct bench *bench, enum number number)
{
    const char *name = number_name(number);
    const json_t *rates = get(get(bench->roof, "operations"), name);
    char path[40], probe[60];
    snprintf(probe, sizeof probe, "operations.%s.multiply_add", name);
    snprintf(path, sizeof path, "%s.%s", number >= INT32 ? "int_ops" : "flops", name);
    if (is_offered(bench, number))
        error_set(&bench->error, CLROOF_DRIVER, "%s", bench_reason(bench, probe));
    else
        error_set(&bench->error, CLROOF_UNSUPPORTED, "the device has no %s", name);
    bench_put(bench, path, fmax(2 * get_number(rates, "multiply_add"), get_number(rates, "add")));
}

void measure_arithmetic(struct bench *bench)
{
    struct chains best = bench->tuned = search(bench);
    bench->serial = best.group == 1;
    bench->width = bench->serial ? best.width : 4;

    progress(device_options(bench->device), "measuring the roof: each type's arithmetic");
    struct plan plan = { 0 };
    for (enum number number = 0; number < NUMBER_COUNT; number++)
        if (is_offered(bench, number))
            plan_number(bench, &plan, number);
    chains_measure(bench, plan.list, plan.count, true);
    if (best.rate / 2 > get_number(bench->roof, "operations.fp32.multiply_add"))
        bench_put(bench, "operations.fp32.multiply_add", best.rate / 2);
    for (enum number number = 0; number < NUMBER_COUNT; number++)
        file_ceiling(bench, number);
}

void measure_arithmetic_again(struct bench *bench)
{
    struct plan plan = { 0 };
    for (enum number number = FP32; number <= FP64; number++)
        if (is_offered(bench, number))
            add_like(&plan, tuned_for(bench, number), "multiply_add", bench->tuned.step);
    chains_measure(bench, plan.list, plan.count, true);
    file_ceiling(bench, FP32);
    file_ceiling(bench, FP64);
}

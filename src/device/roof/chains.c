#include "device/roof/chains.h"

#include <math.h>
#include <stdio.h>

#include "device/roof/bench.h"

static const struct {
    const char *name, *scalar, *result;
} numbers[] = {
    [FP16] = { "fp16", "half", "float" },    [FP32] = { "fp32", "float", "float" },
    [FP64] = { "fp64", "double", "double" }, [INT32] = { "int32", "uint", "uint" },
    [INT64] = { "int64", "ulong", "ulong" },
};

#define STEP(name, operations) [name] = { #name, operations }

static const struct {
    const char *macro;
    unsigned operations; /* for one pair */
} steps[] = {
    STEP(STEP_PLAIN, 4),      STEP(STEP_FMA, 4),           STEP(STEP_MAD, 4),
    STEP(STEP_SQUARE, 4),     STEP(STEP_DEPENDENT, 1),     STEP(STEP_ADD, 2),
    STEP(STEP_MIXED, 3),      STEP(STEP_SUMS, 2),          STEP(STEP_LOGIC, 4),
    STEP(STEP_DIVIDE, 2),     STEP(STEP_SQRT, 2),          STEP(STEP_EXP, 2),
    STEP(STEP_SIN, 2),        STEP(STEP_NATIVE_DIVIDE, 2), STEP(STEP_NATIVE_SQRT, 2),
    STEP(STEP_NATIVE_EXP, 2), STEP(STEP_NATIVE_SIN, 2),
};

const char *number_name(enum number number)
{
    return numbers[number].name;
}

/* A GPU's loop instructions take issue slots from the arithmetic; a CPU's run beside it. */
static unsigned rounds_of(const struct bench *bench, const struct chains *chains)
{
    if (chains->step >= STEP_DIVIDE)
        return 1;
    bool long_body = device_is(bench->device, DEVICE_GPU) && chains->number != INT64;
    return long_body || chains->step == STEP_DEPENDENT ? 32 : 4;
}

/* Floating-point chains count their steps exactly; those too narrow for that swing to and fro. */
static void choose_operands(const struct chains *chains, int32_t *a, int32_t *b)
{
    *a = *b = 1;
    if (chains->number >= INT32) {
        *a = 1664525;
        *b = 1013;
    } else if (chains->step == STEP_SQUARE) {
        *b = -1;
    } else if (chains->number == FP16 && chains->step < STEP_DIVIDE) {
        *a = -1;
        *b = 3;
    }
}

static uint64_t follow_integers(enum step step, uint64_t count, uint64_t a, uint64_t b)
{
    uint64_t x = 1, y = 1;
    for (; count > 0; count--) {
        x = step == STEP_SUMS ? x + y : step == STEP_DIVIDE ? a / x + b : x * a + b;
        if (step != STEP_DEPENDENT)
            y = step == STEP_SUMS ? y + x : step == STEP_LOGIC ? (y & x) ^ b : x;
    }
    return x + y;
}

static double step_real(enum step step, double x, double a, double b)
{
    switch (step) {
    case STEP_SQUARE:
        return x * x + b;
    case STEP_ADD:
        return b - x;
    case STEP_DIVIDE:
    case STEP_NATIVE_DIVIDE:
        return a / x + b;
    case STEP_SQRT:
    case STEP_NATIVE_SQRT:
        return sqrt(x + b);
    case STEP_EXP:
    case STEP_NATIVE_EXP:
        return exp(-x);
    case STEP_SIN:
    case STEP_NATIVE_SIN:
        return sin(x) + b;
    default:
        return x * a + b;
    }
}

static double follow_reals(const struct chains *chains, uint64_t count, double a, double b)
{
    double x = 1, y = 1;
    for (; count > 0; count--) {
        x = step_real(chains->step, x, a, b);
        if (chains->step != STEP_DEPENDENT)
            y = chains->step == STEP_MIXED ? y + b : x;
    }
    return x + y;
}

static bool check_chains(struct bench *bench, const struct probe *probe)
{
    const struct chains *chains = probe->context;
    union {
        float floats[16];
        double doubles[16];
        uint32_t words[16];
        uint64_t longs[16];
    } out;
    if (!device_read(bench->device, bench->made.out, 0, &out, sizeof out, &bench->error))
        return false;
    uint64_t count = (uint64_t)probe->turns * rounds_of(bench, chains);
    int32_t a, b;
    choose_operands(chains, &a, &b);
    unsigned last = chains->width - 1;
    if (chains->number >= INT32) {
        uint64_t sum = chains->pairs * follow_integers(chains->step, count, a, b);
        return chains->number == INT64
                   ? out.longs[0] == sum && out.longs[last] == sum
                   : out.words[0] == (uint32_t)sum && out.words[last] == (uint32_t)sum;
    }
    double sum = chains->pairs * follow_reals(chains, count, a, b);
    double slack = fabs(sum) * (chains->step >= STEP_DIVIDE ? 0.02 : 1e-6);
    bool wide = chains->number == FP64;
    return fabs((wide ? out.doubles[0] : out.floats[0]) - sum) <= slack &&
           fabs((wide ? out.doubles[last] : out.floats[last]) - sum) <= slack;
}

static handle build(struct bench *bench, const struct chains *list, size_t count)
{
    struct text source = { 0 };
    for (size_t i = 0; i < count; i++)
        /* "%.0u" prints nothing for 0, which makes the types scalar. */
        source_add(&source, "probes/chains.cl",
                   "NAME=chains%zu SCALAR=%s RESULT=%s LANES=%.0u PAIRS=%u STEP=%s ROUNDS=%u", i,
                   numbers[list[i].number].scalar, numbers[list[i].number].result,
                   list[i].width > 1 ? list[i].width : 0, list[i].pairs, steps[list[i].step].macro,
                   rounds_of(bench, &list[i]));
    return bench_build(bench, &source);
}

static handle make_seeds(struct bench *bench)
{
    uint32_t ones[64 * 16];
    for (size_t i = 0; i < COUNT(ones); i++)
        ones[i] = 1;
    handle seeds = device_buffer(bench->device, sizeof ones, &bench->error);
    if (seeds && device_write(bench->device, seeds, 0, ones, sizeof ones, &bench->error))
        return seeds;
    device_release(bench->device, seeds);
    return 0;
}

static void measure_one(struct bench *bench, struct probe probe, struct chains *chains)
{
    int32_t a, b;
    choose_operands(chains, &a, &b);
    bool alone = chains->step == STEP_DEPENDENT;
    probe.group = chains->group;
    probe.groups = alone ? 1 : bench->units * 16;
    probe.max_turns = alone ? MAX_TURNS : 0;
    probe.args[0] = (uint32_t)a;
    probe.args[1] = (uint32_t)b;
    probe.context = chains;
    probe.careful = same(chains->key, "multiply_add") && chains->number != INT64;
    chains->rate = probe_rate(bench, &probe) * rounds_of(bench, chains) * chains->pairs *
                   chains->width * steps[chains->step].operations;
}

static void file_rate(struct bench *bench, const struct chains *chains)
{
    char path[80];
    snprintf(path, sizeof path, "operations.%s.%s", number_name(chains->number), chains->key);
    double rate = chains->step < STEP_DEPENDENT ? chains->rate / 2 : chains->rate;
    bench_put(bench, path,
              chains->step == STEP_DEPENDENT ? 1 / rate
                                             : fmax(rate, get_number(bench->roof, path)));
}

void chains_measure(struct bench *bench, struct chains *list, size_t count, bool filing)
{
    handle program = build(bench, list, count), seeds = program ? make_seeds(bench) : 0;
    for (size_t i = 0; i < count; i++) {
        /* One probe that the compiler refuses must not take the others with it. */
        if (!program && count > 1) {
            chains_measure(bench, &list[i], 1, filing);
            continue;
        }
        char name[32];
        snprintf(name, sizeof name, "chains%zu", i);
        measure_one(bench,
                    (struct probe){ .program = seeds ? program : 0,
                                    .kernel = name,
                                    .data = seeds,
                                    .turns = 3,
                                    .arg_count = 2,
                                    .growth = GROW_TURNS,
                                    .check = check_chains },
                    &list[i]);
        if (filing)
            file_rate(bench, &list[i]);
    }
    device_release(bench->device, seeds);
    device_release(bench->device, program);
}

#include "device/roof/chains.h"

#include "base/embedded.h"
#include "device/roof/probe.h"

static const struct {
    const char *name, *scalar, *result;
} numbers[] = {
    [FP16] = { "fp16", "half", "float" },    [FP32] = { "fp32", "float", "float" },
    [FP64] = { "fp64", "double", "double" }, [INT32] = { "int32", "uint", "uint" },
    [INT64] = { "int64", "ulong", "ulong" },
};

#define LINK(name, operations, rate)                                                               \
    [LINK_##name] = { "STEP_" #name, operations, #rate, offsetof(struct operation_rates, rate) }

static const struct {
    const char *macro;
    unsigned operations; /* for one pair */
    const char *key;     /* of the rate that it measures, and where that lies */
    size_t offset;
} links[] = {
    LINK(PLAIN, 4, multiply_add),
    LINK(FMA, 4, multiply_add),
    LINK(MAD, 4, multiply_add),
    LINK(SQUARE, 4, multiply_add),
    LINK(ACCUMULATE, 4, accumulate),
    LINK(DEPENDENT, 1, latency_s),
    LINK(ADD, 2, add),
    LINK(MIXED, 3, mixed),
    LINK(SUMS, 2, add),
    LINK(LOGIC, 4, mixed),
    LINK(BITS, 4, bits),
    LINK(DIVIDE, 2, divide),
    LINK(SQRT, 2, sqrt),
    LINK(EXP, 2, exp),
    LINK(SIN, 2, sin),
    LINK(NATIVE_DIVIDE, 2, native_divide),
    LINK(NATIVE_SQRT, 2, native_sqrt),
    LINK(NATIVE_EXP, 2, native_exp),
    LINK(NATIVE_SIN, 2, native_sin),
};

static struct operation_rates *number_rates(struct roof *roof, enum number number)
{
    struct operation_rates *rates[] = { &roof->operations.fp16, &roof->operations.fp32,
                                        &roof->operations.fp64, &roof->operations.int32,
                                        &roof->operations.int64 };
    return rates[number];
}

/* A GPU's loop instructions take issue slots from the arithmetic; a CPU's run beside it. */
static unsigned rounds_of(const struct prober *prober, const struct chains *chains)
{
    if (chains->link >= LINK_DIVIDE)
        return 1;
    bool long_body = device_is(prober->device, DEVICE_GPU) && chains->number != INT64;
    return long_body || chains->link == LINK_DEPENDENT ? 32 : 4;
}

/* Floating-point chains count their steps exactly; those too narrow for that swing to and fro. */
static void choose_operands(const struct chains *chains, int32_t *a, int32_t *b)
{
    *a = *b = 1;
    if (chains->number >= INT32) {
        *a = 1664525;
        *b = 1013;
    } else if (chains->link == LINK_SQUARE) {
        *b = -1;
    } else if (chains->number == FP16 && chains->link < LINK_DIVIDE) {
        *a = -1;
        *b = 3;
    }
}

static uint64_t follow_integers(enum link link, uint64_t count, uint64_t a, uint64_t b)
{
    uint64_t x = 1, y = 1;
    for (; count > 0; count--) {
        if (link == LINK_BITS) {
            x = MAX(x ^ y, b);
            y = MIN(y ^ x, a);
            continue;
        }
        x = link == LINK_SUMS ? x + y : link == LINK_DIVIDE ? a / x + b : x * a + b;
        if (link != LINK_DEPENDENT)
            y = link == LINK_SUMS ? y + x : link == LINK_LOGIC ? (y & x) ^ b : x;
    }
    return x + y;
}

static double follow_link(enum link link, double x, double a, double b)
{
    switch (link) {
    case LINK_SQUARE:
        return x * x + b;
    case LINK_ADD:
        return b - x;
    case LINK_DIVIDE:
    case LINK_NATIVE_DIVIDE:
        return a / x + b;
    case LINK_SQRT:
    case LINK_NATIVE_SQRT:
        return sqrt(x + b);
    case LINK_EXP:
    case LINK_NATIVE_EXP:
        return exp(-x);
    case LINK_SIN:
    case LINK_NATIVE_SIN:
        return sin(x) + b;
    default:
        return x * a + b;
    }
}

static double follow_reals(const struct chains *chains, uint64_t count, double a, double b)
{
    double x = 1, y = 1;
    for (; count > 0; count--) {
        if (chains->link == LINK_ACCUMULATE) {
            x += y;
            y -= x;
            continue;
        }
        x = follow_link(chains->link, x, a, b);
        if (chains->link != LINK_DEPENDENT)
            y = chains->link == LINK_MIXED ? y + b : x;
    }
    return x + y;
}

static bool check_chains(struct prober *prober, const struct probe *probe)
{
    const struct chains *chains = probe->context;
    union {
        float floats[16];
        double doubles[16];
        uint32_t words[16];
        uint64_t longs[16];
    } out;
    if (!device_read(prober->device, prober->made.out, 0, &out, sizeof out, &prober->error))
        return false;
    uint64_t count = (uint64_t)probe->turns * rounds_of(prober, chains);
    int32_t a, b;
    choose_operands(chains, &a, &b);
    unsigned last = chains->width - 1;
    if (chains->number >= INT32) {
        uint64_t sum = chains->pairs * follow_integers(chains->link, count, a, b);
        return chains->number == INT64
                   ? out.longs[0] == sum && out.longs[last] == sum
                   : out.words[0] == (uint32_t)sum && out.words[last] == (uint32_t)sum;
    }
    double sum = chains->pairs * follow_reals(chains, count, a, b);
    double slack = fabs(sum) * (chains->link >= LINK_DIVIDE ? 0.02 : 1e-6);
    bool wide = chains->number == FP64;
    return fabs((wide ? out.doubles[0] : out.floats[0]) - sum) <= slack &&
           fabs((wide ? out.doubles[last] : out.floats[last]) - sum) <= slack;
}

/* PoCL runs a linker for each kernel, which takes longer than compiling one of these. So those that
 * run in groups of one are reached through a single kernel. */
static bool is_dispatched(const struct prober *prober, const struct chains *chains)
{
    return device_is_pocl_cpu(prober->device) && chains->group == 1;
}

/* False if the compiler refuses, which leaves those probes without a program. */
static bool build(struct prober *prober, struct chains *list, size_t count)
{
    g_autoptr(GString) source = g_string_new(embedded_text("probes/gpu/bits.cl"));
    g_string_append(source, embedded_text("probes/gpu/accumulate.cl"));
    g_autoptr(GString) cases = g_string_new(NULL);
    size_t wanted = 0;
    for (struct chains *chains = list; chains < list + count; chains++) {
        if (device_holds(prober->device, chains->program))
            continue;
        chains->index = wanted++;
        /* "%.0u" prints nothing for 0, which makes the types scalar. */
        g_autofree char *kernel =
            probe_source("probes/chains.cl",
                         "NAME=chains%zu SCALAR=%s RESULT=%s LANES=%.0u PAIRS=%u STEP=%s ROUNDS=%u",
                         chains->index, numbers[chains->number].scalar,
                         numbers[chains->number].result, chains->width > 1 ? chains->width : 0,
                         chains->pairs, links[chains->link].macro, rounds_of(prober, chains));
        g_string_append(source, kernel);
        if (is_dispatched(prober, chains))
            g_string_append_printf(cases, " CASE(%zu)", chains->index);
    }
    if (cases->len)
        g_string_append_printf(source, "#define CASES%s\n%s", cases->str,
                               embedded_text("dispatch.cl"));
    handle program = wanted ? prober_build(prober, source->str) : 0;
    for (struct chains *chains = list; chains < list + count; chains++)
        if (!device_holds(prober->device, chains->program))
            chains->program = program;
    return program || !wanted;
}

static uint32_t one(uint64_t index)
{
    (void)index;
    return 1;
}

/* Without `seeds` or a program there is no rate. */
static void measure_one(struct prober *prober, handle seeds, struct chains *chains, bool filing)
{
    int32_t a, b;
    choose_operands(chains, &a, &b);
    bool alone = chains->link == LINK_DEPENDENT;
    bool dispatched = is_dispatched(prober, chains);
    g_autofree char *name = g_strdup_printf("chains%zu", chains->index);
    struct probe probe = { .program = seeds ? chains->program : 0,
                           .kernel = dispatched ? "dispatch" : name,
                           .data = seeds,
                           .groups = alone ? 1 : prober->units * 16,
                           .group = chains->group,
                           .turns = 3,
                           .args = { (uint32_t)a, (uint32_t)b, (uint32_t)chains->index },
                           .arg_count = dispatched ? 3 : 2,
                           .max_turns = alone ? MAX_TURNS : 0,
                           .careful =
                               filing && chains->link < LINK_DEPENDENT && chains->number != INT64,
                           .check = check_chains,
                           .context = chains };
    chains->rate = probe_throughput(prober, probe) * rounds_of(prober, chains) * chains->pairs *
                   chains->width * links[chains->link].operations;
}

static void file_rate(struct prober *prober, const struct chains *chains)
{
    g_autofree char *path =
        g_strdup_printf("operations.%s.%s", numbers[chains->number].name, links[chains->link].key);
    double *figure =
        G_STRUCT_MEMBER_P(number_rates(prober->roof, chains->number), links[chains->link].offset);
    double rate = chains->link < LINK_DEPENDENT ? chains->rate / 2 : chains->rate;
    prober_record(prober, figure, path,
                  chains->link == LINK_DEPENDENT ? 1 / rate : fmax(rate, *figure));
}

void chains_measure(struct prober *prober, struct chains *list, size_t count, bool filing)
{
    bool built = build(prober, list, count);
    handle seeds = built ? prober_buffer(prober, 64 * 16, one) : 0;
    for (size_t i = 0; i < count; i++) {
        /* One probe that the compiler refuses must not take the others with it. */
        if (!built && count > 1) {
            chains_measure(prober, &list[i], 1, filing);
            continue;
        }
        measure_one(prober, seeds, &list[i], filing);
        if (filing)
            file_rate(prober, &list[i]);
    }
}

void chains_file_ceiling(struct prober *prober, enum number number, bool offered)
{
    const char *name = numbers[number].name;
    struct roof *roof = prober->roof;
    double *ceilings[] = { &roof->flops.fp16, &roof->flops.fp32, &roof->flops.fp64,
                           &roof->int_ops.int32, &roof->int_ops.int64 };
    const struct operation_rates *rates = number_rates(roof, number);
    g_autofree char *probe = g_strdup_printf("operations.%s.multiply_add", name);
    g_autofree char *path = g_strdup_printf("%s.%s", number >= INT32 ? "int_ops" : "flops", name);
    if (offered)
        error_set(&prober->error, CLROOF_DRIVER, "%s", prober_reason(prober, probe));
    else
        error_set(&prober->error, CLROOF_UNSUPPORTED, "the device has no %s", name);
    prober_record(prober, ceilings[number], path,
                  fmax(2 * fmax(rates->multiply_add, rates->accumulate), rates->add));
}

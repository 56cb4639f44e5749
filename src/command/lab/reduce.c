#include "base/clock.h"
#include "base/random.h"
#include "command/lab/data.h"
#include "command/lab/launches.h"
#include "command/lab/timing.h"

/* Doubles get all 53 bits, or their sums would be exact and hide the rounding. */
static uint64_t bits_of(enum scalar type, uint64_t index)
{
    return random_at(0, index) >> (type == SCALAR_DOUBLE ? 11 : type == SCALAR_FLOAT ? 40 : 62);
}

static double scale_of(enum scalar type)
{
    return type == SCALAR_DOUBLE ? 0x1p-53 : type == SCALAR_FLOAT ? 0x1p-24 : 1;
}

static double term(void *context, uint64_t index)
{
    enum scalar type = *(const enum scalar *)context;
    return (double)(int64_t)bits_of(type, index) * scale_of(type);
}

/* The terms are whole multiples of one scale, so two integers hold their sum exactly. */
static void check(struct step *step, double found, double roundings)
{
    uint64_t high = 0, low = 0;
    for (uint64_t i = 0; !step->failed && i < step->n; i++) {
        uint64_t bits = bits_of(step->type, i);
        high += bits >> 32;
        low += bits & UINT32_MAX;
    }
    double upper = (double)(high + (low >> 32)) * 0x1p32, lower = (double)(low & UINT32_MAX);
    step->about->error =
        fabs(found / scale_of(step->type) - upper - lower) / fmax(upper + lower, 1);
    step->about->tolerance = roundings * step_roundoff(step);
    step->about->bytes = (double)(step->n * scalar_size(step->type));
}

static void check_buffer(struct step *step, handle sum, double roundings)
{
    double found = NAN;
    step_read(step, sum, 0, 1, &found);
    check(step, found, roundings);
}

static void run(struct step *step)
{
    const char *file = step->spec->file;
    handle in = step_input(step, step->n, term, &step->type);
    uint64_t n = step->n;
    do {
        uint64_t left = step_elements(step, file, "out", n);
        handle out = step_zeros(step, left);
        step_launch(step, file, BINDINGS(BUFFER("in", in), BUFFER("out", out), NUMBER("n", n)));
        in = out;
        n = left;
    } while (n > 1);
    step_run(step);
    check_buffer(step, in, 64);
}

static void run_library(struct step *step)
{
    handle in = step_input(step, step->n, term, &step->type), out = step_zeros(step, 1);
    step_blas(step, (struct blas_call){ .n = step->n, .a = in, .out = out });
    check_buffer(step, out, 64 + sqrt((double)step->n));
}

struct loop {
    void *terms;
    double sum;
};

static bool add_in_turn(struct step *step, void *context, double seconds[1 + MAX_PARTS])
{
    struct loop *loop = context;
    uint32_t whole = 0;
    float narrow = 0;
    double wide = 0, start = clock_now();
    if (step->type == SCALAR_INT)
        for (uint64_t i = 0; i < step->n; i++)
            whole += ((const uint32_t *)loop->terms)[i];
    else if (step->type == SCALAR_FLOAT)
        for (uint64_t i = 0; i < step->n; i++)
            narrow += ((const float *)loop->terms)[i];
    else
        for (uint64_t i = 0; i < step->n; i++)
            wide += ((const double *)loop->terms)[i];
    loop->sum = wide + narrow + whole;
    seconds[0] = clock_now() - start;
    return true;
}

static void run_loop(struct step *step)
{
    size_t size = scalar_size(step->type);
    struct loop loop = { step_memory(step, step->n, size), NAN };
    step->about->kind = LAB_STEP_HOST;
    if (!loop.terms)
        return;
    lab_generate(step->type, loop.terms, 0, step->n, term, &step->type);
    step_time_host(step, add_in_turn, &loop);
    /* Each addition may round, so the loop's bound grows with n where a tree's grows with log n. */
    check(step, loop.sum, (double)step->n);
}

static const char loop[] = "Adds one number after another, in C on the host.";
static const char cascade[] = "Each item sums 32 numbers, four at a time, before the tree.";
static const char chunks[] = "Each item streams through a chunk of its own, with no tree.";
static const char library[] = "The sum of CLBlast, as installed.";

static const struct step_spec steps[] = {
    { "float/loop", run_loop, NULL, loop },
    { "float/interleaved", run, "reduce/interleaved.json",
      "Adds pairs in a tree in local memory, with the busy items ever further apart." },
    { "float/halving", run, "reduce/halving.json",
      "Adds the upper half to the lower, so that the busy items are neighbours." },
    { "float/cascade", run, "reduce/cascade.json", cascade },
    { "float/chunks", run, "reduce/chunks.json", chunks },
    { "float/clblast", run_library, NULL, library },
    { "int/loop", run_loop, NULL, loop },
    { "int/cascade", run, "reduce/cascade.json", cascade },
    { "int/chunks", run, "reduce/chunks.json", chunks },
    { "double/loop", run_loop, NULL, loop },
    { "double/cascade", run, "reduce/cascade.json", cascade },
    { "double/chunks", run, "reduce/chunks.json", chunks },
    { "double/clblast", run_library, NULL, library },
};

const struct lab reduce_lab = {
    .name = "reduce",
    .title = "Summing an array: trees, barriers and rounding",
    .size_means = "the array's length",
    .error_means = "relative to the exact sum",
    .sizes = { .check = 70001, .small = 1 << 24, .large = 1 << 27 },
    .steps = steps,
    .step_count = COUNT(steps),
};

#include "command/lab/data.h"
#include "command/lab/launches.h"

enum { DIRECTIONS = 9 };
enum layout_kind { STRUCTS, ARRAYS };

/* As in the launch files. */
static const double omega = 1.25;

static int east(int q)
{
    return q % 3 - 1;
}

static int south(int q)
{
    return q / 3 - 1;
}

static double weight(int q)
{
    return (east(q) ? 1.0 : 4.0) * (south(q) ? 1.0 : 4.0) / 36;
}

/* A fluid at rest, stirred at random. */
static double population(uint64_t cell, int q)
{
    return (float)(weight(q) * (0.8 + 0.4 * uniform(0, cell * DIRECTIONS + (uint64_t)q)));
}

static void collide(uint64_t x, uint64_t y, uint64_t n, double *out)
{
    double f[DIRECTIONS], density = 0, u = 0, v = 0;
    for (int q = 0; q < DIRECTIONS; q++) {
        f[q] =
            population((y + n - (uint64_t)south(q)) % n * n + (x + n - (uint64_t)east(q)) % n, q);
        density += f[q];
        u += east(q) * f[q];
        v += south(q) * f[q];
    }
    u /= density;
    v /= density;
    for (int q = 0; q < DIRECTIONS; q++) {
        double along = east(q) * u + south(q) * v;
        double equilibrium =
            weight(q) * density * (1 + 3 * along + 4.5 * along * along - 1.5 * (u * u + v * v));
        out[q] = (1 - omega) * f[q] + omega * equilibrium;
    }
}

struct lattice {
    uint64_t cells;
    enum layout_kind layout;
    const double *after;
};

/* From a place in the device's buffer to the same population's place in an array of structs. */
static uint64_t as_structs(const struct lattice *lattice, uint64_t index)
{
    return lattice->layout == STRUCTS
               ? index
               : index % lattice->cells * DIRECTIONS + index / lattice->cells;
}

static double before(void *context, uint64_t index)
{
    index = as_structs(context, index);
    return population(index / DIRECTIONS, (int)(index % DIRECTIONS));
}

static double after(void *context, uint64_t index)
{
    const struct lattice *lattice = context;
    return lattice->after[as_structs(lattice, index)];
}

static void run(struct step *step)
{
    uint64_t n = step->n, count = n * n * DIRECTIONS;
    bool fresh;
    double *reference = step_reference(step, count, sizeof *reference, &fresh);
    for (uint64_t cell = 0; fresh && cell < n * n; cell++)
        collide(cell % n, cell / n, n, reference + cell * DIRECTIONS);
    struct lattice lattice = { n * n, (enum layout_kind)step->spec->variant, reference };
    handle in = step_input(step, count, before, &lattice), out = step_zeros(step, count);
    step_launch_main(step, BINDINGS(BUFFER("in", in), BUFFER("out", out), NUMBER("n", n)));
    step_run(step);
    step_compare(step, out, count, after, &lattice);
    step->about->tolerance = 32 * step_roundoff(step);
    step->about->bytes = 8.0 * (double)count;
}

static const struct step_spec steps[] = {
    { "aos", run, "lbm/aos.json", "An array of structs: a cell's nine populations lie together.",
      .variant = STRUCTS },
    { "soa", run, "lbm/soa.json", "A struct of arrays: each direction has an array of its own.",
      .variant = ARRAYS },
};

const struct lab lbm_lab = {
    .name = "lbm",
    .title = "A lattice-Boltzmann fluid: array of structs or struct of arrays",
    .size_means = "the lattice's side",
    .error_means = "the largest difference in any population",
    .sizes = { .check = 131, .small = 1200, .large = 2560 },
    .square = true,
    .numbers = DIRECTIONS,
    .steps = steps,
    .step_count = COUNT(steps),
};

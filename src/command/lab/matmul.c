#include "command/lab/matmul.h"

#include "command/lab/data.h"
#include "command/lab/launches.h"
#include "command/lab/timing.h"

enum { SEED_A, SEED_B, SEED_X, CHECKED_ROWS = 8 };
enum { ANY_SHAPE, VECTORS, PIPELINED, PANELS };

/* Thirds fill every bit of either type, so that doubles round too. */
static double element(void *context, uint64_t index)
{
    return signed_values(context, index) / 3;
}

handle matmul_input(struct step *step, uint64_t which)
{
    return step_input(step, step->n * step->n, element, &which);
}

static void times_vector(uint64_t seed, uint64_t n, const double *x, double *y)
{
    for (uint64_t row = 0; row < n; row++) {
        y[row] = 0;
        for (uint64_t k = 0; k < n; k++)
            y[row] += element(&seed, row * n + k) * x[k];
    }
}

static uint64_t checked_row(uint64_t i, uint64_t n)
{
    return i * (n - 1) / (CHECKED_ROWS - 1);
}

/* The whole product would take the host minutes. So it makes a few rows, and A (B x) for a random
 * x, which any wrong element of C disturbs (Freivalds's check). They lie in that order: x last. */
static void make_reference(uint64_t n, double *rows)
{
    double *abx = rows + CHECKED_ROWS * n, *bx = abx + n, *x = bx + n;
    for (uint64_t k = 0; k < n; k++)
        x[k] = uniform(SEED_X, k) < 0.5 ? -1 : 1;
    times_vector(SEED_B, n, x, bx);
    times_vector(SEED_A, n, bx, abx);
    for (uint64_t k = 0; k < n; k++) {
        for (uint64_t column = 0; column < n; column++)
            bx[column] = element(&(uint64_t){ SEED_B }, k * n + column);
        for (uint64_t i = 0; i < CHECKED_ROWS; i++) {
            double a = element(&(uint64_t){ SEED_A }, checked_row(i, n) * n + k);
            for (uint64_t column = 0; column < n; column++)
                rows[i * n + column] += a * bx[column];
        }
    }
}

void matmul_check(struct step *step, handle c)
{
    uint64_t n = step->n;
    bool fresh;
    double *row = step_memory(step, n, sizeof *row);
    double *rows = step_reference(step, (CHECKED_ROWS + 3) * n, sizeof *rows, &fresh);
    if (!row || !rows)
        return;
    if (fresh)
        make_reference(n, rows);
    const double *abx = rows + CHECKED_ROWS * n, *x = abx + 2 * n;
    double distance = 0, root = sqrt((double)n);
    for (uint64_t r = 0, next = 0; r < n && !step->failed; r++) {
        step_read(step, c, r * n, n, row);
        double sum = 0;
        for (uint64_t k = 0; k < n; k++)
            sum += row[k] * x[k];
        distance = worse(distance, fabs(sum - abx[r]) / root);
        for (; next < CHECKED_ROWS && checked_row(next, n) == r; next++)
            for (uint64_t k = 0; k < n; k++)
                distance = worse(distance, fabs(row[k] - rows[next * n + k]));
    }
    /* An element is about sqrt(n) / 27, and its n roundings add up as a random walk. */
    step->about->error = distance / (root / 27);
    step->about->tolerance = 32 * root * step_roundoff(step);
    step->about->operations = 2 * pow((double)n, 3);
    step->about->bytes = 3.0 * (double)(n * n * scalar_size(step->type));
}

void matmul_define_panels(struct step *step)
{
    /* Only AVX-512 has both long vectors and 32 registers to hold them. */
    double floats = device_facts(step->device)->float_width;
    uint64_t width = floats >= 16 ? 16 : floats >= 8 ? 8 : 4;
    step_define(step, "WIDTH", step->type == SCALAR_DOUBLE ? width / 2 : width);
    step_define(step, "VECTORS", width == 16 ? 4 : 2);
    bool roomy = device_facts(step->device)->local_bytes >= 65536;
    step_define(step, "PANEL_BYTES", roomy ? 32768 : 8192);
}

void matmul_define_vectors(struct step *step)
{
    /* Deeper tiles halve the barriers, where local memory holds two sets of them. */
    uint64_t needed = 2 * 16 * 260 * scalar_size(step->type);
    bool fits = (double)needed <= device_facts(step->device)->local_bytes;
    step_define(step, "DEPTH", fits && !device_is(step->device, DEVICE_CPU) ? 16 : 8);
}

static void run(struct step *step)
{
    if (step->spec->variant == VECTORS)
        matmul_define_vectors(step);
    if (step->spec->variant == PANELS)
        matmul_define_panels(step);
    if (step->spec->variant == PIPELINED)
        step_define(step, "WHOLE", step->n % 256 == 0);
    handle a = matmul_input(step, SEED_A), b = matmul_input(step, SEED_B);
    handle c = step_zeros(step, step->n * step->n);
    if (step->spec->file) {
        step_launch_main(
            step, BINDINGS(BUFFER("a", a), BUFFER("b", b), BUFFER("c", c), NUMBER("n", step->n)));
        step_run(step);
    } else {
        step_blas(step, (struct blas_call){ .n = step->n, .a = a, .b = b, .out = c });
    }
    matmul_check(step, c);
}

static const char naive[] = "Each item makes one element, straight from global memory.";
static const char registers[] = "Each item keeps 4 x 4 elements in registers.";
static const char vectors[] = "8 x 8 elements each, vector loads, and the next tile fetched while "
                              "this one is multiplied: the shape for a GPU.";
static const char pipelined[] = "Twice the elements each, and the next numbers loaded from local "
                                "memory while these are multiplied.";
static const char panels[] = "One item packs a panel of B and runs down A, six rows of whole "
                             "vectors at a time: the shape for a CPU.";
static const char library[] = "The product of CLBlast, as installed.";

static const struct step_spec steps[] = {
    { "float/naive", run, "matmul/naive.json", naive },
    { "float/tiled-8", run, "matmul/tiled.json", "Shares 8 x 8 tiles in local memory.",
      "BLOCK_SIZE=8" },
    { "float/tiled-16", run, "matmul/tiled.json", "Tiles of 16 halve the global loads.",
      "BLOCK_SIZE=16" },
    { "float/tiled-32", run, "matmul/tiled.json", "Tiles of 32 halve them again.",
      "BLOCK_SIZE=32" },
    { "float/registers", run, "matmul/registers.json", registers },
    { "float/vectors", run, "matmul/vectors.json", vectors, .variant = VECTORS },
    { "float/pipelined", run, "matmul/pipelined.json", pipelined, .variant = PIPELINED,
      .runs_on = NO_CPUS },
    { "float/panels", run, "matmul/panels.json", panels, .variant = PANELS, .runs_on = CPUS_ONLY },
    { "float/clblast", run, NULL, library },
    { "double/naive", run, "matmul/naive.json", naive },
    { "double/tiled-16", run, "matmul/tiled.json", "Shares 16 x 16 tiles in local memory.",
      "BLOCK_SIZE=16" },
    { "double/registers", run, "matmul/registers.json", registers },
    { "double/vectors", run, "matmul/vectors.json", vectors, .variant = VECTORS },
    { "double/panels", run, "matmul/panels.json", panels, .variant = PANELS, .runs_on = CPUS_ONLY },
    { "double/clblast", run, NULL, library },
};

const struct lab matmul_lab = {
    .name = "matmul",
    .title = "Matrix product: tiles, registers and vectors",
    .size_means = "the matrices' side",
    .error_means = "the largest difference, relative to a typical element",
    .sizes = { .check = 140, .small = 384, .large = 4096 },
    .square = true,
    .steps = steps,
    .step_count = COUNT(steps),
};

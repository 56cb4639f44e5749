#include "command/lab/data.h"
#include "command/lab/launches.h"

enum { TRANSPOSES, COPIES };

static double transposed(void *context, uint64_t index)
{
    uint64_t n = *(const uint64_t *)context;
    return signed_values(context, index % n * n + index / n);
}

static void run(struct step *step)
{
    uint64_t n = step->n;
    handle in = step_input(step, n * n, signed_values, &n), out = step_zeros(step, n * n);
    step_launch_main(step, BINDINGS(BUFFER("in", in), BUFFER("out", out), NUMBER("n", n)));
    step_run(step);
    step_compare(step, out, n * n, step->spec->variant == COPIES ? signed_values : transposed, &n);
    step->about->bytes = 8.0 * (double)(n * n);
}

static const struct step_spec steps[] = {
    { "copy", run, "transpose/copy.json", "Moves the same bytes and transposes nothing.",
      .variant = COPIES },
    { "naive", run, "transpose/naive.json", "Reads along rows and writes down columns." },
    { "tiled", run, "transpose/tiled.json",
      "Turns 32 x 32 tiles in local memory, so that writes run along rows too." },
    { "padded", run, "transpose/padded.json",
      "Adds a word to each row of the tile, so that a column spreads over the banks." },
    { "wide", run, "transpose/wide.json",
      "Moves vectors of four through 64 x 64 tiles, with more loads in flight." },
    { "lines", run, "transpose/lines.json",
      "One item turns 16 x 16 blocks in registers, and streams whole lines out: the shape for a "
      "CPU.",
      .runs_on = CPUS_ONLY },
};

const struct lab transpose_lab = {
    .name = "transpose",
    .title = "Matrix transpose: coalescing and bank conflicts",
    .size_means = "the matrix's side",
    .error_means = "the largest difference in any element",
    .sizes = { .check = 132, .small = 4000, .large = 8192 },
    .square = true,
    .steps = steps,
    .step_count = COUNT(steps),
};

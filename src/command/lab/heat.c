#include "command/lab/data.h"
#include "command/lab/launches.h"

enum { TIME_STEPS = 4, SMALL_SIDE = 120 };

/* The nine-point Laplacian, at a time step for which every weight is exact in a float. */
static double weight(void *context, uint64_t index)
{
    (void)context;
    return (index == 4 ? 12 : index % 2 ? 4 : 1) / 32.0;
}

static void advance(const double *in, double *out, uint64_t n)
{
    for (uint64_t y = 0; y < n; y++) {
        const double *rows[3] = { in + (y - (y > 0)) * n, in + y * n, in + (y + (y + 1 < n)) * n };
        for (uint64_t x = 0; x < n; x++) {
            uint64_t west = x - (x > 0), east = x + (x + 1 < n);
            double sum = 0;
            for (uint64_t i = 0; i < 3; i++)
                sum += weight(NULL, 3 * i) * rows[i][west] + weight(NULL, 3 * i + 1) * rows[i][x] +
                       weight(NULL, 3 * i + 2) * rows[i][east];
            out[y * n + x] = sum;
        }
    }
}

/* `plates` has room for two, and the answer ends in the first. */
static void solve_on_host(double *plates, uint64_t n)
{
    lab_generate(SCALAR_DOUBLE, plates, 0, n * n, unit_values, NULL);
    for (int i = 0; i < TIME_STEPS; i += 2) {
        advance(plates, plates + n * n, n);
        advance(plates + n * n, plates, n);
    }
}

static void check(struct step *step, handle answer)
{
    uint64_t cells = step->n * step->n;
    bool fresh = true;
    double *plates = step->n == step->session->size
                         ? step_reference(step, 2 * cells, sizeof *plates, &fresh)
                         : step_memory(step, 2 * cells, sizeof *plates);
    if (!plates)
        return;
    if (fresh)
        solve_on_host(plates, step->n);
    step_compare(step, answer, cells, array_values, plates);
    step->about->tolerance = 10 * TIME_STEPS * step_roundoff(step);
    step->footprint_bytes = 2.0 * (double)(cells * scalar_size(step->type));
    step->about->bytes = TIME_STEPS * step->footprint_bytes;
}

/* The start is never written, so every run does the same. The answer ends in `second`. */
static void solve(struct step *step, handle start, handle first, handle second)
{
    handle weights = step_input(step, 9, weight, NULL), in = start;
    for (int i = 0; i < TIME_STEPS; i++) {
        handle out = i % 2 ? second : first;
        step_launch(step, step->spec->file,
                    BINDINGS(BUFFER("in", in), BUFFER("out", out), BUFFER("weights", weights),
                             NUMBER("n", step->n)));
        in = out;
    }
    step_run(step);
}

static void run(struct step *step)
{
    uint64_t cells = step->n * step->n;
    handle start = step_input(step, cells, unit_values, NULL);
    handle first = step_zeros(step, cells), second = step_zeros(step, cells);
    solve(step, start, first, second);
    check(step, second);
}

/* Constant memory may be as small as 64 KiB, and on embedded devices smaller. */
static void run_small(struct step *step)
{
    double floats = device_facts(step->device)->constant_bytes / 4;
    step->n = (uint64_t)fmin(fmin((double)step->n, SMALL_SIDE), sqrt(floats - 16));
    run(step);
}

static void run_image(struct step *step)
{
    uint64_t words = scalar_size(step->type) / 4;
    struct image_shape shape = { "image2d_t", "r", "unsigned_int32", step->n * words, step->n, 1 };
    if (!device_facts(step->device)->images.yes)
        step_skip(step, "the device has no images");
    handle images[3] = { 0 };
    for (size_t i = 0; i < COUNT(images) && !step->failed; i++) {
        images[i] = step_keep(step, device_image(step->device, &shape, &step->error));
        step->skipped = step->failed && step->error.status == CLROOF_INPUT;
    }
    handle plate = step_input(step, step->n * step->n, unit_values, NULL);
    step_copy(step, (struct copy){ plate, images[0] });
    step_define(step, "WORDS", words);
    solve(step, images[0], images[1], images[2]);
    step_copy(step, (struct copy){ images[2], plate });
    check(step, plate);
}

static const char global[] = "Reads the nine cells and their weights from global memory.";
static const char constant[] = "Reads the weights, the same for every item, from constant memory.";
static const char local[] = "Copies the group's cells and their rim to local memory first.";
static const char image[] = "Reads the cells through an image, whose sampler minds the edges.";
static const char strips[] = "Each item walks down eight cells with their neighbours in registers.";

static const struct step_spec steps[] = {
    { "float/global", run, "heat/global.json", global },
    { "float/constant", run, "heat/constant.json", constant },
    { "float/local", run, "heat/local.json", local },
    { "float/image", run_image, "heat/image.json", image, .baseline = "float/constant" },
    { "float/strips", run, "heat/strips.json", strips, .baseline = "float/constant" },
    { "double/global", run, "heat/global.json", global },
    { "double/constant", run, "heat/constant.json", constant },
    { "double/local", run, "heat/local.json", local },
    { "double/image", run_image, "heat/image.json", image, .baseline = "double/constant" },
    { "double/strips", run, "heat/strips.json", strips, .baseline = "double/constant" },
    { "small/global", run_small, "heat/constant.json",
      "A plate of floats that would fit in constant memory, read from global.",
      .unanalysed = true },
    { "small/constant", run_small, "heat/constant-plate.json",
      "The same plate read from constant memory, each item at another address." },
};

const struct lab heat_lab = {
    .name = "heat",
    .title = "The heat equation: global, constant, local and image memory",
    .size_means = "the plate's side",
    .error_means = "the largest difference after four time steps",
    .sizes = { .check = 75, .small = 1024, .large = 6144 },
    .square = true,
    .steps = steps,
    .step_count = COUNT(steps),
};

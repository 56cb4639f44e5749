#include <stdlib.h>

#include "command/lab/data.h"
#include "command/lab/launches.h"
#include "command/lab/scan.h"

/* As in sort/bitonic.cl and sort/radix.cl. */
enum { LOCAL_KEYS = 2048, DIGIT_BITS = 4 };

static double sorted_key(void *context, uint64_t index)
{
    return ((const uint32_t *)context)[index];
}

static int compare_keys(const void *left, const void *right)
{
    uint32_t a = *(const uint32_t *)left, b = *(const uint32_t *)right;
    return (a > b) - (a < b);
}

/* The keys are sorted in place, so each run starts from a copy of the unsorted ones. */
static handle prepare(struct step *step)
{
    step->restore.from = step_input(step, step->n, word_values, NULL);
    step->restore.to = step_zeros(step, step->n);
    step->about->unit = LAB_UNIT_KEYS;
    step->about->ceiling = LAB_CEILING_INT32;
    step->about->bytes = 8.0 * (double)step->n;
    return step->restore.to;
}

static void run_and_check(struct step *step, handle keys)
{
    step_run(step);
    bool fresh;
    uint32_t *sorted = step_reference(step, step->n, sizeof *sorted, &fresh);
    if (fresh) {
        lab_generate(SCALAR_UINT, sorted, 0, step->n, word_values, NULL);
        qsort(sorted, step->n, sizeof *sorted, compare_keys);
    }
    step_compare(step, keys, step->n, sorted_key, sorted);
}

/* The passes that merge sorted runs of `run` keys, down to the gap `least`. */
static void merge(struct step *step, handle keys, uint64_t run, uint64_t least)
{
    for (uint64_t gap = run; gap >= least; gap /= 2) {
        const struct binding *bindings =
            BINDINGS(BUFFER("keys", keys), NUMBER("gap", gap), NUMBER("mirror", gap == run),
                     NUMBER("n", step->n));
        /* A middling gap is typical; the first pass of all, with a gap of 1, is not. */
        if (least == 1 && gap == 256)
            step_launch_main(step, bindings);
        else
            step_launch(step, "sort/pass.json", bindings);
    }
}

static void run_bitonic(struct step *step)
{
    handle keys = prepare(step);
    for (uint64_t run = 1; run == 1 || run < step->n; run *= 2)
        merge(step, keys, run, 1);
    run_and_check(step, keys);
}

static void run_bitonic_local(struct step *step)
{
    handle keys = prepare(step);
    step_define(step, "BLOCK", LOCAL_KEYS);
    for (uint64_t run = LOCAL_KEYS / 2; run < LOCAL_KEYS || run < step->n; run *= 2) {
        merge(step, keys, run, LOCAL_KEYS);
        step_launch(step, step->spec->file,
                    BINDINGS(BUFFER("keys", keys), NUMBER("whole", run < LOCAL_KEYS),
                             NUMBER("n", step->n)));
    }
    run_and_check(step, keys);
}

static void run_radix(struct step *step)
{
    /* A short array has more counts than keys, so ask about a length that is surely long. */
    uint64_t n = step->n,
             tallies = step_elements(step, "sort/count.json", "counts", n < 64 ? 64 : n);
    handle sides[2] = { prepare(step), step_zeros(step, n) };
    handle counts = step_zeros(step, tallies), places = step_zeros(step, tallies);
    for (unsigned shift = 0, side = 0; shift < 32; shift += DIGIT_BITS, side ^= 1) {
        step_launch(step, "sort/count.json",
                    BINDINGS(BUFFER("in", sides[side]), BUFFER("counts", counts),
                             NUMBER("shift", shift), NUMBER("n", n)));
        scan_tiles(step, counts, places, tallies);
        step_launch(step, step->spec->file,
                    BINDINGS(BUFFER("in", sides[side]), BUFFER("out", sides[side ^ 1]),
                             BUFFER("places", places), NUMBER("shift", shift), NUMBER("n", n)));
    }
    run_and_check(step, sides[0]);
}

static const struct step_spec steps[] = {
    { "bitonic", run_bitonic, "sort/pass.json",
      "A network of comparisons, with a launch and a trip through memory for each pass." },
    { "bitonic-local", run_bitonic_local, "sort/passes.json",
      "Makes all the passes that stay within 2048 keys in local memory." },
    { "radix", run_radix, "sort/scatter.json",
      "Counts, scans and scatters by four bits at a time, and compares nothing." },
};

const struct lab sort_lab = {
    .name = "sort",
    .title = "Sorting: bitonic and radix, on the integer roofline",
    .size_means = "the number of keys",
    .error_means = "the largest difference from qsort's order",
    .borrows = "scan",
    .words = true,
    .sizes = { .check = 9001, .small = 1 << 20, .large = 1 << 24 },
    .steps = steps,
    .step_count = COUNT(steps),
};

#include "command/lab/scan.h"

#include "base/text.h"
#include "command/lab/data.h"
#include "command/lab/launches.h"

static const char multi_level[] = "scan/multi-level.json";

/* Sums wrap at 2^32, here as on the device. */
static double prefix(void *context, uint64_t index)
{
    uint32_t *sum = context, before = *sum;
    *sum += (uint32_t)word_values(NULL, index);
    return before;
}

/* The launch file says how many blocks a length makes, and so how long a block is. */
static uint64_t block_length(struct step *step)
{
    uint64_t block = 2;
    while (block < step->n && step_elements(step, step->spec->file, "totals", 2 * block) == 1)
        block *= 2;
    return block;
}

static void scan_blocks(struct step *step, handle in, handle out, uint64_t n)
{
    const char *file = step->spec->file;
    uint64_t blocks = step_elements(step, file, "totals", n);
    handle totals = step_zeros(step, blocks);
    step_launch(
        step, file,
        BINDINGS(BUFFER("in", in), BUFFER("out", out), BUFFER("totals", totals), NUMBER("n", n)));
    if (blocks == 1)
        return;
    handle offsets = step_zeros(step, blocks);
    scan_blocks(step, totals, offsets, blocks);
    step_launch(step, "scan/add.json",
                BINDINGS(BUFFER("out", out), BUFFER("offsets", offsets),
                         NUMBER("block", block_length(step)), NUMBER("n", n)));
}

void scan_tiles(struct step *step, handle in, handle out, uint64_t n)
{
    uint64_t tiles = step_elements(step, multi_level, "offsets", n);
    handle offsets = step_zeros(step, tiles);
    if (tiles > 1) {
        handle totals = step_zeros(step, tiles);
        step_launch(step, "scan/total.json",
                    BINDINGS(BUFFER("in", in), BUFFER("totals", totals), NUMBER("n", n)));
        scan_tiles(step, totals, offsets, tiles);
    }
    const struct binding *bindings =
        BINDINGS(BUFFER("in", in), BUFFER("out", out), BUFFER("offsets", offsets), NUMBER("n", n));
    if (text_equal(step->spec->file, multi_level))
        step_launch_main(step, bindings);
    else
        step_launch(step, multi_level, bindings);
}

static void scan_chunks(struct step *step, handle in, handle out, uint64_t n)
{
    /* A driver hands a core several groups at once, so one for each core would leave some idle. */
    step_define(step, "ITEMS", 4 * (uint64_t)fmax(1, device_units(device_facts(step->device))));
    uint64_t words = step_elements(step, step->spec->file, "board", MAX(n, 4));
    step->restore = (struct copy){ step_zeros(step, words), step_zeros(step, words) };
    step_launch_main(step, BINDINGS(BUFFER("in", in), BUFFER("out", out),
                                    BUFFER("board", step->restore.to), NUMBER("n", n)));
}

static void run(struct step *step)
{
    handle in = step_input(step, step->n, word_values, NULL), out = step_zeros(step, step->n);
    if (text_equal(step->spec->file, multi_level))
        scan_tiles(step, in, out, step->n);
    else if (step->spec->runs_on == CPUS_ONLY)
        scan_chunks(step, in, out, step->n);
    else
        scan_blocks(step, in, out, step->n);
    step_run(step);
    step_compare(step, out, step->n, prefix, &(uint32_t){ 0 });
    step->about->bytes = 8.0 * (double)step->n;
}

/* The variant divides the length. The odd remainder keeps it from being a whole number of tiles. */
static void run_shorter(struct step *step)
{
    step->n = step->n / (uint64_t)step->spec->variant | 1;
    run(step);
}

#define SHORTER(name, divisor)                                                                     \
    {                                                                                              \
        "sizes/" name, run_shorter, multi_level, "The multi-level scan of a shorter array.",       \
            .baseline = "multi-level", .variant = (divisor), .unanalysed = true                    \
    }

static const struct step_spec steps[] = {
    { "naive", run, "scan/naive.json",
      "Scans blocks with n log n additions, scans their totals, and adds those back." },
    { "work-efficient", run, "scan/work-efficient.json",
      "Scans each block up and down a tree, with 2 n additions." },
    { "conflict-free", run, "scan/conflict-free.json",
      "Skips a word in every 32, so that the tree's strides spread over the banks." },
    { "multi-level", run, multi_level,
      "Totals large tiles first and then scans them in registers: three trips through memory in "
      "place of four, and three barriers." },
    { "chunks", run, "scan/chunks.json",
      "One item scans a long chunk in vectors, while it totals a later one: the shape for a CPU.",
      .runs_on = CPUS_ONLY },
    SHORTER("8th", 8),
    SHORTER("64th", 64),
    SHORTER("512th", 512),
    SHORTER("4096th", 4096),
};

const struct lab scan_lab = {
    .name = "scan",
    .title = "Prefix sums: work efficiency, padding and levels",
    .size_means = "the array's length",
    .error_means = "the largest difference in any element",
    .words = true,
    .sizes = { .check = 270001, .small = 1 << 23, .large = 1 << 27 },
    .steps = steps,
    .step_count = COUNT(steps),
};

#include "device/transfer.h"
#include "command/lab/data.h"
#include "command/lab/launches.h"
#include "command/lab/timing.h"

enum { GROUP = 256 };

static double cubic(void *context, uint64_t index)
{
    double x = unit_values(context, index);
    return 4 * x * x * x + 3 * x * x + 2 * x + 1;
}

static bool go_round(struct step *step, void *context, double seconds[1 + MAX_PARTS])
{
    struct transfer_times times;
    if (!transfer_time(step->device, context, &times, &step->error))
        return false;
    seconds[0] = times.total_s;
    seconds[1] = times.to_device_s;
    seconds[2] = times.kernel_s;
    seconds[3] = times.from_device_s;
    return true;
}

static void run(struct step *step)
{
    enum transfer_method method = (enum transfer_method)step->spec->variant;
    const char *obstacle = transfer_obstacle(step->device, method);
    if (obstacle)
        step_skip(step, obstacle);
    uint64_t items = (step->n + GROUP - 1) / GROUP * GROUP;
    handle in = step_input(step, items, unit_values, NULL), out = step_zeros(step, items);
    step_define(step, "N", step->n);
    step_launch_main(step, BINDINGS(BUFFER("in", in), BUFFER("out", out)));
    if (method == TRANSFER_NONE) {
        step_run(step);
    } else if (!step->failed) {
        const struct run *built = step->files.items[0].run;
        struct transfer trip = { .to_device = method,
                                 .from_device = method,
                                 .program = built->original,
                                 .kernel = built->signature.kernel,
                                 .items = items,
                                 .group = GROUP,
                                 .input = in,
                                 .output = out,
                                 .input_bytes = 4 * items,
                                 .output_bytes = 4 * items,
                                 .repeats = 1 };
        step_part(step, "send");
        step_part(step, "kernel");
        step_part(step, "fetch");
        step_time_host(step, go_round, &trip);
    }
    step_compare(step, out, items, cubic, NULL);
    step->about->tolerance = 64 * step_roundoff(step);
    step->about->bytes = 8.0 * (double)items;
}

/* The kernel is the same throughout, so only the first step analyses it. */
#define FED(name, method, change, against)                                                         \
    {                                                                                              \
        name, run, "transfer/cubic.json", change, .baseline = (against), .variant = (method),      \
                                                  .unanalysed = true                               \
    }

static const struct step_spec steps[] = {
    { "resident", run, "transfer/cubic.json", "The data stays on the device.",
      .variant = TRANSFER_NONE },
    FED("copied", TRANSFER_PAGEABLE, "Writes and reads buffers, from malloc().", "resident"),
    FED("pinned", TRANSFER_PINNED, "The same copies, from memory that the driver has pinned.",
        "copied"),
    FED("mapped", TRANSFER_MAP, "Maps and unmaps the kernel's own buffers.", "copied"),
    FED("host-ptr", TRANSFER_HOST_PTR, "Maps buffers made over the host's own memory.", "copied"),
    FED("svm-coarse", TRANSFER_SVM_COARSE, "Shares virtual memory, mapped for the host's turn.",
        "copied"),
    FED("svm-fine", TRANSFER_SVM_FINE, "Shares virtual memory with no mapping at all.", "copied"),
};

const struct lab transfer_lab = {
    .name = "transfer",
    .title = "Feeding a kernel: copies, pinned memory, mapping and SVM",
    .size_means = "the array's length",
    .error_means = "the largest difference in any element",
    .sizes = { .check = 10001, .small = 1 << 23, .large = 1 << 25 },
    .steps = steps,
    .step_count = COUNT(steps),
};

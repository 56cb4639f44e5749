#include "device/roof/transfers.h"

#include "device/roof/stream.h"
#include "device/timer.h"
#include "device/transfer.h"

enum { SMALL_BYTES = 4096 };

/* Every time is NAN on failure. */
static struct transfer_times go_round(struct prober *prober, enum transfer_method to_device,
                                      enum transfer_method from_device, uint64_t bytes)
{
    struct transfer_times times, unknown = { NAN, NAN, NAN, NAN, NAN };
    if (!pool_ready(prober) || !prober_small(prober))
        return unknown;
    struct probe pass = { .program = prober->made.small, .kernel = "pass" };
    struct transfer transfer = { .to_device = to_device,
                                 .from_device = from_device,
                                 .program = pass.program,
                                 .kernel = pass.kernel,
                                 .items = bytes / 16,
                                 .group = probe_group(prober, &pass, prober->group),
                                 .input = prober->made.pool.pieces[0],
                                 .output = device_buffer(prober->device, bytes, &prober->error),
                                 .input_bytes = bytes,
                                 .output_bytes = bytes,
                                 .repeats = bytes == SMALL_BYTES ? 30
                                            : prober->roof->full ? 8
                                                                 : 3 };
    uint64_t last = bytes / 4 - 1;
    bool done = transfer.output && device_zero(prober->device, transfer.output, &prober->error) &&
                transfer_time(prober->device, &transfer, &times, &prober->error);
    if (done && !(prober_word_is(prober, transfer.output, 1, scrambled_word(1)) &&
                  prober_word_is(prober, transfer.output, last, scrambled_word(last))))
        done = fail(&prober->error, CLROOF_DRIVER, "the data did not arrive intact");
    device_release(prober->device, transfer.output);
    return done ? times : unknown;
}

/* To the device, and from it. */
static void time_method(struct prober *prober, enum transfer_method method, uint64_t bytes,
                        double seconds[2])
{
    if (method <= TRANSFER_MAP) {
        struct transfer_times both = go_round(prober, method, method, bytes);
        seconds[0] = both.to_device_s;
        seconds[1] = both.from_device_s;
    } else {
        seconds[0] = go_round(prober, method, TRANSFER_NONE, bytes).total_s;
        seconds[1] = go_round(prober, TRANSFER_NONE, method, bytes).total_s;
    }
}

/* `copied` is the cost of a pageable copy the same way. */
static struct transfer_cost cost_of(enum transfer_method method, uint64_t bytes, double small_s,
                                    double large_s, const struct transfer_cost *copied)
{
    /* Pinning makes a copy several times quicker, but not thirty times. */
    double extra_s = large_s - small_s;
    bool zero_copy =
        extra_s <= 0 || (method == TRANSFER_MAP && extra_s < (double)bytes / copied->rate / 30);
    return (struct transfer_cost){ small_s,
                                   zero_copy ? NAN : (double)(bytes - SMALL_BYTES) / extra_s,
                                   zero_copy };
}

static void measure_method(struct prober *prober, enum transfer_method method, uint64_t bytes)
{
    struct roof_transfers *all = &prober->roof->transfers;
    const struct {
        struct transfer_costs *costs;
        const char *path;
    } methods[TRANSFER_METHOD_COUNT] = {
        [TRANSFER_PAGEABLE] = { &all->pageable, "transfers.pageable" },
        [TRANSFER_PINNED] = { &all->pinned, "transfers.pinned" },
        [TRANSFER_MAP] = { &all->map, "transfers.map" },
        [TRANSFER_HOST_PTR] = { &all->host_ptr, "transfers.host_ptr" },
        [TRANSFER_SVM_COARSE] = { &all->svm_coarse, "transfers.svm_coarse" },
        [TRANSFER_SVM_FINE] = { &all->svm_fine, "transfers.svm_fine" },
        [TRANSFER_USM] = { &all->usm, "transfers.usm" },
    };
    double small[2], large[2] = { NAN, NAN };
    time_method(prober, method, SMALL_BYTES, small);
    if (isfinite(small[0] + small[1]))
        time_method(prober, method, bytes, large);
    if (isnan(large[0] + large[1])) {
        prober_skip(prober, methods[method].path, prober->error.message);
        return;
    }
    struct transfer_costs *costs = methods[method].costs;
    costs->to_device = cost_of(method, bytes, small[0], large[0], &all->pageable.to_device);
    costs->from_device = cost_of(method, bytes, small[1], large[1], &all->pageable.from_device);
}

void measure_transfers(struct prober *prober)
{
    struct transfer_times resident = go_round(prober, TRANSFER_NONE, TRANSFER_NONE, SMALL_BYTES);
    RECORD_FIGURE(prober, launch.waited_s, resident.kernel_s);
    if (resident.queued_s < resident.kernel_s && !timer_doubt(prober->device))
        RECORD_FIGURE(prober, launch.queued_s, resident.queued_s);
    if (isnan(resident.kernel_s)) {
        prober_skip(prober, "transfers", prober->error.message);
        return;
    }
    bool brief = !prober->roof->full && device_is(prober->device, DEVICE_CPU);
    uint64_t bytes =
        power_below(fmin((brief ? 16 : 32) << 20, (double)prober->made.pool.piece_bytes));
    enum transfer_method last = prober->roof->full ? TRANSFER_USM
                                : brief            ? TRANSFER_PAGEABLE
                                                   : TRANSFER_PINNED;
    for (enum transfer_method method = TRANSFER_PAGEABLE; method <= last; method++)
        measure_method(prober, method, bytes);
}

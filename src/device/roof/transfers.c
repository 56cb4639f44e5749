/* Host and device: each means of transfer as a fixed cost and a rate. */
#include <math.h>
#include <stdio.h>

#include "device/roof/stream.h"
#include "device/timer.h"
#include "device/transfer.h"

enum { SMALL_BYTES = 4096 };

static const char *const method_names[TRANSFER_METHOD_COUNT] = {
    [TRANSFER_PAGEABLE] = "pageable",
    [TRANSFER_PINNED] = "pinned",
    [TRANSFER_MAP] = "map",
    [TRANSFER_HOST_PTR] = "host_ptr",
    [TRANSFER_SVM_COARSE] = "svm_coarse",
    [TRANSFER_SVM_FINE] = "svm_fine",
    [TRANSFER_USM] = "usm",
};

/* Every time is NAN on failure. */
static struct transfer_times go_round(struct bench *bench, enum transfer_method to_device,
                                      enum transfer_method from_device, uint64_t bytes)
{
    struct transfer_times times, unknown = { NAN, NAN, NAN, NAN, NAN };
    if (!pool_ready(bench) || !bench_small(bench))
        return unknown;
    struct transfer transfer = { .to_device = to_device,
                                 .from_device = from_device,
                                 .program = bench->made.small,
                                 .kernel = "pass",
                                 .items = bytes / 16,
                                 .group = bench->group,
                                 .input = bench->made.pool.pieces[0],
                                 .output = device_buffer(bench->device, bytes, &bench->error),
                                 .input_bytes = bytes,
                                 .output_bytes = bytes,
                                 .repeats = bytes == SMALL_BYTES ? 30
                                            : bench->full        ? 8
                                                                 : 3 };
    uint64_t last = bytes / 4 - 1;
    bool done = transfer.output && device_zero(bench->device, transfer.output, &bench->error) &&
                transfer_time(bench->device, &transfer, &times, &bench->error);
    if (done && !(bench_word_is(bench, transfer.output, 1, scrambled_word(1)) &&
                  bench_word_is(bench, transfer.output, last, scrambled_word(last))))
        done = fail(&bench->error, CLROOF_DRIVER, "the data did not arrive intact");
    device_release(bench->device, transfer.output);
    return done ? times : unknown;
}

/* To the device, and from it. */
static void time_method(struct bench *bench, enum transfer_method method, uint64_t bytes,
                        double seconds[2])
{
    if (method <= TRANSFER_MAP) {
        struct transfer_times both = go_round(bench, method, method, bytes);
        seconds[0] = both.to_device_s;
        seconds[1] = both.from_device_s;
    } else {
        seconds[0] = go_round(bench, method, TRANSFER_NONE, bytes).total_s;
        seconds[1] = go_round(bench, TRANSFER_NONE, method, bytes).total_s;
    }
}

static void measure_method(struct bench *bench, enum transfer_method method, uint64_t bytes)
{
    static const char *const ways[] = { "to_device", "from_device" };
    double small[2], large[2] = { NAN, NAN };
    time_method(bench, method, SMALL_BYTES, small);
    if (isfinite(small[0] + small[1]))
        time_method(bench, method, bytes, large);
    if (isnan(large[0] + large[1])) {
        char path[40];
        snprintf(path, sizeof path, "transfers.%s", method_names[method]);
        bench_skip(bench, path, bench->error.message);
        return;
    }
    json_t *entry = put_object(put_object(bench->roof, "transfers"), method_names[method]);
    for (int way = 0; way < 2; way++) {
        json_t *cost = put_object(entry, ways[way]);
        double extra_s = large[way] - small[way];

        /* Pinning makes a copy several times quicker, but not thirty times. */
        double copied_rate =
            get_number(get(get(bench->roof, "transfers.pageable"), ways[way]), "rate");
        bool zero_copy =
            extra_s <= 0 || (method == TRANSFER_MAP && extra_s < (double)bytes / copied_rate / 30);
        put_number(cost, "fixed_s", small[way]);
        put_number(cost, "rate", zero_copy ? NAN : (double)(bytes - SMALL_BYTES) / extra_s);
        put_flag(cost, "zero_copy", zero_copy);
    }
}

void measure_transfers(struct bench *bench)
{
    struct transfer_times resident = go_round(bench, TRANSFER_NONE, TRANSFER_NONE, SMALL_BYTES);
    bench_put(bench, "launch.waited_s", resident.kernel_s);
    if (resident.queued_s < resident.kernel_s && !timer_doubt(bench->device))
        bench_put(bench, "launch.queued_s", resident.queued_s);
    if (isnan(resident.kernel_s)) {
        bench_skip(bench, "transfers", bench->error.message);
        return;
    }
    uint64_t bytes = power_below(fmin(32 << 20, (double)bench->made.pool.piece_bytes));
    enum transfer_method last = bench->full                            ? TRANSFER_USM
                                : device_is(bench->device, DEVICE_CPU) ? TRANSFER_PAGEABLE
                                                                       : TRANSFER_PINNED;
    for (enum transfer_method method = TRANSFER_PAGEABLE; method <= last; method++)
        measure_method(bench, method, bytes);
}

/* Local, constant and image memory. */
#include "device/roof/tables.h"

#include <math.h>

#include "base/embedded.h"
#include "device/roof/stream.h"

enum { TABLE_LOADS = 8, IMAGE_LOADS = 4, IMAGE_SIDE = 32, STEP = 5 };

static bool scramble(void *context, uint64_t offset, void *data, size_t size, clroof_error *error)
{
    (void)context, (void)error;
    for (size_t i = 0; i < size / 4; i++)
        ((uint32_t *)data)[i] = scrambled_word(offset / 4 + i);
    return true;
}

static handle scrambled_buffer(struct bench *bench, uint64_t bytes)
{
    handle buffer = device_buffer(bench->device, bytes, &bench->error);
    if (buffer && device_upload(bench->device, buffer, 0, bytes, scramble, NULL, &bench->error))
        return buffer;
    device_release(bench->device, buffer);
    return 0;
}

struct table table_open(struct bench *bench, bool local, unsigned width, unsigned bytes)
{
    /* Drivers keep a little of either memory for themselves. */
    double room = get_number(bench->facts, local ? "local_bytes" : "constant_bytes") - 256;
    bytes = (unsigned)power_below(fmin(bytes, room));
    struct table table = { local, width, bytes / 4 / width, bench->serial ? 1 : bench->group };
    if (table.size < 32) {
        error_set(&bench->error, CLROOF_UNSUPPORTED, "the device has too little of this memory");
        return table;
    }
    struct text source = { 0 };
    source_add(&source, "probes/table.cl", "NAME=reread LANES=%.0u SIZE=%u IN_LOCAL=%d",
               width > 1 ? width : 0, table.size, local);
    table.program = bench_build(bench, &source);
    table.data = table.program ? scrambled_buffer(bench, bytes) : 0;
    return table;
}

void table_close(struct bench *bench, struct table *table)
{
    device_release(bench->device, table->program);
    device_release(bench->device, table->data);
}

/* Checks the last work-item of the first group. */
static bool check_table(struct bench *bench, const struct probe *probe)
{
    const struct table *table = probe->context;
    uint32_t item = probe->group - 1, lane = item * probe->args[0] % (table->size / 2), sum = 0;
    for (uint32_t turn = 0; turn < probe->turns; turn++)
        for (uint32_t row = 0; row < TABLE_LOADS; row++)
            sum += scrambled_word((uint64_t)table->width * (lane + turn * STEP % (table->size / 4) +
                                                            row * (table->size / 32)));
    return bench_word_is(bench, bench->made.out, (uint64_t)item * table->width, sum);
}

double table_bandwidth(struct bench *bench, const struct table *table, uint32_t stride)
{
    struct probe probe = { .program = table->data ? table->program : 0,
                           .kernel = "reread",
                           .data = table->data,
                           .groups = bench->units * 8,
                           .group = table->group,
                           .turns = 4,
                           .args = { stride, STEP },
                           .arg_count = 2,
                           .growth = GROW_TURNS,
                           .check = check_table,
                           .context = table };
    return probe_rate(bench, &probe) * TABLE_LOADS * table->width * 4;
}

static bool check_image(struct bench *bench, const struct probe *probe)
{
    uint32_t sum = 0;
    for (uint32_t turn = 0; turn < probe->turns; turn++)
        for (uint32_t load = 0; load < IMAGE_LOADS; load++)
            sum += scrambled_word((uint64_t)(turn * STEP % 8 + 8 * load) * IMAGE_SIDE * 4);
    return bench_word_is(bench, bench->made.out, 0, sum);
}

static double image_bandwidth(struct bench *bench)
{
    struct device *device = bench->device;
    if (!device_alive(device))
        return NAN;
    if (!get_flag(bench->facts, "images")) {
        error_set(&bench->error, CLROOF_UNSUPPORTED, "the device has no images");
        return NAN;
    }
    struct image_shape shape = { "image2d_t", "rgba", "unsigned_int32", IMAGE_SIDE, IMAGE_SIDE, 1 };
    handle pixels = scrambled_buffer(bench, IMAGE_SIDE * IMAGE_SIDE * 16);
    struct probe probe = { .kernel = "pixels",
                           .data = pixels ? device_image(device, &shape, &bench->error) : 0,
                           .groups = bench->units * 8,
                           .group = bench->serial ? 1 : bench->group,
                           .turns = 4,
                           .args = { STEP },
                           .arg_count = 1,
                           .growth = GROW_TURNS,
                           .check = check_image };
    if (probe.data && device_copy(device, (struct copy){ pixels, probe.data }, &bench->error)) {
        struct text source = { 0 };
        text_add(&source, embedded_text("probes/image.cl"));
        probe.program = bench_build(bench, &source);
    }
    double rate = probe_rate(bench, &probe) * IMAGE_LOADS * 16;
    device_release(device, probe.program);
    device_release(device, probe.data);
    device_release(device, pixels);
    return rate;
}

void measure_tables(struct bench *bench)
{
    struct table table = table_open(bench, true, bench->width, 16384);
    bench_put(bench, "bandwidth.local", table_bandwidth(bench, &table, 1));
    table_close(bench, &table);

    /* The first constant cache of some GPUs holds only 2 KiB. */
    table = table_open(bench, false, bench->width, bench->serial ? 16384 : 2048);
    bench_put(bench, "bandwidth.constant", table_bandwidth(bench, &table, 0));
    if (bench->full && bench->serial)
        bench_skip(bench, "bandwidth.constant_scattered", "work-items do not run in lockstep");
    else if (bench->full)
        bench_put(bench, "bandwidth.constant_scattered", table_bandwidth(bench, &table, 1));
    table_close(bench, &table);

    bench_put(bench, "bandwidth.image", image_bandwidth(bench));
}

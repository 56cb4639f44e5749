#include "device/roof/tables.h"

#include "base/embedded.h"
#include "device/roof/stream.h"

enum { TABLE_LOADS = 8, IMAGE_LOADS = 4, IMAGE_SIDE = 32, STEP = 5, TABLE_BYTES = 16384 };

static struct small_table table_of(const struct prober *prober, enum table_kind kind,
                                   unsigned width, unsigned bytes)
{
    bool local = kind == TABLE_LOCAL;
    /* Drivers keep a little of either memory for themselves. */
    double room = (local ? prober->facts->local_bytes : prober->facts->constant_bytes) - 256;
    return (struct small_table){ local ? "reread" : "reread_constant", width,
                                 (unsigned)power_below(fmin(bytes, room)) / 4 / width };
}

static char *table_source(enum table_kind kind, struct small_table table)
{
    /* Without its name, `get_local_id(0)` is a 0 that the compiler can see. */
    return probe_source("probes/table.cl", "NAME=%s LANES=%.0u SIZE=%u IN_LOCAL=%d%s", table.kernel,
                        table.width > 1 ? table.width : 0, table.size, kind == TABLE_LOCAL,
                        kind == TABLE_UNIFORM ? " get_local_id=" : "");
}

char *tables_source(const struct prober *prober)
{
    GString *all = g_string_new(prober->facts->images.yes ? embedded_text("probes/image.cl") : "");
    for (enum table_kind kind = TABLE_LOCAL; kind <= TABLE_CONSTANT; kind++) {
        g_autofree char *source =
            table_source(kind, table_of(prober, kind, prober->width, TABLE_BYTES));
        g_string_append(all, source);
    }
    return g_string_free(all, FALSE);
}

struct small_table table_open(struct prober *prober, enum table_kind kind, unsigned width,
                              unsigned bytes)
{
    struct small_table table = table_of(prober, kind, width, bytes);
    if (table.size < 32) {
        prober_refuse(prober, "the device has too little of this memory");
        return table;
    }
    g_autofree char *source = table_source(kind, table);
    table.program = prober_build(prober, source);
    table.data =
        table.program ? prober_buffer(prober, (size_t)table.size * width, scrambled_word) : 0;
    return table;
}

/* Checks the last work-item of the first group. */
static bool check_table(struct prober *prober, const struct probe *probe)
{
    const struct small_table *table = probe->context;
    uint32_t item = probe->group - 1, lane = item * probe->args[0] % (table->size / 2), sum = 0;
    for (uint32_t turn = 0; turn < probe->turns; turn++)
        for (uint32_t row = 0; row < TABLE_LOADS; row++)
            sum += scrambled_word((uint64_t)table->width * (lane + turn * STEP % (table->size / 4) +
                                                            row * (table->size / 32)));
    return prober_word_is(prober, prober->made.out, (uint64_t)item * table->width, sum);
}

double table_bandwidth(struct prober *prober, const struct small_table *table, uint32_t stride)
{
    struct probe probe = { .program = table->data ? table->program : 0,
                           .kernel = table->kernel,
                           .data = table->data,
                           .args = { stride, STEP },
                           .arg_count = 2,
                           .check = check_table,
                           .context = table };
    return probe_throughput(prober, probe) * TABLE_LOADS * table->width * 4;
}

static bool check_image(struct prober *prober, const struct probe *probe)
{
    uint32_t sum = 0;
    for (uint32_t turn = 0; turn < probe->turns; turn++)
        for (uint32_t load = 0; load < IMAGE_LOADS; load++)
            sum += scrambled_word((uint64_t)(turn * STEP % 8 + 8 * load) * IMAGE_SIDE * 4);
    return prober_word_is(prober, prober->made.out, 0, sum);
}

static double image_bandwidth(struct prober *prober)
{
    struct device *device = prober->device;
    if (!device_alive(device))
        return NAN;
    if (!prober->facts->images.yes)
        return prober_refuse(prober, "the device has no images");
    struct image_shape shape = { "image2d_t", "rgba", "unsigned_int32", IMAGE_SIDE, IMAGE_SIDE, 1 };
    handle pixels = prober_buffer(prober, IMAGE_SIDE * IMAGE_SIDE * 4, scrambled_word);
    struct probe probe = { .kernel = "pixels",
                           .data = pixels ? device_image(device, &shape, &prober->error) : 0,
                           .args = { STEP },
                           .arg_count = 1,
                           .check = check_image };
    if (probe.data && device_copy(device, (struct copy){ pixels, probe.data }, &prober->error))
        probe.program = prober_build(prober, embedded_text("probes/image.cl"));
    return probe_throughput(prober, probe) * IMAGE_LOADS * 16;
}

void measure_tables(struct prober *prober)
{
    struct small_table table = table_open(prober, TABLE_LOCAL, prober->width, TABLE_BYTES);
    RECORD_FIGURE(prober, bandwidth.local, table_bandwidth(prober, &table, 1));

    /* The first constant cache of some GPUs holds only 2 KiB. */
    table = table_open(prober, TABLE_CONSTANT, prober->width, prober->serial ? TABLE_BYTES : 2048);
    double rate = table_bandwidth(prober, &table, 0);
    if (!device_is(prober->device, DEVICE_CPU)) {
        struct small_table uniform = table_open(prober, TABLE_UNIFORM, prober->width, 2048);
        rate = fmax(rate, table_bandwidth(prober, &uniform, 0));
    }
    RECORD_FIGURE(prober, bandwidth.constant, rate);
    if (prober->roof->full && prober->serial)
        prober_skip(prober, "bandwidth.constant_scattered", "work-items do not run in lockstep");
    else if (prober->roof->full)
        RECORD_FIGURE(prober, bandwidth.constant_scattered, table_bandwidth(prober, &table, 1));

    RECORD_FIGURE(prober, bandwidth.image, image_bandwidth(prober));
}

/* The shape of the memory system, from how time changes with the pattern of access. */
#include <math.h>

#include "device/roof/curves.h"
#include "device/roof/stream.h"
#include "device/roof/tables.h"

enum { STRIDE, RUN_BITS, OFFSET, MASK, STRIDED_ARGS };
enum { STRIDED_LOADS = 8 };

static void add_point(struct bench *bench, const char *key, struct point point)
{
    json_t *entry = append_object(put_list(put_object(bench->roof, "geometry"), key));
    put_number(entry, "bytes", point.size);
    put_number(entry, "bandwidth", point.rate);
}

/* A curve that was measured whole and shows nothing has its own reason. */
static void conclude(struct bench *bench, const char *path, double figure, struct point last,
                     const char *reason)
{
    if (isnan(figure) && isfinite(last.rate))
        error_set(&bench->error, CLROOF_UNSUPPORTED, "%s", reason);
    bench_put(bench, path, figure);
}

static bool check_strided(struct bench *bench, const struct probe *probe)
{
    const uint32_t *args = probe->args;
    uint32_t sum = 0, bits = args[RUN_BITS];
    for (uint32_t i = 0; i < probe->turns * STRIDED_LOADS; i++) {
        uint32_t access = i * probe->group, run = (access >> bits) * 0x9e3779b1U >> 8;
        uint32_t place = (run << bits | (access & ((1U << bits) - 1))) * args[STRIDE];
        sum += scrambled_word((place & args[MASK]) + args[OFFSET]);
    }
    return bench_word_is(bench, bench->made.out, 0, sum);
}

/* The granule is what the nearest cache fetches, so the words lie in the last one if there is
 * one: DRAM may move more at a time. */
static double strided_bandwidth(struct bench *bench, uint32_t stride, uint32_t run_bits,
                                uint32_t offset)
{
    if (!pool_ready(bench))
        return NAN;
    const json_t *caches = get(bench->roof, "caches");
    size_t levels = json_array_size(caches);
    double last = levels > 1 ? get_number(json_array_get(caches, levels - 1), "bytes") : NAN;
    uint64_t words = power_below(fmin(last / 2, (double)bench->made.pool.piece_bytes / 2) / 4);
    struct probe probe = { .program = bench_small(bench),
                           .kernel = bench->serial ? "strided_alone" : "strided",
                           .data = bench->made.pool.pieces[0],
                           .groups = bench->units * 8,
                           .group = bench->serial ? 1 : bench->group,
                           .turns = 4,
                           .args = { stride, bench->serial ? 3 : run_bits, offset,
                                     (uint32_t)words - 1 },
                           .arg_count = STRIDED_ARGS,
                           .growth = GROW_TURNS,
                           .check = check_strided };
    return probe_rate(bench, &probe) * STRIDED_LOADS * 4;
}

static void find_granule(struct bench *bench)
{
    struct point curve[8];
    for (size_t i = 0; i < COUNT(curve); i++)
        curve[i] = (struct point){ 4 << i, NAN };

    /* A CPU hides much of the cost of a miss, so its curve is shallow and easily blurred. */
    for (int round = bench->serial ? 4 : 1; round > 0; round--)
        for (size_t i = 0; i < COUNT(curve); i++)
            curve[i].rate = fmax(curve[i].rate, strided_bandwidth(bench, 1 << i, 5, 0));
    for (size_t i = 0; i < COUNT(curve); i++)
        add_point(bench, "strides", curve[i]);
    conclude(bench, "geometry.granule_bytes", curve_fall_end(curve, COUNT(curve)),
             curve[COUNT(curve) - 1], "bandwidth does not fall with stride and then level off");
    for (uint32_t offset = 0; bench->full && offset <= 32; offset = offset ? 2 * offset : 1)
        add_point(bench, "offsets",
                  (struct point){ 4.0 * offset, strided_bandwidth(bench, 1, 8, offset) });
}

/* Each doubling of the stride halves the banks in use, until one is left; an odd stride uses them
 * all again. */
static void find_banks(struct bench *bench)
{
    struct point curve[8] = { 0 };
    struct table table = table_open(bench, true, 1, 32768);
    size_t count = 0;
    for (; count < COUNT(curve) && (32U << count) <= table.size / 2; count++) {
        curve[count] = (struct point){ 4 << count, table_bandwidth(bench, &table, 1 << count) };
        add_point(bench, "local_strides", curve[count]);
    }
    double row_bytes = curve_fall_end(curve, count);
    double bank_bytes = fmin(8, curve_fall_start(curve, count));
    if (isfinite(row_bytes) &&
        !(table_bandwidth(bench, &table, (uint32_t)(row_bytes + bank_bytes) / 4) >
          curve[0].rate / 2))
        row_bytes = NAN;
    table_close(bench, &table);
    conclude(bench, "geometry.banks", row_bytes / bank_bytes,
             count ? curve[count - 1] : (struct point){ NAN, NAN },
             "local memory shows no bank conflicts");
    if (isfinite(row_bytes))
        bench_put(bench, "geometry.bank_bytes", bank_bytes);
}

static bool check_lockstep(struct bench *bench, const struct probe *probe)
{
    uint32_t a = 0, b = 1, c = 2, d = 3;
    for (uint32_t turn = 0; turn < probe->turns; turn++) {
        a = a * b + turn;
        b = b * c + turn;
        c = c * d + turn;
        d = d * a + turn;
    }
    return bench_word_is(bench, bench->made.out, 0, a + b + c + d);
}

static void find_lanes(struct bench *bench)
{
    struct point curve[8];
    size_t count = 0;
    for (uint32_t group = 2; count < COUNT(curve) && group <= bench->group; group *= 2) {
        struct probe probe = { .program = bench_small(bench),
                               .kernel = "lockstep",
                               .groups = bench->units * 64,
                               .group = group,
                               .turns = 16,
                               .growth = GROW_TURNS,
                               .check = check_lockstep };
        curve[count++] = (struct point){ group, probe_rate(bench, &probe) / group };
    }
    conclude(bench, "geometry.lanes", curve_fall_start(curve, count),
             count ? curve[count - 1] : (struct point){ NAN, NAN },
             "time does not grow with the size of a group");
}

void measure_geometry(struct bench *bench)
{
    find_granule(bench);
    if (bench->serial) {
        bench_skip(bench, "geometry.lanes", "work-items do not run in lockstep");
        bench_skip(bench, "geometry.banks", "work-items do not run in lockstep");
        return;
    }
    find_banks(bench);
    find_lanes(bench);
}

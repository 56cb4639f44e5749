/* Global memory: DRAM, the caches in front of it, and a kernel that climbs the roof. */
#include <math.h>

#include "device/roof/curves.h"
#include "device/roof/stream.h"

enum { MAX_SWEEPS = 4 };

void measure_dram(struct bench *bench)
{
    static const struct {
        const char *path;
        enum stream_kind kind;
    } figures[] = {
        { "dram.read", STREAM_READ },     { "dram.write", STREAM_WRITE },
        { "dram.triad", STREAM_TRIAD },   { "dram.copy", STREAM_COPY },
        { "dram.update", STREAM_UPDATE },
    };
    struct pass passes[MAX_PASSES];
    size_t pass_count = stream_passes(bench, passes);
    double ceiling = get_number(bench->roof, "bandwidth.dram");
    for (size_t i = 0; i < COUNT(figures) && pool_ready(bench); i++) {
        double best = get_number(bench->roof, figures[i].path);
        if (best < 0.85 * ceiling)
            continue; /* a second look is for those that could be the ceiling */
        for (size_t pass = 0; pass < pass_count; pass++)
            best = fmax(best, stream_pool(bench, figures[i].kind, passes[pass]));
        bench_put(bench, figures[i].path, best);
        ceiling = fmax(ceiling, best);
    }
    double bytes = (double)(bench->made.pool.count * bench->made.pool.piece_bytes);
    if (bytes > 0 && bytes < 2 * get_number(bench->facts, "cache_bytes")) {
        error_set(&bench->error, CLROOF_UNSUPPORTED,
                  "the device offers too little memory to get past its caches");
        json_object_del(bench->roof, "dram");
        ceiling = NAN;
    }
    bench_put(bench, "bandwidth.dram", ceiling);
    if (isfinite(ceiling))
        put_number(get(bench->roof, "dram"), "bytes", bytes);
}

static double likely_cached(const struct bench *bench)
{
    return fmax(8 << 20, get_number(bench->facts, "cache_bytes"));
}

/* Stops once the curve has clearly come down to DRAM. */
static size_t sweep(struct bench *bench, double dram, struct point *curve)
{
    uint64_t least = stream_least_bytes(bench);
    size_t count = 0;
    for (int at_dram = 0; count < MAX_POINTS && at_dram < 3; count++) {
        uint64_t bytes = (least << count / 2) / 2 * (2 + count % 2);
        if (bytes > bench->made.pool.piece_bytes / 4 * 3)
            break;
        curve[count] = (struct point){ (double)bytes, stream_again(bench, STREAM_READ, bytes) };
        at_dram = (double)bytes > likely_cached(bench) && curve[count].rate < 1.1 * dram
                      ? at_dram + 1
                      : 0;
    }
    return count;
}

/* No larger set is quicker, so a rise shows that something else held the device back. */
static bool is_disturbed(const struct point *curve, size_t count, double dram)
{
    for (size_t i = 0; i + 1 < count; i++)
        if (curve[i + 1].rate > fmax(1.04 * curve[i].rate, 1.1 * dram))
            return true;
    return false;
}

static void sweep_again(struct bench *bench, double dram, struct point *curve, size_t count)
{
    for (int round = 0; round < MAX_SWEEPS - 1 && is_disturbed(curve, count, dram); round++)
        for (size_t i = 0; i < count && (i < 2 || curve[i - 2].rate > 1.1 * dram); i++)
            curve[i].rate =
                fmax(curve[i].rate, stream_again(bench, STREAM_READ, (uint64_t)curve[i].size));
}

/* The reads alone may have been disturbed, and DRAM would then pass for a cache. */
static double dram_reference(const json_t *roof)
{
    return fmax(get_number(roof, "dram.read"), 0.7 * get_number(roof, "bandwidth.dram"));
}

void measure_caches(struct bench *bench)
{
    double dram = dram_reference(bench->roof);
    if (isnan(dram) || !pool_ready(bench)) {
        bench_skip(bench, "caches", "DRAM's bandwidth, which they stand out from, is unknown");
        return;
    }
    struct point curve[MAX_POINTS], levels[MAX_LEVELS];
    size_t count = sweep(bench, dram, curve);
    sweep_again(bench, dram, curve, count);
    for (size_t i = 0; i < count; i++) {
        json_t *point = append_object(put_list(bench->roof, "working_sets"));
        put_number(point, "bytes", curve[i].size);
        put_number(point, "bandwidth", curve[i].rate);
    }
    if (count > 0 && curve[count - 1].size >= 2 * likely_cached(bench))
        dram = fmax(dram, curve[count - 1].rate);
    size_t level_count = curve_levels(curve, count, dram, levels);
    if (level_count == 0)
        bench_skip(bench, "caches", "no working set was clearly quicker than DRAM");

    for (size_t i = 0; i < level_count; i++) {
        uint64_t least = stream_least_bytes(bench);
        uint64_t inside = least * power_below(levels[i].size / 2 / (double)least);
        json_t *cache = append_object(put_list(bench->roof, "caches"));
        put(cache, "name", json_sprintf("L%zu", i + 1));
        put_integer(cache, "bytes", (int64_t)levels[i].size);
        put_number(cache, "bandwidth",
                   fmax(levels[i].rate, stream_again(bench, STREAM_UPDATE, inside)));
        put_number(cache, "read", levels[i].rate);
    }
}

void settle_caches(struct bench *bench)
{
    const json_t *roof = bench->roof;
    double behind = get_number(roof, "bandwidth.dram");
    json_t *caches = get(roof, "caches");
    for (size_t i = json_array_size(caches); i-- > 0;) {
        json_t *cache = json_array_get(caches, i);

        /* A cache far larger than the driver knows of needs stronger evidence. */
        double least = get_number(cache, "bytes") > 2 * likely_cached(bench)
                           ? 1.3 * get_number(roof, "bandwidth.dram")
                           : 1.15 * dram_reference(roof);
        if (get_number(cache, "read") < least) {
            json_array_remove(caches, i);
            continue;
        }
        /* Data that fits a cache is never slower than data that fits only the next level. */
        behind = fmax(behind, get_number(cache, "bandwidth"));
        put_number(cache, "bandwidth", behind);
    }
}

void measure_intensity(struct bench *bench)
{
    double peak = get_number(bench->roof, "flops.fp32");
    double dram = get_number(bench->roof, "bandwidth.dram");
    for (uint32_t steps = 1; steps <= 512 && pool_ready(bench); steps *= 2) {
        double intensity = steps * 2 / 4.0, rate = stream_compute(bench, steps) * intensity;
        if (isnan(rate)) {
            bench_skip(bench, "intensity", bench->error.message);
            return;
        }
        json_t *point = append_object(put_list(bench->roof, "intensity"));
        put_number(point, "intensity", intensity);
        put_number(point, "rate", rate);
        put_number(point, "attainable", isnan(peak + dram) ? NAN : fmin(peak, dram * intensity));
        if (intensity > 16 * peak / dram)
            break;
    }
}

#include "device/roof/bandwidth.h"

#include "device/roof/curves.h"
#include "device/roof/stream.h"

enum { MAX_SWEEPS = 4 };

void measure_dram(struct prober *prober)
{
    struct roof_dram *dram = &prober->roof->dram;
    const struct {
        double *figure;
        const char *path;
        enum stream_kind kind;
    } figures[] = {
        { &dram->read, "dram.read", STREAM_READ },
        { &dram->write, "dram.write", STREAM_WRITE },
        { &dram->triad, "dram.triad", STREAM_TRIAD },
        { &dram->copy, "dram.copy", STREAM_COPY },
        { &dram->update, "dram.update", STREAM_UPDATE },
    };
    double ceiling = prober->roof->bandwidth.dram;
    for (size_t i = 0; i < COUNT(figures); i++) {
        /* A CPU checks only the start of the pool, which in this order stays clean until the end.
         */
        if ((i == 0 || !prober->serial) && !pool_ready(prober))
            break;
        double best = *figures[i].figure;
        if (best < 0.85 * ceiling)
            continue; /* a second look is for those that could be the ceiling */
        for (size_t pass = 0; pass < stream_pass_count(prober); pass++)
            best = fmax(best, stream_pool(prober, figures[i].kind, pass));
        prober_record(prober, figures[i].figure, figures[i].path, best);
        ceiling = fmax(ceiling, best);
    }
    double bytes = (double)(prober->made.pool.count * prober->made.pool.piece_bytes);
    if (bytes > 0 && bytes < 2 * prober->facts->cache_bytes) {
        ceiling =
            prober_refuse(prober, "the device offers too little memory to get past its caches");
        *dram = BLANK(roof_dram);
    }
    RECORD_FIGURE(prober, bandwidth.dram, ceiling);
    if (isfinite(ceiling))
        dram->bytes = bytes;
}

static double likely_cached(const struct prober *prober)
{
    return fmax(8 << 20, prober->facts->cache_bytes);
}

/* Stops once the curve has clearly come down to DRAM. */
static void sweep(struct prober *prober, double dram, bandwidth_curve *curve)
{
    for (int at_dram = 0; curve->count < MAX_POINTS && at_dram < 3;) {
        uint64_t octave = stream_least_bytes(prober) << curve->count / 2;
        uint64_t bytes = octave / 2 * (2 + curve->count % 2);
        if (bytes > prober->made.pool.piece_bytes / 4 * 3)
            break;
        double rate = stream_again(prober, STREAM_READ, bytes,
                                   curve->count ? &curve->items[curve->count - 1] : NULL);
        LIST_ADD(prober->arena, curve, { (double)bytes, rate });
        at_dram = (double)bytes > likely_cached(prober) && rate < 1.1 * dram ? at_dram + 1 : 0;
    }
}

/* No larger set is quicker, so a rise shows that something else held the device back. */
static bool is_disturbed(const struct bandwidth_point *curve, size_t count, double dram)
{
    for (size_t i = 0; i + 1 < count; i++)
        if (curve[i + 1].bandwidth > fmax(1.04 * curve[i].bandwidth, 1.1 * dram))
            return true;
    return false;
}

static void sweep_again(struct prober *prober, double dram, struct bandwidth_point *curve,
                        size_t count)
{
    for (int round = 0; round < MAX_SWEEPS - 1 && is_disturbed(curve, count, dram); round++)
        for (size_t i = 0; i < count && (i < 2 || curve[i - 2].bandwidth > 1.1 * dram); i++)
            curve[i].bandwidth =
                fmax(curve[i].bandwidth,
                     stream_again(prober, STREAM_READ, (uint64_t)curve[i].bytes, &curve[i]));
}

/* The reads alone may have been disturbed, and DRAM would then pass for a cache. */
static double dram_reference(const struct roof *roof)
{
    return fmax(roof->dram.read, 0.7 * roof->bandwidth.dram);
}

void measure_caches(struct prober *prober)
{
    double dram = dram_reference(prober->roof);
    if (isnan(dram) || !pool_ready(prober)) {
        prober_skip(prober, "caches", "DRAM's bandwidth, which they stand out from, is unknown");
        return;
    }
    sweep(prober, dram, &prober->roof->working_sets);
    struct bandwidth_point *curve = prober->roof->working_sets.items, levels[MAX_LEVELS];
    size_t count = prober->roof->working_sets.count;
    sweep_again(prober, dram, curve, count);
    if (count > 0 && curve[count - 1].bytes >= 2 * likely_cached(prober))
        dram = fmax(dram, curve[count - 1].bandwidth);
    size_t level_count =
        curve_levels(curve, count, dram, device_is(prober->device, DEVICE_GPU), levels);
    if (level_count == 0)
        prober_skip(prober, "caches", "no working set was clearly quicker than DRAM");

    for (size_t i = 0; i < level_count; i++) {
        uint64_t least = stream_least_bytes(prober);
        uint64_t inside = least * power_below(levels[i].bytes / 2 / (double)least);
        double updated = stream_again(prober, STREAM_UPDATE, inside, NULL);
        struct roof_cache *cache =
            LIST_ADD(prober->arena, &prober->roof->caches, BLANK(roof_cache));
        cache->name = arena_printf(prober->arena, "L%zu", i + 1);
        cache->bytes = levels[i].bytes;
        cache->bandwidth = fmax(levels[i].bandwidth, updated);
        cache->read = levels[i].bandwidth;
    }
}

void settle_caches(struct prober *prober)
{
    struct roof *roof = prober->roof;
    size_t kept = 0;
    LIST_EACH (cache, &roof->caches) {
        /* A cache far larger than the driver knows of needs stronger evidence. */
        double least = cache->bytes > 2 * likely_cached(prober) ? 1.3 * roof->bandwidth.dram
                                                                : 1.15 * dram_reference(roof);
        if (!(cache->read < least))
            roof->caches.items[kept++] = *cache;
    }
    roof->caches.count = kept;

    /* Data that fits a cache is never slower than data that fits only the next level. */
    double behind = roof->bandwidth.dram;
    for (size_t i = kept; i-- > 0;)
        behind = roof->caches.items[i].bandwidth = fmax(behind, roof->caches.items[i].bandwidth);
}

void measure_intensity(struct prober *prober)
{
    double peak = prober->roof->flops.fp32;
    double dram = prober->roof->bandwidth.dram;
    for (uint32_t steps = 1; steps <= 512 && pool_ready(prober); steps *= 2) {
        double intensity = steps * 2 / 4.0, rate = stream_compute(prober, steps) * intensity;
        if (isnan(rate)) {
            prober_skip(prober, "intensity", prober->error.message);
            return;
        }
        double attainable = isnan(peak + dram) ? NAN : fmin(peak, dram * intensity);
        LIST_ADD(prober->arena, &prober->roof->intensity, { intensity, rate, attainable });
        if (intensity > 16 * peak / dram)
            break;
    }
}

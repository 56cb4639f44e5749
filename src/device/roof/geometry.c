#include "device/roof/geometry.h"

#include "base/embedded.h"
#include "device/roof/curves.h"
#include "device/roof/stream.h"
#include "device/roof/tables.h"

enum { STRIDE, RUN_BITS, OFFSET, MASK, STRIDED_ARGS };
enum { STRIDED_LOADS = 8, POINTS = 8 };

/* Gives the reason why a curve may show nothing, unless it ended with a failure of its own. */
static void explain_curve(struct prober *prober, const bandwidth_curve *curve, const char *reason)
{
    if (curve->count > 0 && isfinite(curve->items[curve->count - 1].bandwidth))
        prober_refuse(prober, reason);
}

static bool check_strided(struct prober *prober, const struct probe *probe)
{
    const uint32_t *args = probe->args;
    uint32_t sum = 0, bits = args[RUN_BITS];
    for (uint32_t i = 0; i < probe->turns * STRIDED_LOADS; i++) {
        uint32_t access = i * probe->group, run = (access >> bits) * 0x9e3779b1U >> 8;
        uint32_t place = (run << bits | (access & ((1U << bits) - 1))) * args[STRIDE];
        sum += scrambled_word((place & args[MASK]) + args[OFFSET]);
    }
    return prober_word_is(prober, prober->made.out, 0, sum);
}

/* The words that a strided probe ranges over: half the last cache, if there are two. */
static uint32_t cached_words(const struct prober *prober)
{
    size_t levels = prober->roof->caches.count;
    double last = levels > 1 ? prober->roof->caches.items[levels - 1].bytes : NAN;
    return (uint32_t)power_below(fmin(last / 2, (double)prober->made.pool.piece_bytes / 2) / 4);
}

/* The granule is what the nearest cache fetches, so the words lie in the last one if there is
 * one: DRAM may move more at a time. */
static double strided_bandwidth(struct prober *prober, uint32_t stride, uint32_t run_bits,
                                uint32_t offset)
{
    if (!pool_ready(prober))
        return NAN;
    struct probe probe = { .program = prober_small(prober),
                           .kernel = prober->serial ? "strided_alone" : "strided",
                           .data = prober->made.pool.pieces[0],
                           .args = { stride, prober->serial ? 3 : run_bits, offset,
                                     cached_words(prober) - 1 },
                           .arg_count = STRIDED_ARGS,
                           .check = check_strided };
    return probe_throughput(prober, probe) * STRIDED_LOADS * 4;
}

static void find_granule(struct prober *prober)
{
    bandwidth_curve *curve = &prober->roof->geometry.strides;
    for (size_t i = 0; i < POINTS; i++)
        LIST_ADD(prober->arena, curve, { 4 << i, NAN });

    /* A CPU hides much of the cost of a miss, so its curve is shallow and easily blurred. */
    for (int round = prober->serial ? 4 : 1; round > 0; round--)
        LIST_EACH (point, curve)
            point->bandwidth =
                fmax(point->bandwidth, strided_bandwidth(prober, (uint32_t)point->bytes / 4, 5, 0));
    explain_curve(prober, curve, "bandwidth does not fall with stride and then level off");
    RECORD_FIGURE(prober, geometry.granule_bytes, curve_fall_end(curve->items, curve->count));
    for (uint32_t offset = 0; prober->roof->full && offset <= 32; offset = offset ? 2 * offset : 1)
        LIST_ADD(prober->arena, &prober->roof->geometry.offsets,
                 { 4.0 * offset, strided_bandwidth(prober, 1, 8, offset) });
}

static bool check_stores(struct prober *prober, const struct probe *probe)
{
    return prober_word_is(prober, probe->data, probe->args[STRIDE], probe->args[OFFSET]);
}

/* Words for each second. Each stride stores a mark of its own. */
static double store_rate(struct prober *prober, handle program, uint32_t stride)
{
    struct probe probe = { .program = program,
                           .kernel = "strided_stores",
                           .data = prober->made.pool.pieces[0],
                           .args = { stride, 5, scrambled_word(stride), cached_words(prober) - 1 },
                           .arg_count = STRIDED_ARGS,
                           .check = check_stores };
    prober->made.pool.clean = false;
    return probe_throughput(prober, probe) * STRIDED_LOADS;
}

/* A GPU's last cache takes stores more slowly than it serves loads, and single words more slowly
 * than their bytes would say. */
static void find_cache_rates(struct prober *prober)
{
    enum { LINE_WORDS = 32 };
    struct roof *roof = prober->roof;
    if (roof->caches.count < 2 || device_is(prober->device, DEVICE_CPU))
        return;
    struct roof_cache *cache = &roof->caches.items[roof->caches.count - 1];
    cache->scattered_reads = strided_bandwidth(prober, LINE_WORDS, 5, 0) / 4;
    handle program = prober_build(prober, embedded_text("probes/gpu/stores.cl"));
    cache->write = store_rate(prober, program, 1) * 4;
    cache->scattered_writes = store_rate(prober, program, LINE_WORDS);
}

/* Each doubling of the stride halves the banks in use, until one is left; an odd stride uses them
 * all again. */
static void find_banks(struct prober *prober)
{
    bandwidth_curve *curve = &prober->roof->geometry.local_strides;
    struct small_table table = table_open(prober, TABLE_LOCAL, 1, 32768);
    for (uint32_t stride = 1; curve->count < POINTS && 32 * stride <= table.size / 2; stride *= 2)
        LIST_ADD(prober->arena, curve, { 4 * stride, table_bandwidth(prober, &table, stride) });
    double row_bytes = curve_fall_end(curve->items, curve->count);
    double bank_bytes = fmin(8, curve_fall_start(curve->items, curve->count));
    if (isfinite(row_bytes) &&
        !(table_bandwidth(prober, &table, (uint32_t)(row_bytes + bank_bytes) / 4) >
          curve->items[0].bandwidth / 2))
        row_bytes = NAN;
    explain_curve(prober, curve, "local memory shows no bank conflicts");
    RECORD_FIGURE(prober, geometry.banks, row_bytes / bank_bytes);
    if (isfinite(row_bytes))
        RECORD_FIGURE(prober, geometry.bank_bytes, bank_bytes);
}

static bool check_lockstep(struct prober *prober, const struct probe *probe)
{
    uint32_t a = 0, b = 1, c = 2, d = 3;
    for (uint32_t turn = 0; turn < probe->turns; turn++) {
        a = a * b + turn;
        b = b * c + turn;
        c = c * d + turn;
        d = d * a + turn;
    }
    return prober_word_is(prober, prober->made.out, 0, a + b + c + d);
}

static struct probe lockstep_probe(struct prober *prober)
{
    struct probe probe = {
        .program = prober_small(prober), .kernel = "lockstep", .turns = 16, .check = check_lockstep
    };
    probe.group = probe_group(prober, &probe, prober->group);
    return probe;
}

/* The groups beyond which more bring no higher rate; NAN if the probe fails. */
static double groups_to_fill(struct prober *prober)
{
    struct probe probe = lockstep_probe(prober);
    probe.groups = 1;
    probe.growth = GROW_TURNS;
    probe.max_turns = MAX_TURNS;
    probe.brief = true;
    double best = probe_rate(prober, &probe), rate = best;
    uint64_t enough = 1;
    probe.growth = GROW_NOTHING;
    while (!isnan(rate) && probe.groups < 16 * enough && probe.groups * probe.group < MAX_ITEMS) {
        probe.groups *= 4;
        rate = probe_rate(prober, &probe);
        enough = rate > 1.5 * best ? probe.groups : enough;
        best = fmax(best, rate);
    }
    return isnan(rate) ? NAN : (double)enough;
}

void measure_units(struct prober *prober)
{
    /* A true count is better than a near one, since it shares the groups out evenly. */
    double enough = groups_to_fill(prober), told = device_units(prober->facts);
    bool credible = isnan(enough) || (told >= enough / 16 && told <= enough * 8);
    prober->units = (unsigned)fmax(1, credible ? told : enough);
}

static void find_lanes(struct prober *prober)
{
    bandwidth_curve curve = { 0 }; /* of groups' turns, against their size */
    struct probe probe = lockstep_probe(prober);
    unsigned most = probe.group;
    probe.groups = prober->units * 64;
    for (probe.group = 2; curve.count < POINTS && probe.group <= most; probe.group *= 2)
        LIST_ADD(prober->arena, &curve,
                 { probe.group, probe_throughput(prober, probe) / probe.group });
    explain_curve(prober, &curve, "time does not grow with the size of a group");
    RECORD_FIGURE(prober, geometry.lanes, curve_fall_start(curve.items, curve.count));
}

void measure_geometry(struct prober *prober)
{
    find_granule(prober);
    if (prober->serial) {
        prober_skip(prober, "geometry.lanes", "work-items do not run in lockstep");
        prober_skip(prober, "geometry.banks", "work-items do not run in lockstep");
        return;
    }
    find_cache_rates(prober);
    find_banks(prober);
    find_lanes(prober);
}

#include "device/roof/stream.h"

enum { MIB = 1 << 20, MARK = 0x10001 };

/* The kernels' arguments after `turns`. */
enum { ADVANCE, APART, SPAN, BLOCKS, EXTRA };

static const struct kind {
    const char *kernel;
    unsigned arrays, moves; /* how many it works on; how many loads and stores an element takes */
} kinds[] = {
    [STREAM_READ] = { "stream_read", 1, 1 },     [STREAM_WRITE] = { "stream_write", 1, 1 },
    [STREAM_COPY] = { "stream_copy", 2, 2 },     [STREAM_TRIAD] = { "stream_triad", 3, 3 },
    [STREAM_UPDATE] = { "stream_update", 1, 2 },
};

uint32_t scrambled_word(uint64_t index)
{
    uint32_t bits = (uint32_t)index * 0x9e3779b1U;
    bits = (bits ^ (bits >> 15)) * 0x85ebca6bU;
    return bits ^ (bits >> 16);
}

static unsigned loads_of(const struct prober *prober)
{
    return prober->serial ? 8 : 4;
}

/* What one work-item takes from one array in one turn. */
static unsigned turn_bytes(const struct prober *prober)
{
    return loads_of(prober) * prober->width * 4;
}

char *stream_source(const struct prober *prober)
{
    return probe_source("probes/stream.cl", "WIDTH=%u LOADS=%u", prober->width, loads_of(prober));
}

static handle program_of(struct prober *prober)
{
    if (!prober->made.stream) {
        g_autofree char *source = stream_source(prober);
        prober->made.stream = prober_build(prober, source);
    }
    return prober->made.stream;
}

/* The index of the first word of a work-item's load in a turn. */
static uint64_t word_at(const struct prober *prober, const struct probe *probe, uint64_t item,
                        uint32_t turn, unsigned load)
{
    const uint32_t *args = probe->args;
    uint64_t group = item / probe->group;
    uint32_t start = args[SPAN] ? 0 : (uint32_t)group * probe->turns % args[BLOCKS];
    uint64_t block = (start + turn) % args[BLOCKS];
    return prober->width * (group * args[SPAN] + item % probe->group + block * args[ADVANCE] +
                            (uint64_t)load * args[APART]);
}

/* In fours, which the host's compiler vectorises. A probe's width is a multiple of that. */
static uint32_t load_sum(uint32_t first, unsigned width, uint32_t steps)
{
    uint32_t sums[4] = { 0 };
    for (uint32_t at = 0; at < width; at += 4) {
        for (uint32_t lane = 0; lane < 4; lane++) {
            uint32_t word = scrambled_word(first + at + lane);
            sums[lane] += steps ? (word >> 24 | 0x4b000000U) + steps : word;
        }
    }
    return sums[0] + sums[1] + sums[2] + sums[3];
}

/* A walk that goes round repeats itself, so each block is summed once. */
static uint32_t sum_of(const struct prober *prober, const struct probe *probe, uint64_t item)
{
    uint32_t sum = 0, steps = probe->args[EXTRA], blocks = probe->args[BLOCKS];
    for (uint32_t turn = 0; turn < probe->turns && turn < blocks; turn++) {
        uint32_t visits = (probe->turns - turn - 1) / blocks + 1;
        uint32_t first = (uint32_t)word_at(prober, probe, item, turn, 0);
        uint32_t apart = prober->width * probe->args[APART];
        for (unsigned load = 0; load < loads_of(prober); load++)
            sum += visits * load_sum(first + load * apart, prober->width, steps);
    }
    return sum;
}

static bool check_sums(struct prober *prober, const struct probe *probe)
{
    uint64_t last = probe->groups * probe->group - 1;
    return prober_word_is(prober, prober->made.out, 0, sum_of(prober, probe, 0)) &&
           prober_word_is(prober, prober->made.out, 1, sum_of(prober, probe, last));
}

static bool stored_right(struct prober *prober, const struct probe *probe, uint64_t index)
{
    enum stream_kind kind = (const struct kind *)probe->context - kinds;
    uint64_t part = (uint64_t)probe->args[EXTRA] * prober->width;
    uint32_t word = scrambled_word(index);
    if (kind == STREAM_TRIAD)
        word += 3 * scrambled_word(index + part);
    return prober_word_is(prober, prober->made.pool.pieces[0],
                          index + (kinds[kind].arrays - 1) * part,
                          kind == STREAM_UPDATE ? word | MARK : word);
}

static bool check_stores(struct prober *prober, const struct probe *probe)
{
    uint64_t last = probe->groups * probe->group - 1;
    return stored_right(prober, probe, 1) &&
           stored_right(prober, probe,
                        word_at(prober, probe, last, probe->turns - 1, loads_of(prober) - 1));
}

static struct probe probe_of(struct prober *prober, enum stream_kind kind)
{
    return (struct probe){ .program = program_of(prober),
                           .kernel = kinds[kind].kernel,
                           .data = prober->made.pool.pieces[0],
                           .args[EXTRA] = kind == STREAM_UPDATE ? MARK : 0,
                           .arg_count = kind > STREAM_WRITE ? EXTRA + 1 : EXTRA,
                           .check = kind == STREAM_READ ? check_sums : check_stores,
                           .context = &kinds[kind] };
}

/* One pass in which no word is met twice. */
struct pass {
    unsigned group;
    uint32_t turns;
    bool spread; /* a work-item's loads follow separate runs, which keeps more prefetchers busy */
};

static struct probe pass_probe(struct prober *prober, struct probe probe, size_t way)
{
    const struct kind *kind = probe.context;
    unsigned group = probe_group(prober, &probe, prober->serial ? 1 : prober->group);

    /* An odd length keeps the runs out of each other's cache sets. */
    const struct pass serial[] = { { 1, 1024, false }, { 1, 1041, true } };
    const struct pass grouped[] = {
        { group, 1, false },
        { group, 4, false },
        { (group + 1) / 2, 1, false },
        { group, 16, true },
    };
    struct pass pass = (prober->serial ? serial : grouped)[way];
    uint64_t part_bytes = prober->made.pool.piece_bytes / kind->arrays / 4096 * 4096;
    probe.whole_pool = true;
    probe.group = pass.group;
    probe.turns = probe.args[BLOCKS] = pass.turns;
    probe.groups = part_bytes / ((uint64_t)pass.group * pass.turns * turn_bytes(prober));
    probe.args[ADVANCE] = pass.spread ? pass.group : pass.group * loads_of(prober);
    probe.args[APART] = pass.spread ? pass.group * pass.turns : pass.group;
    probe.args[SPAN] = pass.group * pass.turns * loads_of(prober);
    if (kind->arrays > 1)
        probe.args[EXTRA] = (uint32_t)(part_bytes / 4 / prober->width);
    return probe;
}

size_t stream_pass_count(const struct prober *prober)
{
    return prober->serial || device_is(prober->device, DEVICE_CPU) ? 2 : 4;
}

static bool fill(struct prober *prober)
{
    struct probe probe = pass_probe(prober, probe_of(prober, STREAM_WRITE), 0);
    prober->made.pool.clean = probe_launch(prober, &probe);
    return prober->made.pool.clean;
}

static bool allocate(struct prober *prober, uint64_t bytes)
{
    struct pool *pool = &prober->made.pool;
    for (size_t i = 0; i < pool->count; i++)
        device_release(prober->device, pool->pieces[i]);
    *pool = (struct pool){ .piece_bytes =
                               power_below(fmin((double)bytes, prober->facts->max_buffer_bytes)) };
    while (pool->count < MAX_PIECES && pool->count * pool->piece_bytes < bytes) {
        pool->pieces[pool->count] =
            device_buffer(prober->device, pool->piece_bytes, &prober->error);
        if (!pool->pieces[pool->count])
            return false;
        pool->count++;
    }
    return fill(prober);
}

/* Drivers understate their caches, so a quick device gets a large pool whatever it says. A slow
 * one has small caches, and would take too long over it. */
static uint64_t pool_bytes(const struct prober *prober, double cached_rate)
{
    bool cpu = device_is(prober->device, DEVICE_CPU);
    double most = cpu ? 512.0 * MIB : 4096.0 * MIB;
    double least = fmax(128.0 * MIB, (cpu ? 8 : 12) * prober->facts->cache_bytes);
    double wanted = fmax(fmin(least, 4096.0 * MIB), fmin(cached_rate * 0.005, most));
    return power_below(fmin(wanted * sqrt(2), prober->facts->global_bytes / 4));
}

bool pool_ready(struct prober *prober)
{
    struct pool *pool = &prober->made.pool;
    if (!device_alive(prober->device))
        return false;
    if (pool->count)
        return pool->clean || fill(prober);
    if (prober->rehearsing)
        return allocate(prober, 8 * MIB);
    if (allocate(prober, 4 * MIB)) {
        uint64_t bytes = pool_bytes(prober, stream_again(prober, STREAM_READ, MIB / 4, NULL));
        /* Other programs may hold much of the device's memory. */
        for (; bytes >= 16 * MIB && device_alive(prober->device); bytes /= 2)
            if (allocate(prober, bytes))
                return true;
    }
    *pool = (struct pool){ 0 };
    return false;
}

static double bandwidth(struct prober *prober, struct probe *probe, enum stream_kind kind)
{
    if (kind > STREAM_WRITE)
        prober->made.pool.clean = false;
    return probe_rate(prober, probe) * turn_bytes(prober) * kinds[kind].moves;
}

double stream_pool(struct prober *prober, enum stream_kind kind, size_t way)
{
    struct probe probe = pass_probe(prober, probe_of(prober, kind), way);
    probe.careful = kind == STREAM_READ || kind == STREAM_UPDATE;
    return bandwidth(prober, &probe, kind);
}

uint64_t stream_least_bytes(const struct prober *prober)
{
    return prober->serial ? 8192 * (uint64_t)prober->units : 8192;
}

double stream_again(struct prober *prober, enum stream_kind kind, uint64_t bytes,
                    const struct bandwidth_point *like)
{
    struct probe probe = probe_of(prober, kind);
    probe.brief = kind == STREAM_READ;
    probe.group = probe.args[APART] =
        probe_group(prober, &probe, prober->serial ? 1 : MIN(prober->group, 64));
    probe.args[ADVANCE] = probe.group * loads_of(prober);
    probe.args[BLOCKS] = (uint32_t)(bytes / probe.group / turn_bytes(prober));
    if (prober->serial) {
        /* One group for each core, each with a share of its own. */
        probe.groups = prober->units;
        probe.turns = probe.args[BLOCKS] = (probe.args[BLOCKS] + prober->units - 1) / prober->units;
        probe.args[SPAN] = probe.args[BLOCKS] * probe.args[ADVANCE];
        probe.growth = GROW_TURNS;
        probe.max_turns = 1 << 20;
        probe.likely_rate = like ? like->bandwidth / turn_bytes(prober) : 0;
        /* The host takes longer over its sums than the device does. */
        if (like && like->bandwidth > 0 && like->bytes == (double)bytes)
            probe.check = NULL;
    } else {
        /* Long groups would run far apart in a large set, and fetch its lines for each other. */
        probe.turns = bytes <= MIB || device_is(prober->device, DEVICE_CPU) ? 61 : 4;
        probe.groups = (uint64_t)prober->units * 4 + probe.args[BLOCKS] / probe.turns;
        probe.growth = GROW_GROUPS;
    }
    return bandwidth(prober, &probe, kind);
}

double stream_compute(struct prober *prober, uint32_t steps)
{
    struct probe probe = probe_of(prober, STREAM_READ);
    probe.kernel = "stream_compute";
    probe = pass_probe(prober, probe, 1);
    probe.args[EXTRA] = steps;
    probe.arg_count++;

    /* With much arithmetic, part of the pool is enough: memory is no longer the limit. */
    double whole_s = (double)prober->made.pool.piece_bytes / 2 * steps / prober->roof->flops.fp32;
    uint64_t share = power_below(whole_s / 0.01);
    probe.groups = MAX(probe.groups / share, MIN(probe.groups, prober->units * 8ULL));
    return bandwidth(prober, &probe, STREAM_READ);
}

#include "device/roof/latency.h"

#include "device/roof/stream.h"
#include "device/timer.h"

enum { NODE_WORDS = 32, HOPS = 4, LOCAL_STEP = 37, ATOMIC_WORDS = 65536 };

static unsigned small_group(const struct prober *prober)
{
    return prober->serial && prober->group > 64 ? 64 : prober->group;
}

static bool check_chase(struct prober *prober, const struct probe *probe)
{
    uint32_t node = 0, last = *(const uint32_t *)probe->context - 1;
    for (uint32_t hop = 0; hop < probe->turns * HOPS; hop++)
        node = (node * 1664525U + 1013904223U) & last;
    return prober_word_is(prober, prober->made.out, 0, node * NODE_WORDS);
}

static struct probe lone_item(struct prober *prober, const char *kernel)
{
    return (struct probe){ .program = prober_small(prober),
                           .kernel = kernel,
                           .groups = 1,
                           .group = 1,
                           .turns = 64,
                           .growth = GROW_TURNS,
                           .max_turns = MAX_TURNS };
}

static double chase_seconds(struct prober *prober, double bytes, bool cached)
{
    struct pool *pool = &prober->made.pool;
    if (!pool->count && !pool_ready(prober))
        return NAN;
    uint32_t nodes = (uint32_t)power_below(fmin(bytes, (double)pool->piece_bytes) / NODE_WORDS / 4);
    struct probe link = lone_item(prober, "link_nodes"), chase = lone_item(prober, "chase");
    link.data = chase.data = pool->pieces[0];
    link.group = probe_group(prober, &link, prober->serial ? 1 : MIN(nodes, prober->group));
    link.groups = nodes / link.group;
    chase.check = check_chase;
    chase.context = &nodes;
    pool->clean = false;

    if (cached)
        chase.turns = (uint32_t)fmin(MAX_TURNS, 4.0 * nodes);

    /* Timing goes on from the check, which starts at node 0. Sizing must not have been there. */
    uint32_t start = nodes / 2 * NODE_WORDS;
    if (!probe_launch(prober, &link) ||
        !device_write(prober->device, prober->made.out, 0, &start, sizeof start, &prober->error))
        return NAN;
    return 1 / (probe_rate(prober, &chase) * HOPS);
}

static bool check_local_chase(struct prober *prober, const struct probe *probe)
{
    return prober_word_is(prober, prober->made.out, 0, probe->turns * HOPS * LOCAL_STEP % 256);
}

static bool check_barriers(struct prober *prober, const struct probe *probe)
{
    return prober_word_is(prober, prober->made.out, 0, probe->turns);
}

void measure_latency(struct prober *prober)
{
    RECORD_FIGURE(prober, latency.dram_s, chase_seconds(prober, 512 << 20, false));
    if (!prober->roof->full && device_is(prober->device, DEVICE_CPU))
        return;
    LIST_EACH (cache, &prober->roof->caches) {
        double reach = cache->bytes / (prober->serial ? prober->units : 1);
        cache->latency_s = chase_seconds(prober, reach / 3, true);
    }

    struct probe probe = lone_item(prober, "chase_local");
    probe.args[probe.arg_count++] = LOCAL_STEP;
    probe.check = check_local_chase;
    RECORD_FIGURE(prober, latency.local_s, 1 / (probe_rate(prober, &probe) * HOPS));

    probe = lone_item(prober, "barriers");
    probe.group = probe_group(prober, &probe, small_group(prober));
    probe.check = check_barriers;
    RECORD_FIGURE(prober, latency.barrier_s, probe.group / (probe_rate(prober, &probe) * 2));
}

static bool check_global_count(struct prober *prober, const struct probe *probe)
{
    uint64_t items = probe->groups * probe->group, stride = probe->args[0];
    uint64_t sharers = stride ? (items * stride + ATOMIC_WORDS - 1) / ATOMIC_WORDS : items;
    return prober_word_is(prober, prober->made.out, 0, (uint32_t)(sharers * probe->turns));
}

static bool check_local_count(struct prober *prober, const struct probe *probe)
{
    return prober_word_is(prober, prober->made.out, 0,
                          probe->turns * (probe->args[0] ? 1 : probe->group));
}

static double atomic_rate(struct prober *prober, bool local, uint32_t stride)
{
    struct probe probe = { .program = prober_small(prober),
                           .kernel = local ? "count_local" : "count_global",
                           .group = small_group(prober),
                           .turns = 1,
                           .args = { stride },
                           .arg_count = 1,
                           .check = local ? check_local_count : check_global_count };
    return probe_throughput(prober, probe);
}

void measure_atomics(struct prober *prober)
{
    RECORD_FIGURE(prober, atomics.global, atomic_rate(prober, false, 1));
    RECORD_FIGURE(prober, atomics.global_contended, atomic_rate(prober, false, 0));
    RECORD_FIGURE(prober, atomics.local, atomic_rate(prober, true, 1));
    RECORD_FIGURE(prober, atomics.local_contended, atomic_rate(prober, true, 0));
}

/* A launch's cost is typical, not a ceiling, so this is a median. */
static double launch_seconds(struct prober *prober, const struct probe *probe, bool back_to_back)
{
    struct timer_policy policy = {
        .budget_s = 0.03, .max_samples = 15, .warm = true, .back_to_back = back_to_back
    };
    struct timed timed = { .call = probe_bind(prober, probe, 0) };
    bool done = timed.call && timer_measure(prober->device, &timed, 1, &policy, &prober->error);
    device_release(prober->device, timed.call);
    if (done && !(timed.time.median > 0))
        return prober_refuse(prober, "a launch is too short for the device's clock");
    return done ? timed.time.median : NAN;
}

void measure_launch(struct prober *prober)
{
    struct probe probe = lone_item(prober, "empty");
    RECORD_FIGURE(prober, launch_s, launch_seconds(prober, &probe, false));
    RECORD_FIGURE(prober, launch.back_to_back_s, launch_seconds(prober, &probe, true));
    probe.growth = GROW_GROUPS;
    probe.groups = prober->units * 64;
    probe.turns = 1;
    probe.max_turns = 0;
    RECORD_FIGURE(prober, launch.groups_per_s, probe_rate(prober, &probe));
}

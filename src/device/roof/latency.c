/* What has to be waited for: memory, barriers, atomics and launches. */
#include <math.h>

#include "device/roof/stream.h"
#include "device/timer.h"

enum { NODE_WORDS = 32, HOPS = 4, LOCAL_STEP = 37, ATOMIC_WORDS = 65536 };

static unsigned small_group(const struct bench *bench)
{
    return bench->serial && bench->group > 64 ? 64 : bench->group;
}

static bool check_chase(struct bench *bench, const struct probe *probe)
{
    uint32_t node = 0, last = *(const uint32_t *)probe->context - 1;
    for (uint32_t hop = 0; hop < probe->turns * HOPS; hop++)
        node = (node * 1664525U + 1013904223U) & last;
    return bench_word_is(bench, bench->made.out, 0, node * NODE_WORDS);
}

static struct probe lone_item(struct bench *bench, const char *kernel)
{
    return (struct probe){ .program = bench_small(bench),
                           .kernel = kernel,
                           .groups = 1,
                           .group = 1,
                           .turns = 64,
                           .growth = GROW_TURNS,
                           .max_turns = MAX_TURNS };
}

static double chase_seconds(struct bench *bench, double bytes, bool cached)
{
    struct pool *pool = &bench->made.pool;
    if (!pool->count && !pool_ready(bench))
        return NAN;
    uint32_t nodes = (uint32_t)power_below(fmin(bytes, (double)pool->piece_bytes) / NODE_WORDS / 4);
    struct probe link = lone_item(bench, "link_nodes"), chase = lone_item(bench, "chase");
    link.data = chase.data = pool->pieces[0];
    link.group = bench->serial ? 1 : nodes < bench->group ? nodes : bench->group;
    link.groups = nodes / link.group;
    chase.check = check_chase;
    chase.context = &nodes;
    pool->clean = false;

    if (cached)
        chase.turns = (uint32_t)fmin(MAX_TURNS, 4.0 * nodes);

    /* Timing goes on from the check, which starts at node 0. Sizing must not have been there. */
    uint32_t start = nodes / 2 * NODE_WORDS;
    if (!probe_launch(bench, &link) ||
        !device_write(bench->device, bench->made.out, 0, &start, sizeof start, &bench->error))
        return NAN;
    return 1 / (probe_rate(bench, &chase) * HOPS);
}

static bool check_local_chase(struct bench *bench, const struct probe *probe)
{
    return bench_word_is(bench, bench->made.out, 0, probe->turns * HOPS * LOCAL_STEP % 256);
}

static bool check_barriers(struct bench *bench, const struct probe *probe)
{
    return bench_word_is(bench, bench->made.out, 0, probe->turns);
}

void measure_latency(struct bench *bench)
{
    bench_put(bench, "latency.dram_s", chase_seconds(bench, 512 << 20, false));
    if (!bench->full)
        return;
    size_t i;
    json_t *cache;
    json_array_foreach (get(bench->roof, "caches"), i, cache) {
        double reach = get_number(cache, "bytes") / (bench->serial ? bench->units : 1);
        put_number(cache, "latency_s", chase_seconds(bench, reach / 3, true));
    }

    struct probe probe = lone_item(bench, "chase_local");
    probe.args[probe.arg_count++] = LOCAL_STEP;
    probe.check = check_local_chase;
    bench_put(bench, "latency.local_s", 1 / (probe_rate(bench, &probe) * HOPS));

    probe = lone_item(bench, "barriers");
    probe.group = small_group(bench);
    probe.check = check_barriers;
    bench_put(bench, "latency.barrier_s", probe.group / (probe_rate(bench, &probe) * 2));
}

static bool check_global_count(struct bench *bench, const struct probe *probe)
{
    uint64_t items = probe->groups * probe->group, stride = probe->args[0];
    uint64_t sharers = stride ? (items * stride + ATOMIC_WORDS - 1) / ATOMIC_WORDS : items;
    return bench_word_is(bench, bench->made.out, 0, (uint32_t)(sharers * probe->turns));
}

static bool check_local_count(struct bench *bench, const struct probe *probe)
{
    return bench_word_is(bench, bench->made.out, 0,
                         probe->turns * (probe->args[0] ? 1 : probe->group));
}

static double atomic_rate(struct bench *bench, bool local, uint32_t stride)
{
    struct probe probe = { .program = bench_small(bench),
                           .kernel = local ? "count_local" : "count_global",
                           .groups = bench->units * 8,
                           .group = small_group(bench),
                           .turns = 1,
                           .args = { stride },
                           .arg_count = 1,
                           .growth = GROW_TURNS,
                           .check = local ? check_local_count : check_global_count };
    return probe_rate(bench, &probe);
}

void measure_atomics(struct bench *bench)
{
    bench_put(bench, "atomics.global", atomic_rate(bench, false, 1));
    bench_put(bench, "atomics.global_contended", atomic_rate(bench, false, 0));
    bench_put(bench, "atomics.local", atomic_rate(bench, true, 1));
    bench_put(bench, "atomics.local_contended", atomic_rate(bench, true, 0));
}

/* A launch's cost is typical, not a ceiling, so this is a median. */
static double launch_seconds(struct bench *bench, const struct probe *probe, bool back_to_back)
{
    struct timer_policy policy = {
        .budget_s = 0.03, .max_samples = 15, .warm = true, .back_to_back = back_to_back
    };
    struct timed timed = { .call = probe_bind(bench, probe, 0) };
    bool done = timed.call && timer_measure(bench->device, &timed, 1, &policy, &bench->error);
    device_release(bench->device, timed.call);
    if (done && !(timed.time.median > 0))
        done = fail(&bench->error, CLROOF_DRIVER, "a launch is too short for the device's clock");
    return done ? timed.time.median : NAN;
}

void measure_launch(struct bench *bench)
{
    struct probe probe = lone_item(bench, "empty");
    bench_put(bench, "launch_s", launch_seconds(bench, &probe, false));
    bench_put(bench, "launch.back_to_back_s", launch_seconds(bench, &probe, true));
    probe.growth = GROW_GROUPS;
    probe.groups = bench->units * 64;
    probe.turns = 1;
    probe.max_turns = 0;
    bench_put(bench, "launch.groups_per_s", probe_rate(bench, &probe));
}

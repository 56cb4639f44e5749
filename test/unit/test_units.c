/* The unit table, the waiting and the limiter, on a machine of round figures. */
#include <string.h>

#include "model/costs.h"
#include "model/limiter.h"
#include "model/waiting.h"
#include "unit.h"

/* In a second it does 100 simple instructions, 10 passes, or moves 100 bytes from DRAM. */
struct bench {
    struct arena arena;
    struct roof roof;
    struct target target;
    struct architecture model;
    struct machine machine;
    struct demand demand;
};

static void add_cache(struct bench *bench, double bytes, double bandwidth, double latency_s)
{
    struct roof_cache *cache = LIST_ADD(&bench->arena, &bench->roof.caches, BLANK(roof_cache));
    cache->bytes = bytes;
    cache->read = cache->bandwidth = bandwidth;
    cache->latency_s = latency_s;
    LIST_ADD(&bench->arena, &bench->target.caches,
             { bytes, .line_bytes = 128, .sector_bytes = 32, .ways = NAN, .units = 10 });
}

static void bench_start(struct bench *bench)
{
    *bench = (struct bench){
        .roof = BLANK(roof),
        .target = BLANK(target),
        .model = { .lanes = 32, .banks = 32, .bank_bytes = 4, .lockstep = true },
        .machine = { &bench->target, &bench->model, NAN },
        .demand = { .work = BLANK(work), BLANK(access_counts), BLANK(cache_traffic) },
    };
    bench->target.roof = &bench->roof;
    bench->target.compute_units = 10;
    bench->roof.type = DEVICE_GPU;
    bench->roof.flops.fp32 = 200;
    bench->roof.operations.fp64.multiply_add = 4;
    bench->roof.operations.int32.divide = 2;
    bench->roof.operations.fp32.latency_s = 2;
    bench->roof.bandwidth.local = 1280;
    bench->roof.bandwidth.dram = 100;
    bench->roof.latency.dram_s = 100;
    bench->roof.latency.local_s = bench->roof.latency.barrier_s = 5;
    add_cache(bench, 1 << 16, 1280, 10);
    add_cache(bench, 1 << 24, 640, 40);
    bench->roof.caches.items[1].write = 256;
    bench->roof.caches.items[1].scattered_reads = 10;
    bench->roof.caches.items[1].scattered_writes = 4;
}

/* The busiest unit, which must be `name`, and need `seconds`. */
static void expect(struct bench *bench, enum limiter name, const char *part, double seconds)
{
    unit_list units =
        units_of(&bench->machine, &bench->demand, &(line_demand_list){ 0 }, &bench->arena);
    units_rank(&units, NAN);
    ck_assert_str_eq(WORD(limiter, units.items->name), WORD(limiter, name));
    ck_assert_pstr_eq(units.items->part, part);
    ck_assert_double_eq_tol(units.items->least_s, seconds, 1e-9);
}

START_TEST(operations_count_at_their_cost)
{
    struct bench bench;
    bench_start(&bench);
    double *of = bench.demand.instructions.of;
    of[INSTRUCTION_FP32] = 300;
    expect(&bench, LIMITER_COMPUTE, "issue", 3);
    of[INSTRUCTION_INT32_DIVIDE] = 8;
    expect(&bench, LIMITER_COMPUTE, "integer division", 7);
    of[INSTRUCTION_FP64] = 40;
    expect(&bench, LIMITER_COMPUTE, "fp64", 10);
    bench.roof.operations.int32.bits = 10;
    of[INSTRUCTION_BITS] = 120;
    expect(&bench, LIMITER_COMPUTE, "bits and comparisons", 12);
    ck_assert(issue_cost(NULL, INSTRUCTION_INT64_DIVIDE) > 10 * issue_cost(NULL, INSTRUCTION_FP32));
    arena_free(&bench.arena);
}
END_TEST

START_TEST(a_scalar_kernel_pays_for_whole_vectors_on_a_cpu)
{
    struct bench bench;
    bench_start(&bench);
    bench.model.lockstep = false;
    bench.target.device = &(struct device_facts){ .float_width = 8 };
    bench.demand.instructions = (struct instructions){ { [INSTRUCTION_FP32] = 100 }, .whole = 100 };
    bench.machine.vector_width = 8;
    expect(&bench, LIMITER_COMPUTE, "issue", 1);
    bench.machine.vector_width = 1;
    expect(&bench, LIMITER_COMPUTE, "issue", 8);
    arena_free(&bench.arena);
}
END_TEST

START_TEST(scattered_sectors_cost_more_than_their_bytes)
{
    struct bench bench;
    bench_start(&bench);
    struct cache_traffic *traffic = &bench.demand.traffic;
    traffic->l2_read_bytes = 1280;
    traffic->l2_read_requests = 10;
    expect(&bench, LIMITER_L2, "loads", 2);
    traffic->l2_read_requests = 40;
    expect(&bench, LIMITER_L2, "loads", 4);
    traffic->l2_write_bytes = 1280;
    traffic->l2_write_requests = 10;
    expect(&bench, LIMITER_L2, "stores", 5);
    traffic->l2_write_requests = 40;
    expect(&bench, LIMITER_L2, "stores", 10);
    traffic->dram_read_bytes = traffic->dram_write_bytes = 320;
    expect(&bench, LIMITER_L2, "stores", 11);
    traffic->dram_write_bytes = 880;
    expect(&bench, LIMITER_DRAM, NULL, 12);
    arena_free(&bench.arena);
}
END_TEST

START_TEST(one_array_serves_local_memory_and_l1)
{
    struct bench bench;
    bench_start(&bench);
    bench.demand.access.local_load_passes = bench.demand.access.local_store_passes = 15;
    bench.demand.traffic.l1_passes = 10;
    expect(&bench, LIMITER_LOCAL, NULL, 3);
    bench.target.caches.items[0].holds_local = true;
    expect(&bench, LIMITER_LOCAL, NULL, 4);
    bench.demand.traffic.l1_passes = 50;
    expect(&bench, LIMITER_L1, NULL, 8);
    arena_free(&bench.arena);
}
END_TEST

START_TEST(a_unit_names_its_lines_unless_it_was_miscounted)
{
    struct bench bench;
    bench_start(&bench);
    line_demand_list lines = { 0 };
    static const double fp32[] = { 25, 5, 70 };
    for (int i = 0; i < (int)COUNT(fp32); i++)
        LIST_ADD(&bench.arena, &lines, { { "k.cl", i + 1 }, bench.demand })
            ->demand.instructions.of[INSTRUCTION_FP32] = fp32[i];
    bench.demand.instructions.of[INSTRUCTION_FP32] = 100;
    unit_list units = units_of(&bench.machine, &bench.demand, &lines, &bench.arena);
    ck_assert_uint_eq(units.items->lines.count, 2);
    ck_assert_int_eq(units.items->lines.items->place.line, 3);
    ck_assert_double_eq_tol(units.items->lines.items->share, 0.7, 1e-9);
    ck_assert(!units_drop_miscounted(&units, 0.7) && units.count == 1);
    ck_assert(units_drop_miscounted(&units, 0.6) && units.count == 0);
    arena_free(&bench.arena);
}
END_TEST

/* Each group makes nine trips. */
static struct waiting waiting_with(struct bench *bench, double groups, double resident)
{
    struct waiting_facts facts = {
        { .global = 9, .global_loads = 9, .instructions = bench->demand.instructions },
        &bench->demand.traffic,
        groups,
        .resident_groups = resident,
        .occupancy = resident / 16
    };
    return waiting_of(&bench->machine, &facts);
}

START_TEST(waiting_says_what_is_short)
{
    struct bench bench;
    bench_start(&bench);
    struct waiting few = waiting_with(&bench, 20, 16), crowded = waiting_with(&bench, 160, 4);
    ck_assert(few.shortage == SHORTAGE_ITEMS && crowded.shortage == SHORTAGE_OCCUPANCY);
    ck_assert_double_eq_tol(few.seconds, 1000, 1e-9);
    ck_assert_double_eq_tol(crowded.seconds, 4000, 1e-9);
    ck_assert(waiting_with(&bench, 160, 16).shortage == SHORTAGE_LOADS);

    bench.demand.traffic = (struct cache_traffic){ .l1_read_bytes = 1, .l2_read_bytes = 0.5 };
    ck_assert_double_eq_tol(waiting_with(&bench, 160, 16).seconds, 9 * (5 + 20) + 100, 1e-9);
    bench.demand.instructions.of[INSTRUCTION_FP32] = 1000;
    ck_assert(waiting_with(&bench, 160, 16).shortage == SHORTAGE_INSTRUCTIONS);
    bench.model.lockstep = false;
    ck_assert(isnan(waiting_with(&bench, 160, 16).seconds));
    arena_free(&bench.arena);
}
END_TEST

static const struct timings memory_bound = { 100, 100, 100, NAN, 10, NAN, 1 };
static const struct timings compute_bound = { 100, 100, 10, NAN, 100, NAN, 1 };

static const struct {
    const struct timings *times; /* NULL for a target */
    struct unit first, second;
    struct waiting waiting;
    const char *limiter, *bound, *words;
} cases[] = {
#define UNIT(name, percent)                                                                        \
    {                                                                                              \
        LIMITER_##name, NULL, percent, (percent) / 100.0                                           \
    }
    { &memory_bound, UNIT(L2, 62), UNIT(DRAM, 30), { 5, SHORTAGE_LOADS }, "l2", "memory", "62%" },
    { &memory_bound,
      UNIT(L2, 58),
      UNIT(DRAM, 9),
      { 42, SHORTAGE_ITEMS },
      "latency",
      "latency",
      "few work-items" },
    { &memory_bound, UNIT(L2, 52), UNIT(DRAM, 9), { 38, SHORTAGE_ITEMS }, "l2", "memory", "alone" },
    { &memory_bound,
      UNIT(DRAM, 48),
      UNIT(L2, 9),
      { 25, SHORTAGE_LOADS },
      "latency",
      "latency",
      "independent loads" },
    { &memory_bound,
      UNIT(L2, 30),
      UNIT(L1, 9),
      { 5, SHORTAGE_LOADS },
      "latency",
      "latency",
      "not known" },
    { &memory_bound, UNIT(L2, 85), UNIT(DRAM, 80), { 5, SHORTAGE_LOADS }, "dram", "memory", "80%" },
    { &memory_bound,
      UNIT(COMPUTE, 80),
      UNIT(L1, 71),
      { 5, SHORTAGE_LOADS },
      "l1",
      "memory",
      "71%" },
    { &memory_bound,
      UNIT(COMPUTE, 80),
      UNIT(L1, 69),
      { 5, SHORTAGE_LOADS },
      "compute",
      "compute",
      "disagree" },
    { &memory_bound, UNIT(COMPUTE, 80), UNIT(L2, 20), { NAN }, "l2", "memory", "alone" },
    { &compute_bound,
      UNIT(DRAM, 30),
      UNIT(COMPUTE, 20),
      { 5, SHORTAGE_LOADS },
      "compute",
      "compute",
      "alone" },
    { &compute_bound,
      UNIT(COMPUTE, 20),
      UNIT(L1, 9),
      { 50, SHORTAGE_OCCUPANCY },
      "latency",
      "latency",
      "waves" },
    { NULL,
      UNIT(LOCAL, 62),
      UNIT(DRAM, 9),
      { 80, SHORTAGE_LOADS },
      "local",
      "local-memory",
      "62%" },
    { NULL,
      UNIT(DRAM, 58),
      UNIT(L2, 9),
      { 80, SHORTAGE_OCCUPANCY },
      "latency",
      "latency",
      "waves" },
    { NULL,
      UNIT(DRAM, 30),
      UNIT(L2, 9),
      { 40, SHORTAGE_LOADS, 90 },
      "launch",
      "launch",
      "started" },
    { NULL,
      UNIT(DRAM, 0.5),
      UNIT(L2, 0.1),
      { 0.5, SHORTAGE_ITEMS },
      "launch",
      "launch",
      "any kernel" },
};

START_TEST(names_the_limiter)
{
    struct arena arena = { 0 };
    struct verdict_facts facts = BLANK(verdict_facts);
    facts.times = cases[_i].times ? *cases[_i].times : facts.times;
    facts.waiting = cases[_i].waiting;
    facts.launch_s = 1;
    unit_list units = { (struct unit[]){ cases[_i].first, cases[_i].second }, 2 };
    struct verdict verdict =
        (cases[_i].times ? verdict_measured : verdict_predicted)(&units, &facts, &arena);
    ck_assert_str_eq(WORD(limiter, verdict.limiter), cases[_i].limiter);
    ck_assert_str_eq(WORD(bound, verdict.bound), cases[_i].bound);
    ck_assert_msg(strstr(verdict.reason, cases[_i].words), "%s", verdict.reason);
    ck_assert((verdict.level == LEVEL_CACHE) ==
              (verdict.limiter == LIMITER_L1 || verdict.limiter == LIMITER_L2));
    arena_free(&arena);
}
END_TEST

START_TEST(timed_arithmetic_corrects_the_estimate)
{
    struct verdict_facts facts = BLANK(verdict_facts);
    facts.times = (struct timings){ 100, 100, 20, NAN, 100, NAN, 10 };
    facts.waiting = (struct waiting){ 60, SHORTAGE_ITEMS };
    unit_list units = { (struct unit[]){ UNIT(DRAM, 40), UNIT(COMPUTE, 30) }, 2 };
    units_correct(&units, &facts);
    ck_assert(units.items->name == LIMITER_DRAM);
    facts.waiting.shortage = SHORTAGE_INSTRUCTIONS;
    units_correct(&units, &facts);
    ck_assert_str_eq(units.items->part, "as timed");
    ck_assert_double_eq_tol(units.items->share, 0.8, 1e-9);

    facts.times = (struct timings){ 100, 100, 100, NAN, 50, NAN, 10 };
    units.items->part = "issue";
    units_correct(&units, &facts);
    ck_assert_double_eq_tol(units.items->share, 0.8, 1e-9);
    units.items->part = "integer division";
    units_correct(&units, &facts);
    ck_assert_double_eq_tol(units.items->share, 0.5, 1e-9);
}
END_TEST

START_TEST(an_estimate_that_the_control_beats_names_no_limiter_on_a_cpu)
{
    struct arena arena = { 0 };
    struct verdict_facts facts = BLANK(verdict_facts);
    unit_list units = { (struct unit[]){ UNIT(COMPUTE, 80), UNIT(L2, 30) }, 2 };
    facts.times = (struct timings){ 100, 50, 45, 45, 28, 5, 5 };
    ck_assert(verdict_measured(&units, &facts, &arena).bound == BOUND_UNKNOWN);
    facts.times.control = 200;
    ck_assert(verdict_measured(&units, &facts, &arena).limiter == LIMITER_COMPUTE);
    arena_free(&arena);
}
END_TEST

START_TEST(a_cpu_verdict_says_whether_it_was_vectorised)
{
    struct arena arena = { 0 };
    struct verdict_facts facts = BLANK(verdict_facts);
    facts.times = compute_bound;
    facts.vector_width = 1;
    ck_assert(strstr(verdict_measured(&(unit_list){ 0 }, &facts, &arena).reason, "not vectorised"));
    facts.vector_width = 8;
    ck_assert(strstr(verdict_measured(&(unit_list){ 0 }, &facts, &arena).reason, "vectors of 8"));
    arena_free(&arena);
}
END_TEST

START_TEST(the_predicted_time_follows_the_longest_term)
{
    unit_list units = { (struct unit[]){ UNIT(DRAM, 30), UNIT(L2, 1) }, 2 };
    struct waiting none = BLANK(waiting), some = { 40, SHORTAGE_LOADS, NAN };
    ck_assert_double_eq_tol(predicted_seconds(&units, &none, NAN), 30, 0.001);
    ck_assert_double_eq_tol(predicted_seconds(&units, &some, 2), 52, 0.001);
    some.dispatch_s = 70;
    ck_assert_double_eq_tol(predicted_seconds(&units, &some, 2), 72, 0.001);
    ck_assert(isnan(predicted_seconds(&(unit_list){ 0 }, &some, 2)));
}
END_TEST

void add_tests(TCase *tests)
{
    tcase_add_test(tests, operations_count_at_their_cost);
    tcase_add_test(tests, a_scalar_kernel_pays_for_whole_vectors_on_a_cpu);
    tcase_add_test(tests, scattered_sectors_cost_more_than_their_bytes);
    tcase_add_test(tests, one_array_serves_local_memory_and_l1);
    tcase_add_test(tests, a_unit_names_its_lines_unless_it_was_miscounted);
    tcase_add_test(tests, waiting_says_what_is_short);
    tcase_add_loop_test(tests, names_the_limiter, 0, COUNT(cases));
    tcase_add_test(tests, timed_arithmetic_corrects_the_estimate);
    tcase_add_test(tests, an_estimate_that_the_control_beats_names_no_limiter_on_a_cpu);
    tcase_add_test(tests, a_cpu_verdict_says_whether_it_was_vectorised);
    tcase_add_test(tests, the_predicted_time_follows_the_longest_term);
}

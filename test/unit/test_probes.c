/* Single probes on real drivers. test/e2e/test_roof.py measures whole roofs. */
#include <math.h>
#include <string.h>

#include "device/roof/stream.h"
#include "device/roof/tables.h"
#include "drivers.h"
#include "unit.h"

static struct bench bench_open(bool serial)
{
    struct bench bench = {
        .roof = json_object(), .serial = serial, .units = 1, .group = 16, .width = 4
    };
    bench.device = device_open(NULL, &bench.error);
    ck_assert_msg(bench.device, "%s", bench.error.message);
    bench.facts = device_facts_json(bench.device);
    return bench;
}

static void bench_close(struct bench *bench)
{
    json_decref(bench->roof);
    device_close(bench->device);
}

static double rate_of(struct bench *bench, enum number number, enum step step)
{
    struct chains chains = { "rate", number, step, 1, 2, bench->serial ? 1 : bench->group };
    chains_measure(bench, &chains, 1, true);
    return chains.rate;
}

START_TEST(wrong_output_gives_no_figure)
{
    use_fake("corrupt-reads");
    struct bench bench = bench_open(true);
    ck_assert_double_nan(rate_of(&bench, FP32, STEP_PLAIN));
    ck_assert(json_is_null(get(bench.roof, "operations.fp32.rate")));
    ck_assert(strstr(bench_reason(&bench, "operations.fp32.rate"), "differs from the host's"));
    bench_close(&bench);
}
END_TEST

START_TEST(a_probe_that_does_not_build_spares_the_others)
{
    use_pocl();
    struct bench bench = bench_open(true);
    struct chains list[] = { { "bad", INT32, STEP_SIN, 1, 1, 1 },
                             { "good", INT32, STEP_SUMS, 1, 1, 1 } };
    chains_measure(&bench, list, COUNT(list), true);
    ck_assert(strstr(bench_reason(&bench, "operations.int32.bad"), "does not build"));
    ck_assert_double_gt(get_number(bench.roof, "operations.int32.good"), 0);
    bench_close(&bench);
}
END_TEST

START_TEST(a_gpus_forms_of_the_probes_compute_what_the_host_does)
{
    use_fake("type=4 max-alloc=8388608");
    struct bench bench = bench_open(false);
    ck_assert_msg(rate_of(&bench, FP32, STEP_MIXED) > 0, "%s", bench.error.message);
    struct table table = table_open(&bench, true, 1, 4096);
    ck_assert_msg(table_bandwidth(&bench, &table, 3) > 0, "%s", bench.error.message);
    table_close(&bench, &table);

    struct pass passes[MAX_PASSES];
    size_t count = stream_passes(&bench, passes);
    ck_assert_msg(pool_ready(&bench), "%s", bench.error.message);
    ck_assert_msg(stream_pool(&bench, STREAM_TRIAD, passes[count - 1]) > 0, "%s",
                  bench.error.message);
    bench_close(&bench);
}
END_TEST

START_TEST(the_pool_is_neither_zeros_nor_a_ramp)
{
    use_fake("max-alloc=4194304");
    struct bench bench = bench_open(true);
    ck_assert_msg(pool_ready(&bench), "%s", bench.error.message);
    const struct pool *pool = &bench.made.pool;
    ck_assert_uint_eq(pool->count, MAX_PIECES);
    uint32_t words[1025];
    ck_assert(device_read(bench.device, pool->pieces[pool->count - 1],
                          pool->piece_bytes - sizeof words, words, sizeof words, &bench.error));

    /* In random data, each bit of the step from one word to the next is set half the time. */
    for (int bit = 0; bit < 32; bit++) {
        int set = 0;
        for (size_t i = 1; i < COUNT(words); i++)
            set += (int)((words[i] - words[i - 1]) >> bit & 1);
        ck_assert_msg(set > 400 && set < 624, "bit %d is set %d times in 1024", bit, set);
    }
    bench_close(&bench);
}
END_TEST

START_TEST(a_limit_of_exactly_4_gib_is_not_zero)
{
    use_fake("max-alloc=4294967296 cache-bytes=65536");
    struct bench bench = bench_open(true);
    ck_assert_msg(pool_ready(&bench), "%s", bench.error.message);
    ck_assert_uint_eq(bench.made.pool.count, 1);
    ck_assert_uint_ge(bench.made.pool.piece_bytes, 128 << 20);
    bench_close(&bench);
}
END_TEST

START_TEST(probes_fit_rusticls_loop_limit)
{
    use_rusticl();
    struct bench bench = bench_open(true);
    ck_assert_msg(rate_of(&bench, INT32, STEP_DEPENDENT) > 0, "%s", bench.error.message);
    bench_close(&bench);
}
END_TEST

void add_tests(TCase *tests)
{
    tcase_add_test(tests, wrong_output_gives_no_figure);
    tcase_add_test(tests, a_probe_that_does_not_build_spares_the_others);
    tcase_add_test(tests, a_gpus_forms_of_the_probes_compute_what_the_host_does);
    tcase_add_test(tests, the_pool_is_neither_zeros_nor_a_ramp);
    tcase_add_test(tests, a_limit_of_exactly_4_gib_is_not_zero);
    tcase_add_test(tests, probes_fit_rusticls_loop_limit);
}

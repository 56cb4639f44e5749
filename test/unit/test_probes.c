/* Single probes on real drivers. test/e2e/test_roof.py measures whole roofs. */
#include <math.h>
#include <string.h>

#include "base/json.h"
#include "device/roof/geometry.h"
#include "device/roof/latency.h"
#include "device/roof/stream.h"
#include "device/roof/tables.h"
#include "device/roof/transfers.h"
#include "drivers.h"
#include "unit.h"

static struct prober prober_open(bool serial)
{
    static struct arena arena;
    struct prober prober = { .roof = RECORD_NEW(&arena, roof),
                             .arena = &arena,
                             .serial = serial,
                             .units = 1,
                             .group = 16,
                             .width = 4 };
    prober.device = device_open(NULL, &prober.error);
    ck_assert_msg(prober.device, "%s", prober.error.message);
    prober.facts = device_facts(prober.device);
    return prober;
}

static void prober_close(struct prober *prober)
{
    arena_free(prober->arena);
    device_close(prober->device);
}

static double rate_of(struct prober *prober, enum number number, enum link link)
{
    struct chains chains = { number, link, 1, 2, prober->serial ? 1 : prober->group };
    chains_measure(prober, &chains, 1, true);
    return chains.rate;
}

START_TEST(wrong_output_gives_no_figure)
{
    use_fake("corrupt-reads");
    struct prober prober = prober_open(true);
    ck_assert_double_nan(rate_of(&prober, FP32, LINK_PLAIN));
    ck_assert_double_nan(prober.roof->operations.fp32.multiply_add);
    ck_assert(
        strstr(prober_reason(&prober, "operations.fp32.multiply_add"), "differs from the host's"));
    prober_close(&prober);
}
END_TEST

START_TEST(a_probe_that_does_not_build_spares_the_others)
{
    use_pocl();
    struct prober prober = prober_open(true);
    struct chains list[] = { { INT32, LINK_SIN, 1, 1, 1 }, { INT32, LINK_SUMS, 1, 1, 1 } };
    chains_measure(&prober, list, COUNT(list), true);
    ck_assert(strstr(prober_reason(&prober, "operations.int32.sin"), "does not build"));
    ck_assert_double_gt(prober.roof->operations.int32.add, 0);
    prober_close(&prober);
}
END_TEST

START_TEST(a_rehearsal_launches_the_probes_on_little_memory)
{
    use_pocl();
    struct prober prober = prober_open(true);
    prober.rehearsing = true;
    ck_assert(pool_ready(&prober));
    ck_assert_uint_le(prober.made.pool.count * prober.made.pool.piece_bytes, 16 << 20);
    ck_assert_double_finite(stream_pool(&prober, STREAM_UPDATE, 0));
    ck_assert(!prober_word_is(&prober, prober.made.pool.pieces[0], 0, scrambled_word(0)));
    ck_assert(!device_clock(prober.device)->checked);
    prober_close(&prober);
}
END_TEST

START_TEST(a_figure_that_failed_is_saved_as_null)
{
    use_fake("fail-builds");
    struct prober prober = prober_open(true);
    prober.roof->full = true;
    LIST_ADD(prober.arena, &prober.roof->caches, { "L1", 4096, 1, 1, NAN });
    rate_of(&prober, FP64, LINK_SQRT);
    prober.roof->operations.fp64.add = 1;
    measure_latency(&prober);
    measure_atomics(&prober);

    json_auto_t *saved =
        RECORD_WRITE(roof, RECORD_COPY(prober.arena, roof, prober_finish(&prober)));
    const char *tried[] = { "operations.fp64.sqrt", "caches.0.latency_s", "latency.local_s",
                            "latency.barrier_s", "atomics.local" };
    for (size_t i = 0; i < COUNT(tried); i++)
        ck_assert_msg(json_is_null(json_at(saved, tried[i])), "%s", tried[i]);
    ck_assert_ptr_null(json_at(saved, "operations.fp64.exp"));
    ck_assert_ptr_null(json_at(saved, "operations.fp16"));
    prober_close(&prober);
}
END_TEST

START_TEST(a_gpus_forms_of_the_probes_compute_what_the_host_does)
{
    use_fake("type=4 max-alloc=8388608");
    struct prober prober = prober_open(false);
    ck_assert_msg(rate_of(&prober, FP32, LINK_MIXED) > 0, "%s", prober.error.message);
    struct small_table table = table_open(&prober, TABLE_LOCAL, 1, 4096);
    ck_assert_msg(table_bandwidth(&prober, &table, 3) > 0, "%s", prober.error.message);

    ck_assert_msg(pool_ready(&prober), "%s", prober.error.message);
    ck_assert_msg(stream_pool(&prober, STREAM_TRIAD, stream_pass_count(&prober) - 1) > 0, "%s",
                  prober.error.message);
    prober_close(&prober);
}
END_TEST

START_TEST(probes_shrink_to_their_kernels_group_limit)
{
    use_fake("as=mali kernel-group=12 global-bytes=67108864 reset-ms=60000");
    struct prober prober = prober_open(false);
    ck_assert_msg(rate_of(&prober, FP32, LINK_ACCUMULATE) > 0, "%s", prober.error.message);
    ck_assert_msg(pool_ready(&prober), "%s", prober.error.message);
    ck_assert_msg(stream_pool(&prober, STREAM_READ, 0) > 0, "%s", prober.error.message);
    ck_assert_msg(stream_again(&prober, STREAM_READ, 8192, NULL) > 0, "%s", prober.error.message);
    measure_transfers(&prober);
    measure_latency(&prober);
    ck_assert_msg(!prober.roof->skipped.count, "%s", prober.roof->skipped.items->value);
    prober_close(&prober);
}
END_TEST

/* With these times the rate levels off at 1024 groups, or with the dearer ones at 64. */
static const struct {
    const char *faults;
    unsigned units;
} sizes[] = {
    { "as=clvk group-ns=1000", 1024 },         { "as=rusticl-adreno group-ns=16000", 64 },
    { "as=mali units=1 group-ns=1000", 1024 }, { "as=rocm-cdna3 group-ns=1000", 304 },
    { "as=intel-arc group-ns=16000", 32 },
};

START_TEST(probes_go_by_the_drivers_units_only_if_the_rate_levels_off_near_them)
{
    g_autofree char *faults =
        g_strconcat(sizes[_i].faults, " event-ns=400000 reset-ms=60000", NULL);
    use_fake(faults);
    struct prober prober = prober_open(false);
    measure_units(&prober);
    ck_assert_uint_eq(prober.units, sizes[_i].units);
    prober_close(&prober);
}
END_TEST

START_TEST(the_pool_is_neither_zeros_nor_a_ramp)
{
    use_fake("max-alloc=4194304");
    struct prober prober = prober_open(true);
    ck_assert_msg(pool_ready(&prober), "%s", prober.error.message);
    const struct pool *pool = &prober.made.pool;
    ck_assert_uint_eq(pool->count, MAX_PIECES);
    uint32_t words[1025];
    ck_assert(device_read(prober.device, pool->pieces[pool->count - 1],
                          pool->piece_bytes - sizeof words, words, sizeof words, &prober.error));

    /* In random data, each bit of the step from one word to the next is set half the time. */
    for (int bit = 0; bit < 32; bit++) {
        int set = 0;
        for (size_t i = 1; i < COUNT(words); i++)
            set += (int)((words[i] - words[i - 1]) >> bit & 1);
        ck_assert_msg(set > 400 && set < 624, "bit %d is set %d times in 1024", bit, set);
    }
    prober_close(&prober);
}
END_TEST

START_TEST(a_limit_of_exactly_4_gib_is_not_zero)
{
    use_fake("max-alloc=4294967296 cache-bytes=65536");
    struct prober prober = prober_open(true);
    ck_assert_msg(pool_ready(&prober), "%s", prober.error.message);
    ck_assert_uint_eq(prober.made.pool.count, 1);
    ck_assert_uint_ge(prober.made.pool.piece_bytes, 128 << 20);
    prober_close(&prober);
}
END_TEST

START_TEST(probes_fit_rusticls_loop_limit)
{
    use_rusticl();
    struct prober prober = prober_open(true);
    ck_assert_msg(rate_of(&prober, INT32, LINK_DEPENDENT) > 0, "%s", prober.error.message);
    prober_close(&prober);
}
END_TEST

void add_tests(TCase *tests)
{
    tcase_add_test(tests, wrong_output_gives_no_figure);
    tcase_add_test(tests, a_probe_that_does_not_build_spares_the_others);
    tcase_add_test(tests, a_rehearsal_launches_the_probes_on_little_memory);
    tcase_add_test(tests, a_figure_that_failed_is_saved_as_null);
    tcase_add_test(tests, a_gpus_forms_of_the_probes_compute_what_the_host_does);
    tcase_add_test(tests, probes_shrink_to_their_kernels_group_limit);
    tcase_add_loop_test(tests, probes_go_by_the_drivers_units_only_if_the_rate_levels_off_near_them,
                        0, COUNT(sizes));
    tcase_add_test(tests, the_pool_is_neither_zeros_nor_a_ramp);
    tcase_add_test(tests, a_limit_of_exactly_4_gib_is_not_zero);
    tcase_add_test(tests, probes_fit_rusticls_loop_limit);
}

/* The device layer against real drivers and the fake one. */
#include <math.h>
#include <string.h>

#include "base/child.h"
#include "base/clock.h"
#include "device/timer.h"
#include "drivers.h"
#include "launch/signature.h"
#include "unit.h"

#define MUST(done) ck_assert_msg(done, "%s", rig.error.message)

enum { ITEMS = 64 };

static const char source[] =
    "kernel void work(global uint *data, uint steps, ulong far) {\n"
    "    uint x = data[get_global_id(0)];\n"
    "    for (uint i = 0; i < steps; i++) x = (x ^ (x >> 7)) * 2654435761u + i;\n"
    "    data[get_global_id(0) + far] = x + 1;\n"
    "    while (steps == 1) ((volatile global uint *)data)[0]++;\n"
    "}\n";

static struct {
    clroof_error error;
    struct device *device;
    handle program, data;
} rig;

static void build(void)
{
    MUST(rig.program =
             device_build(rig.device, "work.cl", source, "-cl-kernel-arg-info", &rig.error));
    MUST(rig.data = device_buffer(rig.device, ITEMS * sizeof(uint32_t), &rig.error));
    MUST(device_zero(rig.device, rig.data, &rig.error));
}

static void start(double timeout_s)
{
    MUST(rig.device = device_open(&(clroof_options){ .timeout_s = timeout_s }, &rig.error));
    build();
}

/* One step never ends. */
static handle bind(uint32_t steps, uint64_t far, uint64_t local)
{
    struct call_arg args[] = { ARG_OBJECT(rig.data), ARG_VALUE(steps), ARG_VALUE(far) };
    struct call call = { rig.program, "work", { 1, { ITEMS }, { local }, { 0 } }, args, 3 };
    return device_bind(rig.device, &call, &rig.error);
}

static uint32_t last_value(void)
{
    uint32_t value = 0;
    MUST(device_read(rig.device, rig.data, (ITEMS - 1) * sizeof value, &value, sizeof value,
                     &rig.error));
    return value;
}

static struct timed measure(uint32_t steps)
{
    struct timed item = { .call = bind(steps, 0, 8) };
    MUST(timer_measure(rig.device, &item, 1, &(struct timer_policy){ .budget_s = 0.05 },
                       &rig.error));
    return item;
}

static void expect_failure(handle call, clroof_status status, const char *words)
{
    ck_assert(!call || !device_launch(rig.device, call, 1, &rig.error));
    MUST(rig.error.status == status && strstr(rig.error.message, words));
}

START_TEST(builds_binds_and_launches)
{
    use_pocl();
    start(0);
    struct arena arena = { 0 };
    struct signature signature;
    MUST(
        device_signature(rig.device, rig.program, NULL, "work.cl", &signature, &arena, &rig.error));
    ck_assert_str_eq(signature.params[1].name, "steps");
    ck_assert_int_eq(signature.params[0].kind, PARAM_GLOBAL);
    arena_free(&arena);
    MUST(device_launch(rig.device, bind(0, 0, 8), 1, &rig.error));
    ck_assert_uint_eq(last_value(), 1);

    expect_failure(bind(0, 0, 24), CLROOF_INPUT, "24 does not divide the global size 64");
    expect_failure(bind(0, 0, 1 << 20), CLROOF_INPUT, "above the device's limit");
    ck_assert(!device_build(rig.device, "bad.cl", "kernel void k() { oops; }", "", &rig.error));
    MUST(rig.error.status == CLROOF_COMPILE && strstr(rig.error.message, "oops"));
    device_close(rig.device);
}
END_TEST

START_TEST(moves_more_than_one_window)
{
    use_pocl();
    MUST(rig.device = device_open(NULL, &rig.error));
    enum { WORDS = (9 << 20) / 4 + 1 };
    static uint32_t sent[WORDS], received[WORDS];
    for (uint32_t i = 0; i < WORDS; i++)
        sent[i] = i * 2654435761U;
    struct copy copy = { device_buffer(rig.device, sizeof sent, &rig.error),
                         device_buffer(rig.device, sizeof sent, &rig.error) };
    MUST(device_write(rig.device, copy.from, 0, sent, sizeof sent, &rig.error));
    MUST(device_copy(rig.device, copy, &rig.error));
    MUST(device_read(rig.device, copy.to, 0, received, sizeof received, &rig.error));
    ck_assert(memcmp(sent, received, sizeof sent) == 0);
    device_close(rig.device);
}
END_TEST

START_TEST(survives_a_crash_and_a_hang)
{
    use_pocl();
    start(0.5);
    expect_failure(bind(0, 1ULL << 44, 8), CLROOF_CRASH, "Segmentation fault");
    ck_assert(!device_alive(rig.device));
    MUST(device_restart(rig.device, &rig.error));
    build();
    expect_failure(bind(1, 0, 8), CLROOF_TIMEOUT, "0.5 s");
    ck_assert(!device_alive(rig.device));
    MUST(device_restart(rig.device, &rig.error));
    build();
    MUST(device_launch(rig.device, bind(0, 0, 8), 10, &rig.error));
    ck_assert_uint_eq(last_value(), 1);
    device_close(rig.device);
}
END_TEST

START_TEST(restores_inputs_before_every_launch)
{
    use_pocl();
    start(0);
    struct copy restore = { device_buffer(rig.device, ITEMS * 4, &rig.error), rig.data };
    MUST(device_zero(rig.device, restore.from, &rig.error));
    struct timed item = { .call = bind(0, 0, 8) };
    struct timer_policy policy = {
        .budget_s = 0.05, .restore = &restore, .restore_count = 1, .evict_bytes = 1 << 16
    };
    MUST(timer_measure(rig.device, &item, 1, &policy, &rig.error));
    ck_assert_uint_ge(item.sample_count, 3);
    ck_assert_uint_eq(last_value(), 1);
    ck_assert_pstr_eq(timer_doubt(rig.device), NULL);
    device_close(rig.device);
}
END_TEST

/* 64 items of 50,000 dependent steps take no less on any CPU, so a false clock would show. */
static void expect_true_time_by_host(void)
{
    start(0);
    struct timed item = measure(50000);
    ck_assert_ptr_nonnull(timer_doubt(rig.device));
    ck_assert_double_gt(item.time.least, 3e-5);
    for (size_t i = 0; i < item.sample_count; i++)
        ck_assert(isfinite(item.samples[i]));
    device_close(rig.device);
}

static const char *const false_clocks[] = { "clock-divide=42", "clock-divide=0.5", "backwards",
                                            "backwards-after=2", "no-profiling" };

START_TEST(a_false_clock_gives_way_to_the_hosts)
{
    use_fake(false_clocks[_i]);
    expect_true_time_by_host();
}
END_TEST

/* Releases after 22.3 have true events, so either clock may be right. */
START_TEST(rusticl_gives_true_times)
{
    use_rusticl();
    start(0);
    ck_assert_double_gt(measure(50000).time.least, 3e-5);
    if (g_str_has_prefix(device_facts(rig.device)->driver, "22."))
        ck_assert_ptr_nonnull(timer_doubt(rig.device));
    device_close(rig.device);
}
END_TEST

START_TEST(a_busy_host_does_not_discredit_true_events)
{
    use_fake("late-ms=25");
    start(0);
    measure(0);
    ck_assert_pstr_eq(timer_doubt(rig.device), NULL);
    device_close(rig.device);
}
END_TEST

START_TEST(the_resolution_is_no_multiplier)
{
    use_fake("resolution-ns=80 event-ns=8000");
    start(0);
    struct timed item = measure(0);
    ck_assert_double_eq_tol(item.time.median, 8e-6, 1e-12);
    ck_assert_uint_gt(item.batch, 1);
    device_close(rig.device);
}
END_TEST

START_TEST(a_launch_between_two_ticks_still_takes_time)
{
    use_fake("event-ns=0");
    start(0);
    ck_assert_double_gt(measure(0).time.least, 0);
    device_close(rig.device);
}
END_TEST

/* PoCL compiles at the first launch of each local size. It never ends here, so it caches nothing.
 */
START_TEST(a_long_compile_is_not_taken_for_an_endless_kernel)
{
    use_pocl();
    start(0);
    json_t *request =
        json_pack("{si sf sf}", "call", bind(0, 0, 2), "timeout_s", 1e-3, "compile_s", 1e-3);
    ck_assert(!child_call(device_worker(rig.device), "launch", request, 60, "it", &rig.error));
    MUST(device_was_compiling(&rig.error));
    device_close(rig.device);
}
END_TEST

START_TEST(a_driver_that_hangs_follows_the_timeout)
{
    use_fake("hang-flush type=4");
    start(0.1);
    double started = clock_now();
    expect_failure(bind(0, 0, 8), CLROOF_TIMEOUT, "did not end");
    ck_assert_double_lt(clock_now() - started, 30);
    device_close(rig.device);
}
END_TEST

void add_tests(TCase *tests)
{
    tcase_add_test(tests, builds_binds_and_launches);
    tcase_add_test(tests, moves_more_than_one_window);
    tcase_add_test(tests, survives_a_crash_and_a_hang);
    tcase_add_test(tests, restores_inputs_before_every_launch);
    tcase_add_loop_test(tests, a_false_clock_gives_way_to_the_hosts, 0, COUNT(false_clocks));
    tcase_add_test(tests, rusticl_gives_true_times);
    tcase_add_test(tests, a_busy_host_does_not_discredit_true_events);
    tcase_add_test(tests, the_resolution_is_no_multiplier);
    tcase_add_test(tests, a_launch_between_two_ticks_still_takes_time);
    tcase_add_test(tests, a_long_compile_is_not_taken_for_an_endless_kernel);
    tcase_add_test(tests, a_driver_that_hangs_follows_the_timeout);
}

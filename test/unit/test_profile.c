#include "capture/table.h"
#include "command/profile/advice.h"
#include "unit.h"

struct scene {
    struct tally tally;
    double parts[PART_COUNT], write_peak;
};

static struct scene quiet_second(void)
{
    return (struct scene){ .tally.kinds[EVENT_KERNEL] = { 1000, .seconds = 0.9 },
                           .parts = { [PART_KERNELS] = 0.9, [PART_HOST] = 0.1 },
                           .write_peak = 10e9 };
}

/* `expected` is the verdict and then the rules, in order. Returns the first speed-up. */
static double check_judgement(const struct scene *scene, const char *expected)
{
    struct arena arena = { 0 };
    struct application application = { .wall_s = 1 };
    memcpy(application.time.part_s, scene->parts, sizeof scene->parts);
    LIST_ADD(&arena, &application.transfers, { EVENT_WRITE, .peak = scene->write_peak });
    advise(&scene->tally, &application, &arena);
    const char *found = WORD(time_part, application.verdict.bound);
    LIST_EACH (finding, &application.findings)
        found = arena_printf(&arena, "%s %s", found, finding->rule);
    ck_assert_str_eq(found, expected);
    double speedup = application.findings.count ? application.findings.items[0].speedup : NAN;
    arena_free(&arena);
    return speedup;
}

START_TEST(a_busy_device_needs_no_advice)
{
    struct scene scene = quiet_second();
    scene.tally.kinds[EVENT_WAIT].count = 1000;
    check_judgement(&scene, "kernels");
}
END_TEST

START_TEST(short_kernels_and_waits_are_told_apart)
{
    struct scene scene = quiet_second();
    scene.parts[PART_KERNELS] = 0.15;
    scene.parts[PART_LAUNCHES] = 0.75;
    ck_assert_double_eq_tol(check_judgement(&scene, "launches short-kernels"), 4, 1e-9);
    scene.tally.kinds[EVENT_WAIT].count = 1000;
    check_judgement(&scene, "launches short-kernels frequent-waits");
}
END_TEST

START_TEST(transfers_behind_kernels_gain_nothing)
{
    struct scene scene = quiet_second();
    scene.tally.large[EVENT_WRITE] = scene.tally.unchanged =
        (struct amount){ 10, 1000000000, 1000000000, 0.6 };
    ck_assert_double_eq(check_judgement(&scene, "kernels repeated-upload"), 1);
    scene.parts[PART_KERNELS] = 0.3;
    scene.parts[PART_TRANSFERS] = 0.6;
    ck_assert_double_eq_tol(check_judgement(&scene, "transfers repeated-upload slow-transfers"),
                            2.5, 1e-9);
    scene.write_peak = NAN;
    check_judgement(&scene, "transfers repeated-upload");
}
END_TEST

START_TEST(findings_come_by_gain)
{
    struct scene scene = quiet_second();
    scene.parts[PART_KERNELS] = 0.2;
    scene.parts[PART_TRANSFERS] = 0.1;
    scene.parts[PART_BUILDS] = 0.6;
    scene.tally.rebuilt = (struct amount){ 3, .seconds = 0.4 };
    scene.tally.small = (struct amount){ 5000, 20000, 20000, 0.1 };
    check_judgement(&scene, "builds slow-builds repeated-build small-transfers");
}
END_TEST

START_TEST(a_clock_must_keep_pace_with_the_host)
{
    static const uint64_t divisors[] = { 1, 42 };
    struct queue_clock clock = { 0 };
    for (uint64_t i = 1; i <= 10; i++) {
        uint64_t host = i * 100000000, device = (host + 7000) / divisors[_i];
        queue_clock_observe(&clock, &(struct command_record){ .entered = host,
                                                              .left = host + 9000,
                                                              .queued = device,
                                                              .start = device + 50,
                                                              .end = device + 900 });
    }
    bool untrusted = !queue_clock_is_sound(&clock);
    ck_assert_int_eq(untrusted, divisors[_i] != 1);
    ck_assert(untrusted || clock.offset == -7000);
}
END_TEST

START_TEST(a_table_survives_removals)
{
    static char values[1000];
    struct table table = { 0 };
    for (uint64_t i = 0; i < COUNT(values); i++)
        ck_assert(table_put(&table, random_at(1, i), &values[i]));
    for (uint64_t i = 0; i < COUNT(values); i += 2)
        ck_assert_ptr_eq(table_take(&table, random_at(1, i)), &values[i]);
    for (uint64_t i = 0; i < COUNT(values); i++)
        ck_assert_ptr_eq(table_get(&table, random_at(1, i)), i % 2 ? &values[i] : NULL);
    ck_assert_ptr_null(table_get(&table, 0));
    free(table.slots);
}
END_TEST

START_TEST(every_bit_changes_a_hash)
{
    unsigned char bytes[100] = { 0 };
    uint64_t plain = hash_bytes(0, bytes, sizeof bytes);
    for (size_t bit = 0; bit < 8 * sizeof bytes; bit++) {
        bytes[bit / 8] = (unsigned char)(1U << bit % 8);
        ck_assert_uint_ne(hash_bytes(0, bytes, sizeof bytes), plain);
        bytes[bit / 8] = 0;
    }
}
END_TEST

void add_tests(TCase *tests)
{
    tcase_add_test(tests, a_busy_device_needs_no_advice);
    tcase_add_test(tests, short_kernels_and_waits_are_told_apart);
    tcase_add_test(tests, transfers_behind_kernels_gain_nothing);
    tcase_add_test(tests, findings_come_by_gain);
    tcase_add_loop_test(tests, a_clock_must_keep_pace_with_the_host, 0, 2);
    tcase_add_test(tests, a_table_survives_removals);
    tcase_add_test(tests, every_bit_changes_a_hash);
}

/* A sweep's space, its searches and its ranks, without a device. */
#include <math.h>

#include "command/sweep/search.h"
#include "model/rank.h"
#include "unit.h"

static struct arena arena;

static clroof_launch *cube(struct search_space *space, const char *condition)
{
    clroof_error error;
    json_t *values = json_array();
    for (int i = 0; i < 10; i++)
        json_array_append_new(values, json_integer(i));
    json_auto_t *contents =
        json_pack("{ss s{sO sO sO so} s[s]}", "source", "k.cl", "params", "A", values, "B", values,
                  "C", values, "D", values, "where", condition);
    clroof_launch *launch = launch_from_json(contents, ".", &error);
    ck_assert_msg(launch && space_init(space, launch, &arena, &error), "%s", error.message);
    return launch;
}

START_TEST(shards_cover_the_space_once)
{
    struct search_space space;
    clroof_launch *launch = cube(&space, "8 % A == 0");
    unsigned char visits[10000] = { 0 };
    for (unsigned shard = 0; shard < 3; shard++) {
        struct search search = { &space, _i ? SEARCH_RANDOM : SEARCH_ALL, 7, UINT64_MAX, shard, 3 };
        search_start(&search);
        size_t count = 0;
        for (uint64_t index; search_next(&search, &index); count++)
            visits[index]++;
        ck_assert_uint_eq(count, shard ? 1333 : 1334);
        search_free(&search);
    }
    for (size_t i = 0; i < COUNT(visits); i++)
        ck_assert_int_eq(visits[i], i >= 1000 && 8 % (i / 1000) == 0);
    space_free(&space);
    clroof_launch_free(launch);
}
END_TEST

START_TEST(a_walk_keeps_to_its_problem)
{
    struct search_space space;
    clroof_launch *launch = cube(&space, "A > 7 && C == B");
    space.axes[1].sets_problem = true;
    ck_assert_uint_eq(space_seek(&space, space_problem(&space, 4321), true), 8330);
    ck_assert_uint_eq(space_next(&space, 8339, true), 9330);
    ck_assert_uint_eq(space_next(&space, 8339, false), 8440);
    ck_assert_uint_eq(space_next(&space, 9339, true), space.size);
    space_free(&space);
    clroof_launch_free(launch);

    launch = cube(&space, "A > 7 && C == B || D == 5");
    ck_assert_uint_eq(space_seek(&space, 0, false), 5);
    space_free(&space);
    clroof_launch_free(launch);
}
END_TEST

/* A walk from the start would never meet the first condition, nor a random draw the second. */
START_TEST(a_search_ends_in_a_space_too_large_to_walk)
{
    const char *const conditions[] = { "A + B + C > 150000", "A == B && B == C", "A + B + C == 0" };
    clroof_error error;
    json_auto_t *contents =
        json_pack("{ss s{ss ss ss} ss}", "source", "k.cl", "params", "A", "1..60000", "B",
                  "1..60000", "C", "1..60000", "where", conditions[_i]);
    g_autoptr(clroof_launch) launch = launch_from_json(contents, ".", &error);
    struct search_space space;
    ck_assert_msg(launch && space_init(&space, launch, &arena, &error), "%s", error.message);
    bool none = _i == 2;
    struct search search = { &space, SEARCH_RANDOM, 7, 2, 0, 1, .deadline = none };
    search_start(&search);
    size_t count = 0;
    for (uint64_t index; search_next(&search, &index); count++)
        ck_assert(space_allows(&space, index));
    ck_assert_uint_eq(count, none ? 0 : 2);
    ck_assert(search.gave_up == none);
    search_free(&search);
    space_free(&space);
}
END_TEST

/* A bowl with ripples, whose least value is 1. */
static double landscape(const struct search_space *space, uint64_t index)
{
    double time = 1;
    for (size_t i = 0; i < space->axis_count; i++) {
        double away = fabs((double)space_digit(&space->axes[i], index) - 2 * (double)i - 1);
        time += away * away / 10 + fmod(away, 2) / 2;
    }
    return time;
}

static double best_found(const struct search_space *space, enum strategy strategy, uint64_t seed)
{
    struct search search = { space, strategy, seed, 150, 0, 1 };
    search_start(&search);
    double best = INFINITY;
    size_t count = 0;
    for (uint64_t index; search_next(&search, &index); count++) {
        search_report(&search, index, landscape(space, index));
        best = fmin(best, landscape(space, index));
    }
    ck_assert_uint_eq(count, 150);
    search_free(&search);
    return best;
}

START_TEST(local_search_beats_random)
{
    struct search_space space;
    clroof_launch *launch = cube(&space, "1");
    int local = 0, random = 0;
    for (uint64_t seed = 0; seed < 20; seed++) {
        local += best_found(&space, SEARCH_LOCAL, seed) == 1;
        random += best_found(&space, SEARCH_RANDOM, seed) == 1;
    }
    ck_assert_int_ge(local, 15);
    ck_assert_int_le(random, 3);
    space_free(&space);
    clroof_launch_free(launch);
}
END_TEST

static void add_row(clroof_result *result, enum status status, enum row_timed timed, double seconds)
{
    struct kernel_result *kernel = kernel_new(&result->arena, "k");
    kernel->status = status;
    kernel->row.index = result->kernels.count;
    kernel->row.timed = timed;
    kernel->time.median_s = seconds;
    for (int i = -4; i <= 4; i++)
        LIST_ADD(&result->arena, &kernel->time.samples_s, seconds * (1 + i * 0.002));
    LIST_ADD(&result->arena, &result->kernels, *kernel);
}

START_TEST(rows_within_noise_tie)
{
    clroof_result *result = result_new(MADE_BY_SWEEP);
    result->sweep = RECORD_NEW(&result->arena, sweep_summary);
    add_row(result, STATUS_WRONG_OUTPUT, ROW_TIMED_BRIEFLY, 0.1);
    add_row(result, STATUS_OK, ROW_TIMED_TOGETHER, 1.02);
    add_row(result, STATUS_OK, ROW_TIMED_TOGETHER, 1);
    add_row(result, STATUS_OK, ROW_TIMED_BRIEFLY, 0.99);
    add_row(result, STATUS_OK, ROW_TIMED_TOGETHER, 1.2);
    rank_rows(result);
    const char *const ranks[] = { "", "tie", "best", "tie", "slower" };
    for (size_t i = 0; i < COUNT(ranks); i++)
        ck_assert_str_eq(WORD(row_rank, result->kernels.items[i].row.rank), ranks[i]);
    clroof_result_free(result);
}
END_TEST

void add_tests(TCase *tests)
{
    tcase_add_loop_test(tests, shards_cover_the_space_once, 0, 2);
    tcase_add_loop_test(tests, a_search_ends_in_a_space_too_large_to_walk, 0, 3);
    tcase_add_test(tests, a_walk_keeps_to_its_problem);
    tcase_add_test(tests, local_search_beats_random);
    tcase_add_test(tests, rows_within_noise_tie);
}

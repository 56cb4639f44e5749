/* The comparison of outputs. */
#include <math.h>

#include "base/random.h"
#include "run/difference.h"
#include "unit.h"

static const struct field one_float = { "", SCALAR_FLOAT, 0, 1 };
static const struct layout floats = { sizeof(float), &one_float, 1 };

static struct buffer_check compare(struct arena *arena, const struct layout *layout,
                                   const void *expected, const void *found, size_t count,
                                   struct tolerance tolerance)
{
    double typical[4];
    for (size_t i = 0; i < layout->field_count; i++)
        typical[i] = typical_size(layout, &layout->fields[i], expected, count);
    struct buffer_check tally = { .identical = true };
    struct difference difference = { layout, tolerance, typical, .arena = arena, .tally = &tally };
    difference_add(&difference, 0, expected, found, count);
    return tally;
}

static uint64_t differing(const struct layout *layout, const void *expected, const void *found,
                          size_t count, struct tolerance tolerance)
{
    struct arena arena = { 0 };
    uint64_t result = compare(&arena, layout, expected, found, count, tolerance).differing;
    arena_free(&arena);
    return result;
}

static float term(size_t row, size_t index)
{
    return (float)(random_at(row, index) >> 40) * 0x1p-24F - 0.5F;
}

START_TEST(reordered_sums_pass_and_a_dropped_term_fails)
{
    enum { ROWS = 500, TERMS = 4096 };
    float forward[ROWS] = { 0 }, backward[ROWS] = { 0 }, cut[ROWS];
    for (size_t row = 0; row < ROWS; row++) {
        for (size_t i = 0; i < TERMS; i++) {
            forward[row] += term(row, i);
            backward[row] += term(row, TERMS - 1 - i);
        }
        cut[row] = forward[row] - term(row, 0);
    }
    ck_assert_int_eq(differing(&floats, forward, backward, ROWS, (struct tolerance){ 0 }), 0);
    ck_assert_int_gt(differing(&floats, forward, backward, ROWS, (struct tolerance){ -1, -1, 0 }),
                     0);
    ck_assert_int_gt(differing(&floats, forward, cut, ROWS, (struct tolerance){ 0 }),
                     ROWS * 9 / 10);
}
END_TEST

START_TEST(a_huge_value_excuses_no_other)
{
    const float expected[] = { 1e38F, 1e-9F, 2e-9F, 3e-9F }, found[] = { 1e38F, 0, 2e-9F, 3e-9F };
    ck_assert_int_eq(differing(&floats, expected, found, 4, (struct tolerance){ 0 }), 1);
}
END_TEST

START_TEST(special_values)
{
    const float expected[] = { NAN, 0.0F, INFINITY, 1, INFINITY };
    const float found[] = { -NAN, -0.0F, INFINITY, NAN, 3e38F };
    struct arena arena = { 0 };
    struct buffer_check tally =
        compare(&arena, &floats, expected, found, 5, (struct tolerance){ .ulps = 1e9 });
    ck_assert_int_eq(tally.differing, 2);
    ck_assert_str_eq(tally.first.items[0].found.text, "nan");
    ck_assert_str_eq(tally.first.items[1].expected.text, "inf");
    arena_free(&arena);
}
END_TEST

START_TEST(ulps_count_across_zero)
{
    const float expected = 0x1p-149F, found = -0x1p-148F;
    ck_assert_int_eq(differing(&floats, &expected, &found, 1, (struct tolerance){ .ulps = 3 }), 0);
    ck_assert_int_eq(differing(&floats, &expected, &found, 1, (struct tolerance){ .ulps = 2 }), 1);
}
END_TEST

START_TEST(padding_is_ignored_and_wide_integers_are_exact)
{
    static const struct field fields[] = { { "v", SCALAR_FLOAT, 0, 3 },
                                           { "id", SCALAR_LONG, 16, 1 } };
    const struct layout layout = { 24, fields, 2 };
    struct {
        float v[4];
        int64_t id;
    } expected = { { 1, 2, 3, 4 }, INT64_MAX }, found = { { 1, 2, 3, 9 }, INT64_MAX - 1 };
    struct arena arena = { 0 };
    struct buffer_check tally =
        compare(&arena, &layout, &expected, &found, 1, (struct tolerance){ .relative = 1e-3 });
    ck_assert_int_eq(tally.values, 4);
    ck_assert_int_eq(tally.differing, 1);
    ck_assert_str_eq(tally.first.items[0].field, "id");
    ck_assert_int_eq(g_ascii_strtoll(tally.first.items[0].found.json, NULL, 10), INT64_MAX - 1);
    arena_free(&arena);
}
END_TEST

void add_tests(TCase *tests)
{
    tcase_add_test(tests, reordered_sums_pass_and_a_dropped_term_fails);
    tcase_add_test(tests, a_huge_value_excuses_no_other);
    tcase_add_test(tests, special_values);
    tcase_add_test(tests, ulps_count_across_zero);
    tcase_add_test(tests, padding_is_ignored_and_wide_integers_are_exact);
}

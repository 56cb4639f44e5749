/* What is named as the difference between two lowerings of a kernel. */
#include "model/lowerings.h"
#include "unit.h"

static int two_ways[] = { 0, 1 };

#define LOOP(at, depth, from)                                                                      \
    {                                                                                              \
        .successors = { two_ways, 2 }, .loop_depth = (depth), .heads_unhinted_loop = true,         \
        .branch = { "k.cl", (at) }, .origins = (from)                                              \
    }

static struct simplification between(struct block *plain, size_t plain_count,
                                     struct block *optimised, size_t optimised_count)
{
    return simplification_between(&(struct outline){ .blocks = { plain, plain_count } },
                                  &(struct outline){ .blocks = { optimised, optimised_count } });
}

START_TEST(an_unrolled_loop_comes_before_one_that_could_be)
{
    struct block loops[] = { LOOP(2, 1, FROM_LAUNCH), LOOP(3, 2, 0), LOOP(7, 1, 0) };
    struct simplification found = between(loops, 3, loops, 2);
    ck_assert(found.loop.line == 7 && found.unrolled);
    found = between(loops, 3, loops, 3);
    ck_assert(found.loop.line == 3 && !found.unrolled);
    ck_assert_int_eq(between(loops, 1, loops, 1).loop.line, 0);
}
END_TEST

START_TEST(only_a_division_by_a_variable_that_is_gone_is_named)
{
    struct tally plain[] = {
        { .place = { "k.cl", 2 }, .operations[OP_INT_DIVIDE] = 1, .variable_divisor = true },
        { .place = { "k.cl", 3 }, .operations[OP_INT_DIVIDE] = 1 },
        { .place = { "k.cl", 4 }, .operations[OP_INT_DIVIDE] = 1, .variable_divisor = true },
    };
    struct outline before = { .tallies = { plain, 3 } }, after = { .tallies = { plain, 1 } };
    ck_assert_int_eq(simplification_between(&before, &after).division.line, 4);
    ck_assert_int_eq(simplification_between(&before, &before).division.line, 0);
}
END_TEST

void add_tests(TCase *tests)
{
    tcase_add_test(tests, an_unrolled_loop_comes_before_one_that_could_be);
    tcase_add_test(tests, only_a_division_by_a_variable_that_is_gone_is_named);
}

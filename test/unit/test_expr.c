#include <string.h>

#include "base/expr.h"
#include "base/text.h"
#include "unit.h"

static clroof_error error;

static bool look_up(void *context, const char *name, struct number *value, clroof_error *problem)
{
    *value = number_integer(*(int *)context);
    return text_equal(name, "n") || fail(problem, CLROOF_INPUT, "no such name");
}

static int n = 1000;
static const struct expr_names names = { .lookup = look_up, .context = &n };

/* The C compiler is the reference wherever it can be. */
#define AS_IN_C(expression)                                                                        \
    {                                                                                              \
#expression, (double)(expression)                                                          \
    }

static const struct {
    const char *text;
    double value;
} values[] = {
    AS_IN_C(2 + 3 * 4 - 10),
    { "-7 / 2", -3 },
    AS_IN_C(-7 % 4),
    AS_IN_C(7 / 2.0),
    AS_IN_C(0x10 >> 2),
    AS_IN_C(-8 >> 1),
    AS_IN_C(~5 & 0xff),
    { "!0 + !3 + !0.5", 1 },
    AS_IN_C(0     ? 1
            : 0.0 ? 2
                  : 3.5),
    AS_IN_C(.5f + 2u + 3L),
    AS_IN_C((long)-2.7 + (double)1 / 4),
    AS_IN_C(6000000000 / 7 % 1000),
    { "1 << 2 + 1", 8 },
    { "1 | 2 ^ 3 & 6", 1 },
    { "3 < 2 == 0", 1 },
    { "1 || 0 && 0", 1 },
    { "0 && 1 / 0", 0 },
    { "n > 0 ? 5 : 1 / 0", 5 },
    { "4M + 2k + 1Gi", 4194304 + 2048 + 1073741824 },
    { "1.5K", 1536 },
    { "1e6 >> 1", 500000 },
    { "7.5 % 2", 1.5 },
    { "min(n, 3) + max(0.5, 2) + abs(-2) + pow(2, 10) + sqrt(16)", 1035 },
    { "ceil(1.2) + floor(-1.2) + round(2.5) + log2(8)", 6 },
    { "ceil_div(n, 16) * 10000 + round_up(n, 16)", 631008 },
    { "10000000000000000000", 1e19 },
    { "(-9223372036854775807 - 1) % -1", 0 },
};

START_TEST(values_are_those_of_c)
{
    struct number number;
    ck_assert_msg(expr_evaluate(values[_i].text, &names, &number, &error), "%s", error.message);
    ck_assert_double_eq(number_value(number), values[_i].value);
}
END_TEST

static const char *const refusals[][2] = {
    { "", "expected a number" },   { "1 +", "expected a number" },
    { "(1", "expected `)`" },      { "1 2", "expected an oper" },
    { "n = 1", "equality is" },    { "1 / 0", "divides by zero" },
    { "1 << 64", "shifts by" },    { "4G * 4G", "overflows" },
    { "1 << 63", "overflows" },    { "010", "octal" },
    { "4MB", "suffixes" },         { "1.5 & 1", "take integers" },
    { "m", "no such name" },       { "i", "no such name" },
    { "tan(1)", "functions are" }, { "min(1)", "two operands" },
    { "1e999", "too large" },      { "(long)1e30", "no integer" },
};

START_TEST(mistakes_are_named)
{
    struct number number;
    ck_assert(!expr_evaluate(refusals[_i][0], &names, &number, &error));
    ck_assert_msg(strstr(error.message, refusals[_i][1]), "%s", error.message);
}
END_TEST

START_TEST(depth_and_length_are_limited)
{
    static const char *const pieces[] = { "(", "-", "1?1:", "i+", "abs(", "       " };
    struct arena arena = { 0 };
    for (size_t i = 0; i < COUNT(pieces); i++) {
        g_autoptr(GString) text = g_string_new(NULL);
        for (int k = 0; k < 1000; k++)
            g_string_append(text, pieces[i]);
        g_string_append(text, "1");
        ck_assert(!expr_compile(text->str, NULL, &arena, &error));
        ck_assert_msg(strstr(error.message, "limit"), "%s", error.message);
    }
    arena_free(&arena);
}
END_TEST

START_TEST(blocks_fault_only_where_chosen)
{
    struct arena arena = { 0 };
    union word out[EXPR_BLOCK];
    const struct expr *safe = expr_compile("i % 3 ? n / (i % 3) : -i", &names, &arena, &error);
    ck_assert(safe && expr_run(safe, 5000000000, EXPR_BLOCK, out, &error));
    for (int64_t k = 0, i = 5000000000; k < EXPR_BLOCK; k++, i++)
        ck_assert_int_eq(out[k].integer, i % 3 ? n / (i % 3) : -i);
    const struct expr *unsafe = expr_compile("1 / (i - 7)", NULL, &arena, &error);
    ck_assert(unsafe && !expr_run(unsafe, 0, 10, out, &error));
    ck_assert_str_eq(error.message, "`1 / (i - 7)` divides by zero at i = 7");
    const struct expr *hash = expr_compile("i * 0x9e3779b97f4a7c15", NULL, &arena, &error);
    ck_assert(hash && expr_run(hash, 3, 1, out, &error));
    ck_assert_uint_eq((uint64_t)out[0].integer, 3 * 0x9e3779b97f4a7c15U);
    arena_free(&arena);
}
END_TEST

void add_tests(TCase *tests)
{
    tcase_add_loop_test(tests, values_are_those_of_c, 0, COUNT(values));
    tcase_add_loop_test(tests, mistakes_are_named, 0, COUNT(refusals));
    tcase_add_test(tests, depth_and_length_are_limited);
    tcase_add_test(tests, blocks_fault_only_where_chosen);
}

/* The Python of T1 files. Each expected value is what Python itself gives. */
#include <stdlib.h>
#include <string.h>

#include "base/expr.h"
#include "launch/python.h"
#include "unit.h"

static const struct {
    const char *text;
    double value;
} expressions[] = {
    { "7 / 2", 3.5 },
    { "-7 // 2", -4 },
    { "-7 % 3", 2 },
    { "32 % ((8 * 8) / 128)", 0 },
    { "-2 ** 2 + 2 ** 3 ** 2", 508 },
    { "6 & 3 == 2", 1 },
    { "32 <= 2048 <= 1024", 0 },
    { "not 1 == 2 and 5 or 7", 5 },
    { "1 if 0 else 2 if False else 3", 3 },
    { "4 not in [1, 2] and 2 in (1, 2,)", 1 },
    { "int(-2.5) + min(4, 3, 9) + math.ceil(1e-1) + (1 << 2)", 6 },
    { "(size[1] + max(width) - 1) * min(width)", 288 },
};

START_TEST(expressions_keep_their_meaning)
{
    clroof_error error;
    json_t *lists = json_pack("{s[ii] s[iii]}", "size", 50, 80, "width", 5, 17, 3);
    json_t *text = python_expression(expressions[_i].text, lists, &error);
    struct number value;
    ck_assert_msg(text && expr_evaluate(json_string_value(text), NULL, &value, &error), "%s",
                  error.message);
    ck_assert_double_eq(number_value(value), expressions[_i].value);
    json_decref(text);
    json_decref(lists);
}
END_TEST

static const char *const lists[][2] = {
    { "[1, 2] + list(range(32, 96+1, 32))", "[1,2,32,64,96]" },
    { "[128+64*i for i in range(4) if i != 1]", "[128,256,320]" },
    { "range(3, 0, -1)", "[3,2,1]" },
    { "['float', \"a,b\", 0.5, True]", "[\"float\",\"a,b\",0.5,1]" },
};

START_TEST(lists_are_worked_out)
{
    clroof_error error;
    json_t *list = python_list(lists[_i][0], &error);
    ck_assert_msg(list, "%s", error.message);
    char *text = json_dumps(list, JSON_COMPACT);
    ck_assert_str_eq(text, lists[_i][1]);
    free(text);
    json_decref(list);
}
END_TEST

static const char *const refusals[][2] = {
    { "[len(x)]", "no function `len`" }, { "[1, 2] * 3", "at `* 3`" }, { "range(10**9)", "limit" },
    { "range(1, 9, 0)", "step by 0" },   { "[1, 2", "expected `]`" },  { "['a", "must end" },
    { "[j for i in [1]]", "`j`" },       { "[1/0]", "not finite" },
};

START_TEST(the_rest_is_refused)
{
    clroof_error error;
    ck_assert_ptr_null(python_list(refusals[_i][0], &error));
    ck_assert_msg(strstr(error.message, refusals[_i][1]), "%s", error.message);
}
END_TEST

START_TEST(deep_nesting_is_refused)
{
    clroof_error error;
    static char text[100000];
    memset(text, "([-"[_i], sizeof text - 1);
    ck_assert_ptr_null(python_expression(text, NULL, &error));
    ck_assert_ptr_null(python_list(text, &error));
}
END_TEST

void add_tests(TCase *tests)
{
    tcase_add_loop_test(tests, expressions_keep_their_meaning, 0, COUNT(expressions));
    tcase_add_loop_test(tests, lists_are_worked_out, 0, COUNT(lists));
    tcase_add_loop_test(tests, the_rest_is_refused, 0, COUNT(refusals));
    tcase_add_loop_test(tests, deep_nesting_is_refused, 0, 3);
}

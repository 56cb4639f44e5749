#include <math.h>

#include "model/ceilings.h"
#include "unit.h"

static json_t *roof_of(const char *type)
{
    json_t *roof = json_loads(
        "{\"flops\": {\"fp16\": null, \"fp32\": 100, \"fp64\": 10}, \"int_ops\": {\"int32\": 40},"
        " \"operations\": {\"fp32\": {\"mixed\": 125, \"native_divide\": 5, \"native_sqrt\": 4,"
        "                             \"native_exp\": 2}},"
        " \"transfers\": {"
        "  \"pageable\": {\"to_device\": {\"fixed_s\": 1, \"rate\": 10},"
        "                 \"from_device\": {\"fixed_s\": 2, \"rate\": null, \"zero_copy\": true}},"
        "  \"pinned\": {\"to_device\": {\"fixed_s\": 3, \"rate\": 50}}}}",
        0, NULL);
    put_string(roof, "type", type);
    return roof;
}

static const struct {
    const char *type;
    double operations[OPERATION_COUNT], seconds;
} mixes[] = {
    { "gpu", { 0 }, 0 },
    { "gpu", { [OP_FP32_FMA] = 100, [OP_INT32] = 1000 }, 2 },
    { "gpu", { [OP_FP32_FMA] = 100, [OP_FP32] = 300 }, 4 },
    { "gpu", { [OP_FP32_FMA] = 100, [OP_FP64_FMA] = 15 }, 3 },
    { "gpu", { [OP_FP32_FMA] = 100, [OP_SQRT] = 20 }, 5 },
    { "gpu", { [OP_TRANSCENDENTAL] = 12, [OP_NATIVE] = 20 }, 6 },
    { "gpu", { [OP_FP32_DIVIDE] = 125 }, 1 },
    { "cpu", { [OP_FP32_DIVIDE] = 125 }, 25 },
    { "gpu", { [OP_INT32] = 60, [OP_INT64] = 20 }, 2 },
};

START_TEST(a_mix_takes_as_long_as_its_busiest_unit)
{
    json_t *roof = roof_of(mixes[_i].type);
    ck_assert_double_eq_tol(ceilings_arithmetic_seconds(roof, mixes[_i].operations),
                            mixes[_i].seconds, 1e-9);
    json_decref(roof);
}
END_TEST

START_TEST(an_unknown_ceiling_gives_no_time)
{
    const double halves[OPERATION_COUNT] = { [OP_FP16] = 1, [OP_FP32] = 1 };
    const double integers[OPERATION_COUNT] = { [OP_INT32] = 1 };
    json_t *roof = roof_of("gpu");
    ck_assert_double_nan(ceilings_arithmetic_seconds(roof, halves));
    ck_assert_double_nan(ceilings_arithmetic_seconds(NULL, integers));
    ck_assert_double_nan(ceilings_transfer_seconds(NULL, 1, 1));
    ck_assert_double_nan(ceilings_transfer_seconds(roof, NAN, 1));
    json_decref(roof);
}
END_TEST

START_TEST(a_transfer_takes_the_quicker_way)
{
    json_t *roof = roof_of("gpu");
    ck_assert_double_eq(ceilings_transfer_seconds(roof, 10, 0), 2);
    ck_assert_double_eq(ceilings_transfer_seconds(roof, 100, 0), 5);
    ck_assert_double_eq(ceilings_transfer_seconds(roof, 100, 1e9), 7);
    json_decref(roof);
}
END_TEST

void add_tests(TCase *tests)
{
    tcase_add_loop_test(tests, a_mix_takes_as_long_as_its_busiest_unit, 0, COUNT(mixes));
    tcase_add_test(tests, an_unknown_ceiling_gives_no_time);
    tcase_add_test(tests, a_transfer_takes_the_quicker_way);
}

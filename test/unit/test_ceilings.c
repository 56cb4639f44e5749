#include <math.h>

#include "model/ceilings.h"
#include "unit.h"

static struct roof roof_of(enum device_type type)
{
    struct roof roof = BLANK(roof);
    roof.type = type;
    roof.flops.fp32 = 100;
    roof.flops.fp64 = 10;
    roof.int_ops.int32 = 40;
    roof.operations.fp32.mixed = 125;
    roof.operations.fp32.native_divide = 5;
    roof.operations.fp32.native_sqrt = 4;
    roof.operations.fp32.native_exp = 2;
    roof.transfers.pageable.to_device = (struct transfer_cost){ 1, 10 };
    roof.transfers.pageable.from_device = (struct transfer_cost){ 2, NAN, .zero_copy = true };
    roof.transfers.pinned.to_device = (struct transfer_cost){ 3, 50 };
    return roof;
}

static const struct {
    enum device_type type;
    double operations[OPERATION_COUNT], seconds;
} mixes[] = {
    { DEVICE_GPU, { 0 }, 0 },
    { DEVICE_GPU, { [OP_FP32_FMA] = 100, [OP_INT32] = 1000 }, 2 },
    { DEVICE_GPU, { [OP_FP32_FMA] = 100, [OP_FP32] = 300 }, 4 },
    { DEVICE_GPU, { [OP_FP32_FMA] = 100, [OP_FP64_FMA] = 15 }, 3 },
    { DEVICE_GPU, { [OP_FP32_FMA] = 100, [OP_SQRT] = 20 }, 5 },
    { DEVICE_GPU, { [OP_TRANSCENDENTAL] = 12, [OP_NATIVE] = 20 }, 6 },
    { DEVICE_GPU, { [OP_FP32_DIVIDE] = 125 }, 1 },
    { DEVICE_CPU, { [OP_FP32_DIVIDE] = 125 }, 25 },
    { DEVICE_GPU, { [OP_INT32] = 60, [OP_INT64] = 20 }, 2 },
};

START_TEST(a_mix_takes_as_long_as_its_busiest_unit)
{
    struct roof roof = roof_of(mixes[_i].type);
    ck_assert_double_eq_tol(ceilings_arithmetic_seconds(&roof, mixes[_i].operations),
                            mixes[_i].seconds, 1e-9);
}
END_TEST

START_TEST(an_unknown_ceiling_gives_no_time)
{
    const double halves[OPERATION_COUNT] = { [OP_FP16] = 1, [OP_FP32] = 1 };
    const double integers[OPERATION_COUNT] = { [OP_INT32] = 1 };
    struct roof roof = roof_of(DEVICE_GPU);
    ck_assert_double_nan(ceilings_arithmetic_seconds(&roof, halves));
    ck_assert_double_nan(ceilings_arithmetic_seconds(NULL, integers));
    ck_assert_double_nan(ceilings_transfer_seconds(NULL, 1, 1));
    ck_assert_double_nan(ceilings_transfer_seconds(&roof, NAN, 1));
}
END_TEST

START_TEST(a_transfer_takes_the_quicker_way)
{
    struct roof roof = roof_of(DEVICE_GPU);
    ck_assert_double_eq(ceilings_transfer_seconds(&roof, 10, 0), 2);
    ck_assert_double_eq(ceilings_transfer_seconds(&roof, 100, 0), 5);
    ck_assert_double_eq(ceilings_transfer_seconds(&roof, 100, 1e9), 7);
}
END_TEST

void add_tests(TCase *tests)
{
    tcase_add_loop_test(tests, a_mix_takes_as_long_as_its_busiest_unit, 0, COUNT(mixes));
    tcase_add_test(tests, an_unknown_ceiling_gives_no_time);
    tcase_add_test(tests, a_transfer_takes_the_quicker_way);
}

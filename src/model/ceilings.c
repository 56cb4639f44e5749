#include "model/ceilings.h"

#include <math.h>

#include "base/text.h"

/* No work takes no time, even at an unknown rate. */
static double seconds_for(double count, double rate)
{
    return count > 0 ? (rate > 0 ? count / rate : NAN) : 0;
}

/* Multiplies and adds may pair up, and some CPUs add on units that multiply-adds leave idle;
 * `overlap` is what that gains. */
static double float_seconds(double plain, double fused, double peak, double overlap)
{
    return fmax(seconds_for(2 * fused + plain, peak * overlap),
                fused > 0 ? seconds_for(2 * fused, peak) : NAN);
}

/* Outside CPUs a divide is a reciprocal and a multiply, and the reciprocal may leave the loop.
 * Which function a kernel calls is not known, so each is taken for the quickest of its class. */
static double special_seconds(const json_t *roof, const double operations[OPERATION_COUNT])
{
    const json_t *rates = get(roof, "operations.fp32");
    double divide = fmax(get_number(rates, "native_divide"), get_number(rates, "divide"));
    double root = fmax(get_number(rates, "native_sqrt"), get_number(rates, "sqrt"));
    double other = fmax(fmax(get_number(rates, "native_exp"), get_number(rates, "exp")),
                        fmax(get_number(rates, "native_sin"), get_number(rates, "sin")));
    double divides = operations[OP_FP64_DIVIDE];
    if (same(get_string(roof, "type"), "cpu"))
        divides += operations[OP_FP32_DIVIDE];
    return fmax(fmax(seconds_for(divides, divide), seconds_for(operations[OP_SQRT], root)),
                fmax(seconds_for(operations[OP_TRANSCENDENTAL], other),
                     seconds_for(operations[OP_NATIVE], fmax(other, fmax(divide, root)))));
}

double ceilings_arithmetic_seconds(const json_t *roof, const double operations[OPERATION_COUNT])
{
    static const struct {
        const char *peak;
        enum operation plain, fused, divide;
    } types[] = {
        { "flops.fp16", OP_FP16, OP_FP16_FMA, OP_FP16_DIVIDE },
        { "flops.fp32", OP_FP32, OP_FP32_FMA, OP_FP32_DIVIDE },
        { "flops.fp64", OP_FP64, OP_FP64_FMA, OP_FP64_DIVIDE },
    };
    double overlap =
        fmax(1, get_number(roof, "operations.fp32.mixed") / get_number(roof, "flops.fp32"));
    double least = 0;
    for (size_t i = 0; i < COUNT(types); i++) {
        double seconds =
            float_seconds(operations[types[i].plain] + operations[types[i].divide],
                          operations[types[i].fused], get_number(roof, types[i].peak), overlap);
        if (isnan(seconds))
            return NAN;
        least = fmax(least, seconds);
    }
    least = fmax(least, special_seconds(roof, operations));
    if (least > 0)
        return least;

    /* 64-bit operations are often indices, which compilers narrow. */
    return seconds_for(
        operations[OP_INT32] + operations[OP_INT64] + operations[OP_INT_DIVIDE],
        fmax(get_number(roof, "int_ops.int32"), get_number(roof, "operations.int32.mixed")));
}

static double copy_seconds(const json_t *method, const char *direction, double bytes)
{
    const json_t *cost = get(method, direction);
    return get_number(cost, "fixed_s") +
           (get_flag(cost, "zero_copy") ? 0 : seconds_for(bytes, get_number(cost, "rate")));
}

static double one_way_seconds(const json_t *roof, const char *direction, double bytes)
{
    if (bytes == 0)
        return 0;
    return fmin(copy_seconds(get(roof, "transfers.pageable"), direction, bytes),
                copy_seconds(get(roof, "transfers.pinned"), direction, bytes));
}

double ceilings_transfer_seconds(const json_t *roof, double to_device_bytes,
                                 double from_device_bytes)
{
    if (!(to_device_bytes >= 0 && from_device_bytes >= 0))
        return NAN;
    return one_way_seconds(roof, "to_device", to_device_bytes) +
           one_way_seconds(roof, "from_device", from_device_bytes);
}

#include "model/ceilings.h"

#include <math.h>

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
static double special_seconds(const struct roof *roof, const double operations[OPERATION_COUNT])
{
    const struct operation_rates *rates = &roof->operations.fp32;
    double divide = fmax(rates->native_divide, rates->divide);
    double root = fmax(rates->native_sqrt, rates->sqrt);
    double other = fmax(fmax(rates->native_exp, rates->exp), fmax(rates->native_sin, rates->sin));
    double divides = operations[OP_FP64_DIVIDE];
    if (roof->type == DEVICE_CPU)
        divides += operations[OP_FP32_DIVIDE];
    return fmax(fmax(seconds_for(divides, divide), seconds_for(operations[OP_SQRT], root)),
                fmax(seconds_for(operations[OP_TRANSCENDENTAL], other),
                     seconds_for(operations[OP_NATIVE], fmax(other, fmax(divide, root)))));
}

double ceilings_arithmetic_seconds(const struct roof *roof,
                                   const double operations[OPERATION_COUNT])
{
    if (!roof)
        return NAN;
    const struct {
        double peak;
        enum operation plain, fused, divide;
    } types[] = {
        { roof->flops.fp16, OP_FP16, OP_FP16_FMA, OP_FP16_DIVIDE },
        { roof->flops.fp32, OP_FP32, OP_FP32_FMA, OP_FP32_DIVIDE },
        { roof->flops.fp64, OP_FP64, OP_FP64_FMA, OP_FP64_DIVIDE },
    };
    double overlap = fmax(1, roof->operations.fp32.mixed / roof->flops.fp32);
    double least = 0;
    for (size_t i = 0; i < COUNT(types); i++) {
        double seconds = float_seconds(operations[types[i].plain] + operations[types[i].divide],
                                       operations[types[i].fused], types[i].peak, overlap);
        if (isnan(seconds))
            return NAN;
        least = fmax(least, seconds);
    }
    least = fmax(least, special_seconds(roof, operations));
    if (least > 0)
        return least;

    /* 64-bit operations are often indices, which compilers narrow. */
    return seconds_for(operations[OP_INT32] + operations[OP_INT64] + operations[OP_INT_DIVIDE],
                       fmax(roof->int_ops.int32, roof->operations.int32.mixed));
}

static double copy_seconds(const struct transfer_cost *cost, double bytes)
{
    return bytes == 0 ? 0 : cost->fixed_s + (cost->zero_copy ? 0 : seconds_for(bytes, cost->rate));
}

double ceilings_transfer_seconds(const struct roof *roof, double to_device_bytes,
                                 double from_device_bytes)
{
    if (!roof || !(to_device_bytes >= 0 && from_device_bytes >= 0))
        return NAN;
    const struct roof_transfers *costs = &roof->transfers;
    return fmin(copy_seconds(&costs->pageable.to_device, to_device_bytes),
                copy_seconds(&costs->pinned.to_device, to_device_bytes)) +
           fmin(copy_seconds(&costs->pageable.from_device, from_device_bytes),
                copy_seconds(&costs->pinned.from_device, from_device_bytes));
}

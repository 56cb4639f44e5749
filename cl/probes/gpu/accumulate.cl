/* A step for chains.cl in the one form that RDNA 3 and 4 issue in pairs. Two halves of a pair may
 * not read the same vector register, so the multipliers, 1 and -1, are made without a conversion
 * and stay in scalar registers. */
#define STEP_ACCUMULATE(x, y)                                                                      \
    x += y * as_float(0x3f7fffff + factor);                                                        \
    y += x * as_float(0xbf7fffff + term);

/* One way into the kernels of probes/chains.cl that stand before it. The host defines CASES as a
 * CASE for each of their numbers. */
#ifndef CASES
#define CASES
#endif

#define CASE(number)                                                                               \
    case number:                                                                                   \
        chains##number(out, seeds, turns, factor, term);                                           \
        break;

kernel void dispatch(global void *out, global const void *seeds, uint turns, int factor, int term,
                     uint which)
{
    switch (which) {
        CASES
    }
}

/* Support for the count variant. src/rewrite/count_layout.h describes the buffers. */

#ifdef CLROOF_FLAT
#define CLROOF_HELPER __attribute__((noinline))
constant ulong16 clroof_constant_spare[1] = { (ulong16)(0) };
#else
#define CLROOF_HELPER
#endif

CLROOF_HELPER void clroof_report(global uint *state, size_t item, uint x, uint y, uint z)
{
    if (item == 0)
        vstore3((uint3)(x, y, z), 0, state);
}

/* A 64-bit sum from 32-bit atomics, which every device has. */
CLROOF_HELPER void clroof_add(global uint *sum, ulong amount)
{
    if (amount == 0)
        return;
    uint low = (uint)amount, before = atomic_add(sum, low);
    uint high = (uint)(amount >> 32) + (before + low < before);
    if (high)
        atomic_add(sum + 1, high);
}

/* Marks granules that share a word. Looking first spares most of the atomics. */
void clroof_mark(global uint *marks, ulong first, uint count)
{
    global uint *word = marks + (first >> 5) * 2;
    uint bits = 0xffffffffu >> (32 - count) << (first & 31);
    if ((*word & bits) != bits)
        atomic_or(word, bits);
}

CLROOF_HELPER void clroof_mark_any(global uint *marks, ulong first, uint count)
{
    while (count) {
        uint part = min(count, 32 - (uint)(first & 31));
        clroof_mark(marks, first, part);
        first += part;
        count -= part;
    }
}

__attribute__((noinline)) void clroof_miss(bool missed, global uint *state, int object, uint site,
                                           long offset, uint bytes, uint granule, uint x, uint y,
                                           uint z)
{
    if (!missed)
        return;
    global uint *miss = state + 4 + 16 * max(object, 0) + (offset < 0 ? 8 : 0);
    uint reach = (uint)min(((ulong)offset + bytes) / granule, 0xffffffffUL);
    if (miss[6] < reach)
        atomic_max(miss + 6, reach);
    if (miss[0] == 0 && atomic_cmpxchg(miss, 0, site + 1) == 0) {
        miss[1] = (uint)offset;
        miss[2] = (uint)(offset >> 32);
        miss[3] = x;
        miss[4] = y;
        miss[5] = z;
    }
}

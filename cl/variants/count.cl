/* Support for the count variant. src/rewrite/count_layout.h describes the buffers, and
 * CLROOF_APART says whether a helper is really called. */

#ifdef CLROOF_FLAT
#define CLROOF_HELPER CLROOF_APART
constant ulong16 clroof_constant_spare[1] = { (ulong16)(0) };
#else
#define CLROOF_HELPER
#endif

CLROOF_HELPER void clroof_report(global uint *state, size_t item, uint x, uint y, uint z)
{
    if (item == 0) {
        state[0] = x;
        state[1] = y;
        state[2] = z;
    }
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

#define clroof_place(dimension) (get_global_id(dimension) - get_global_offset(dimension))
#define clroof_item()                                                                             \
    (clroof_place(0) +                                                                            \
     (ulong)get_global_size(0) * (clroof_place(1) + get_global_size(1) * clroof_place(2)))

/* What a work-item would be told in groups of the size `s`. */
#define clroof_get_local_size(s, d) ((d) == 0 ? s.x : (d) == 1 ? s.y : (d) == 2 ? s.z : 1)
#define clroof_get_enqueued_local_size clroof_get_local_size
#define clroof_get_local_id(s, d) (clroof_place(d) % clroof_get_local_size(s, d))
#define clroof_get_group_id(s, d) (clroof_place(d) / clroof_get_local_size(s, d))
#define clroof_get_num_groups(s, d) (get_global_size(d) / clroof_get_local_size(s, d))
#define clroof_get_local_linear_id(s, d)                                                          \
    (clroof_place(0) % s.x + s.x * (clroof_place(1) % s.y + s.y * (clroof_place(2) % s.z)))

/* Among equals the first work-item keeps the record, which spares nearly all the atomics. */
CLROOF_HELPER void clroof_record(global uint *records, uint rows, uint row_words, ulong item,
                                 ulong work)
{
    global uint *record = records + item / 64 % rows * row_words;
    uint place = (uint)(item / 64 / rows * 64 + item % 64);
    uint key = (uint)(64 - clz(work)) << 26 | (~place & 0x3ffffff);
    if (work && *record < key)
        atomic_max(record, key);
}

/* llvmpipe allows a work-item 65,535 iterations in all, and then ends every loop after one. The
 * flag is volatile so that this loop stays a loop. */
CLROOF_HELPER void clroof_try_loop(volatile global uint *cut, ulong work)
{
    uint turns = 0, wanted = work > 1000 ? 8 : 0;
    while (turns < wanted && !*cut)
        turns++;
    if (turns < wanted)
        *cut = 1;
}

CLROOF_HELPER void clroof_raise(global uint *most, uint value)
{
    if (*most < value)
        atomic_max(most, value);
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

CLROOF_APART void clroof_miss(bool missed, global uint *state, int object, uint site,
                                           long offset, uint bytes, uint granule, uint x, uint y,
                                           uint z)
{
    if (!missed)
        return;
    global uint *miss = state + 5 + 16 * max(object, 0) + (offset < 0 ? 8 : 0);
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

#ifdef CLROOF_COMPACT
/* Compilers take long over thousands of branches or calls. So here an access only leaves a note of
 * two words, its offset and `about`, and one call deals with several notes. */
#define CLROOF_ABOUT(object, site, bytes, granule, ways)                                          \
    ((long)(object) * (1L << 48) | (long)(site) << 24 | (bytes) << 16 |           \
     (granule) << 8 | (ways) << 1)

/* Returns where the access is to go. */
global uchar *clroof_guard(global uchar *pointer, global uchar *spare, long offset, long last,
                           private long *note, long about)
{
    bool inside = (offset >= 0) & (offset <= last);
    note[0] = offset;
    note[1] = about | inside;
    return inside ? pointer : spare;
}

CLROOF_APART void clroof_take(private const long *notes, uint count, global const long *extents,
                              global uint *marks, global uint *state, uint x, uint y, uint z)
{
#pragma unroll 1
    for (uint i = 0; i < count; i++) {
        long offset = notes[2 * i], about = notes[2 * i + 1];
        int object = (int)(about >> 48);
        uint bytes = about >> 16 & 0xff, granule = about >> 8 & 0xff, shift = 31 - clz(granule);
        if (!(about & 1))
            clroof_miss(true, state, object, about >> 24 & 0xffffff, offset, bytes, granule, x, y,
                        z);
        for (uint written = 0; about & 1 && written < 2; written++)
            if (about >> (1 + written) & 1)
                clroof_mark_any(marks + extents[2 * object + 1] + written, offset >> shift,
                                bytes >> shift);
    }
}
#endif

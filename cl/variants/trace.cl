/* Support for the trace variant. src/model/trace.h describes the log. */

/* Past the first 2^dense iterations, a loop's are logged one to a window, and windows double with
 * the iteration. The choice within each is random, so that no period in the kernel can alias. */
bool clroof_logs(uint iteration, uint dense, uint seed)
{
    uint shift = max(31 - (int)clz(iteration | 1) - (int)dense, 0);
    uint hash = ((iteration >> shift) + shift * 0x632be5abu + seed) * 0x9e3779b9u;
    hash = (hash ^ hash >> 15) * 0x85ebca6bu;
    return ((iteration ^ hash ^ hash >> 13) & ((1u << shift) - 1)) == 0;
}

/* The place of a group among the `count` sorted ones, or `count`. */
uint clroof_find(global const ulong *groups, uint count, ulong group)
{
    uint low = 0, high = count;
    while (low < high) {
        uint middle = (low + high) / 2;
        if (groups[middle] < group)
            low = middle + 1;
        else
            high = middle;
    }
    return low < count && groups[low] == group ? low : count;
}

/* Records that do not fit are still counted, which tells the host how much room to make. */
uint clroof_put(global ulong *log, uint count, uint capacity, int muted, ulong record)
{
    if (!muted)
        log[min(++count, capacity - 1)] = record;
    return count;
}

#define CLROOF_LOG(record)                                                                        \
    clroof_count = clroof_put(clroof_mine, clroof_count, clroof_capacity, clroof_muted, record)

#define CLROOF_BLOCK(block, iteration) CLROOF_LOG(1UL << 63 | (ulong)(block) << 32 | (iteration))

#define CLROOF_ACCESS(site, object, offset)                                                       \
    CLROOF_LOG((ulong)(site) << 46 | (ulong)((object) & 63) << 40 | ((offset) & ((1UL << 40) - 1)))

/* The log that cl/variants/trace.cl writes for each work-item: a count, then that many records.
 * A record is the entry into a block, or an access within it. */
#pragma once

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

enum { OFFSET_BITS = 40, ADDRESS_BITS = 46, MAX_TRACED_SITES = 1 << 17 };

/* One work-group's logs, in the order of the linear local id. A count that does not fit the
 * capacity means that the log was cut short, and that its last word is void. */
struct group_trace {
    const uint64_t *words;
    size_t items, capacity; /* words for each item, the count included */
    unsigned dense;         /* iterations of a loop before thinning starts; a power of two */
};

static inline bool is_block_record(uint64_t record)
{
    return record >> 63;
}

static inline int record_block(uint64_t record)
{
    return (int)(record >> 32 & 0x7fffffff);
}

/* Counted from 0 in a loop's header; 0 in other blocks. */
static inline uint32_t record_iteration(uint64_t record)
{
    return (uint32_t)record;
}

static inline size_t record_site(uint64_t record)
{
    return (size_t)(record >> ADDRESS_BITS);
}

/* The byte offset, below a few bits that tell objects apart. */
static inline uint64_t record_address(uint64_t record)
{
    return record & ((UINT64_C(1) << ADDRESS_BITS) - 1);
}

static inline uint64_t address_offset(uint64_t address)
{
    return address & ((UINT64_C(1) << OFFSET_BITS) - 1);
}

/* How many iterations a logged one stands for: each doubling past `dense` logs as many again. */
static inline uint32_t iteration_weight(uint32_t iteration, unsigned dense)
{
    return iteration < dense ? 1 : (UINT32_C(1) << (31 - __builtin_clz(iteration))) / dense;
}

/* What the count variant's four extra arguments hold:
 *   extents   ulong pairs, one for each object: its bytes, and the first word of its marks
 *   marks     uint pairs, read then written, with a bit for each granule of a buffer. Before
 *             them come two spares for accesses that miss: zeros to load, and room to store
 *   counters  COUNT_SHARDS rows of 64-bit sums; work-groups spread over the rows. After its sums
 *             each row has a record of a work-item that looped much
 *   state     a struct count_state
 * cl/variants/count.cl is the other side. */
#pragma once

#include "rewrite/outline.h"

enum { COUNT_SHARDS = 256, COUNT_SPARE_BYTES = 128 };

/* The first access seen outside an object, and the furthest. */
struct count_miss {
    uint32_t site; /* plus 1; 0 if there was none */
    uint32_t offset_low, offset_high;
    uint32_t item[3];
    uint32_t reach; /* in granules, saturating */
    uint32_t used;  /* in the first of a pair: bytes of a local array, up to the last touched */
};

struct count_state {
    uint32_t local[3];
    uint32_t loops_cut;
    uint32_t met_subnormal;
    /* For each object, past its end and before its start; then for pointers into no object. */
    struct count_miss misses[][2];
};

/* Where in the state an object's `used` is, in words. */
static inline size_t count_used_word(int object)
{
    return (sizeof(struct count_state) + 2 * (size_t)object * sizeof(struct count_miss) +
            offsetof(struct count_miss, used)) /
           sizeof(uint32_t);
}

/* Words in a row, which is a whole number of cache lines. */
static inline size_t count_row(size_t counters)
{
    return (counters / 16 + 1) * 16;
}

struct count_record {
    uint64_t least_work; /* its counts within loops, rounded down to a power of two */
    uint64_t item;
};

/* Each row keeps the heaviest among its share of the work-items, which are dealt out in 64s. */
static inline struct count_record count_record(const uint64_t *rows, size_t counters, size_t row)
{
    uint32_t key = (uint32_t)rows[row * count_row(counters) + counters], place = ~key & 0x3ffffff;
    return (struct count_record){ (UINT64_C(1) << (key >> 26)) / 2,
                                  (place / 64 * (uint64_t)COUNT_SHARDS + row) * 64 + place % 64 };
}

static inline bool has_marks(const struct object *object)
{
    return object->space == SPACE_GLOBAL || object->space == SPACE_CONSTANT;
}

/* Whole pairs of pairs, so that marks can be read 64 granules at a time. */
static inline uint64_t mark_words(const struct object *object)
{
    return has_marks(object) ? (object->bytes / object->granule / 64 + 1) * 4 : 0;
}

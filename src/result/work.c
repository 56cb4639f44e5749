#include "result/work.h"

#include "result/table.h"

static bool is_uncounted(const void *record)
{
    return isnan(((const struct work *)record)->fp32);
}

static const struct member work_members[] = {
    MEMBER(struct work, fp16, WHOLE),
    MEMBER(struct work, fp32, WHOLE),
    MEMBER(struct work, fp64, WHOLE),
    MEMBER(struct work, integer, WHOLE, .key = "int"),
    MEMBER(struct work, special, WHOLE),
    MEMBER(struct work, global_load_bytes, WHOLE),
    MEMBER(struct work, global_store_bytes, WHOLE),
    MEMBER(struct work, local_load_bytes, WHOLE),
    MEMBER(struct work, local_store_bytes, WHOLE),
    MEMBER(struct work, footprint_bytes, WHOLE, OMITTED_UNLESS(is_uncounted)),
    MEMBER(struct work, constant_load_bytes, WHOLE, OMITTED),
    MEMBER(struct work, image_load_bytes, WHOLE, OMITTED),
    MEMBER(struct work, image_store_bytes, WHOLE, OMITTED),
    MEMBER(struct work, private_load_bytes, WHOLE, OMITTED),
    MEMBER(struct work, private_store_bytes, WHOLE, OMITTED),
    MEMBER(struct work, atomics, WHOLE, OMITTED),
    MEMBER(struct work, barriers, WHOLE, OMITTED),
};
OPEN_SCHEMA(work);

#include "rewrite/outline_wire.h"

#include "base/json.h"
#include "result/table.h"

static const struct schema number_list_schema = { SCHEMA_LIST, sizeof(number_list), &int_schema };

static const struct member block_members[] = {
    ROW(struct block, successors, &number_list_schema),
    MEMBER(struct block, loop),
    MEMBER(struct block, loop_depth),
    MEMBER(struct block, position),
    MEMBER(struct block, outer_loop),
    MEMBER(struct block, loop_end),
    MEMBER(struct block, heads_unhinted_loop),
    MEMBER(struct block, steering_effort),
    MEMBER(struct block, data_effort),
    MEMBER(struct block, side_by_side),
    MEMBER(struct block, instructions),
    RECORD_MEMBER(struct block, branch, place),
    MEMBER(struct block, origins),
    MEMBER(struct block, counter),
    MEMBER(struct block, from),
    MEMBER(struct block, to),
};
static RECORD_SCHEMA(block);

static const struct member object_members[] = {
    MEMBER(struct object, name),          ENUM_MEMBER(struct object, space, space),
    MEMBER(struct object, param),         MEMBER(struct object, bytes),
    MEMBER(struct object, element_bytes), MEMBER(struct object, is_struct),
    MEMBER(struct object, extents[0]),    MEMBER(struct object, extents[1]),
    MEMBER(struct object, extents[2]),    MEMBER(struct object, extents[3]),
    MEMBER(struct object, granule),       MEMBER(struct object, read),
    MEMBER(struct object, written),       MEMBER(struct object, steers),
    MEMBER(struct object, in_memory),     RECORD_MEMBER(struct object, place, place),
};
RECORD_SCHEMA(object);

static const struct member site_members[] = {
    MEMBER(struct site, block),
    ENUM_MEMBER(struct site, kind, access_kind),
    ENUM_MEMBER(struct site, space, space),
    MEMBER(struct site, bytes),
    MEMBER(struct site, alignment),
    MEMBER(struct site, object),
    MEMBER(struct site, reached),
    RECORD_MEMBER(struct site, place, place),
    MEMBER(struct site, origins),
    MEMBER(struct site, steers),
    MEMBER(struct site, decides),
    MEMBER(struct site, chained),
    MEMBER(struct site, answers),
    MEMBER(struct site, swaps),
    MEMBER(struct site, stays),
    MEMBER(struct site, repeats),
    MEMBER(struct site, by_pixel),
    MEMBER(struct site, item_step),
};
static RECORD_SCHEMA(site);

static const struct member tally_members[] = {
    MEMBER(struct tally, block),
    RECORD_MEMBER(struct tally, place, place),
    MEMBER(struct tally, double_literal),
    MEMBER(struct tally, variable_divisor),
};
static RECORD_SCHEMA(tally);

static const struct member stretch_members[] = {
    MEMBER(struct stretch, block),
    RECORD_MEMBER(struct stretch, place, place),
    RECORD_MEMBER(struct stretch, instructions, instructions),
};
static RECORD_SCHEMA(stretch);

static const struct member outline_members[] = {
    LIST_MEMBER(struct outline, stretches, stretch),
    LIST_MEMBER(struct outline, blocks, block),
    LIST_MEMBER(struct outline, objects, object),
    LIST_MEMBER(struct outline, sites, site),
    LIST_MEMBER(struct outline, tallies, tally),
    MEMBER(struct outline, counter_count),
    RECORD_MEMBER(struct outline, place, place),
    MEMBER(struct outline, cooperates),
    MEMBER(struct outline, knows_groups),
};
static RECORD_SCHEMA(outline);

/* A table cannot hold an array, so the tallies' operations go beside it. */
void outline_write(const struct outline *outline, json_t *message)
{
    json_put(message, "outline", RECORD_WRITE(outline, outline));
    LIST_EACH (tally, &outline->tallies)
        json_array_append_new(put_list(message, "operations"),
                              json_integers(tally->operations, OPERATION_COUNT));
}

void outline_read(struct outline *outline, const json_t *message)
{
    struct arena arena = { 0 };
    *outline = *RECORD_READ(&arena, outline, json_at(message, "outline"));
    outline->arena = arena;
    for (size_t i = 0; i < outline->tallies.count; i++) {
        const json_t *list = json_array_get(json_at(message, "operations"), i);
        for (size_t j = 0; j < OPERATION_COUNT; j++)
            outline->tallies.items[i].operations[j] = json_integer_value(json_array_get(list, j));
    }
}

#include "rewrite/outline_wire.h"

#include <string.h>

#include "base/json.h"
#include "result/table.h"

static const struct member block_members[] = {
    MEMBER(struct block, reconverge),
    MEMBER(struct block, loop_depth),
    MEMBER(struct block, instructions),
    RECORD_MEMBER(struct block, branch, place),
    MEMBER(struct block, origins),
    MEMBER(struct block, counter),
    MEMBER(struct block, from),
    MEMBER(struct block, to),
    MEMBER(struct block, heads_unhinted_loop),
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
static RECORD_SCHEMA(object);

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
    MEMBER(struct site, indexed),
    MEMBER(struct site, answers),
    MEMBER(struct site, swaps),
};
static RECORD_SCHEMA(site);

static const struct member tally_members[] = {
    MEMBER(struct tally, block),
    RECORD_MEMBER(struct tally, place, place),
    MEMBER(struct tally, double_literal),
    MEMBER(struct tally, variable_divisor),
};
static RECORD_SCHEMA(tally);

static json_t *write_all(const struct schema *schema, const void *records, size_t count)
{
    json_t *list = json_array();
    for (size_t i = 0; i < count; i++)
        json_array_append_new(list, schema_write(schema, (const char *)records + i * schema->size));
    return list;
}

void outline_write(const struct outline *outline, json_t *message)
{
    json_t *blocks = write_all(&block_schema, outline->blocks, outline->block_count);
    json_t *tallies = write_all(&tally_schema, outline->tallies, outline->tally_count);
    for (size_t i = 0; i < outline->block_count; i++) {
        json_t *successors = put_list(json_array_get(blocks, i), "successors");
        for (size_t j = 0; j < outline->blocks[i].successor_count; j++)
            json_array_append_new(successors, json_integer(outline->blocks[i].successors[j]));
    }
    for (size_t i = 0; i < outline->tally_count; i++)
        json_put(json_array_get(tallies, i), "operations",
                 json_integers(outline->tallies[i].operations, OPERATION_COUNT));
    json_put(message, "blocks", blocks);
    json_put(message, "tallies", tallies);
    json_put(message, "objects",
             write_all(&object_schema, outline->objects, outline->object_count));
    json_put(message, "sites", write_all(&site_schema, outline->sites, outline->site_count));
    json_put(message, "place", RECORD_WRITE(place, &outline->place));
    put_flag(message, "knows_groups", outline->knows_groups);
    put_integer(message, "counters", (int64_t)outline->counter_count);
}

static void *read_all(const struct schema *schema, const json_t *list, size_t *count,
                      struct arena *arena)
{
    *count = json_array_size(list);
    char *records = arena_array(arena, *count, schema->size);
    for (size_t i = 0; i < *count; i++)
        memcpy(records + i * schema->size, schema_read(schema, json_array_get(list, i), arena),
               schema->size);
    return records;
}

void outline_read(struct outline *outline, const json_t *message)
{
    const json_t *blocks = json_at(message, "blocks"), *tallies = json_at(message, "tallies");
    *outline = (struct outline){ .counter_count = (size_t)get_integer(message, "counters"),
                                 .knows_groups = get_flag(message, "knows_groups") };
    struct arena *arena = &outline->arena;
    outline->blocks = read_all(&block_schema, blocks, &outline->block_count, arena);
    outline->tallies = read_all(&tally_schema, tallies, &outline->tally_count, arena);
    outline->objects =
        read_all(&object_schema, json_at(message, "objects"), &outline->object_count, arena);
    outline->sites = read_all(&site_schema, json_at(message, "sites"), &outline->site_count, arena);
    outline->place = *RECORD_READ(arena, place, json_at(message, "place"));
    for (size_t i = 0; i < outline->block_count; i++) {
        const json_t *list = json_at(json_array_get(blocks, i), "successors");
        int *successors = arena_array(arena, json_array_size(list), sizeof *successors);
        for (size_t j = 0; j < json_array_size(list); j++)
            successors[j] = (int)json_integer_value(json_array_get(list, j));
        outline->blocks[i].successors = successors;
        outline->blocks[i].successor_count = json_array_size(list);
    }
    for (size_t i = 0; i < outline->tally_count; i++) {
        const json_t *list = json_at(json_array_get(tallies, i), "operations");
        for (size_t j = 0; j < OPERATION_COUNT; j++)
            outline->tallies[i].operations[j] = json_integer_value(json_array_get(list, j));
    }
}

#include "rewrite/outline.h"

#include <stdlib.h>

/* Strings are copied once for each run of places in one file. */
struct reader {
    struct arena *arena;
    const json_t *last_file;
    const char *file;
    bool failed;
};

static void *take(struct reader *reader, size_t count, size_t size)
{
    void *memory = arena_array(reader->arena, count, size);
    reader->failed |= !memory;
    return memory;
}

static struct place read_place(struct reader *reader, const json_t *item)
{
    const json_t *file = get(item, "place.0");
    if (!json_equal(file, reader->last_file))
        reader->file = arena_string(reader->arena, get_string(file, ""));
    reader->last_file = file;
    reader->failed |= !reader->file;
    return (struct place){ reader->file, (int)get_integer(item, "place.1"),
                           (int)get_integer(item, "place.2") };
}

static void read_numbers(uint64_t *numbers, size_t count, const json_t *list)
{
    for (size_t i = 0; i < count; i++)
        numbers[i] = (uint64_t)json_integer_value(json_array_get(list, i));
}

static struct block read_block(struct reader *reader, const json_t *item)
{
    const json_t *list = get(item, "successors");
    int *successors = take(reader, json_array_size(list), sizeof *successors);
    for (size_t i = 0; successors && i < json_array_size(list); i++)
        successors[i] = (int)json_integer_value(json_array_get(list, i));
    return (struct block){ .successors = successors,
                           .successor_count = json_array_size(list),
                           .reconverge = (int)get_integer(item, "reconverge"),
                           .loop_depth = (int)get_integer(item, "loop_depth"),
                           .instructions = (unsigned)get_integer(item, "instructions"),
                           .branch = read_place(reader, item),
                           .counter = (int)get_integer(item, "counter"),
                           .from = (int)get_integer(item, "from"),
                           .to = (int)get_integer(item, "to") };
}

static struct object read_object(struct reader *reader, const json_t *item)
{
    struct object object = { .name = arena_string(reader->arena, get_string(item, "name")),
                             .space = (enum space)get_integer(item, "space"),
                             .param = (int)get_integer(item, "param"),
                             .bytes = (uint64_t)get_integer(item, "bytes"),
                             .element_bytes = (uint64_t)get_integer(item, "element_bytes"),
                             .is_struct = get_flag(item, "is_struct"),
                             .granule = (unsigned)get_integer(item, "granule"),
                             .read = get_flag(item, "read"),
                             .written = get_flag(item, "written"),
                             .steers = get_flag(item, "steers") };
    reader->failed |= !object.name;
    read_numbers(object.extents, COUNT(object.extents), get(item, "extents"));
    return object;
}

static struct site read_site(struct reader *reader, const json_t *item)
{
    return (struct site){ .block = (int)get_integer(item, "block"),
                          .kind = (enum access_kind)get_integer(item, "kind"),
                          .space = (enum space)get_integer(item, "space"),
                          .bytes = (unsigned)get_integer(item, "bytes"),
                          .alignment = (unsigned)get_integer(item, "alignment"),
                          .object = (int)get_integer(item, "object"),
                          .place = read_place(reader, item),
                          .steers = get_flag(item, "steers"),
                          .chained = get_flag(item, "chained"),
                          .indexed = get_flag(item, "indexed") };
}

bool outline_read(struct outline *outline, const json_t *description, clroof_error *error)
{
    const json_t *blocks = get(description, "blocks"), *objects = get(description, "objects");
    const json_t *sites = get(description, "sites"), *tallies = get(description, "tallies");
    *outline = (struct outline){ .block_count = json_array_size(blocks),
                                 .object_count = json_array_size(objects),
                                 .site_count = json_array_size(sites),
                                 .tally_count = json_array_size(tallies),
                                 .counter_count = (size_t)get_integer(description, "counters") };
    struct reader reader = { .arena = &outline->arena };
    outline->blocks = take(&reader, outline->block_count, sizeof *outline->blocks);
    outline->objects = take(&reader, outline->object_count, sizeof *outline->objects);
    outline->sites = take(&reader, outline->site_count, sizeof *outline->sites);
    outline->tallies = take(&reader, outline->tally_count, sizeof *outline->tallies);
    if (!outline->blocks || !outline->objects || !outline->sites || !outline->tallies)
        return fail_memory(error);

    size_t i;
    const json_t *item;
    outline->place = read_place(&reader, description);
    json_array_foreach (blocks, i, item)
        outline->blocks[i] = read_block(&reader, item);
    json_array_foreach (objects, i, item)
        outline->objects[i] = read_object(&reader, item);
    json_array_foreach (sites, i, item)
        outline->sites[i] = read_site(&reader, item);
    json_array_foreach (tallies, i, item) {
        outline->tallies[i].block = (int)get_integer(item, "block");
        outline->tallies[i].place = read_place(&reader, item);
        read_numbers(outline->tallies[i].operations, OPERATION_COUNT, get(item, "operations"));
    }
    return !reader.failed || fail_memory(error);
}

/* As many work-items leave a junction as enter it, so one with a single unknown block gives it. */
struct junction {
    uint64_t surplus; /* entering less leaving, among the known blocks */
    size_t unknown;
};

static void settle(struct junction *junctions, struct block *block, uint64_t count)
{
    block->count = count;
    junctions[block->from].surplus -= count;
    junctions[block->to].surplus += count;
    junctions[block->from].unknown--;
    junctions[block->to].unknown--;
}

bool outline_set_counts(struct outline *outline, const uint64_t *counters, uint64_t items,
                        clroof_error *error)
{
    size_t count = outline->block_count;
    struct junction *junctions = calloc(2 * count + 1, sizeof *junctions);
    bool *known = calloc(count + 1, sizeof *known);
    bool made = junctions && known;
    for (size_t i = 0; made && i < count; i++) {
        struct block *block = &outline->blocks[i];
        junctions[block->from].unknown++;
        junctions[block->to].unknown++;
        known[i] = i == 0 || block->counter >= 0;
        if (known[i])
            settle(junctions, block, i == 0 ? items : counters[block->counter]);
    }
    for (bool changed = made; changed;) {
        changed = false;
        for (size_t i = 0; i < count; i++) {
            struct block *block = &outline->blocks[i];
            const struct junction *from = &junctions[block->from], *to = &junctions[block->to];
            if (known[i] || (from->unknown != 1 && to->unknown != 1))
                continue;
            settle(junctions, block, from->unknown == 1 ? from->surplus : -to->surplus);
            changed = known[i] = true;
        }
    }
    free(known);
    free(junctions);
    if (!made)
        return fail_memory(error);
    for (size_t i = 0; i < count; i++)
        if (outline->blocks[i].count > INT64_MAX)
            return fail(error, CLROOF_UNSUPPORTED, "the device returned counts that do not add up");
    return true;
}

void outline_free(struct outline *outline)
{
    arena_free(&outline->arena);
    *outline = (struct outline){ 0 };
}

#include "rewrite/worker/ir/describe.h"

#include "rewrite/worker/ir/operations.h"

static json_t *place_json(struct place place)
{
    return json_pack("[oii]", json_text(place.file), place.line, place.column);
}

/* One tally for each run of instructions from one line. Returns the block's weight. */
static uint64_t describe_work(const struct kernel *kernel, int block, json_t *tallies)
{
    const struct node *node = &kernel->nodes[kernel->blocks[block].first_node];
    const struct node *end = &kernel->nodes[kernel->blocks[block].end_node];
    uint64_t weight = 1;
    while (node < end) {
        uint64_t operations[OPERATION_COUNT] = { 0 }, total = 0;
        struct place place = node->place;
        for (; node < end && node->place.line == place.line &&
               text_equal(node->place.file, place.file);
             node++) {
            place.column = total ? place.column : node->place.column;
            total += count_operations(node, operations);
            weight += node->site >= 0;
        }
        weight += total;
        if (total || operations[OP_BARRIER])
            json_array_append_new(tallies, json_pack("{si so so}", "block", block, "place",
                                                     place_json(place), "operations",
                                                     json_integers(operations, OPERATION_COUNT)));
    }
    return weight;
}

static void describe_block(const struct kernel *kernel, int number, json_t *outline)
{
    const struct block *facts = &kernel->blocks[number].facts;
    json_t *block = append_object(put_list(outline, "blocks"));
    json_t *successors = put_list(block, "successors");
    for (size_t i = 0; i < facts->successor_count; i++)
        json_array_append_new(successors, json_integer(facts->successors[i]));
    put_integer(block, "reconverge", facts->reconverge);
    put_integer(block, "loop_depth", facts->loop_depth);
    put_integer(block, "counter", facts->counter);
    put_integer(block, "from", facts->from);
    put_integer(block, "to", facts->to);
    put_integer(block, "instructions",
                (int64_t)describe_work(kernel, number, put_list(outline, "tallies")));
    put(block, "place", place_json(kernel->nodes[kernel->blocks[number].end_node - 1].place));
}

static void describe_object(const struct object *facts, json_t *object)
{
    put_string(object, "name", facts->name);
    put_integer(object, "space", facts->space);
    put_integer(object, "param", facts->param);
    put_integer(object, "bytes", (int64_t)facts->bytes);
    put_integer(object, "element_bytes", (int64_t)facts->element_bytes);
    put_integer(object, "granule", facts->granule);
    put(object, "extents", json_integers(facts->extents, COUNT(facts->extents)));
    put_flag(object, "is_struct", facts->is_struct);
    put_flag(object, "read", facts->read);
    put_flag(object, "written", facts->written);
    put_flag(object, "steers", facts->steers);
}

static void describe_site(const struct site *facts, json_t *site)
{
    put_integer(site, "block", facts->block);
    put_integer(site, "kind", facts->kind);
    put_integer(site, "space", facts->space);
    put_integer(site, "bytes", facts->bytes);
    put_integer(site, "alignment", facts->alignment);
    put_integer(site, "object", facts->object);
    put(site, "place", place_json(facts->place));
    put_flag(site, "steers", facts->steers);
    put_flag(site, "chained", facts->chained);
    put_flag(site, "indexed", facts->indexed);
}

void describe_outline(const struct kernel *kernel, json_t *outline)
{
    put(outline, "place", place_json(kernel->place));
    put_integer(outline, "counters", kernel->counter_count);
    for (int i = 0; i < kernel->block_count; i++)
        describe_block(kernel, i, outline);
    for (int i = 0; i < kernel->object_count; i++)
        describe_object(&kernel->objects[i].facts, append_object(put_list(outline, "objects")));
    for (int i = 0; i < kernel->site_count; i++)
        describe_site(&kernel->sites[i].facts, append_object(put_list(outline, "sites")));
}

#include "rewrite/outline.h"

#include <stdlib.h>

#include "rewrite/count_layout.h"

/* A work-item is heavy if it loops this many times as much as the mean. */
enum { HEAVY = 8 };

bool groups_talk(const struct outline *outline)
{
    LIST_EACH (object, &outline->objects)
        if (object->space != SPACE_LOCAL && object->space != SPACE_PRIVATE && object->written &&
            object->steers)
            return true;
    return false;
}

bool in_registers(const struct outline *outline, const struct site *site)
{
    LIST_EACH (object, &site->reached)
        if (outline->objects.items[*object].in_memory)
            return false;
    return site->space == SPACE_PRIVATE;
}

static int by_work(const void *a, const void *b)
{
    const struct count_record *x = a, *y = b;
    if (x->least_work != y->least_work)
        return x->least_work < y->least_work ? 1 : -1;
    return (x->item > y->item) - (x->item < y->item);
}

static void find_heavy_items(struct outline *outline, const uint64_t *counters, uint64_t items)
{
    double work = 0;
    LIST_EACH (block, &outline->blocks)
        if (block->counter >= 0 && block->loop_depth > 0)
            work += (double)block->count;
    struct count_record records[COUNT_SHARDS];
    for (size_t i = 0; i < COUNT_SHARDS; i++)
        records[i] = count_record(counters, outline->counter_count, i);
    qsort(records, COUNT_SHARDS, sizeof *records, by_work);
    outline->heavy_items.count = 0;
    for (size_t i = 0; i < COUNT_SHARDS; i++)
        if ((double)records[i].least_work > HEAVY * work / (double)items)
            LIST_ADD(&outline->arena, &outline->heavy_items, records[i].item);
}

static uint64_t sum_of(const uint64_t *counters, size_t counter_count, int counter)
{
    uint64_t sum = 0;
    for (size_t i = 0; i < COUNT_SHARDS; i++)
        sum += counters[i * count_row(counter_count) + (size_t)counter];
    return sum;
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
    size_t count = outline->blocks.count;
    g_autofree struct junction *junctions = g_new0(struct junction, 2 * count);
    g_autofree bool *known = g_new0(bool, count);
    for (size_t i = 0; i < count; i++) {
        struct block *block = &outline->blocks.items[i];
        junctions[block->from].unknown++;
        junctions[block->to].unknown++;
        known[i] = i == 0 || block->counter >= 0;
        if (known[i])
            settle(junctions, block,
                   i == 0 ? items : sum_of(counters, outline->counter_count, block->counter));
    }
    for (bool changed = true; changed;) {
        changed = false;
        for (size_t i = 0; i < count; i++) {
            struct block *block = &outline->blocks.items[i];
            const struct junction *from = &junctions[block->from], *to = &junctions[block->to];
            if (known[i] || (from->unknown != 1 && to->unknown != 1))
                continue;
            settle(junctions, block, from->unknown == 1 ? from->surplus : -to->surplus);
            changed = known[i] = true;
        }
    }
    LIST_EACH (block, &outline->blocks)
        if (block->count > INT64_MAX)
            return fail(error, CLROOF_UNSUPPORTED, "the device returned counts that do not add up");
    find_heavy_items(outline, counters, items);
    return true;
}

void outline_free(struct outline *outline)
{
    arena_free(&outline->arena);
    *outline = (struct outline){ 0 };
}

double likely_runs(const struct block *block)
{
    enum { USUAL_TURNS = 16 };
    return pow(USUAL_TURNS, block->loop_depth);
}

double effort_of(const uint64_t operations[OPERATION_COUNT])
{
    /* What one of these takes in additions, at the dear end of devices and functions. */
    enum { DEAR = 16 };
    static const enum operation dear[] = { OP_FP16_DIVIDE, OP_FP32_DIVIDE, OP_FP64_DIVIDE,
                                           OP_INT_DIVIDE,  OP_SQRT,        OP_TRANSCENDENTAL,
                                           OP_NATIVE };
    double effort = 0;
    for (size_t i = 0; i < OPERATION_COUNT; i++)
        effort += (double)operations[i];
    for (size_t i = 0; i < COUNT(dear); i++)
        effort += (DEAR - 1) * (double)operations[dear[i]];
    return effort;
}

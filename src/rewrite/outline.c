#include "rewrite/outline.h"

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
    g_autofree struct junction *junctions = g_new0(struct junction, 2 * count);
    g_autofree bool *known = g_new0(bool, count);
    for (size_t i = 0; i < count; i++) {
        struct block *block = &outline->blocks[i];
        junctions[block->from].unknown++;
        junctions[block->to].unknown++;
        known[i] = i == 0 || block->counter >= 0;
        if (known[i])
            settle(junctions, block, i == 0 ? items : counters[block->counter]);
    }
    for (bool changed = true; changed;) {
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

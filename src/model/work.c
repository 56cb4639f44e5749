#include "model/work.h"

#include <stdlib.h>
#include <string.h>

static void add_site(struct counts *counts, const struct outline *outline, const struct site *site)
{
    uint64_t count = outline->blocks.items[site->block].count;
    if (in_registers(outline, site))
        return;
    if (site->kind != ACCESS_STORE)
        counts->loaded[site->space] += count * site->bytes;
    if (site->kind != ACCESS_LOAD)
        counts->stored[site->space] += count * site->bytes;
    if (site->kind == ACCESS_ATOMIC)
        counts->atomics += count;
    if (site->kind == ACCESS_LOAD && site->space != SPACE_PRIVATE) {
        counts->loads += count;
        counts->chained_loads += site->chained ? count : 0;
    }
}

/* A NULL `line` stands for the whole kernel. */
static struct counts counts_on(const struct outline *outline, const struct place *line)
{
    struct counts counts = { 0 };
    LIST_EACH (tally, &outline->tallies)
        if (!line || on_one_line(tally->place, *line))
            for (size_t i = 0; i < OPERATION_COUNT; i++)
                counts.operations[i] +=
                    tally->operations[i] * outline->blocks.items[tally->block].count;
    LIST_EACH (site, &outline->sites)
        if (!line || on_one_line(site->place, *line))
            add_site(&counts, outline, site);
    return counts;
}

struct counts counts_of(const struct outline *outline)
{
    return counts_on(outline, NULL);
}

double counts_flops(const struct counts *counts, enum operation type)
{
    const uint64_t *own = counts->operations + type;
    return (double)(own[0] + 2 * own[OP_FP32_FMA - OP_FP32] + own[OP_FP32_DIVIDE - OP_FP32]);
}

double counts_integer(const struct counts *counts)
{
    const uint64_t *operations = counts->operations;
    return (double)(operations[OP_INT32] + operations[OP_INT64] + operations[OP_INT_DIVIDE]);
}

double counts_bytes(const struct counts *counts, enum space space)
{
    return (double)(counts->loaded[space] + counts->stored[space]);
}

static struct work work_of(const struct counts *counts)
{
    const uint64_t *operations = counts->operations;
    return (struct work){
        .fp16 = counts_flops(counts, OP_FP16),
        .fp32 = counts_flops(counts, OP_FP32),
        .fp64 = counts_flops(counts, OP_FP64),
        .integer = counts_integer(counts),
        .special = operations[OP_SQRT] + operations[OP_TRANSCENDENTAL] + operations[OP_NATIVE],
        .global_load_bytes = counts->loaded[SPACE_GLOBAL],
        .global_store_bytes = counts->stored[SPACE_GLOBAL],
        .local_load_bytes = counts->loaded[SPACE_LOCAL],
        .local_store_bytes = counts->stored[SPACE_LOCAL],
        .constant_load_bytes = counts->loaded[SPACE_CONSTANT],
        .image_load_bytes = counts->loaded[SPACE_IMAGE],
        .image_store_bytes = counts->stored[SPACE_IMAGE],
        .private_load_bytes = counts->loaded[SPACE_PRIVATE],
        .private_store_bytes = counts->stored[SPACE_PRIVATE],
        .atomics = counts->atomics,
        .barriers = operations[OP_BARRIER],
        .footprint_bytes = NAN,
    };
}

struct work work_total(const struct outline *outline)
{
    struct counts counts = counts_of(outline);
    struct work work = work_of(&counts);
    work.footprint_bytes = 0;
    LIST_EACH (object, &outline->objects)
        work.footprint_bytes += (double)object->touched_bytes;
    return work;
}

static int by_line(const void *a, const void *b)
{
    const struct source_line *x = a, *y = b;
    int order = strcmp(x->file, y->file);
    return order ? order : x->line - y->line;
}

void lines_add(line_list *lines, struct place place, struct arena *arena)
{
    LIST_EACH (known, lines)
        if (on_one_line((struct place){ known->file, known->line }, place))
            return;
    struct source_line *line = LIST_ADD(arena, lines, BLANK(source_line));
    line->file = arena_string(arena, place.file);
    line->line = place.line;
    qsort(lines->items, lines->count, sizeof *line, by_line);
}

line_list work_lines(const struct outline *outline, struct arena *arena)
{
    line_list lines = { 0 };
    LIST_EACH (tally, &outline->tallies)
        lines_add(&lines, tally->place, arena);
    LIST_EACH (site, &outline->sites)
        lines_add(&lines, site->place, arena);
    LIST_EACH (line, &lines) {
        struct counts counts = counts_on(outline, &(struct place){ line->file, line->line });
        line->work = work_of(&counts);
    }
    return lines;
}

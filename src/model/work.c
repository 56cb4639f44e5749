#include "model/work.h"

#include <stdlib.h>
#include <string.h>

static void add_tally(struct counts *work, const struct outline *outline, const struct tally *tally)
{
    for (size_t i = 0; i < OPERATION_COUNT; i++)
        work->operations[i] += tally->operations[i] * outline->blocks[tally->block].count;
}

static void add_site(struct counts *work, const struct outline *outline, const struct site *site)
{
    uint64_t count = outline->blocks[site->block].count;
    if (site->kind != ACCESS_STORE)
        work->loaded[site->space] += count * site->bytes;
    if (site->kind != ACCESS_LOAD)
        work->stored[site->space] += count * site->bytes;
    if (site->kind == ACCESS_ATOMIC)
        work->atomics += count;
    if (site->kind == ACCESS_LOAD && site->space != SPACE_PRIVATE) {
        work->loads += count;
        work->chained_loads += site->chained ? count : 0;
    }
}

struct counts work_total(const struct outline *outline)
{
    struct counts work = { 0 };
    for (size_t i = 0; i < outline->tally_count; i++)
        add_tally(&work, outline, &outline->tallies[i]);
    for (size_t i = 0; i < outline->site_count; i++)
        add_site(&work, outline, &outline->sites[i]);
    return work;
}

uint64_t work_flops(const struct counts *work, enum operation type)
{
    const uint64_t *own = work->operations + type;
    return own[0] + 2 * own[OP_FP32_FMA - OP_FP32] + own[OP_FP32_DIVIDE - OP_FP32];
}

uint64_t work_integer(const struct counts *work)
{
    return work->operations[OP_INT32] + work->operations[OP_INT64] +
           work->operations[OP_INT_DIVIDE];
}

void work_put(json_t *object, const struct counts *work)
{
    const uint64_t *operations = work->operations;
    const struct {
        const char *key;
        uint64_t value;
    } figures[] = {
        { "fp16", work_flops(work, OP_FP16) },
        { "fp32", work_flops(work, OP_FP32) },
        { "fp64", work_flops(work, OP_FP64) },
        { "int", work_integer(work) },
        { "special", operations[OP_SQRT] + operations[OP_TRANSCENDENTAL] + operations[OP_NATIVE] },
        { "global_load_bytes", work->loaded[SPACE_GLOBAL] },
        { "global_store_bytes", work->stored[SPACE_GLOBAL] },
        { "local_load_bytes", work->loaded[SPACE_LOCAL] },
        { "local_store_bytes", work->stored[SPACE_LOCAL] },
        { "constant_load_bytes", work->loaded[SPACE_CONSTANT] },
        { "image_load_bytes", work->loaded[SPACE_IMAGE] },
        { "image_store_bytes", work->stored[SPACE_IMAGE] },
        { "atomics", work->atomics },
        { "barriers", operations[OP_BARRIER] },
    };
    for (size_t i = 0; i < COUNT(figures); i++)
        put_integer(object, figures[i].key, (int64_t)figures[i].value);
}

/* A tally or a site. */
struct item {
    struct place place;
    const struct tally *tally;
    const struct site *site;
};

static int by_line(const void *a, const void *b)
{
    const struct place *x = &((const struct item *)a)->place, *y = &((const struct item *)b)->place;
    int order = strcmp(x->file, y->file);
    return order ? order : x->line - y->line;
}

json_t *work_lines(const struct outline *outline)
{
    size_t count = 0;
    struct item *items = calloc(outline->tally_count + outline->site_count + 1, sizeof *items);
    if (!items)
        return NULL;
    for (size_t i = 0; i < outline->tally_count; i++)
        items[count++] = (struct item){ outline->tallies[i].place, &outline->tallies[i], NULL };
    for (size_t i = 0; i < outline->site_count; i++)
        items[count++] = (struct item){ outline->sites[i].place, NULL, &outline->sites[i] };
    qsort(items, count, sizeof *items, by_line);

    json_t *lines = json_array();
    for (size_t first = 0, i = 0; first < count; first = i) {
        struct counts work = { 0 };
        for (; i < count && by_line(&items[first], &items[i]) == 0; i++) {
            if (items[i].tally)
                add_tally(&work, outline, items[i].tally);
            else if (items[i].site)
                add_site(&work, outline, items[i].site);
        }
        json_t *line = append_object(lines);
        put_string(line, "file", items[first].place.file);
        put_integer(line, "line", items[first].place.line);
        work_put(line, &work);
    }
    free(items);
    return lines;
}

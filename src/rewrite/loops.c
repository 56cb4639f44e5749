/* A loop is a strongly connected set of blocks. Without its header it falls apart into inner loops
 * and single blocks, which Tarjan's algorithm gives last first. */
#include "rewrite/loops.h"

#include <limits.h>

struct search {
    struct block *blocks;
    int *number; /* in order of visit; 0 before, INT_MAX once placed */
    int *stack;
    int visits, depth, next_position;
};

static int visit(struct search *search, int block);

/* Returns the earliest block still on the stack that they reach. */
static int visit_successors(struct search *search, int block)
{
    const number_list *successors = &search->blocks[block].successors;
    int earliest = INT_MAX;
    for (size_t i = successors->count; i-- > 0;) {
        int reached = visit(search, successors->items[i]);
        earliest = MIN(earliest, reached);
    }
    return earliest;
}

/* The blocks from `bottom` to the top of the stack form a loop, entered at the lowest. */
static void open_loop(struct search *search, int bottom)
{
    int header = search->stack[bottom];
    search->blocks[header].outer_loop = search->blocks[header].loop;
    search->blocks[header].loop_end = search->next_position--;
    while (search->depth > bottom) {
        int member = search->stack[--search->depth];
        search->blocks[member].loop = header;
        search->blocks[member].loop_depth++;
        search->number[member] = member == header ? INT_MAX : 0;
    }
    visit_successors(search, header);
}

static int visit(struct search *search, int block)
{
    if (search->number[block])
        return search->number[block];
    int bottom = search->depth;
    search->stack[search->depth++] = block;
    search->number[block] = ++search->visits;
    int earliest = visit_successors(search, block);
    if (earliest < search->number[block])
        return earliest;
    if (earliest == search->number[block])
        open_loop(search, bottom);
    search->depth = bottom;
    search->blocks[block].position = search->next_position--;
    return search->number[block] = INT_MAX;
}

void loops_find(struct block *blocks, size_t count)
{
    g_autofree int *number = g_new0(int, count), *stack = g_new(int, count);
    for (size_t i = 0; i < count; i++)
        blocks[i].loop = blocks[i].outer_loop = NO_LOOP;
    visit(&(struct search){ blocks, number, stack, .next_position = 2 * (int)count }, 0);
}

bool has_loops(const struct outline *outline)
{
    LIST_EACH (block, &outline->blocks)
        if (block->loop != NO_LOOP)
            return true;
    return false;
}

unsigned loop_exit_origins(const struct outline *outline, int loop)
{
    const struct block *blocks = outline->blocks.items;
    unsigned origins = 0;
    LIST_EACH (from, &outline->blocks)
        LIST_EACH (to, &from->successors)
            if (loop_contains(&blocks[loop], from) && !loop_contains(&blocks[loop], &blocks[*to]))
                origins |= from->origins;
    return origins;
}

double loop_trips(const struct outline *outline, int loop)
{
    const struct block *header = &outline->blocks.items[loop];
    double entries = 0;
    LIST_EACH (from, &outline->blocks)
        LIST_EACH (to, &from->successors)
            if (*to == loop && !loop_contains(header, from))
                entries += (double)from->count;
    return entries > 0 ? fmax(1, (double)header->count / entries) : 1;
}

double retry_factor(const struct outline *outline)
{
    double factor = NAN;
    LIST_EACH (block, &outline->blocks)
        factor = block->origins & FROM_ATOMIC ? 1 : factor;
    LIST_EACH (site, &outline->sites) {
        int loop = outline->blocks.items[site->block].loop;
        if (site->origins & FROM_ATOMIC)
            factor = fmax(factor, 1);
        if (site->swaps && loop != NO_LOOP && loop_exit_origins(outline, loop) & FROM_ATOMIC)
            factor = fmax(factor, loop_trips(outline, loop));
    }
    return factor;
}

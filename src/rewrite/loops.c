/* A loop is a strongly connected set of blocks. Without its header it falls apart into inner loops
 * and single blocks, which Tarjan's algorithm gives last first. */
#include "rewrite/loops.h"

#include <limits.h>

struct search {
    const struct outline *outline;
    struct loops *loops;
    int *number; /* in order of visit; 0 before, INT_MAX once placed */
    int *stack;
    int visits, depth, next_position;
};

static int visit(struct search *search, int block, int loop);

/* The blocks from `bottom` to the top of the stack form a loop, entered at the lowest. */
static void place_loop(struct search *search, int bottom, int parent)
{
    struct loops *loops = search->loops;
    int header = search->stack[bottom], loop = (int)loops->count++;
    loops->each[loop] = (struct loop){ header, parent, .end = search->next_position-- };
    while (search->depth > bottom) {
        int member = search->stack[--search->depth];
        loops->innermost[member] = loop;
        search->number[member] = member == header ? INT_MAX : 0;
    }
    const struct block *block = &search->outline->blocks[header];
    for (size_t i = block->successor_count; i-- > 0;)
        visit(search, block->successors[i], loop);
    loops->position[header] = search->next_position--;
}

/* Returns the earliest block still on the stack that `block` reaches. */
static int visit(struct search *search, int block, int loop)
{
    if (search->number[block])
        return search->number[block];
    int bottom = search->depth, earliest = INT_MAX;
    search->stack[search->depth++] = block;
    search->number[block] = ++search->visits;
    const struct block *here = &search->outline->blocks[block];
    for (size_t i = here->successor_count; i-- > 0;) {
        int reached = visit(search, here->successors[i], loop);
        earliest = reached < earliest ? reached : earliest;
    }
    if (earliest < search->number[block])
        return earliest;
    if (earliest == search->number[block]) {
        place_loop(search, bottom, loop);
    } else {
        search->depth--;
        search->number[block] = INT_MAX;
        search->loops->position[block] = search->next_position--;
    }
    return INT_MAX;
}

struct loops loops_find(const struct outline *outline, struct arena *arena)
{
    size_t count = outline->block_count;
    struct loops loops = { .each = arena_array(arena, count, sizeof *loops.each),
                           .innermost = arena_array(arena, count, sizeof(int)),
                           .position = arena_array(arena, count, sizeof(int)) };
    struct search search = { .outline = outline,
                             .loops = &loops,
                             .number = arena_array(arena, count, sizeof(int)),
                             .stack = arena_array(arena, count, sizeof(int)),
                             .next_position = 2 * (int)count };
    for (size_t i = 0; i < count; i++)
        loops.innermost[i] = NO_LOOP;
    if (count)
        visit(&search, 0, NO_LOOP);
    return loops;
}

bool loop_contains(const struct loops *loops, int loop, int block)
{
    int position = loops->position[block];
    return position >= loops->position[loops->each[loop].header] &&
           position < loops->each[loop].end;
}

bool loop_leads_to(const struct loops *loops, const struct outline *outline, int loop, int block)
{
    for (int from = 0; from < (int)outline->block_count; from++)
        for (size_t i = 0; i < outline->blocks[from].successor_count; i++)
            if (outline->blocks[from].successors[i] == block && loop_contains(loops, loop, from))
                return !loop_contains(loops, loop, block);
    return false;
}

unsigned loop_exit_origins(const struct loops *loops, const struct outline *outline, int loop)
{
    unsigned origins = 0;
    for (int from = 0; from < (int)outline->block_count; from++) {
        const struct block *block = &outline->blocks[from];
        for (size_t i = 0; i < block->successor_count && loop_contains(loops, loop, from); i++)
            origins |= loop_contains(loops, loop, block->successors[i]) ? 0 : block->origins;
    }
    return origins;
}

double loop_trips(const struct loops *loops, const struct outline *outline, int loop)
{
    int header = loops->each[loop].header;
    double entries = 0;
    for (int from = 0; from < (int)outline->block_count; from++) {
        const struct block *block = &outline->blocks[from];
        for (size_t i = 0; i < block->successor_count; i++)
            if (block->successors[i] == header && !loop_contains(loops, loop, from))
                entries += (double)block->count;
    }
    double trips = entries > 0 ? (double)outline->blocks[header].count / entries : 1;
    return trips > 1 ? trips : 1;
}

double retry_factor(const struct outline *outline, const struct loops *loops)
{
    double factor = NAN;
    for (size_t i = 0; i < outline->block_count; i++)
        factor = outline->blocks[i].origins & FROM_ATOMIC ? 1 : factor;
    for (size_t i = 0; i < outline->site_count; i++) {
        const struct site *site = &outline->sites[i];
        int loop = loops->innermost[site->block];
        if (site->origins & FROM_ATOMIC)
            factor = fmax(factor, 1);
        if (site->swaps && loop != NO_LOOP && loop_exit_origins(loops, outline, loop) & FROM_ATOMIC)
            factor = fmax(factor, loop_trips(loops, outline, loop));
    }
    return factor;
}

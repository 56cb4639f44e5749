#include "rewrite/worker/ir/flow.h"

int block_number(const struct kernel *kernel, LLVMBasicBlockRef block)
{
    for (int i = 0; i < kernel->block_count; i++)
        if (kernel->blocks[i].value == block)
            return i;
    return -1;
}

/* Fills `order` from its end, which gives reverse post-order. */
static void visit(struct kernel *kernel, LLVMBasicBlockRef block, LLVMBasicBlockRef **order)
{
    if (block_number(kernel, block) >= 0)
        return;
    kernel->blocks[kernel->block_count++].value = block;
    LLVMValueRef last = LLVMGetBasicBlockTerminator(block);
    for (unsigned i = LLVMGetNumSuccessors(last); i-- > 0;)
        visit(kernel, LLVMGetSuccessor(last, i), order);
    *--*order = block;
}

static void number_blocks(struct kernel *kernel)
{
    unsigned most = LLVMCountBasicBlocks(kernel->function);
    kernel->blocks = allocate(kernel, most, sizeof *kernel->blocks);
    LLVMBasicBlockRef *order = allocate(kernel, most, sizeof(LLVMBasicBlockRef));
    order += most;
    visit(kernel, LLVMGetEntryBasicBlock(kernel->function), &order);
    for (int i = 0; i < kernel->block_count; i++)
        kernel->blocks[i] =
            (struct ir_block){ .value = order[i], .dominator = -1, .loop = -1, .outer_loop = -1 };
    for (int i = 0; i < kernel->block_count; i++) {
        LLVMValueRef last = LLVMGetBasicBlockTerminator(order[i]);
        unsigned count = LLVMGetNumSuccessors(last);
        int *successors = allocate(kernel, count, sizeof *successors);
        for (unsigned s = 0; s < count; s++)
            successors[s] = block_number(kernel, LLVMGetSuccessor(last, s));
        kernel->blocks[i].facts.successors = successors;
        kernel->blocks[i].facts.successor_count = count;
    }
}

static int common_dominator(const struct kernel *kernel, int a, int b)
{
    while (a != b) {
        if (a > b)
            a = kernel->blocks[a].dominator;
        else
            b = kernel->blocks[b].dominator;
    }
    return a;
}

static void find_dominators(struct kernel *kernel)
{
    kernel->blocks[0].dominator = 0;
    for (bool changed = true; changed;) {
        changed = false;
        for (int from = 0; from < kernel->block_count; from++) {
            const struct block *facts = &kernel->blocks[from].facts;
            for (size_t s = 0; s < facts->successor_count; s++) {
                int *known = &kernel->blocks[facts->successors[s]].dominator;
                int found = *known < 0 ? from : common_dominator(kernel, *known, from);
                changed = changed || found != *known;
                *known = found;
            }
        }
    }
}

/* Marks the blocks that can reach one already marked without passing through `barrier`. */
static void mark_ancestors(const struct kernel *kernel, bool *marked, int barrier)
{
    for (bool changed = true; changed;) {
        changed = false;
        for (int from = kernel->block_count; from-- > 0;) {
            const struct block *facts = &kernel->blocks[from].facts;
            for (size_t s = 0; s < facts->successor_count && !marked[from]; s++)
                if (marked[facts->successors[s]] && facts->successors[s] != barrier)
                    changed = marked[from] = true;
        }
    }
}

/* A block post-dominates those that cannot end without it. The nearest of a block's
 * post-dominators is the one that post-dominates the fewest. */
static void find_reconvergence(struct kernel *kernel)
{
    int count = kernel->block_count;
    int *fewest = allocate(kernel, (size_t)count, sizeof *fewest);
    bool *ends = allocate(kernel, (size_t)count, 1), *avoids = allocate(kernel, (size_t)count, 1);
    for (int i = 0; i < count; i++) {
        kernel->blocks[i].facts.reconverge = -1;
        ends[i] = kernel->blocks[i].facts.successor_count == 0;
    }
    mark_ancestors(kernel, ends, -1);
    for (int post = 0; post < count; post++) {
        int covered = 0;
        for (int i = 0; i < count; i++)
            avoids[i] = i == post || kernel->blocks[i].facts.successor_count == 0;
        mark_ancestors(kernel, avoids, post);
        for (int i = 0; i < count; i++)
            covered += ends[i] && !avoids[i];
        for (int i = 0; i < count; i++) {
            if (ends[i] && !avoids[i] && (!fewest[i] || covered < fewest[i])) {
                fewest[i] = covered;
                kernel->blocks[i].facts.reconverge = post;
            }
        }
    }
}

static void read_unroll_hint(struct kernel *kernel, int latch, struct ir_block *header)
{
    unsigned kind = LLVMGetMDKindIDInContext(LLVMGetModuleContext(kernel->module), "llvm.loop", 9);
    LLVMValueRef last = LLVMGetBasicBlockTerminator(kernel->blocks[latch].value), hint;
    for (unsigned i = 1; (hint = metadata_operand(LLVMGetMetadata(last, kind), i)); i++) {
        const char *name = metadata_string(metadata_operand(hint, 0));
        if (text_equal(name, "llvm.loop.unroll.count"))
            header->unroll = (int)LLVMConstIntGetSExtValue(metadata_operand(hint, 1));
        else if (text_equal(name, "llvm.loop.unroll.disable"))
            header->unroll = 1;
        else if (has_word("llvm.loop.unroll.enable llvm.loop.unroll.full", name))
            header->unroll = -1;
    }
}

/* Outer headers come first in the order, so inner loops overwrite them. */
static void find_loops(struct kernel *kernel)
{
    int count = kernel->block_count;
    bool *body = allocate(kernel, (size_t)count, 1);
    for (int header = 0; header < count; header++) {
        bool loops = false;
        for (int latch = 0; latch < count; latch++) {
            const struct block *facts = &kernel->blocks[latch].facts;
            body[latch] = false;
            for (size_t s = 0; s < facts->successor_count; s++)
                if (facts->successors[s] == header &&
                    common_dominator(kernel, latch, header) == header)
                    loops = body[latch] = true;
            if (body[latch])
                read_unroll_hint(kernel, latch, &kernel->blocks[header]);
        }
        if (!loops)
            continue;
        mark_ancestors(kernel, body, header);
        kernel->blocks[header].outer_loop = kernel->blocks[header].loop;
        for (int i = 0; i < count; i++) {
            kernel->blocks[i].loop = body[i] ? header : kernel->blocks[i].loop;
            kernel->blocks[i].facts.loop_depth += body[i];
        }
    }
}

bool in_loop(const struct kernel *kernel, int block, int header)
{
    int loop = kernel->blocks[block].loop;
    while (loop >= 0 && loop != header)
        loop = kernel->blocks[loop].outer_loop;
    return loop == header;
}

static int root_of(int *parents, int member)
{
    while (parents[member] != member)
        member = parents[member] = parents[parents[member]];
    return member;
}

static bool unite(int *parents, int a, int b)
{
    a = root_of(parents, a);
    b = root_of(parents, b);
    parents[a] = b;
    return a != b;
}

/* Knuth and Stevenson's placement. The ends of blocks that an edge joins form a junction, and as
 * many work-items leave a junction as enter it. The blocks of a spanning tree over the junctions
 * therefore need no counter. The deepest go into the tree first; the entry's count is known. */
static void place_counters(struct kernel *kernel)
{
    int count = kernel->block_count, deepest = 0;
    int *parents = allocate(kernel, 2 * (size_t)count, sizeof *parents);
    for (int i = 0; i < 2 * count; i++)
        parents[i] = i;
    for (int i = 0; i < count; i++) {
        const struct block *facts = &kernel->blocks[i].facts;
        for (size_t s = 0; s < facts->successor_count; s++)
            unite(parents, 2 * i + 1, 2 * facts->successors[s]);
        if (facts->successor_count == 0)
            unite(parents, 2 * i + 1, 0);
        deepest = facts->loop_depth > deepest ? facts->loop_depth : deepest;
    }
    for (int i = 0; i < count; i++) {
        struct block *facts = &kernel->blocks[i].facts;
        facts->from = root_of(parents, 2 * i);
        facts->to = root_of(parents, 2 * i + 1);
        facts->counter = -1;
    }
    for (int depth = deepest; depth >= 0; depth--) {
        for (int i = 1; i < count; i++) {
            struct block *facts = &kernel->blocks[i].facts;
            if (facts->loop_depth == depth && !unite(parents, facts->from, facts->to))
                facts->counter = kernel->counter_count++;
        }
    }
}

void index_blocks(struct kernel *kernel)
{
    number_blocks(kernel);
    find_dominators(kernel);
    find_reconvergence(kernel);
    find_loops(kernel);
    place_counters(kernel);
}

#include "rewrite/worker/ir/describe.h"

#include <string.h>

#include "rewrite/worker/ir/addresses.h"
#include "rewrite/worker/ir/builtins.h"
#include "rewrite/worker/ir/instructions.h"
#include "rewrite/worker/ir/operations.h"
#include "rewrite/worker/ir/slice.h"
#include "rewrite/worker/ir/unrolling.h"

static bool has_double_literal(LLVMValueRef value)
{
    for (int i = 0; i < operand_count(value); i++) {
        LLVMValueRef operand = LLVMGetOperand(value, (unsigned)i);
        if (LLVMIsAConstant(operand) && !LLVMIsUndef(operand) && is_floating(LLVMTypeOf(operand)) &&
            bits_of(LLVMTypeOf(operand)) == 64)
            return true;
    }
    return false;
}

/* One tally and one stretch for each run of instructions from one line. */
static void describe_block(struct kernel *kernel, int number, const bool *steers,
                           struct outline *outline)
{
    const struct node *node = &kernel->nodes[kernel->blocks[number].first_node];
    const struct node *end = &kernel->nodes[kernel->blocks[number].end_node];
    struct block *block = LIST_ADD(&kernel->arena, &outline->blocks, kernel->blocks[number].facts);
    block->branch = end[-1].place;
    block->heads_unhinted_loop = block->loop == number && !kernel->blocks[number].unroll;
    block->instructions = 1;
    while (node < end) {
        struct tally tally = { number, node->place };
        struct stretch stretch = { issuing_block(kernel, number), node->place };
        uint64_t total = 0;
        for (; node < end && on_one_line(node->place, tally.place); node++) {
            tally.place.column = total ? tally.place.column : node->place.column;
            uint64_t work = count_operations(node, tally.operations);
            tally.double_literal |= work && has_double_literal(node->value);
            tally.variable_divisor |= divides_by_variable(node->value);
            estimate_instructions(kernel, node, steers[node->id], &stretch.instructions);
            total += work;
            block->instructions += (unsigned)work + (node->site >= 0);
        }
        if (stretch.instructions.whole > 0)
            LIST_ADD(&kernel->arena, &outline->stretches, stretch);
        if (total || tally.operations[OP_BARRIER])
            LIST_ADD(&kernel->arena, &outline->tallies, tally);
    }
}

static bool cooperates(const struct kernel *kernel)
{
    for (int i = 0; i < kernel->object_count; i++)
        if (kernel->objects[i].facts.space == SPACE_LOCAL)
            return true;
    for (int i = 0; i < kernel->node_count; i++) {
        const char *callee = kernel->nodes[i].callee;
        if (is_barrier(callee) || strstr(callee, "work_group") || strstr(callee, "sub_group"))
            return true;
    }
    return false;
}

bool knows_groups(const struct kernel *kernel)
{
    for (int i = 0; i < kernel->node_count; i++)
        if (strstr(kernel->nodes[i].callee, "group") || strstr(kernel->nodes[i].callee, "_local_"))
            return true;
    return cooperates(kernel);
}

static double effort_in(const struct kernel *kernel, const bool *steers, int block, bool steering)
{
    uint64_t operations[OPERATION_COUNT] = { 0 };
    for (int i = kernel->blocks[block].first_node; i < kernel->blocks[block].end_node; i++)
        if (steering ? steers[i] && !is_affine_step(kernel->nodes[i].value) : !steers[i])
            count_operations(&kernel->nodes[i], operations);
    operations[OP_BARRIER] = 0;
    return effort_of(operations);
}

struct outline describe_outline(struct kernel *kernel)
{
    struct outline outline = { .counter_count = (unsigned)kernel->counter_count,
                               .place = kernel->place,
                               .cooperates = cooperates(kernel),
                               .knows_groups = knows_groups(kernel) };
    const bool *steers = slice(kernel, ~0U);
    for (int i = 0; i < kernel->block_count; i++) {
        kernel->blocks[i].facts.steering_effort = effort_in(kernel, steers, i, true);
        kernel->blocks[i].facts.data_effort = effort_in(kernel, steers, i, false);
        kernel->blocks[i].facts.side_by_side = unrolled_turns(kernel, kernel->blocks[i].facts.loop);
        describe_block(kernel, i, steers, &outline);
    }
    for (int i = 0; i < kernel->object_count; i++)
        LIST_ADD(&kernel->arena, &outline.objects, kernel->objects[i].facts);
    for (int i = 0; i < kernel->site_count; i++)
        LIST_ADD(&kernel->arena, &outline.sites, kernel->sites[i].facts);
    return outline;
}

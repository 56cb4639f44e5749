#include "rewrite/worker/ir/describe.h"

#include <string.h>

#include "rewrite/worker/ir/builtins.h"
#include "rewrite/worker/ir/operations.h"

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

static bool divides_by_variable(LLVMValueRef value)
{
    LLVMOpcode opcode = opcode_of(value);
    return (opcode == LLVMUDiv || opcode == LLVMSDiv || opcode == LLVMURem || opcode == LLVMSRem) &&
           !LLVMIsConstant(LLVMGetOperand(value, 1));
}

/* One tally for each run of instructions from one line. */
static void describe_block(const struct kernel *kernel, int number, struct outline *outline)
{
    const struct node *node = &kernel->nodes[kernel->blocks[number].first_node];
    const struct node *end = &kernel->nodes[kernel->blocks[number].end_node];
    struct block *block = &outline->blocks[number];
    *block = kernel->blocks[number].facts;
    block->branch = end[-1].place;
    block->heads_unhinted_loop =
        kernel->blocks[number].loop == number && !kernel->blocks[number].unroll;
    block->instructions = 1;
    while (node < end) {
        struct tally tally = { number, node->place };
        uint64_t total = 0;
        for (; node < end && on_one_line(node->place, tally.place); node++) {
            tally.place.column = total ? tally.place.column : node->place.column;
            uint64_t work = count_operations(node, tally.operations);
            tally.double_literal |= work && has_double_literal(node->value);
            tally.variable_divisor |= divides_by_variable(node->value);
            total += work;
            block->instructions += (unsigned)work + (node->site >= 0);
        }
        if (total || tally.operations[OP_BARRIER])
            outline->tallies[outline->tally_count++] = tally;
    }
}

static bool knows_groups(const struct kernel *kernel)
{
    for (int i = 0; i < kernel->object_count; i++)
        if (kernel->objects[i].facts.space == SPACE_LOCAL)
            return true;
    for (int i = 0; i < kernel->node_count; i++) {
        const char *callee = kernel->nodes[i].callee;
        if (is_barrier(callee) || strstr(callee, "group") || strstr(callee, "_local_"))
            return true;
    }
    return false;
}

struct outline describe_outline(struct kernel *kernel)
{
    struct outline outline = { .block_count = (size_t)kernel->block_count,
                               .object_count = (size_t)kernel->object_count,
                               .site_count = (size_t)kernel->site_count,
                               .counter_count = (size_t)kernel->counter_count,
                               .place = kernel->place,
                               .knows_groups = knows_groups(kernel) };
    outline.blocks = allocate(kernel, outline.block_count, sizeof *outline.blocks);
    outline.objects = allocate(kernel, outline.object_count, sizeof *outline.objects);
    outline.sites = allocate(kernel, outline.site_count, sizeof *outline.sites);
    outline.tallies = allocate(kernel, (size_t)kernel->node_count, sizeof *outline.tallies);
    for (int i = 0; i < kernel->block_count; i++)
        describe_block(kernel, i, &outline);
    for (int i = 0; i < kernel->object_count; i++)
        outline.objects[i] = kernel->objects[i].facts;
    for (int i = 0; i < kernel->site_count; i++)
        outline.sites[i] = kernel->sites[i].facts;
    return outline;
}

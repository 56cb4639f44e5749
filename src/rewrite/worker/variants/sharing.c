#include "rewrite/worker/variants/sharing.h"

#include <stdlib.h>

#include "base/random.h"
#include "rewrite/worker/ir/operations.h"

enum { LARGEST_POOL = 9, TRIES = 12 };

struct numbering {
    struct kernel *kernel;
    const bool *replaced;
    const bool *works; /* for each node: it is an operation, and not just a move */
    int *slots;
    uint64_t *numbers, *sorted;
};

static uint64_t number_of(const struct numbering *numbering, LLVMValueRef value)
{
    const struct node *node = node_of(numbering->kernel, value);
    return node ? numbering->numbers[node->id] : (uintptr_t)value;
}

/* x * x and x + x still cost an instruction; x - x, x < x and max(x, x) may not. */
static bool survives_equal_operands(const struct node *node)
{
    LLVMOpcode opcode = opcode_of(node->value);
    return opcode == LLVMFMul || opcode == LLVMFAdd ||
           has_word("llvm.fmuladd fma mad", node->callee);
}

/* Value numbering, as a compiler would do it but blind to the order of operands. 0 means that the
 * operation could fold away. */
static uint64_t number_node(const struct numbering *numbering, const struct node *node)
{
    LLVMValueRef value = node->value;
    uint64_t number = random_at((uintptr_t)LLVMTypeOf(value), opcode_of(value));
    if (numbering->replaced[node->id] && numbering->slots[node->id] == UNSHARED)
        return (uintptr_t)value;
    if (numbering->replaced[node->id])
        return random_at(random_at((uintptr_t)LLVMTypeOf(value), (uint64_t)node->block),
                         (uint64_t)numbering->slots[node->id]);
    if (node->block < 0 || node->site >= 0 || LLVMIsAPHINode(value) || LLVMIsAAllocaInst(value) ||
        LLVMIsATerminatorInst(value))
        return (uintptr_t)value;
    for (int i = 0; i < LLVMGetNumOperands(value); i++) {
        LLVMValueRef operand = LLVMGetOperand(value, (unsigned)i);
        number += random_at(number_of(numbering, operand), 0);
        for (int j = 0; j < i && !survives_equal_operands(node); j++) {
            LLVMValueRef other = LLVMGetOperand(value, (unsigned)j);
            if (other != operand && number_of(numbering, other) == number_of(numbering, operand))
                return 0;
        }
    }
    return number;
}

static int ascending(const void *a, const void *b)
{
    uint64_t x = *(const uint64_t *)a, y = *(const uint64_t *)b;
    return (x > y) - (x < y);
}

static size_t distinct_operations(const struct numbering *numbering)
{
    size_t count = 0, distinct = 0;
    for (int i = 0; i < numbering->kernel->node_count; i++) {
        numbering->numbers[i] = number_node(numbering, &numbering->kernel->nodes[i]);
        if (numbering->works[i] && numbering->numbers[i])
            numbering->sorted[count++] = numbering->numbers[i];
    }
    qsort(numbering->sorted, count, sizeof(uint64_t), ascending);
    for (size_t i = 0; i < count; i++)
        distinct += i == 0 || numbering->sorted[i] != numbering->sorted[i - 1];
    return distinct;
}

/* A pool of 0 gives each its own. Integers always have their own: compilers do algebra on them. */
static void deal(const struct numbering *numbering, uint64_t pool, uint64_t seed)
{
    const struct kernel *kernel = numbering->kernel;
    for (int block = 0; block < kernel->block_count; block++) {
        int dealt = 0;
        for (int i = kernel->blocks[block].first_node; i < kernel->blocks[block].end_node; i++) {
            if (!numbering->replaced[i])
                continue;
            LLVMTypeRef type = LLVMTypeOf(kernel->nodes[i].value);
            bool shared = pool && is_floating(type);
            numbering->slots[i] = !shared ? UNSHARED
                                  : seed  ? (int)(random_at(seed, (uint64_t)i) % pool)
                                          : dealt % (int)pool;
            dealt++;
        }
    }
}

const int *share_stand_ins(struct kernel *kernel, const bool *replaced, bool share)
{
    size_t count = (size_t)kernel->node_count;
    bool *works = allocate(kernel, count, 1);
    for (size_t i = 0; i < count; i++)
        works[i] = count_operations(&kernel->nodes[i], (uint64_t[OPERATION_COUNT]){ 0 }) > 0;
    struct numbering numbering = { kernel,
                                   replaced,
                                   works,
                                   allocate(kernel, count, sizeof(int)),
                                   allocate(kernel, count, sizeof(uint64_t)),
                                   allocate(kernel, count, sizeof(uint64_t)) };
    deal(&numbering, 0, 0);
    size_t wanted = distinct_operations(&numbering);
    for (uint64_t pool = 1; share && pool <= LARGEST_POOL; pool += (pool + 2) / 3) {
        for (uint64_t seed = 0; seed < TRIES; seed++) {
            deal(&numbering, pool, seed);
            if (distinct_operations(&numbering) == wanted)
                return numbering.slots;
        }
    }
    deal(&numbering, 0, 0);
    return numbering.slots;
}

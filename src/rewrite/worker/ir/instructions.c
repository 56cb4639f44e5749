#include "rewrite/worker/ir/instructions.h"

#include "rewrite/worker/ir/addresses.h"
#include "rewrite/worker/ir/builtins.h"
#include "rewrite/worker/ir/operations.h"
#include "rewrite/worker/ir/unrolling.h"

enum {
    WIDEST_ACCESS = 16,   /* bytes */
    CONSTANT_DIVIDE = 4,  /* a multiplication, shifts and a correction */
    GLOBAL_ID = 4,        /* from the group's id, its size, the local id and the offset */
    POINTER = 2,          /* a global one has two halves */
    FUNCTIONS_IN_POW = 2, /* a logarithm and an exponential, both with extra precision */
};

/* Of the usual sequence for a division, what is left when the reciprocal is at hand. */
static const double with_reciprocal = 0.6;

static const struct block *block_of(const struct kernel *kernel, const struct node *node)
{
    return &kernel->blocks[node->block].facts;
}

static LLVMOpcode sole_user(LLVMValueRef value)
{
    LLVMUseRef use = LLVMGetFirstUse(value);
    return use && !LLVMGetNextUse(use) ? opcode_of(LLVMGetUser(use)) : 0;
}

static bool is_bitwise(LLVMOpcode opcode)
{
    return opcode == LLVMAnd || opcode == LLVMOr || opcode == LLVMXor;
}

/* Whether one instruction does this and what uses it: a multiply-add, a shift and an add, or two
 * adds or bitwise operations. Of a chain of those, every other one does. */
static bool fuses(const struct kernel *kernel, LLVMValueRef value)
{
    LLVMOpcode opcode = opcode_of(value), user = sole_user(value);
    if (opcode == LLVMFMul)
        return !kernel->contract_off && (user == LLVMFAdd || user == LLVMFSub);
    if (opcode == LLVMMul || opcode == LLVMShl)
        return user == LLVMAdd;
    return (opcode == LLVMAdd ? user == LLVMAdd : is_bitwise(opcode) && is_bitwise(user)) &&
           !fuses(kernel, LLVMGetOperand(value, 0)) && !fuses(kernel, LLVMGetOperand(value, 1));
}

/* Whether the quotient of a remainder's operands is found too, which leaves a multiply-add. */
static bool has_quotient(LLVMValueRef value)
{
    LLVMOpcode opcode = opcode_of(value);
    if (opcode != LLVMURem && opcode != LLVMSRem)
        return false;
    LLVMValueRef dividend = LLVMGetOperand(value, 0), divisor = LLVMGetOperand(value, 1);
    for (LLVMUseRef use = LLVMGetFirstUse(divisor); use; use = LLVMGetNextUse(use)) {
        LLVMValueRef other = LLVMGetUser(use);
        if (opcode_of(other) == (opcode == LLVMURem ? LLVMUDiv : LLVMSDiv) &&
            LLVMGetOperand(other, 0) == dividend)
            return true;
    }
    return false;
}

static void add_division(const struct kernel *kernel, const struct node *node, double count,
                         double *of)
{
    LLVMValueRef divisor = LLVMGetOperand(node->value, 1);
    int loop = block_of(kernel, node)->loop;
    enum instruction kind =
        bits_of(LLVMTypeOf(node->value)) > 32 ? INSTRUCTION_INT64_DIVIDE : INSTRUCTION_INT32_DIVIDE;
    if (LLVMIsAConstant(divisor))
        of[INSTRUCTION_INTEGER] += count * CONSTANT_DIVIDE;
    else if (has_quotient(node->value))
        of[INSTRUCTION_MULTIPLY] += count;
    else
        of[kind] += loop == NO_LOOP || progression_of(kernel, divisor, loop)
                        ? count
                        : count * with_reciprocal;
}

static void add_functions(const struct node *node, const uint64_t *operations, double *of)
{
    bool wide = bits_of(LLVMTypeOf(node->value)) == 64;
    enum instruction kind = wide                                       ? INSTRUCTION_FP64_FUNCTION
                            : has_word("exp exp2 exp10", node->callee) ? INSTRUCTION_FP32_EXP
                                                                       : INSTRUCTION_FP32_FUNCTION;
    of[kind] += (double)operations[OP_TRANSCENDENTAL] *
                (has_word("pow powr", node->callee) ? FUNCTIONS_IN_POW : 1);
    of[wide ? INSTRUCTION_FP64_ROOT : INSTRUCTION_FP32_ROOT] += (double)operations[OP_SQRT];
    of[INSTRUCTION_NATIVE] += (double)operations[OP_NATIVE];
}

static enum instruction integer_kind(const struct node *node)
{
    LLVMOpcode opcode = opcode_of(node->value);
    if (opcode == LLVMMul || has_word("mul_hi mad_hi", node->callee))
        return INSTRUCTION_MULTIPLY;
    return opcode == LLVMAdd || opcode == LLVMSub || opcode == LLVMShl ||
                   has_word("mul24 mad24", node->callee)
               ? INSTRUCTION_INTEGER
               : INSTRUCTION_BITS;
}

static void add_arithmetic(const struct kernel *kernel, const struct node *node, double *of)
{
    uint64_t ops[OPERATION_COUNT] = { 0 };
    if (is_packed_dot(node))
        of[INSTRUCTION_MULTIPLY]++;
    else
        count_operations(node, ops);
    of[INSTRUCTION_FP16] += (double)(ops[OP_FP16] + ops[OP_FP16_FMA]);
    of[INSTRUCTION_FP32] += (double)(ops[OP_FP32] + ops[OP_FP32_FMA]);
    of[INSTRUCTION_FP64] +=
        (double)(ops[OP_FP64] + ops[OP_FP64_FMA] + ops[OP_WIDEN] + ops[OP_NARROW]);
    of[integer_kind(node)] += (double)(ops[OP_INT32] + 2 * ops[OP_INT64] + ops[OP_OTHER]);
    of[INSTRUCTION_CONTROL] += (double)ops[OP_BARRIER];
    of[INSTRUCTION_FP32_DIVIDE] += (double)(ops[OP_FP16_DIVIDE] + ops[OP_FP32_DIVIDE]);
    of[INSTRUCTION_FP64_DIVIDE] += (double)ops[OP_FP64_DIVIDE];
    if (ops[OP_INT_DIVIDE])
        add_division(kernel, node, (double)ops[OP_INT_DIVIDE], of);
    add_functions(node, ops, of);
}

/* Accesses whose addresses differ by a constant share one register, and a buffer's own address is
 * fetched once. */
static double address_cost(const struct kernel *kernel, const struct ir_site *site)
{
    enum { FARTHEST_SHARER = 256 }; /* no register is held over more accesses */
    const struct block *block = &kernel->blocks[site->facts.block].facts;
    bool global = site->facts.space == SPACE_GLOBAL, first = global && block->loop == NO_LOOP;
    if (!site->facts.origins || site->facts.space == SPACE_IMAGE)
        return 0;
    for (const struct ir_site *other = kernel->sites; other < site; other++) {
        if (site - other <= FARTHEST_SHARER && other->facts.block == site->facts.block &&
            differ_by_constant(other->pointer, site->pointer))
            return 0;
        first = first && other->facts.object != site->facts.object;
    }
    enum progression progression = progression_of(kernel, site->pointer, block->loop);
    if (block->loop == NO_LOOP || progression == IRREGULAR)
        return 1 + (first ? POINTER : 0);
    if (progression == STANDS_STILL)
        return 0;
    return fmax(progression == EQUAL_STEPS, (global ? POINTER : 1.0) / block->side_by_side);
}

static void add_access(const struct kernel *kernel, const struct ir_site *site, double *of)
{
    if (site->facts.space == SPACE_PRIVATE && !site->facts.origins)
        return;
    of[INSTRUCTION_ACCESS] += ceil((double)site->facts.bytes / WIDEST_ACCESS);
    of[INSTRUCTION_INTEGER] += address_cost(kernel, site);
}

/* A branch on which lanes may part also says where they meet again. */
static double branch_cost(const struct kernel *kernel, const struct node *node)
{
    const struct ir_block *block = &kernel->blocks[node->block];
    if (!node->origins)
        return LLVMIsAReturnInst(node->value) != NULL;
    LIST_EACH (next, &block->facts.successors)
        if (issuing_block(kernel, *next) != *next)
            return 0;
    bool meets = block->reconverge >= 0 && kernel->blocks[block->reconverge].facts.successors.count;
    return node->origins & FROM_ITEM && meets && !tests_loop(kernel, node) ? 3 : 1;
}

/* What steps evenly through a loop is folded into the pointers and the test that use it. It must be
 * worked out only for other users. */
static bool is_needed(const struct kernel *kernel, const struct node *node)
{
    int loop = block_of(kernel, node)->loop;
    for (LLVMUseRef use = LLVMGetFirstUse(node->value); use; use = LLVMGetNextUse(use)) {
        const struct node *user = node_of(kernel, LLVMGetUser(use));
        if (user && block_of(kernel, user)->loop == loop && !tests_loop(kernel, user) &&
            !(user->site >= 0 && kernel->sites[user->site].pointer == node->value) &&
            progression_of(kernel, user->value, loop) == IRREGULAR)
            return true;
    }
    return false;
}

static void add_node(const struct kernel *kernel, const struct node *node, bool steers, double *of)
{
    const struct block *block = block_of(kernel, node);
    LLVMValueRef value = node->value;
    if (node->site >= 0)
        add_access(kernel, &kernel->sites[node->site], of);
    else if (text_equal(node->callee, "get_global_id"))
        of[INSTRUCTION_CONTROL] = GLOBAL_ID;
    else if (has_word("get_local_id get_group_id", node->callee))
        of[INSTRUCTION_CONTROL] = 1;
    else if (LLVMIsATerminatorInst(value))
        of[INSTRUCTION_CONTROL] = branch_cost(kernel, node);
    else if (block->loop != NO_LOOP && progression_of(kernel, value, block->loop) != IRREGULAR)
        of[INSTRUCTION_INTEGER] = node->origins && is_needed(kernel, node) ? 1
                                  : node->origins && LLVMIsAPHINode(value)
                                      ? 1.0 / block->side_by_side
                                      : 0;
    else if (steers && is_affine_step(value))
        of[INSTRUCTION_INTEGER] = node->origins && !LLVMIsAGetElementPtrInst(value) &&
                                  !is_offset(value) && !fuses(kernel, value);
    else if ((node->origins || is_barrier(node->callee)) && !fuses(kernel, value))
        add_arithmetic(kernel, node, of);
}

void estimate_instructions(const struct kernel *kernel, const struct node *node, bool steers,
                           struct instructions *sum)
{
    struct instructions own = { 0 };
    add_node(kernel, node, steers, own.of);
    for (size_t i = 0; i < INSTRUCTION_KINDS; i++)
        own.whole += own.of[i] / (i == INSTRUCTION_ACCESS ? 1 : lanes_of(LLVMTypeOf(node->value)));
    /* A loop's test comes once for all the turns that lie side by side. */
    instructions_add(sum, &own,
                     tests_loop(kernel, node) ? 1.0 / block_of(kernel, node)->side_by_side : 1);
}

#include "rewrite/worker/ir/addresses.h"

#include "rewrite/worker/ir/flow.h"

/* A longer chain of sums and products is a polynomial or a hash, whatever it is used for. */
enum { LONGEST_INDEX = 12 };

bool is_affine_step(LLVMValueRef value)
{
    switch (opcode_of(value)) {
    case LLVMAShr: /* LLVM spells `(long)(int)x` as two shifts by 32 */
        return opcode_of(LLVMGetOperand(value, 0)) == LLVMShl;
    case LLVMOr: /* and a sum whose bits do not meet as an `or` */
        return LLVMIsAConstantInt(LLVMGetOperand(value, 1));
    case LLVMAdd:
    case LLVMSub:
    case LLVMMul:
    case LLVMShl:
    case LLVMTrunc:
    case LLVMZExt:
    case LLVMSExt:
    case LLVMFreeze:
    case LLVMAddrSpaceCast:
    case LLVMGetElementPtr:
        return true;
    default:
        return false;
    }
}

static bool advances(LLVMValueRef value, LLVMValueRef phi)
{
    LLVMOpcode opcode = opcode_of(value);
    return (opcode == LLVMAdd || opcode == LLVMSub || opcode == LLVMGetElementPtr) &&
           (LLVMGetOperand(value, 0) == phi ||
            (opcode == LLVMAdd && LLVMGetOperand(value, 1) == phi));
}

static bool is_loop_counter(LLVMValueRef value)
{
    return LLVMIsAPHINode(value) && LLVMCountIncoming(value) == 2 &&
           (advances(LLVMGetIncomingValue(value, 0), value) ||
            advances(LLVMGetIncomingValue(value, 1), value));
}

static void visit(const struct kernel *kernel, LLVMValueRef value, int depth, bool *seen,
                  bool *work)
{
    const struct node *node = node_of(kernel, value);
    if (!node || seen[node->id] || node->block < 0 || node->site >= 0 || node->opaque ||
        LLVMIsAAllocaInst(value) || g_str_has_prefix(node->callee, "get_"))
        return;
    seen[node->id] = true;
    bool plain =
        is_affine_step(value) || is_loop_counter(value) || has_word("mad24 mul24", node->callee);
    if (!plain || depth > LONGEST_INDEX) {
        work[node->id] = true;
        return;
    }
    for (int i = 0; i < operand_count(value); i++)
        visit(kernel, LLVMGetOperand(value, (unsigned)i), depth + !LLVMIsACastInst(value), seen,
              work);
}

void mark_address_work(const struct kernel *kernel, LLVMValueRef address, bool *work)
{
    g_autofree bool *seen = g_new0(bool, kernel->node_count);
    visit(kernel, address, 0, seen, work);
}

static bool moves(const struct kernel *kernel, LLVMValueRef value, int loop, bool *seen)
{
    const struct node *node = node_of(kernel, value);
    if (!node || seen[node->id] || node->block < 0 || !in_loop(kernel, node->block, loop))
        return false;
    seen[node->id] = true;
    for (int i = 0; i < operand_count(value); i++)
        if ((LLVMIsAPHINode(value) && node->block == loop) ||
            moves(kernel, LLVMGetOperand(value, (unsigned)i), loop, seen))
            return true;
    return false;
}

bool address_moves_in(const struct kernel *kernel, LLVMValueRef address, int loop)
{
    g_autofree bool *seen = g_new0(bool, kernel->node_count);
    return moves(kernel, address, loop, seen);
}

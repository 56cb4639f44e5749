#include "rewrite/worker/spirv/arithmetic.h"

#include <string.h>

#include "rewrite/worker/ir/builtins.h"
#include "rewrite/worker/ir/lower.h"

/* The translator writes `a * b + c` as mad(), which LLVM can neither fold nor move. */
static void restore_multiply_add(struct kernel *kernel, LLVMValueRef call)
{
    static const char name[] = "llvm.fmuladd";
    LLVMTypeRef type = LLVMTypeOf(call);
    LLVMValueRef operands[] = { LLVMGetOperand(call, 0), LLVMGetOperand(call, 1),
                                LLVMGetOperand(call, 2) };
    LLVMValueRef function = LLVMGetIntrinsicDeclaration(
        kernel->module, LLVMLookupIntrinsicID(name, strlen(name)), &type, 1);
    g_auto(LLVMBuilderRef) builder = builder_before(call);
    LLVMReplaceAllUsesWith(call, LLVMBuildCall2(builder, LLVMGlobalGetValueType(function), function,
                                                operands, COUNT(operands), ""));
    LLVMInstructionEraseFromParent(call);
}

/* clang's optimiser packs scalars into pairs, whose lanes LLVM may then work out twice. Vectors
 * that are wider, or come as such from memory or arguments, are the author's and stay. */
static bool has_only_packed_pairs(const struct kernel *kernel)
{
    bool any = false;
    FOR_EACH_INSTRUCTION (value, kernel->function) {
        unsigned lanes = lanes_of(LLVMTypeOf(value));
        if (lanes == 1 || !(LLVMIsABinaryOperator(value) || LLVMIsACallInst(value)))
            continue;
        for (int i = 0; i < operand_count(value); i++) {
            LLVMValueRef operand = LLVMGetOperand(value, (unsigned)i);
            if (lanes > 2 || LLVMIsALoadInst(operand) || LLVMIsAArgument(operand))
                return false;
        }
        any = true;
    }
    return any;
}

void restore_arithmetic(struct kernel *kernel)
{
    FOR_EACH_INSTRUCTION (value, kernel->function)
        if (LLVMIsACallInst(value) && text_equal(callee_of(kernel, value), "mad") &&
            operand_count(value) == 3 && is_floating(LLVMTypeOf(value)))
            restore_multiply_add(kernel, value);
    if (has_only_packed_pairs(kernel))
        run_passes(kernel, "function(scalarizer)");
}

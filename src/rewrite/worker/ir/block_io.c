#include "rewrite/worker/ir/block_io.h"

#include "rewrite/worker/ir/builtins.h"

bool is_block_access(const char *callee)
{
    return g_str_has_prefix(callee, "intel_sub_group_block_read") ||
           g_str_has_prefix(callee, "intel_sub_group_block_write");
}

static LLVMValueRef ask(struct kernel *kernel, LLVMBuilderRef builder, const char *symbol,
                        LLVMValueRef like)
{
    LLVMTypeRef word = LLVMInt32TypeInContext(LLVMGetModuleContext(kernel->module));
    LLVMTypeRef type = LLVMFunctionType(word, NULL, 0, false);
    LLVMValueRef function = LLVMGetNamedFunction(kernel->module, symbol);
    if (!function) {
        function = LLVMAddFunction(kernel->module, symbol, type);
        LLVMSetFunctionCallConv(function, LLVMGetInstructionCallConv(like));
    }
    LLVMValueRef call = LLVMBuildCall2(builder, type, function, NULL, 0, "");
    LLVMSetInstructionCallConv(call, LLVMGetFunctionCallConv(function));
    return call;
}

static void spell_out(struct kernel *kernel, LLVMValueRef call)
{
    LLVMValueRef stored = operand_count(call) > 1 ? LLVMGetOperand(call, 1) : NULL;
    LLVMTypeRef type = LLVMTypeOf(stored ? stored : call), element = scalar_of(type);
    g_auto(LLVMBuilderRef) builder = builder_before(call);
    LLVMValueRef step = ask(kernel, builder, "_Z22get_sub_group_local_idv", call);
    LLVMValueRef row = ask(kernel, builder, "_Z22get_max_sub_group_sizev", call);
    LLVMValueRef pointer = LLVMGetOperand(call, 0), loaded = LLVMGetUndef(type);
    for (unsigned i = 0; i < lanes_of(type); i++, step = row) {
        LLVMValueRef lane = LLVMConstInt(LLVMTypeOf(row), i, false);
        pointer = LLVMBuildInBoundsGEP2(builder, element, pointer, &step, 1, "");
        if (stored) {
            LLVMBuildStore(builder,
                           type == element ? stored
                                           : LLVMBuildExtractElement(builder, stored, lane, ""),
                           pointer);
        } else {
            LLVMValueRef value = LLVMBuildLoad2(builder, element, pointer, "");
            loaded =
                type == element ? value : LLVMBuildInsertElement(builder, loaded, value, lane, "");
        }
    }
    if (!stored)
        LLVMReplaceAllUsesWith(call, loaded);
    LLVMInstructionEraseFromParent(call);
}

void spell_out_blocks(struct kernel *kernel)
{
    FOR_EACH_INSTRUCTION (value, kernel->function)
        if (LLVMIsACallInst(value) && is_block_access(callee_of(kernel, value)) &&
            param_type_of(kernel, value, 0).pointer)
            spell_out(kernel, value);
}

#include "rewrite/worker/spirv/copies.h"

#include "launch/layout.h"
#include "rewrite/worker/ir/builtins.h"
#include "rewrite/worker/ir/lower.h"

/* The operands of async_work_group_strided_copy(), which is all that the translator writes. */
enum { TO, FROM, ELEMENTS, STRIDE, EVENT, OPERANDS };

/* Calls a built-in that takes one uint. */
static LLVMValueRef call_with(struct kernel *kernel, LLVMBuilderRef builder, const char *symbol,
                              LLVMTypeRef result, unsigned number)
{
    LLVMTypeRef word = LLVMInt32TypeInContext(LLVMGetModuleContext(kernel->module));
    LLVMTypeRef type = LLVMFunctionType(result, &word, 1, false);
    LLVMValueRef function = LLVMGetNamedFunction(kernel->module, symbol);
    if (!function)
        function = LLVMAddFunction(kernel->module, symbol, type);
    LLVMValueRef argument = LLVMConstInt(word, number, false);
    LLVMValueRef call = LLVMBuildCall2(builder, type, function, &argument, 1, "");
    LLVMSetInstructionCallConv(call, LLVMGetFunctionCallConv(function));
    return call;
}

static LLVMTypeRef element_of(struct kernel *kernel, LLVMValueRef call)
{
    LLVMContextRef context = LLVMGetModuleContext(kernel->module);
    struct mangled_type named = param_type_of(kernel, call, TO);
    struct field field = { "", SCALAR_UCHAR };
    if (!builtin_type(or_empty(named.scalar), &field))
        refuse(kernel, "it has an asynchronous copy of an unknown type");
    LLVMTypeRef scalar = field.scalar == SCALAR_FLOAT ? LLVMFloatTypeInContext(context)
                         : field.scalar == SCALAR_DOUBLE
                             ? LLVMDoubleTypeInContext(context)
                             : LLVMIntTypeInContext(context, 8 * scalar_size(field.scalar));
    return named.lanes > 1 ? LLVMVectorType(scalar, named.lanes + (named.lanes == 3)) : scalar;
}

/* The stride applies to whichever side is global. */
static LLVMValueRef element_at(LLVMBuilderRef builder, LLVMValueRef function, unsigned side,
                               LLVMTypeRef type, LLVMValueRef index)
{
    LLVMValueRef start = LLVMGetParam(function, side);
    if (LLVMGetPointerAddressSpace(LLVMTypeOf(start)) != IR_LOCAL)
        index = LLVMBuildMul(builder, index, LLVMGetParam(function, STRIDE), "");
    return LLVMBuildInBoundsGEP2(builder, type, start, &index, 1, "");
}

/* A function with the call's arguments, for the inliner to put in its place. */
static LLVMValueRef shared_loop(struct kernel *kernel, LLVMValueRef call)
{
    LLVMContextRef context = LLVMGetModuleContext(kernel->module);
    LLVMValueRef function = LLVMAddFunction(kernel->module, "", LLVMGetCalledFunctionType(call));
    LLVMValueRef count = LLVMGetParam(function, ELEMENTS);
    LLVMTypeRef index = LLVMTypeOf(count), type = element_of(kernel, call);
    LLVMBasicBlockRef blocks[4]; /* entry, body, test, end */
    for (size_t i = 0; i < COUNT(blocks); i++)
        blocks[i] = LLVMAppendBasicBlockInContext(context, function, "");
    g_auto(LLVMBuilderRef) builder = LLVMCreateBuilderInContext(context);
    LLVMPositionBuilderAtEnd(builder, blocks[0]);
    LLVMValueRef steps[2] = { LLVMConstNull(index) }, items = LLVMConstInt(index, 1, false);
    for (unsigned d = 0; d < 3; d++) {
        LLVMValueRef id = call_with(kernel, builder, "_Z12get_local_idj", index, d);
        steps[0] = LLVMBuildAdd(builder, steps[0], LLVMBuildMul(builder, id, items, ""), "");
        items = LLVMBuildMul(builder, items,
                             call_with(kernel, builder, "_Z14get_local_sizej", index, d), "");
    }
    LLVMBuildBr(builder, blocks[2]);

    LLVMPositionBuilderAtEnd(builder, blocks[2]);
    LLVMValueRef at = LLVMBuildPhi(builder, index, "");
    LLVMBuildCondBr(builder, LLVMBuildICmp(builder, LLVMIntULT, at, count, ""), blocks[1],
                    blocks[3]);

    LLVMPositionBuilderAtEnd(builder, blocks[1]);
    LLVMValueRef value =
        LLVMBuildLoad2(builder, type, element_at(builder, function, FROM, type, at), "");
    LLVMBuildStore(builder, value, element_at(builder, function, TO, type, at));
    steps[1] = LLVMBuildAdd(builder, at, items, "");
    LLVMAddIncoming(at, steps, blocks, 2);
    LLVMBuildBr(builder, blocks[2]);

    LLVMPositionBuilderAtEnd(builder, blocks[3]);
    LLVMBuildRet(builder, LLVMGetParam(function, EVENT));
    return function;
}

void lower_group_copies(struct kernel *kernel)
{
    enum { BOTH_FENCES = 3 };
    bool any = false;
    FOR_EACH_INSTRUCTION (value, kernel->function) {
        const char *callee = LLVMIsACallInst(value) ? callee_of(kernel, value) : "";
        if (text_equal(callee, "wait_group_events")) {
            g_auto(LLVMBuilderRef) builder = builder_before(value);
            call_with(kernel, builder, "_Z7barrierj", LLVMTypeOf(value), BOTH_FENCES);
            LLVMInstructionEraseFromParent(value);
        } else if (text_equal(callee, "async_work_group_strided_copy") &&
                   operand_count(value) == OPERANDS) {
            LLVMSetOperand(value, OPERANDS, shared_loop(kernel, value));
            LLVMSetInstructionCallConv(value, LLVMCCallConv);
            any = true;
        }
    }
    if (any)
        inline_everything(kernel);
}

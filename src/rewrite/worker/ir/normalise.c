#include "rewrite/worker/ir/normalise.h"

#include <string.h>

#include "rewrite/worker/ir/block_io.h"
#include "rewrite/worker/ir/builtins.h"

/* vloadN, vstoreN and their half forms all end in (offset, pointer). */
static void normalise_vector_access(struct kernel *kernel, LLVMValueRef call, const char *callee)
{
    bool store = g_str_has_prefix(callee, "vstore"), half = strstr(callee, "_half");
    unsigned last = LLVMGetNumArgOperands(call) - 1;
    LLVMTypeRef type = LLVMTypeOf(store ? LLVMGetOperand(call, 0) : call);
    LLVMTypeRef element =
        half ? LLVMInt16TypeInContext(LLVMGetModuleContext(kernel->module)) : scalar_of(type);
    unsigned step = lanes_of(type) + (strstr(callee, "a_half3") != NULL);

    g_auto(LLVMBuilderRef) builder = builder_before(call);
    LLVMValueRef offset = LLVMGetOperand(call, last - 1);
    offset = LLVMBuildMul(builder, offset, LLVMConstInt(LLVMTypeOf(offset), step, false), "");
    LLVMValueRef pointer =
        LLVMBuildInBoundsGEP2(builder, element, LLVMGetOperand(call, last), &offset, 1, "");
    if (half) {
        LLVMSetOperand(call, last - 1, LLVMConstNull(LLVMTypeOf(offset)));
        LLVMSetOperand(call, last, pointer);
    } else {
        LLVMValueRef access = store ? LLVMBuildStore(builder, LLVMGetOperand(call, 0), pointer)
                                    : LLVMBuildLoad2(builder, type, pointer, "");
        LLVMSetAlignment(access, bits_of(type) / 8);
        if (!store)
            LLVMReplaceAllUsesWith(call, access);
        LLVMInstructionEraseFromParent(call);
    }
}

void normalise_builtins(struct kernel *kernel)
{
    if (!kernel->keeps_blocks)
        spell_out_blocks(kernel);
    FOR_EACH_INSTRUCTION (value, kernel->function) {
        const char *callee = LLVMIsACallInst(value) ? callee_of(kernel, value) : "";
        if ((g_str_has_prefix(callee, "vload") || g_str_has_prefix(callee, "vstore")) &&
            operand_count(value) >= 2)
            normalise_vector_access(kernel, value, callee);
    }
}

uint64_t alignment_of(LLVMValueRef call, unsigned argument)
{
    LLVMAttributeRef alignment =
        LLVMGetCallSiteEnumAttribute(call, argument + 1, attribute_kind("align"));
    return alignment ? LLVMGetEnumAttributeValue(alignment) : 1;
}

/* The widest piece, up to 16 bytes, in which a compiler could do the copy. */
static unsigned piece_of(LLVMValueRef call, bool fill)
{
    LLVMValueRef size = LLVMGetOperand(call, 2);
    uint64_t all = (fill ? 4 : 16 | alignment_of(call, 1)) | alignment_of(call, 0) |
                   (LLVMIsAConstantInt(size) ? LLVMConstIntGetZExtValue(size) : 1);
    return (unsigned)(all & -all);
}

/* A function with the intrinsic's arguments, for the inliner to put in its place: the C interface
 * cannot split a block. */
static LLVMValueRef copy_loop(struct kernel *kernel, LLVMValueRef call, bool fill)
{
    LLVMContextRef context = LLVMGetModuleContext(kernel->module);
    unsigned piece = piece_of(call, fill);
    LLVMTypeRef type = piece <= 4 ? LLVMIntTypeInContext(context, piece * 8)
                                  : LLVMVectorType(LLVMInt32TypeInContext(context), piece / 4);
    LLVMValueRef function = LLVMAddFunction(kernel->module, "", LLVMGetCalledFunctionType(call));
    LLVMValueRef from = LLVMGetParam(function, 1), size = LLVMGetParam(function, 2);
    LLVMTypeRef index = LLVMTypeOf(size);
    LLVMBasicBlockRef blocks[4]; /* entry, body, test, end */
    for (size_t i = 0; i < COUNT(blocks); i++)
        blocks[i] = LLVMAppendBasicBlockInContext(context, function, "");

    g_auto(LLVMBuilderRef) builder = LLVMCreateBuilderInContext(context);
    LLVMPositionBuilderAtEnd(builder, blocks[0]);
    LLVMValueRef count = LLVMBuildUDiv(builder, size, LLVMConstInt(index, piece, false), "");
    LLVMBuildBr(builder, blocks[2]);

    LLVMPositionBuilderAtEnd(builder, blocks[2]);
    LLVMValueRef at = LLVMBuildPhi(builder, index, "");
    LLVMBuildCondBr(builder, LLVMBuildICmp(builder, LLVMIntULT, at, count, ""), blocks[1],
                    blocks[3]);

    LLVMPositionBuilderAtEnd(builder, blocks[1]);
    LLVMValueRef value;
    if (fill) {
        value = LLVMBuildMul(builder, LLVMBuildZExtOrBitCast(builder, from, type, ""),
                             LLVMConstInt(type, 0x01010101U >> (32 - 8 * piece), false), "");
    } else {
        from = LLVMBuildInBoundsGEP2(builder, type, from, &at, 1, "");
        value = LLVMBuildLoad2(builder, type, from, "");
    }
    LLVMBuildStore(builder, value,
                   LLVMBuildInBoundsGEP2(builder, type, LLVMGetParam(function, 0), &at, 1, ""));
    LLVMValueRef steps[] = { LLVMConstNull(index),
                             LLVMBuildAdd(builder, at, LLVMConstInt(index, 1, false), "") };
    LLVMAddIncoming(at, steps, blocks, 2);
    LLVMBuildBr(builder, blocks[2]);

    LLVMPositionBuilderAtEnd(builder, blocks[3]);
    LLVMBuildRetVoid(builder);
    return function;
}

bool normalise_copies(struct kernel *kernel)
{
    bool any = false;
    FOR_EACH_INSTRUCTION (value, kernel->function) {
        if (!LLVMIsAMemCpyInst(value) && !LLVMIsAMemSetInst(value))
            continue;
        LLVMValueRef loop = copy_loop(kernel, value, LLVMIsAMemSetInst(value) != NULL),
                     arguments[4];
        for (unsigned i = 0; i < COUNT(arguments); i++)
            arguments[i] = LLVMGetOperand(value, i);
        g_auto(LLVMBuilderRef) builder = builder_before(value);
        LLVMBuildCall2(builder, LLVMGetCalledFunctionType(value), loop, arguments, 4, "");
        LLVMInstructionEraseFromParent(value);
        any = true;
    }
    return any;
}

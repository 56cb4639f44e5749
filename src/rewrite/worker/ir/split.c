#include "rewrite/worker/ir/split.h"

#include <llvm-c/DebugInfo.h>

struct splitter {
    struct kernel *kernel;
    const struct ir_site *site;
    LLVMBuilderRef builder;
    LLVMValueRef function; /* takes the access's operands, and is inlined in its place */
};

static LLVMValueRef own_operand(const struct splitter *splitter, LLVMValueRef operand)
{
    unsigned index = 0;
    while (LLVMGetOperand(splitter->site->node->value, index) != operand)
        index++;
    return LLVMGetParam(splitter->function, index);
}

/* Calls a function of the access's pointer that only the emitter knows. */
static LLVMValueRef build_call(const struct splitter *splitter, const char *name,
                               LLVMTypeRef result)
{
    LLVMModuleRef module = splitter->kernel->module;
    LLVMValueRef pointer = own_operand(splitter, splitter->site->pointer);
    LLVMTypeRef from = LLVMTypeOf(pointer), type = LLVMFunctionType(result, &from, 1, false);
    LLVMValueRef callee = LLVMGetNamedFunction(module, name);
    if (!callee)
        callee = LLVMAddFunction(module, name, type);
    return LLVMBuildCall2(splitter->builder, type, callee, &pointer, 1, "");
}

/* Narrowing the pointer tells which objects this copy can reach. It then goes back to generic,
 * since a built-in's name spells out its space; the inliner would fold two plain casts. */
static void build_access(const struct splitter *splitter, unsigned space)
{
    const struct ir_site *site = splitter->site;
    LLVMTypeRef generic = LLVMTypeOf(site->pointer);
    LLVMValueRef pointer = build_call(splitter, format(splitter->kernel, NARROW "%u", space),
                                      LLVMPointerTypeInContext(LLVMGetTypeContext(generic), space));
    pointer = LLVMBuildAddrSpaceCast(splitter->builder, pointer, generic, "");
    LLVMValueRef access = LLVMInstructionClone(site->node->value);
    for (unsigned i = 0; i < LLVMCountParams(splitter->function); i++)
        LLVMSetOperand(access, i,
                       LLVMGetOperand(access, i) == site->pointer
                           ? pointer
                           : LLVMGetParam(splitter->function, i));
    LLVMInsertIntoBuilder(splitter->builder, access);
    LLVMInstructionSetDebugLoc(access, NULL);
    if (LLVMGetTypeKind(LLVMTypeOf(access)) == LLVMVoidTypeKind)
        LLVMBuildRetVoid(splitter->builder);
    else
        LLVMBuildRet(splitter->builder, access);
}

static void build_attempt(const struct splitter *splitter, const char *question, unsigned space)
{
    LLVMContextRef context = LLVMGetModuleContext(splitter->kernel->module);
    LLVMBasicBlockRef there = LLVMAppendBasicBlockInContext(context, splitter->function, "");
    LLVMBasicBlockRef elsewhere = LLVMAppendBasicBlockInContext(context, splitter->function, "");
    LLVMBuildCondBr(splitter->builder,
                    build_call(splitter, question, LLVMInt1TypeInContext(context)), there,
                    elsewhere);
    LLVMPositionBuilderAtEnd(splitter->builder, there);
    build_access(splitter, space);
    LLVMPositionBuilderAtEnd(splitter->builder, elsewhere);
}

static void build_branches(const struct splitter *splitter)
{
    LLVMContextRef context = LLVMGetModuleContext(splitter->kernel->module);
    unsigned spaces = splitter->site->spaces;
    bool reaches_private = spaces & 1U << SPACE_PRIVATE;
    LLVMPositionBuilderAtEnd(splitter->builder,
                             LLVMAppendBasicBlockInContext(context, splitter->function, ""));
    if (spaces & 1U << SPACE_GLOBAL)
        build_attempt(splitter, IS_GLOBAL, IR_GLOBAL);
    if (spaces & 1U << SPACE_LOCAL && reaches_private)
        build_attempt(splitter, IS_LOCAL, IR_LOCAL);
    build_access(splitter, reaches_private ? IR_PRIVATE : IR_LOCAL);
}

static void split_site(struct kernel *kernel, const struct ir_site *site)
{
    LLVMValueRef access = site->node->value;
    unsigned count = (unsigned)operand_count(access);
    LLVMValueRef *operands = allocate(kernel, count, sizeof(LLVMValueRef));
    LLVMTypeRef *types = allocate(kernel, count, sizeof(LLVMTypeRef));
    for (unsigned i = 0; i < count; i++) {
        operands[i] = LLVMGetOperand(access, i);
        types[i] = LLVMTypeOf(operands[i]);
    }
    LLVMTypeRef type = LLVMFunctionType(LLVMTypeOf(access), types, count, false);
    g_auto(LLVMBuilderRef) inside =
        LLVMCreateBuilderInContext(LLVMGetModuleContext(kernel->module));
    g_auto(LLVMBuilderRef) builder = builder_before(access);
    LLVMValueRef function = LLVMAddFunction(kernel->module, "", type);
    build_branches(&(struct splitter){ kernel, site, inside, function });
    LLVMReplaceAllUsesWith(access, LLVMBuildCall2(builder, type, function, operands, count, ""));
    LLVMInstructionEraseFromParent(access);
}

bool split_generic_accesses(struct kernel *kernel)
{
    bool any = false;
    /* Backwards, so that a pointer that is itself loaded is still there when its uses are split. */
    for (int i = kernel->site_count; i-- > 0;) {
        const struct ir_site *site = &kernel->sites[i];
        if (site->spaces & (site->spaces - 1)) {
            split_site(kernel, site);
            any = true;
        }
    }
    return any;
}

#include "rewrite/worker/ir/lower.h"

#include <llvm-c/Transforms/PassBuilder.h>

#include "rewrite/worker/ir/builtins.h"
#include "rewrite/worker/ir/narrow.h"
#include "rewrite/worker/ir/normalise.h"
#include "rewrite/worker/ir/promises.h"

#if LLVM_VERSION_MAJOR >= 18
#define COMBINE "instcombine<no-verify-fixpoint>"
#else
#define COMBINE "instcombine"
#endif

static const char thorough[] =
    "function(sroa,early-cse,simplifycfg," COMBINE ",loop-simplify,lcssa,"
    "loop-mssa(loop-rotate,licm),loop(indvars,loop-unroll-full),sroa,gvn," COMBINE
    ",dse,adce,simplifycfg)";
static const char plain[] = "function(sroa,early-cse,adce,simplifycfg)";
static const char tidy[] = "function(" COMBINE ",adce)";

void run_passes(struct kernel *kernel, const char *passes)
{
    LLVMPassBuilderOptionsRef options = LLVMCreatePassBuilderOptions();
    LLVMErrorRef failure = LLVMRunPasses(kernel->module, passes, NULL, options);
    LLVMDisposePassBuilderOptions(options);
    if (failure) {
        char *message = LLVMGetErrorMessage(failure);
        refuse(kernel, "LLVM failed: %s", message);
        LLVMDisposeErrorMessage(message);
    }
}

static void allow_inlining(LLVMValueRef function)
{
    LLVMContextRef context = LLVMGetTypeContext(LLVMTypeOf(function));
    const LLVMAttributeIndex self = (LLVMAttributeIndex)LLVMAttributeFunctionIndex;
    LLVMRemoveEnumAttributeAtIndex(function, self, attribute_kind("noinline"));
    LLVMRemoveEnumAttributeAtIndex(function, self, attribute_kind("optnone"));
    LLVMAddAttributeAtIndex(function, self,
                            LLVMCreateEnumAttribute(context, attribute_kind("alwaysinline"), 0));
    FOR_EACH_INSTRUCTION (value, function)
        if (LLVMIsACallInst(value))
            LLVMRemoveCallSiteEnumAttribute(value, self, attribute_kind("noinline"));
}

void mark_for_inlining(struct kernel *kernel)
{
    for (LLVMValueRef f = LLVMGetFirstFunction(kernel->module); f; f = LLVMGetNextFunction(f)) {
        if (LLVMIsDeclaration(f))
            continue;
        allow_inlining(f);
        if (f != kernel->function)
            LLVMSetLinkage(f, LLVMInternalLinkage);
    }
}

void inline_everything(struct kernel *kernel)
{
    mark_for_inlining(kernel);
    run_passes(kernel, "globaldce,function(sroa),always-inline,globaldce");
}

bool is_hint(const char *callee)
{
    return g_str_has_prefix(callee, "llvm.dbg.") || g_str_has_prefix(callee, "llvm.lifetime.") ||
           g_str_has_prefix(callee, "llvm.prefetch") ||
           has_word("llvm.assume llvm.experimental.noalias.scope.decl prefetch", callee);
}

static void erase_hints(struct kernel *kernel)
{
    FOR_EACH_INSTRUCTION (value, kernel->function)
        if (LLVMIsACallInst(value) && is_hint(callee_of(kernel, value)))
            LLVMInstructionEraseFromParent(value);
    run_passes(kernel, "function(dce,simplifycfg)");
}

void lower(struct kernel *kernel)
{
    inline_everything(kernel);
    normalise_builtins(kernel);
    if (!kernel->plain)
        state_promises(kernel);
    run_passes(kernel, kernel->plain ? plain : thorough);
    if (normalise_copies(kernel)) {
        inline_everything(kernel);
        run_passes(kernel, kernel->plain ? plain : thorough);
    }
    if (!kernel->plain && narrow_stores(kernel))
        run_passes(kernel, tidy);
    if (!kernel->plain && narrow_loads(kernel))
        run_passes(kernel, tidy);
    erase_hints(kernel);
}

/* clroof-rewrite's requests: "compile" a source, "outline" one of its kernels, "emit" variants. */
#include <string.h>

#include "base/serve.h"
#include "rewrite/outline_wire.h"
#include "rewrite/worker/ir/clang.h"
#include "rewrite/worker/ir/describe.h"
#include "rewrite/worker/ir/flow.h"
#include "rewrite/worker/ir/lower.h"
#include "rewrite/worker/ir/nodes.h"
#include "rewrite/worker/ir/objects.h"
#include "rewrite/worker/ir/origins.h"
#include "rewrite/worker/ir/params.h"
#include "rewrite/worker/ir/sites.h"
#include "rewrite/worker/ir/slice.h"
#include "rewrite/worker/ir/split.h"
#include "rewrite/worker/variants/count.h"
#include "rewrite/worker/variants/math.h"
#include "rewrite/worker/variants/sink.h"
#include "rewrite/worker/variants/trace.h"
#include "rewrite/worker/variants/traffic.h"
#include "rewrite/worker/variants/what_if.h"

struct state {
    LLVMContextRef context;
    LLVMModuleRef module;
    json_t *kernels;
    bool contract_off;
    struct kernel kernel;
};

static bool serve_compile(void *context, const json_t *request, json_t *reply, clroof_error *error)
{
    struct state *state = context;
    state->module = compile(state->context, request, error);
    if (!state->module)
        return false;
    state->kernels = describe_kernels(state->module);
    state->contract_off = strstr(get_string(request, "source"), "FP_CONTRACT OFF");
    put(reply, "kernels", json_incref(state->kernels));
    return true;
}

static bool multiplies_and_adds(const struct kernel *kernel)
{
    for (int i = 0; i < kernel->node_count; i++)
        if (text_equal(kernel->nodes[i].callee, "llvm.fmuladd"))
            return true;
    return false;
}

static void index_kernel(struct kernel *kernel)
{
    kernel->block_count = kernel->counter_count = 0;
    kernel->node_count = kernel->object_count = kernel->site_count = 0;
    index_blocks(kernel);
    index_nodes(kernel);
    index_objects(kernel);
    index_sites(kernel);
}

/* Lowers a copy of the module, and proves that the emitter can write the result. */
static bool prepare(struct state *state, const json_t *signature, bool gentle)
{
    struct kernel *kernel = &state->kernel;
    if (kernel->module)
        LLVMDisposeModule(kernel->module);
    arena_free(&kernel->arena);
    LLVMModuleRef module = LLVMCloneModule(state->module);
    *kernel = (struct kernel){ module, LLVMGetNamedFunction(module, get_string(signature, "name")),
                               LLVMGetModuleDataLayout(module), signature };
    lower(kernel, gentle);
    index_kernel(kernel);
    kernel->split = split_generic_accesses(kernel);
    if (kernel->split) {
        inline_everything(kernel);
        index_kernel(kernel);
    }
    mark_steering(kernel);
    mark_origins(kernel);
    mark_data(kernel);
    kernel->contract_off = state->contract_off && !multiplies_and_adds(kernel);
    json_t *trial = json_object();
    if (!kernel->refusal)
        write_control(kernel, NULL, trial);
    json_decref(trial);
    return !kernel->refusal;
}

static bool serve_outline(void *context, const json_t *request, json_t *reply, clroof_error *error)
{
    struct state *state = context;
    size_t i;
    const json_t *signature;
    json_array_foreach (state->kernels, i, signature) {
        if (!text_equal(get_string(signature, "name"), get_string(request, "kernel")))
            continue;
        if (!prepare(state, signature, false) && !prepare(state, signature, true))
            return fail(error, CLROOF_UNSUPPORTED, "%s", state->kernel.refusal);
        struct outline outline = describe_outline(&state->kernel);
        outline_write(&outline, reply);
        describe_remainder(&state->kernel, NULL, put_object(reply, "whole"));
        return true;
    }
    return fail(error, CLROOF_UNSUPPORTED, "clang finds no kernel `%s`",
                get_string(request, "kernel"));
}

static bool serve_emit(void *context, const json_t *request, json_t *reply, clroof_error *error)
{
    static const struct {
        const char *name;
        variant_writer *write;
    } variants[] = {
        { "control", write_control }, { "count", write_count },     { "memory", write_memory },
        { "global", write_global },   { "math", write_math },       { "empty", write_empty },
        { "trace", write_trace },     { "what-if", write_what_if },
    };
    struct kernel *kernel = &((struct state *)context)->kernel;
    for (size_t i = 0; kernel->module && i < COUNT(variants); i++) {
        if (!text_equal(variants[i].name, get_string(request, "variant")))
            continue;
        kernel->refusal = NULL;
        variants[i].write(kernel, request, reply);
        return !kernel->refusal || fail(error, CLROOF_UNSUPPORTED, "%s", kernel->refusal);
    }
    return fail(error, CLROOF_UNSUPPORTED, "there is no variant `%s`",
                get_string(request, "variant"));
}

int main(void)
{
    static const struct handler handlers[] = {
        { "compile", serve_compile },
        { "outline", serve_outline },
        { "emit", serve_emit },
    };
    static struct state state;
    state.context = LLVMContextCreate();
    return serve(handlers, COUNT(handlers), &state, NULL);
}

/* clroof-rewrite's requests: "compile" a source, "choose" one of its kernels, "outline" it, "emit"
 * variants of it. The variant that "check" writes needs only the first. */
#include <llvm-c/Support.h>
#include <string.h>

#include "base/serve.h"
#include "rewrite/outline_wire.h"
#include "rewrite/worker/ir/clang.h"
#include "rewrite/worker/ir/describe.h"
#include "rewrite/worker/ir/index.h"
#include "rewrite/worker/ir/literal.h"
#include "rewrite/worker/ir/lower.h"
#include "rewrite/worker/ir/origins.h"
#include "rewrite/worker/ir/params.h"
#include "rewrite/worker/ir/repeats.h"
#include "rewrite/worker/ir/slice.h"
#include "rewrite/worker/ir/split.h"
#include "rewrite/worker/ir/steps.h"
#include "rewrite/worker/spirv/import.h"
#include "rewrite/worker/variants/census.h"
#include "rewrite/worker/variants/check/check.h"
#include "rewrite/worker/variants/count.h"
#include "rewrite/worker/variants/fewer_requests.h"
#include "rewrite/worker/variants/math.h"
#include "rewrite/worker/variants/pass.h"
#include "rewrite/worker/variants/replica.h"
#include "rewrite/worker/variants/shared_loop.h"
#include "rewrite/worker/variants/short_division.h"
#include "rewrite/worker/variants/subnormal.h"
#include "rewrite/worker/variants/trace.h"
#include "rewrite/worker/variants/traffic.h"
#include "rewrite/worker/variants/what_if.h"

struct state {
    LLVMContextRef context;
    LLVMModuleRef module;
    json_t *compiled; /* the request */
    json_t *kernels;
    bool contract_off, avoids_vloads;
    struct kernel counted; /* optimised, unless the emitter cannot write that */
    struct kernel plain;   /* lowered when it is first asked for */
};

/* A source that has them shows that the driver has. */
static bool may_lack_vloads(const json_t *request)
{
    bool second = false;
    JSON_EACH_ITEM (i, word, json_at(request, "options"))
        second |= text_equal(json_string_value(word), "-cl-std=CL2.0");
    return second && !g_regex_match_simple("\\bv(load|store)\\d", get_string(request, "source"),
                                           G_REGEX_RAW, 0);
}

static bool serve_compile(void *context, const json_t *request, json_t *reply, clroof_error *error)
{
    struct state *state = context;
    bool spirv = json_at(request, "spirv");
    state->module = spirv
                        ? import_spirv(state->context, request, reply, error)
                        : compile(state->context, request, put_object(reply, "invocation"), error);
    if (!state->module)
        return false;
    state->compiled = json_deep_copy(request);
    json_object_update_existing(state->compiled, reply);
    state->kernels =
        spirv ? json_incref(json_at(reply, "kernels")) : describe_kernels(state->module);
    state->contract_off = strstr(get_string(request, "source"), "FP_CONTRACT OFF");
    state->avoids_vloads = may_lack_vloads(state->compiled);
    json_put(reply, "kernels", json_incref(state->kernels));
    return true;
}

static bool multiplies_and_adds(const struct kernel *kernel)
{
    for (int i = 0; i < kernel->node_count; i++)
        if (text_equal(kernel->nodes[i].callee, "llvm.fmuladd"))
            return true;
    return false;
}

/* Lowers a copy of the module, and proves that the emitter can write the result. */
static bool prepare(const struct state *state, struct kernel *kernel, const json_t *signature,
                    bool plain)
{
    kernel_discard(kernel);
    *kernel = kernel_in(LLVMCloneModule(state->module), signature, plain);
    kernel->keeps_blocks = kernel == &state->plain;
    kernel->avoids_vloads = state->avoids_vloads;
    lower(kernel);
    index_kernel(kernel);
    kernel->split = split_generic_accesses(kernel);
    if (kernel->split) {
        inline_everything(kernel);
        index_kernel(kernel);
    }
    mark_steering(kernel);
    mark_origins(kernel);
    mark_repeats(kernel);
    mark_item_steps(kernel);
    kernel->contract_off = state->contract_off && !multiplies_and_adds(kernel);
    json_t *trial = json_object();
    if (!kernel->refusal)
        write_control(kernel, NULL, trial);
    json_decref(trial);
    return !kernel->refusal;
}

static const json_t *signature_for(const struct state *state, const json_t *request,
                                   clroof_error *error)
{
    JSON_EACH_ITEM (i, signature, state->kernels) {
        if (!text_equal(get_string(signature, "name"), get_string(request, "kernel")))
            continue;
        if (!json_at(signature, "refusal"))
            return signature;
        error_set(error, CLROOF_UNSUPPORTED, "%s", get_string(signature, "refusal"));
        return NULL;
    }
    error_set(error, CLROOF_UNSUPPORTED, "clang finds no kernel `%s`",
              get_string(request, "kernel"));
    return NULL;
}

static bool serve_choose(void *context, const json_t *request, json_t *reply, clroof_error *error)
{
    (void)reply;
    struct state *state = context;
    const json_t *signature = signature_for(state, request, error);
    if (!signature)
        return false;
    struct kernel *kernel = &state->counted;
    state->plain.signature = NULL;
    return prepare(state, kernel, signature, false) || prepare(state, kernel, signature, true) ||
           fail(error, CLROOF_UNSUPPORTED, "%s", kernel->refusal);
}

static bool serve_check(void *context, const json_t *request, json_t *reply, clroof_error *error)
{
    struct state *state = context;
    const json_t *signature = signature_for(state, request, error);
    if (!signature)
        return false;
    put_flag(state->compiled, "literal", true);
    json_auto_t *invocation = json_object();
    LLVMModuleRef module = has_group_copies(state->compiled)
                               ? compile(state->context, state->compiled, invocation, error)
                               : LLVMCloneModule(state->module);
    if (!module)
        return false;
    struct kernel kernel = kernel_in(module, signature, false);
    kernel.avoids_vloads = state->avoids_vloads;
    lower_literally(&kernel);
    index_kernel(&kernel);
    mark_steering(&kernel);
    kernel.contract_off = state->contract_off && !multiplies_and_adds(&kernel);
    write_check(&kernel, request, reply);
    bool written = !kernel.refusal || fail(error, CLROOF_UNSUPPORTED, "%s", kernel.refusal);
    kernel_discard(&kernel);
    return written;
}

static struct kernel *lowered(struct state *state, bool plain)
{
    if (plain && !state->plain.signature)
        prepare(state, &state->plain, state->counted.signature, true);
    return plain ? &state->plain : &state->counted;
}

static bool serve_outline(void *context, const json_t *request, json_t *reply, clroof_error *error)
{
    (void)error;
    struct outline outline = describe_outline(lowered(context, get_flag(request, "plain")));
    outline_write(&outline, reply);
    return true;
}

static bool serve_emit(void *context, const json_t *request, json_t *reply, clroof_error *error)
{
    static const struct {
        const char *name;
        variant_writer *write;
        bool timed; /* so it takes the lowering that the request names */
    } variants[] = {
        { "count", write_count },
        { "trace", write_trace },
        { "census", write_census },
        { "subnormal", write_subnormal },
        { "control", write_control, true },
        { "replica", write_replica, true },
        { "memory", write_memory, true },
        { "global", write_global, true },
        { "math", write_math, true },
        { "steering", write_steering, true },
        { "empty", write_empty, true },
        { "what-if", write_what_if, true },
        { "merged", write_merged },
        { "staged", write_staged },
        { "shared-loop", write_shared_loop },
        { "pass", write_pass },
        { "short-division", write_short_division },
    };
    struct state *state = context;
    for (size_t i = 0; state->counted.module && i < COUNT(variants); i++) {
        if (!text_equal(variants[i].name, get_string(request, "variant")))
            continue;
        struct kernel *kernel = lowered(state, variants[i].timed && get_flag(request, "plain"));
        mark_registers(kernel, get_flag(request, "private_traffic") ? &state->counted : NULL);
        kernel->refusal = NULL;
        kernel->lanes = (int)get_integer(request, "lanes");
        kernel->sliced = get_flag(request, "sliced");
        kernel->apart = get_flag(request, "apart");
        variants[i].write(kernel, request, reply);
        return !kernel->refusal || fail(error, CLROOF_UNSUPPORTED, "%s", kernel->refusal);
    }
    return fail(error, CLROOF_UNSUPPORTED, "there is no variant `%s`",
                get_string(request, "variant"));
}

int main(void)
{
    static const struct handler handlers[] = {
        { "compile", serve_compile }, { "choose", serve_choose }, { "outline", serve_outline },
        { "emit", serve_emit },       { "check", serve_check },
    };
    static struct state state;
    /* Under a bare `#pragma unroll`, a loop that cannot be unrolled whole keeps its shape, and so
     * shows the constant bound by which a vendor's compiler unrolls it in spite of a `break`. */
    static const char *const options[] = { "clroof-rewrite", "-unroll-max-count=1" };
    LLVMParseCommandLineOptions(COUNT(options), options, NULL);
    state.context = LLVMContextCreate();
    return serve(handlers, COUNT(handlers), &state, NULL);
}

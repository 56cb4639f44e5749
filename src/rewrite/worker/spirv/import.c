#include "rewrite/worker/spirv/import.h"

#include <stdlib.h>
#include <string.h>

#include "base/demangle.h"
#include "launch/signature.h"
#include "rewrite/worker/ir/index.h"
#include "rewrite/worker/ir/lower.h"
#include "rewrite/worker/ir/origins.h"
#include "rewrite/worker/ir/params.h"
#include "rewrite/worker/spirv/arithmetic.h"
#include "rewrite/worker/spirv/copies.h"
#include "rewrite/worker/spirv/generic.h"
#include "rewrite/worker/spirv/lines.h"
#include "rewrite/worker/spirv/needs.h"
#include "rewrite/worker/spirv/parameters.h"
#include "rewrite/worker/spirv/pointers.h"
#include "rewrite/worker/spirv/translate.h"

/* Drivers make file names of kernels' names, and a C++ symbol has hundreds of letters. */
enum { LONGEST_NAME = 60 };

static void rename_kernel(struct kernel *kernel, json_t *signature)
{
    const char *symbol = get_string(signature, "symbol"), *name = symbol;
    if (g_str_has_prefix(symbol, "_Z") || symbol[name_length(symbol)] || !*symbol) {
        g_autofree char *title = demangle_kernel(symbol);
        name = format(kernel, "spirv_%.*s", LONGEST_NAME,
                      g_strcanon(title, G_CSET_a_2_z G_CSET_A_2_Z G_CSET_DIGITS, '_'));
    }
    LLVMSetValueName2(kernel->function, name, strlen(name));
    put_string(signature, "name", name_of(kernel->function));
}

/* The name that ends a C++ symbol, after its length; else the symbol. */
static const char *last_name(const char *symbol)
{
    for (const char *at = symbol; g_str_has_prefix(symbol, "_Z") && *at; at++) {
        char *name;
        if (g_ascii_isdigit(*at) && strtoul(at, &name, 10) == strlen(name) && *name)
            return name;
    }
    return symbol;
}

/* As clang names a kernel's arrays, by a part before a dot that makes each unique. */
static void name_arrays(struct kernel *kernel)
{
    int count = 0;
    for (LLVMValueRef v = LLVMGetFirstGlobal(kernel->module); v; v = LLVMGetNextGlobal(v)) {
        const char *name = format(kernel, "array%d.%s", count++, last_name(name_of(v)));
        if (last_name(name_of(v)) != name_of(v))
            LLVMSetValueName2(v, name, strlen(name));
    }
}

/* Lowerings know their arrays from each other's by name. */
static void name_variables(struct kernel *kernel)
{
    int count = 0;
    FOR_EACH_INSTRUCTION (value, kernel->function) {
        if (LLVMIsAAllocaInst(value) && !*name_of(value)) {
            const char *name = format(kernel, "variable%d", ++count);
            LLVMSetValueName2(value, name, strlen(name));
        }
    }
}

/* What only a lowered copy shows. */
static bool survey(struct kernel *kernel, const json_t *request, json_t *signature,
                   clroof_error *error)
{
    struct kernel copy = kernel_in(LLVMCloneModule(kernel->module), signature, false);
    lower(&copy);
    index_kernel(&copy);
    mark_origins(&copy);
    type_by_accesses(&copy, signature);
    json_put(signature, "substitutes", substitutes_for(&copy, json_at(request, "device")));
    if (copy.refusal || kernel->refusal)
        put_string(signature, "refusal", kernel->refusal ? kernel->refusal : copy.refusal);
    /* It would lead nowhere, and the kernel would get the blame. */
    bool stored = follows_stored_pointer(&copy);
    kernel_discard(&copy);
    return !stored || fail(error, CLROOF_UNSUPPORTED,
                           "it follows a pointer that is stored in global memory, as in a linked "
                           "structure or a device_global, and a launch cannot restore those. Pass "
                           "the pointer as an argument, or store indices");
}

static bool adapt(struct kernel *kernel, const json_t *request, json_t *signature, json_t *reply,
                  clroof_error *error)
{
    const json_t *pointers = json_at(request, "pointers");
    json_object_set(signature, "symbol", json_at(signature, "name"));
    describe_translated(kernel, signature);
    mark_for_inlining(kernel);
    run_passes(kernel, "globaldce,always-inline,globaldce");
    keep_user_lines(kernel, get_string(request, "path"), put_object(reply, "files"));
    if (!expose_pointers(kernel, pointers, signature, error))
        return false;
    rename_kernel(kernel, signature);
    lower_group_copies(kernel);
    if (has_generic_pointers(kernel) || json_object_size(pointers)) {
        run_passes(kernel, "function(sroa,early-cse,instsimplify,simplifycfg,sroa,adce)");
        resolve_generic_pointers(kernel);
    }
    restore_arithmetic(kernel);
    name_arrays(kernel);
    name_variables(kernel);
    if (!survey(kernel, request, signature, error))
        return false;
    json_put(reply, "options", options_for(kernel, request));
    json_array_append(put_list(reply, "kernels"), signature);
    return true;
}

static bool fits_device(LLVMModuleRef module, const json_t *request, clroof_error *error)
{
    int bits = 8 * (int)LLVMPointerSize(LLVMGetModuleDataLayout(module));
    int wanted = (int)get_integer(request, "device.address_bits");
    return !wanted || bits == wanted ||
           fail(error, CLROOF_INPUT,
                "%s has %d-bit pointers, and the device %d-bit ones; compile it for spir%s",
                get_string(request, "path"), bits, wanted, wanted == 64 ? "64" : "");
}

LLVMModuleRef import_spirv(LLVMContextRef context, const json_t *request, json_t *reply,
                           clroof_error *error)
{
    LLVMModuleRef module = translate(context, request, error);
    if (!module)
        return NULL;
    json_auto_t *kernels = describe_kernels(module);
    json_t *signature = (json_t *)signature_choose(
        kernels, json_string_value(json_at(request, "kernel")), get_string(request, "path"), error);
    struct kernel kernel = kernel_in(module, signature, false);
    bool adapted = signature && fits_device(module, request, error) &&
                   adapt(&kernel, request, signature, reply, error);
    module = adapted ? g_steal_pointer(&kernel.module) : NULL;
    kernel_discard(&kernel);
    return module;
}

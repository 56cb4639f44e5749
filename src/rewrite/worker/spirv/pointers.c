#include "rewrite/worker/spirv/pointers.h"

#include <llvm-c/DebugInfo.h>
#include <string.h>

#include "launch/signature.h"
#include "rewrite/worker/spirv/parameters.h"

/* The name of the member that the debug information has there, if it is free. */
static const char *inner_name(struct kernel *kernel, const json_t *params, size_t holder, size_t at)
{
    const json_t *whole = json_array_get(params, holder);
    const char *own = get_string(whole, "name");
    JSON_EACH_ITEM (i, field, json_at(whole, "layout.fields")) {
        const char *name = get_string(field, "name");
        size_t count = (size_t)get_integer(field, "count"),
               start = (size_t)get_integer(field, "offset");
        size_t index = (at - start) / LLVMPointerSize(kernel->layout);
        if (at < start || index >= count || text_equal(name, format(kernel, "m%zu", i)))
            continue;
        /* SYCL's name for the lambda itself means nothing to its author. */
        name = text_equal(own, "KernelFunc") ? name : format(kernel, "%s.%s", own, name);
        name = count > 1 ? format(kernel, "%s[%zu]", name, index) : name;
        if (name_is_free(params, name))
            return name;
    }
    return format(kernel, "%s+%zu", own, at);
}

static bool add_inner(struct kernel *kernel, const struct signature *own, const char *name,
                      json_t *params, clroof_error *error)
{
    const char *plus = strchr(name, '+');
    const struct param *holder =
        signature_param(own, format(kernel, "%.*s", (int)(plus - name), name));
    unsigned size = LLVMPointerSize(kernel->layout);
    guint64 at;
    size_t index = holder ? (size_t)(holder - own->params) : 0;
    if (!holder || holder->kind != PARAM_VALUE ||
        !is_pointer(LLVMTypeOf(LLVMGetParam(kernel->function, (unsigned)index))) ||
        !g_ascii_string_to_unsigned(plus + 1, 10, 0, INT_MAX, &at, NULL) ||
        at + size > holder->layout.size) {
        g_autofree char *declaration = signature_show(own);
        return fail(
            error, CLROOF_INPUT,
            "argument `%.200s` must name a struct that is passed by value, and a byte of it "
            "at which a pointer fits\n    %s",
            name, declaration);
    }
    JSON_EACH_ITEM (i, other, params)
        if (json_at(other, "holder") && (size_t)get_integer(other, "holder") == index &&
            (guint64)get_integer(other, "at") == at)
            return fail(error, CLROOF_INPUT, "argument `%.200s` is given under two names", name);
    json_add(params,
             json_pack("{so ss ss sI sI}", "name", json_text(inner_name(kernel, params, index, at)),
                       "type", "void", "kind", "global", "holder", (json_int_t)index, "at",
                       (json_int_t)at));
    return true;
}

static bool extend_signature(struct kernel *kernel, const json_t *pointers, json_t *signature,
                             clroof_error *error)
{
    json_t *params = json_at(signature, "params");
    struct signature own;
    if (!signature_read(&own, signature, &kernel->arena, error))
        return false;
    JSON_EACH_PAIR (name, offset, pointers) {
        bool inner = strchr(name, '+');
        if (inner && !add_inner(kernel, &own, name, params, error))
            return false;
        const struct param *param = inner ? NULL : signature_param(&own, name);
        if (inner || (param && (param->kind == PARAM_GLOBAL || param->kind == PARAM_CONSTANT)))
            json_object_set(json_array_get(params, inner ? json_array_size(params) - 1
                                                         : (size_t)(param - own.params)),
                            "offset", offset);
    }
    return true;
}

static void copy_heading(LLVMValueRef from, LLVMValueRef to)
{
    size_t count;
    LLVMValueMetadataEntry *entries = LLVMGlobalCopyAllMetadata(from, &count);
    for (unsigned i = 0; i < count; i++)
        LLVMGlobalSetMetadata(to, LLVMValueMetadataEntriesGetKind(entries, i),
                              LLVMValueMetadataEntriesGetMetadata(entries, i));
    LLVMDisposeValueMetadataEntries(entries);
    LLVMGlobalClearMetadata(from);
    LLVMSetFunctionCallConv(to, LLVMSPIRKERNELCallConv);
    for (unsigned i = 1; i <= LLVMCountParams(from); i++) {
        count = LLVMGetAttributeCountAtIndex(from, i);
        g_autofree LLVMAttributeRef *attributes = g_new(LLVMAttributeRef, count + 1);
        LLVMGetAttributesAtIndex(from, i, attributes);
        for (size_t each = 0; each < count; each++)
            LLVMAddAttributeAtIndex(to, i, attributes[each]);
    }
}

/* One with `count` parameters, the new ones global pointers. It takes over the body. */
static LLVMValueRef longer_function(struct kernel *kernel, unsigned count)
{
    LLVMValueRef old = kernel->function;
    LLVMContextRef context = LLVMGetModuleContext(kernel->module);
    LLVMTypeRef *types = allocate(kernel, count, sizeof(LLVMTypeRef));
    for (unsigned i = 0; i < count; i++)
        types[i] = i < LLVMCountParams(old) ? LLVMTypeOf(LLVMGetParam(old, i))
                                            : LLVMPointerTypeInContext(context, IR_GLOBAL);
    LLVMValueRef longer = LLVMAddFunction(
        kernel->module, "", LLVMFunctionType(LLVMVoidTypeInContext(context), types, count, false));
    copy_heading(old, longer);
    for (LLVMBasicBlockRef block; (block = LLVMGetFirstBasicBlock(old));) {
        LLVMRemoveBasicBlockFromParent(block);
        LLVMAppendExistingBasicBlock(longer, block);
    }
    return longer;
}

static LLVMValueRef advanced(LLVMBuilderRef builder, LLVMValueRef pointer, int64_t bytes)
{
    LLVMContextRef context = LLVMGetTypeContext(LLVMTypeOf(pointer));
    LLVMValueRef distance = LLVMConstInt(LLVMInt64TypeInContext(context), (uint64_t)bytes, false);
    return bytes ? LLVMBuildGEP2(builder, LLVMInt8TypeInContext(context), pointer, &distance, 1, "")
                 : pointer;
}

/* A copy, which LLVM can take apart once the pointers have been stored in it. */
static LLVMValueRef own_copy(const struct kernel *kernel, LLVMBuilderRef builder, unsigned index)
{
    LLVMTypeRef type = LLVMGetTypeAttributeValue(
        LLVMGetEnumAttributeAtIndex(kernel->function, index + 1, attribute_kind("byval")));
    LLVMValueRef copy = LLVMBuildAlloca(builder, type, "arguments");
    LLVMTypeRef size = LLVMInt64TypeInContext(LLVMGetTypeContext(type));
    unsigned alignment = LLVMABIAlignmentOfType(kernel->layout, type);
    LLVMBuildMemCpy(builder, copy, alignment, LLVMGetParam(kernel->function, index), alignment,
                    LLVMConstInt(size, LLVMABISizeOfType(kernel->layout, type), false));
    return copy;
}

bool expose_pointers(struct kernel *kernel, const json_t *pointers, json_t *signature,
                     clroof_error *error)
{
    if (!json_object_size(pointers))
        return true;
    if (!extend_signature(kernel, pointers, signature, error))
        return false;
    const json_t *params = json_at(signature, "params");
    LLVMValueRef old = kernel->function;
    kernel->function = longer_function(kernel, (unsigned)json_array_size(params));
    g_auto(LLVMBuilderRef) builder = builder_before(first_instruction(kernel->function));
    LLVMSetCurrentDebugLocation2(builder, NULL);
    LLVMValueRef *values = allocate(kernel, json_array_size(params), sizeof(LLVMValueRef));
    JSON_EACH_ITEM (i, param, params) {
        values[i] = advanced(builder, LLVMGetParam(kernel->function, (unsigned)i),
                             get_integer(param, "offset"));
        if (!json_at(param, "holder"))
            continue;
        unsigned holder = (unsigned)get_integer(param, "holder");
        if (LLVMIsAArgument(values[holder]))
            values[holder] = own_copy(kernel, builder, holder);
        LLVMBuildStore(builder, values[i],
                       advanced(builder, values[holder], get_integer(param, "at")));
    }
    for (unsigned i = 0; i < LLVMCountParams(old); i++)
        LLVMReplaceAllUsesWith(LLVMGetParam(old, i), values[i]);
    LLVMDeleteFunction(old);
    return true;
}

/* Whether memory is accessed at `value`, or at an address made from it. */
static bool is_followed(LLVMValueRef value, int steps)
{
    for (LLVMUseRef use = LLVMGetFirstUse(value); use && steps; use = LLVMGetNextUse(use)) {
        LLVMValueRef user = LLVMGetUser(use);
        bool pointer = is_pointer(LLVMTypeOf(value));
        if (pointer && (LLVMIsALoadInst(user) || LLVMIsACallInst(user) ||
                        (LLVMIsAStoreInst(user) && LLVMGetOperand(user, 1) == value)))
            return true;
        bool derived = pointer ? is_pointer(LLVMTypeOf(user)) || LLVMIsAPtrToIntInst(user)
                               : LLVMIsAIntToPtrInst(user) != NULL;
        if (derived && is_followed(user, steps - 1))
            return true;
    }
    return false;
}

bool follows_stored_pointer(const struct kernel *kernel)
{
    enum { STEPS = 8 };
    FOR_EACH_INSTRUCTION (value, kernel->function)
        if (LLVMIsALoadInst(value) &&
            LLVMGetPointerAddressSpace(LLVMTypeOf(LLVMGetOperand(value, 0))) == IR_GLOBAL &&
            is_followed(value, STEPS))
            return true;
    return false;
}

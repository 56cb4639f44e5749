#include "rewrite/worker/emit/calls.h"

#include <string.h>

#include "rewrite/worker/emit/arrays.h"
#include "rewrite/worker/emit/intrinsics.h"
#include "rewrite/worker/emit/substitutes.h"
#include "rewrite/worker/emit/types.h"
#include "rewrite/worker/ir/builtins.h"
#include "rewrite/worker/ir/objects.h"
#include "rewrite/worker/ir/split.h"

static const char *named_constant(struct emitter *e, const struct node *node, int index,
                                  const char *type)
{
    static const char *const orders[] = { "relaxed", "acquire", "acquire",
                                          "release", "acq_rel", "seq_cst" };
    static const char *const scopes[] = { "work_item", "work_group", "device", "all_svm_devices",
                                          "sub_group" };
    LLVMValueRef value = LLVMGetOperand(node->value, (unsigned)index);
    if (!LLVMIsAConstantInt(value) || lanes_of(LLVMTypeOf(value)) > 1)
        return NULL;
    uint64_t number = LLVMConstIntGetZExtValue(value);
    if (text_equal(type, "memory_order") && number < COUNT(orders))
        return format(e->kernel, "memory_order_%s", orders[number]);
    if (text_equal(type, "memory_scope") && number < COUNT(scopes))
        return format(e->kernel, "memory_scope_%s", scopes[number]);
    if (index == 0 && (is_barrier(node->callee) || is_fence(node->callee)))
        return format(e->kernel, "0%s%s%s", number & 1 ? " | CLK_LOCAL_MEM_FENCE" : "",
                      number & 2 ? " | CLK_GLOBAL_MEM_FENCE" : "",
                      number & 4 ? " | CLK_IMAGE_MEM_FENCE" : "");
    return NULL;
}

static const char *argument_for(struct emitter *e, const struct node *node, int index,
                                const char *name)
{
    struct kernel *k = e->kernel;
    LLVMValueRef value = LLVMGetOperand(node->value, (unsigned)index);
    struct mangled_type type = param_type_of(k, node->value, index);
    if (!type.scalar)
        return refuse(k, "line %d calls `%s`, which is not a built-in that clroof knows",
                      node->place.line, node->callee);
    if (g_str_has_prefix(type.scalar, "ocl_")) {
        if (g_str_has_prefix(type.scalar, "ocl_image") && node->site < 0 &&
            !g_str_has_prefix(node->callee, "get_image"))
            return refuse(k, "line %d passes an image to `%s`, whose accesses clroof cannot count",
                          node->place.line, node->callee);
        const struct node *source = node_of(k, value);
        return source && source->opaque
                   ? name
                   : refuse(k, "line %d chooses an image or sampler at run time", node->place.line);
    }
    const char *full = type.lanes > 1 ? format(k, "%s%u", type.scalar, type.lanes) : type.scalar;
    if (type.pointer && node->site < 0 && !text_equal(node->callee, "get_fence"))
        return refuse(k, "line %d passes a pointer to `%s`, whose accesses clroof cannot count",
                      node->place.line, node->callee);
    if (type.pointer) {
        full = g_str_has_prefix(node->callee, "atomic_flag") ? "flag" : full;
        return format(k, "(%s %s%s%s%s *)%s", space_accessed(e, LLVMTypeOf(value)),
                      type.constant ? "const " : "", type.is_volatile ? "volatile " : "",
                      type.atomic ? "atomic_" : "", full, name);
    }
    const char *constant = named_constant(e, node, index, type.scalar);
    return constant ? constant : format(k, type.lanes > 1 ? "as_%s(%s)" : "(%s)%s", full, name);
}

static const char *string_literal(struct emitter *e, LLVMValueRef pointer)
{
    int object = sole_object(e->kernel, pointer);
    LLVMValueRef text =
        object >= 0 && e->kernel->objects[object].value == pointer && LLVMIsAGlobalVariable(pointer)
            ? LLVMGetInitializer(pointer)
            : NULL;
    if (text && LLVMIsNull(text))
        return "\"\"";
    if (!text || !LLVMIsAConstantDataSequential(text) || !LLVMIsConstantString(text))
        return NULL;
    size_t length;
    const char *bytes = LLVMGetAsString(text, &length), *literal = "";
    for (size_t i = 0; i < length && bytes[i]; i++) {
        bool plain = bytes[i] >= ' ' && bytes[i] < 127 && !strchr("\"\\?", bytes[i]);
        literal = format(e->kernel, plain ? "%s%c" : "%s\\%03o", literal, (unsigned char)bytes[i]);
    }
    return format(e->kernel, "\"%s\"", literal);
}

static const char *printf_argument(struct emitter *e, LLVMValueRef value)
{
    const char *literal = string_literal(e, value);
    return literal ? literal : operand_name(e, value);
}

static const char *space_test(struct emitter *e, const struct node *node)
{
    enum space space = text_equal(node->callee, IS_GLOBAL) ? SPACE_GLOBAL : SPACE_LOCAL;
    const char **answers = allocate(e->kernel, (size_t)e->kernel->object_count, sizeof *answers);
    for (int i = 0; i < e->kernel->object_count; i++)
        answers[i] = e->kernel->objects[i].facts.space == space ? "true" : "false";
    return object_choice(e, LLVMGetOperand(node->value, 0), answers);
}

static const char *built_in_call(struct emitter *e, const struct node *node,
                                 const char *const *names)
{
    const char *list = "";
    for (int i = 0; i < operand_count(node->value); i++)
        list = format(e->kernel, "%s%s%s", list, i ? ", " : "",
                      text_equal(node->callee, "printf")
                          ? printf_argument(e, LLVMGetOperand(node->value, (unsigned)i))
                          : argument_for(e, node, i, names[i]));
    return format(e->kernel, "%s(%s)", node->callee, list);
}

const char *call_for(struct emitter *e, const struct node *node, const char *pointer,
                     const char *stored)
{
    struct kernel *k = e->kernel;
    LLVMValueRef call = node->value;
    const char *callee = node->callee;
    if (!*callee)
        return refuse(k, "line %d has inline assembly or an indirect call", node->place.line);
    if (g_str_has_prefix(callee, "llvm."))
        return intrinsic_for(e, node);
    if (has_word(IS_GLOBAL " " IS_LOCAL, callee))
        return space_test(e, node);
    if (g_str_has_prefix(callee, NARROW))
        return as_held(e, LLVMTypeOf(call), operand_name(e, LLVMGetOperand(call, 0)));
    if (is_pointer_cast(callee))
        return as_held(e, LLVMTypeOf(call),
                       format(k, "%s(%s)", callee + 2, operand_name(e, LLVMGetOperand(call, 0))));
    if (!LLVMIsDeclaration(LLVMGetCalledValue(call)))
        return refuse(k, "`%s` calls itself", callee);

    const struct ir_site *site = node->site >= 0 ? &k->sites[node->site] : NULL;
    const char **names = allocate(k, (size_t)operand_count(call), sizeof *names);
    for (int i = 0; i < operand_count(call); i++) {
        LLVMValueRef value = LLVMGetOperand(call, (unsigned)i);
        names[i] = site && pointer && value == site->pointer ? pointer
                   : site && stored && value == site->stored ? stored
                                                             : operand_name(e, value);
    }
    const char *expression = substitute_for(e, node, names);
    expression = expression ? expression : built_in_call(e, node, names);
    bool as_is = !has_value(node) || is_floating(LLVMTypeOf(call));
    return as_is ? expression : as_held(e, LLVMTypeOf(call), expression);
}

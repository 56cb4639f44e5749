#include "rewrite/worker/emit/arrays.h"

#include <string.h>

#include "rewrite/worker/emit/types.h"
#include "rewrite/worker/ir/objects.h"

const char *object_name(struct emitter *e, int object)
{
    LLVMValueRef value = e->kernel->objects[object].value;
    if (e->variant->numbered_pointers)
        return format(e->kernel, "clroof_object(%d)", object);
    bool by_value =
        LLVMIsAArgument(value) && e->kernel->objects[object].facts.space == SPACE_PRIVATE;
    return format(e->kernel, "((%s)%sv%d)", type_name(e, LLVMTypeOf(value)), by_value ? "&" : "",
                  node_of(e->kernel, value)->id);
}

static void serialise(struct kernel *kernel, LLVMValueRef value, unsigned char *out)
{
    LLVMTypeRef type = LLVMTypeOf(value);
    LLVMTypeKind kind = LLVMGetTypeKind(type);
    if (LLVMIsNull(value) || LLVMIsUndef(value))
        return;
    if (kind == LLVMStructTypeKind) {
        for (unsigned i = 0; i < LLVMCountStructElementTypes(type); i++)
            serialise(kernel, LLVMGetAggregateElement(value, i),
                      out + LLVMOffsetOfElement(kernel->layout, type, i));
    } else if (kind == LLVMArrayTypeKind || kind == LLVMVectorTypeKind) {
        uint64_t stride = LLVMABISizeOfType(kernel->layout, LLVMGetElementType(type));
        unsigned count = kind == LLVMArrayTypeKind ? LLVMGetArrayLength(type) : lanes_of(type);
        for (unsigned i = 0; i < count; i++)
            serialise(kernel, LLVMGetAggregateElement(value, i), out + i * stride);
    } else if (is_standard(type) && !LLVMIsAConstantExpr(value)) {
        uint64_t bits = constant_bits(value);
        memcpy(out, &bits, bits_of(type) / 8);
    } else {
        refuse(kernel, "it has a table of pointers");
    }
}

const unsigned char *table_contents(struct kernel *kernel, const struct ir_object *object)
{
    unsigned char *bytes = allocate(kernel, object->facts.bytes, 1);
    if (LLVMGetInitializer(object->value))
        serialise(kernel, LLVMGetInitializer(object->value), bytes);
    else
        refuse(kernel, "`%s` is defined in another program", object->facts.name);
    return bytes;
}

static void add_initialiser(struct emitter *e, const struct ir_object *object, unsigned unit)
{
    const unsigned char *bytes = table_contents(e->kernel, object);
    g_string_append(e->globals, " = {");
    for (uint64_t at = 0; at < object->facts.bytes; at += unit) {
        unsigned long long word = 0;
        memcpy(&word, bytes + at, unit);
        g_string_append_printf(e->globals, "%s%#llx,", at / unit % 8 ? " " : "\n    ", word);
    }
    g_string_append(e->globals, "\n}");
}

static void declare_array(struct emitter *e, const struct ir_object *object)
{
    LLVMTypeRef element = object->type;
    while (LLVMGetTypeKind(element) == LLVMArrayTypeKind)
        element = LLVMGetElementType(element);
    unsigned alignment = LLVMGetAlignment(object->value);
    if (!alignment)
        alignment = LLVMABIAlignmentOfType(e->kernel->layout, object->type);

    /* An array keeps its shape and element type where it can, so that it may still live in
     * registers. A what-if may have made it larger than its type. */
    bool table = object->facts.space == SPACE_CONSTANT || object->facts.space == SPACE_GLOBAL;
    bool typed = !table && is_standard(element);
    unsigned sizes = 4 | alignment | (unsigned)object->facts.bytes;
    unsigned unit = typed ? (unsigned)object->facts.element_bytes : sizes & -sizes;
    const char *name = format(e->kernel, "v%d", node_of(e->kernel, object->value)->id);
    bool shaped = typed && element != object->type &&
                  object->facts.bytes == LLVMABISizeOfType(e->kernel->layout, object->type);
    const char *declarator = shaped ? declarator_for(e, object->type, name) : NULL;
    if (!declarator)
        declarator =
            format(e->kernel, "%s %s[%llu]",
                   typed ? type_name(e, element) : integer_name(e, unit * 8, 1, false), name,
                   (unsigned long long)(object->facts.bytes ? object->facts.bytes / unit : 1));
    GString *out = table ? e->globals : e->declarations;
    g_string_append_printf(out, "%s%s %s __attribute__((aligned(%u)))", table ? "" : "    ",
                           space_name(e, LLVMTypeOf(object->value)), declarator, alignment);
    if (table)
        add_initialiser(e, object, unit);
    g_string_append_printf(out, "; /* %s */\n", object->facts.name);
}

void declare_objects(struct emitter *e)
{
    for (int i = 0; i < e->kernel->object_count; i++)
        if (e->kernel->objects[i].type)
            declare_array(e, &e->kernel->objects[i]);
}

bool object_varies(const struct emitter *e, const struct node *node)
{
    return (e->variant->names_objects || e->kernel->split) && node->reaches && !node->opaque &&
           sole_object(e->kernel, node->value) < 0;
}

const char *object_number(struct emitter *e, LLVMValueRef pointer)
{
    const struct node *node = node_of(e->kernel, pointer);
    if (node && object_varies(e, node))
        return format(e->kernel, "in%d", node->id);
    return format(e->kernel, "%d", sole_object(e->kernel, pointer));
}

static const char *start_for(struct emitter *e, LLVMValueRef pointer, int object)
{
    return as_held(e, LLVMTypeOf(pointer), object_name(e, object));
}

/* A pointer out of memory or an integer is in the object that starts closest below it. */
static const char *search_objects(struct emitter *e, const struct node *node)
{
    struct kernel *k = e->kernel;
    const char *search = "clroof_gap = ~0UL, clroof_found = -1";
    for (int i = 0; i < k->object_count; i++) {
        if (!node->reaches[i])
            continue;
        const char *gap = format(k, "(ulong)(v%d - %s)", node->id, start_for(e, node->value, i));
        search = format(k,
                        "%s, clroof_found = %s <= clroof_gap ? %d : clroof_found, "
                        "clroof_gap = min(clroof_gap, %s)",
                        search, gap, i, gap);
    }
    return format(k, "(%s, clroof_found)", search);
}

const char *object_expression(struct emitter *e, const struct node *node)
{
    LLVMValueRef value = node->value;
    if (derives_pointer(node))
        return object_number(e, LLVMGetOperand(value, 0));
    if (!LLVMIsASelectInst(value))
        return search_objects(e, node);
    return format(e->kernel, "%s ? %s : %s", operand_name(e, LLVMGetOperand(value, 0)),
                  object_number(e, LLVMGetOperand(value, 1)),
                  object_number(e, LLVMGetOperand(value, 2)));
}

const char *object_choice(struct emitter *e, LLVMValueRef pointer, const char *const *choices)
{
    const char *chosen = NULL;
    for (int i = 0; i < e->kernel->object_count; i++)
        if (reaches(e->kernel, pointer, i))
            chosen = !chosen ? choices[i]
                             : format(e->kernel, "(%s == %d ? %s : %s)", object_number(e, pointer),
                                      i, choices[i], chosen);
    return chosen ? chosen : "0";
}

const char *object_start(struct emitter *e, LLVMValueRef pointer)
{
    const char **starts = allocate(e->kernel, (size_t)e->kernel->object_count, sizeof *starts);
    for (int i = 0; i < e->kernel->object_count; i++)
        if (reaches(e->kernel, pointer, i))
            starts[i] = start_for(e, pointer, i);
    return object_choice(e, pointer, starts);
}

const char *object_offset(struct emitter *e, LLVMValueRef pointer)
{
    return format(e->kernel, "(long)(%s - %s)", operand_name(e, pointer), object_start(e, pointer));
}

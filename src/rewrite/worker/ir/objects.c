#include "rewrite/worker/ir/objects.h"

#include <string.h>

#include "rewrite/worker/ir/builtins.h"
#include "rewrite/worker/ir/nodes.h"

enum space space_of(LLVMValueRef pointer)
{
    static const enum space spaces[] = { SPACE_PRIVATE, SPACE_GLOBAL, SPACE_CONSTANT, SPACE_LOCAL };
    return spaces[LLVMGetPointerAddressSpace(LLVMTypeOf(pointer)) % COUNT(spaces)];
}

/* clang calls a kernel's array "kernel.name", and inlining makes a variable "name.i". */
static const char *source_name(struct kernel *kernel, LLVMValueRef value)
{
    const char *name = name_of(value);
    if (g_str_has_prefix(name, "__const."))
        name += strlen("__const.");
    if (!LLVMIsAAllocaInst(value) && name[0] != '.' && strchr(name, '.'))
        name = strchr(name, '.') + 1;
    int length = (int)strcspn(name, ".");
    return length ? format(kernel, "%.*s", length, name) : "(unnamed)";
}

static void describe_array(struct kernel *kernel, struct ir_object *object, LLVMTypeRef type)
{
    struct object *facts = &object->facts;
    object->type = type;
    facts->place = place_of(kernel, object->value);
    facts->bytes = LLVMABISizeOfType(kernel->layout, type);
    for (size_t i = 0; LLVMGetTypeKind(type) == LLVMArrayTypeKind; i++) {
        if (i < COUNT(facts->extents))
            facts->extents[i] = LLVMGetArrayLength(type);
        type = LLVMGetElementType(type);
    }
    facts->element_bytes = LLVMABISizeOfType(kernel->layout, type);
    facts->is_struct = LLVMGetTypeKind(type) == LLVMStructTypeKind;
}

static void add_object(struct kernel *kernel, const struct node *node)
{
    LLVMValueRef value = node->value;
    const json_t *param = LLVMIsAArgument(value) ? param_of(kernel, node->id) : NULL;
    bool image = text_equal(get_string(param, "kind"), "image");
    bool declared = LLVMIsAAllocaInst(value) || LLVMIsAGlobalVariable(value);
    if (!image && !declared && !(param && !node->opaque && is_pointer(LLVMTypeOf(value))))
        return;
    struct ir_object *object = &kernel->objects[kernel->object_count++];
    struct object *facts = &object->facts;
    object->value = value;
    facts->space = image ? SPACE_IMAGE : space_of(value);
    facts->param = param ? node->id : -1;
    facts->name = param ? get_string(param, "name") : source_name(kernel, value);
    if (declared) {
        describe_array(kernel, object,
                       LLVMIsAAllocaInst(value) ? LLVMGetAllocatedType(value)
                                                : LLVMGlobalGetValueType(value));
        return;
    }
    facts->element_bytes = (uint64_t)get_integer(param, "layout.size");
    facts->is_struct = *get_string(param, "layout.fields.0.name");
    if (facts->space == SPACE_PRIVATE)
        facts->bytes = facts->element_bytes;
}

bool reaches(const struct kernel *kernel, LLVMValueRef pointer, int object)
{
    const struct node *node = node_of(kernel, pointer);
    if (node)
        return node->reaches && node->reaches[object];
    return operand_count(pointer) > 0 && reaches(kernel, LLVMGetOperand(pointer, 0), object);
}

int sole_object(const struct kernel *kernel, LLVMValueRef pointer)
{
    int found = -1;
    for (int i = 0; i < kernel->object_count; i++) {
        if (!reaches(kernel, pointer, i))
            continue;
        if (found >= 0)
            return -1;
        found = i;
    }
    return found;
}

bool derives_pointer(const struct node *node)
{
    LLVMOpcode opcode = opcode_of(node->value);
    return opcode == LLVMGetElementPtr || opcode == LLVMBitCast || opcode == LLVMAddrSpaceCast ||
           opcode == LLVMFreeze || is_pointer_cast(node->callee);
}

/* A pointer that comes out of memory or an integer can reach whatever has had its address taken. */
static bool flows_in(const struct kernel *kernel, const struct node *node, int object,
                     const bool *escapes)
{
    LLVMValueRef value = node->value;
    const struct ir_object *target = &kernel->objects[object];
    if (node->block < 0 || LLVMIsAAllocaInst(value))
        return target->value == value;
    if (node->opaque || target->facts.space == SPACE_IMAGE ||
        (LLVMGetPointerAddressSpace(LLVMTypeOf(value)) != IR_GENERIC &&
         space_of(value) != target->facts.space))
        return false;
    if (derives_pointer(node))
        return reaches(kernel, LLVMGetOperand(value, 0), object);
    if (!LLVMIsAPHINode(value) && !LLVMIsASelectInst(value))
        return escapes[object];
    for (int i = 0; i < operand_count(value); i++)
        if (reaches(kernel, LLVMGetOperand(value, (unsigned)i), object))
            return true;
    return false;
}

static bool lets_escape(const struct kernel *kernel, LLVMValueRef user, int object)
{
    for (int i = 0; i < operand_count(user); i++) {
        LLVMValueRef operand = LLVMGetOperand(user, (unsigned)i);
        bool exposes = opcode_of(user) == LLVMPtrToInt || (opcode_of(user) == LLVMStore && i == 0);
        if ((exposes && reaches(kernel, operand, object)) ||
            (LLVMIsAConstantExpr(operand) && lets_escape(kernel, operand, object)))
            return true;
    }
    return false;
}

void index_objects(struct kernel *kernel)
{
    kernel->objects = allocate(kernel, (size_t)kernel->node_count, sizeof *kernel->objects);
    for (int i = 0; i < kernel->node_count; i++)
        add_object(kernel, &kernel->nodes[i]);
    for (int i = 0; i < kernel->node_count; i++)
        if (is_pointer(LLVMTypeOf(kernel->nodes[i].value)) || kernel->nodes[i].opaque)
            kernel->nodes[i].reaches = allocate(kernel, (size_t)kernel->object_count, 1);

    bool *escapes = allocate(kernel, (size_t)kernel->object_count, 1);
    for (bool changed = true; changed;) {
        changed = false;
        for (struct node *node = kernel->nodes; node < kernel->nodes + kernel->node_count; node++) {
            for (int i = 0; i < kernel->object_count; i++) {
                if (node->reaches && !node->reaches[i] && flows_in(kernel, node, i, escapes))
                    changed = node->reaches[i] = true;
                if (!escapes[i] && lets_escape(kernel, node->value, i))
                    changed = escapes[i] = true;
            }
        }
    }
}

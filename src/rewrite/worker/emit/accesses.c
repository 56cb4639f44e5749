#include "rewrite/worker/emit/accesses.h"

#include "rewrite/worker/emit/calls.h"
#include "rewrite/worker/emit/types.h"

static const char *advanced(struct emitter *e, LLVMTypeRef pointer, const char *base,
                            LLVMValueRef index, uint64_t stride)
{
    const char *space = space_name(e, pointer);
    const char *steps = as_signed(e, LLVMTypeOf(index), operand_name(e, index));
    if (!e->variant->numbered_pointers && (stride == 2 || stride == 4 || stride == 8))
        return format(e->kernel, "(%s uchar *)((%s %s *)(%s) + %s)", space, space,
                      integer_name(e, (unsigned)stride * 8, 1, false), base, steps);
    return format(e->kernel, "%s + %s * %llu%s", base, steps, (unsigned long long)stride,
                  e->variant->numbered_pointers ? "UL" : "L");
}

/* `&tile[i][j]`, as the source had it. Intel's vectoriser, for one, does not see through a cast to
 * another element type. NULL where the types have no name in a variant. */
static const char *subscripted(struct emitter *e, LLVMValueRef element_pointer, const char *base)
{
    LLVMTypeRef type = LLVMGetGEPSourceElementType(element_pointer);
    const char *pointer = declarator_for(e, type, "(*)"), *subscripts = "";
    for (int i = 1; pointer && i < operand_count(element_pointer); i++) {
        LLVMValueRef index = LLVMGetOperand(element_pointer, (unsigned)i);
        if (i > 1 && LLVMGetTypeKind(type) != LLVMArrayTypeKind)
            return NULL;
        type = i > 1 ? LLVMGetElementType(type) : type;
        subscripts = format(e->kernel, "%s[%s]", subscripts,
                            as_signed(e, LLVMTypeOf(index), operand_name(e, index)));
    }
    const char *space = space_name(e, LLVMTypeOf(element_pointer));
    return pointer && *subscripts ? format(e->kernel, "(%s uchar *)&((%s %s)%s)%s", space, space,
                                           pointer, base, subscripts)
                                  : NULL;
}

const char *address_for(struct emitter *e, LLVMValueRef element_pointer)
{
    LLVMTargetDataRef layout = e->kernel->layout;
    LLVMTypeRef type = LLVMGetGEPSourceElementType(element_pointer);
    const char *address = operand_name(e, LLVMGetOperand(element_pointer, 0));
    if (!is_pointer(LLVMTypeOf(element_pointer)))
        return refuse(e->kernel, "it has a vector of pointers");
    const char *typed =
        e->variant->numbered_pointers ? NULL : subscripted(e, element_pointer, address);
    if (typed)
        return typed;
    uint64_t offset = 0;
    for (int i = 1; i < operand_count(element_pointer); i++) {
        LLVMValueRef index = LLVMGetOperand(element_pointer, (unsigned)i);
        if (i > 1 && LLVMGetTypeKind(type) == LLVMStructTypeKind) {
            unsigned member = (unsigned)LLVMConstIntGetZExtValue(index);
            offset += LLVMOffsetOfElement(layout, type, member);
            type = LLVMStructGetTypeAtIndex(type, member);
            continue;
        }
        type = i > 1 ? LLVMGetElementType(type) : type;
        uint64_t stride = LLVMABISizeOfType(layout, type);
        if (LLVMIsAConstantInt(index))
            offset += (uint64_t)LLVMConstIntGetSExtValue(index) * stride;
        else
            address = advanced(e, LLVMTypeOf(element_pointer), address, index, stride);
    }
    return offset ? format(e->kernel, "%s + %lldL", address, (long long)offset) : address;
}

static bool is_punned(const struct kernel *kernel, const struct ir_site *site)
{
    LIST_EACH (object, &site->facts.reached)
        if (kernel->objects[*object].punned)
            return true;
    return false;
}

struct access {
    const struct ir_site *site;
    LLVMTypeRef type;
    const char *pointer;
    const char *qualifiers;
};

/* The memory as an lvalue of `type`. Where the original's own types have been lost or mixed, the
 * device's compiler must not reason from them. */
static const char *place_for(struct emitter *e, const struct access *access, LLVMTypeRef type,
                             unsigned index)
{
    const char *name = type_name(e, type);
    if (is_pointer(type) || is_handle(type))
        return format(e->kernel, "((%s %s *)(%s))[%u]", name, access->qualifiers, access->pointer,
                      index);
    if (!is_standard(type) && bits_of(type) != 1)
        return refuse(e->kernel, "line %d moves %u bits at once", access->site->facts.place.line,
                      bits_of(type));
    const char *kind = lanes_of(type) > 1                                  ? ""
                       : access->site->facts.alignment * 8 < bits_of(type) ? "clroof_unaligned_"
                       : is_punned(e->kernel, access->site) && bits_of(type) > 8 ? "clroof_any_"
                                                                                 : "";
    return format(e->kernel, "((%s %s%s *)(%s))[%u]", access->qualifiers, kind, name,
                  access->pointer, index);
}

/* A vector that is aligned only to its lanes, or has three. */
static void emit_loose_vector(struct emitter *e, const struct access *access, const char *stored)
{
    const struct ir_site *site = access->site;
    LLVMTypeRef scalar = scalar_of(access->type);
    unsigned count = lanes_of(access->type);
    if (!is_punned(e->kernel, site) && site->facts.alignment * 8 >= bits_of(scalar) &&
        !LLVMGetVolatile(site->node->value) && !e->kernel->avoids_vloads) {
        const char *start = format(e->kernel, "(%s %s *)(%s)", access->qualifiers,
                                   type_name(e, scalar), access->pointer);
        if (stored)
            emit_line(e, "vstore%u(%s, 0, %s);", count, stored, start);
        else
            emit_assign(e, site->node, format(e->kernel, "vload%u(0, %s)", count, start));
        return;
    }
    const char *lanes[MOST_LANES] = { 0 };
    for (unsigned i = 0; i < count && i < MOST_LANES; i++) {
        lanes[i] = place_for(e, access, scalar, i);
        if (stored)
            emit_line(e, "%s = (%s).s%x;", lanes[i], stored, i);
    }
    if (!stored)
        emit_assign(e, site->node, vector_of(e, access->type, lanes));
}

/* Whether the source asked for the store to pass the caches by. */
static bool streams(LLVMValueRef store)
{
    static const char name[] = "nontemporal";
    LLVMContextRef context = LLVMGetTypeContext(LLVMTypeOf(store));
    return LLVMGetMetadata(store, LLVMGetMDKindIDInContext(context, name, sizeof name - 1));
}

void emit_access(struct emitter *e, const struct ir_site *site, const char *pointer,
                 const char *stored)
{
    const struct node *node = site->node;
    if (LLVMIsACallInst(node->value)) {
        emit_assign(e, node,
                    call_for(e, node, pointer ? format(e->kernel, "(%s)", pointer) : NULL, stored));
        return;
    }
    struct access access = { site, LLVMTypeOf(site->stored ? site->stored : node->value),
                             pointer ? pointer : operand_name(e, site->pointer),
                             format(e->kernel, "%s%s",
                                    LLVMGetVolatile(node->value) ? "volatile " : "",
                                    space_accessed(e, LLVMTypeOf(site->pointer))) };
    stored = !site->stored ? NULL : stored ? stored : operand_name(e, site->stored);
    unsigned lanes = lanes_of(access.type);
    if (lanes > 1 && (lanes == 3 || site->facts.alignment < site->facts.bytes))
        emit_loose_vector(e, &access, stored);
    else if (stored && streams(node->value))
        emit_line(e, "clroof_stream(%s, %s);", place_for(e, &access, access.type, 0), stored);
    else if (stored)
        emit_line(e, "%s = %s;", place_for(e, &access, access.type, 0), stored);
    else
        emit_assign(e, node, place_for(e, &access, access.type, 0));
}

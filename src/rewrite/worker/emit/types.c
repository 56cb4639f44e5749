#include "rewrite/worker/emit/types.h"

#include <math.h>

#include "rewrite/worker/emit/arithmetic.h"
#include "rewrite/worker/emit/arrays.h"
#include "rewrite/worker/ir/objects.h"

static const char *refuse_type(struct emitter *e, LLVMTypeRef type)
{
    char *name = LLVMPrintTypeToString(type);
    refuse(e->kernel, "OpenCL C has no type for LLVM's `%s`", name);
    LLVMDisposeMessage(name);
    return "int";
}

static const char *with_lanes(struct emitter *e, const char *scalar, unsigned lanes)
{
    return lanes > 1 ? format(e->kernel, "%s%u", scalar, lanes) : scalar;
}

const char *integer_name(struct emitter *e, unsigned bits, unsigned lanes, bool is_signed)
{
    const char *name = bits <= 8 ? "uchar" : bits <= 16 ? "ushort" : bits <= 32 ? "uint" : "ulong";
    return with_lanes(e, name + is_signed, lanes);
}

/* A CPU has one memory, so where its driver lacks generic pointers, global ones can do their work.
 */
static bool is_flat(const struct emitter *e)
{
    return get_flag(e->kernel->signature, "substitutes.flat");
}

const char *space_name(const struct emitter *e, LLVMTypeRef pointer)
{
    static const char *const names[] = { "private", "global", "constant", "local" };
    unsigned space = LLVMGetPointerAddressSpace(pointer);
    return space < COUNT(names) ? names[space] : is_flat(e) ? "global" : "";
}

const char *space_accessed(const struct emitter *e, LLVMTypeRef pointer)
{
    return e->variant->numbered_pointers ? "global" : space_name(e, pointer);
}

bool is_standard(LLVMTypeRef type)
{
    unsigned bits = bits_of(type);
    return bits == 8 || bits == 16 || bits == 32 || bits == 64;
}

static bool has_whole_lanes(LLVMTypeRef type)
{
    unsigned lanes = lanes_of(type);
    return type == scalar_of(type) || lanes == 2 || lanes == 3 || lanes == 4 || lanes == 8 ||
           lanes == 16;
}

const char *type_name(struct emitter *e, LLVMTypeRef type)
{
    if ((is_pointer(type) || is_handle(type)) && e->variant->numbered_pointers)
        return "ulong";
    if (is_pointer(type))
        return format(e->kernel, "%s uchar *", space_name(e, type));
    unsigned bits = bits_of(type), lanes = lanes_of(type);
    if (bits == 0 || bits > 64 || !has_whole_lanes(type))
        return refuse_type(e, type);
    if (is_floating(type))
        return with_lanes(e, bits == 16 ? "half" : bits == 32 ? "float" : "double", lanes);
    return bits == 1 && lanes == 1 ? "bool" : integer_name(e, bits, lanes, false);
}

const char *declarator_for(struct emitter *e, LLVMTypeRef type, const char *name)
{
    for (; LLVMGetTypeKind(type) == LLVMArrayTypeKind; type = LLVMGetElementType(type)) {
        if (LLVMGetArrayLength(type) == 0)
            return NULL;
        name = format(e->kernel, "%s[%u]", name, LLVMGetArrayLength(type));
    }
    /* Without cl_khr_fp16, a half may not even be an array's element. */
    bool half = is_floating(type) && bits_of(type) == 16;
    return is_standard(type) && !half && has_whole_lanes(type)
               ? format(e->kernel, "%s %s", type_name(e, type), name)
               : NULL;
}

const char *zero_of(struct emitter *e, LLVMTypeRef type)
{
    return format(e->kernel, "((%s)0)", type_name(e, type));
}

const char *as_signed(struct emitter *e, LLVMTypeRef type, const char *expression)
{
    unsigned bits = bits_of(type), lanes = lanes_of(type);
    if (!is_standard(type))
        return format(e->kernel, "((long)((ulong)%s << %u) >> %u)", expression, 64 - bits,
                      64 - bits);
    return format(e->kernel, lanes > 1 ? "as_%s(%s)" : "((%s)%s)",
                  integer_name(e, bits, lanes, true), expression);
}

const char *as_held(struct emitter *e, LLVMTypeRef type, const char *expression)
{
    unsigned bits = bits_of(type);
    if (is_pointer(type) && is_flat(e))
        return format(e->kernel, "((%s)(size_t)(%s))", type_name(e, type), expression);
    if (lanes_of(type) > 1)
        return format(e->kernel, "as_%s(%s)", type_name(e, type), expression);
    if (is_standard(type) || bits == 0 || bits > 64)
        return format(e->kernel, "((%s)(%s))", type_name(e, type), expression);
    return format(e->kernel, "((%s)((%s) & %#llxUL))", type_name(e, type), expression,
                  (1ULL << bits) - 1);
}

const char *vector_of(struct emitter *e, LLVMTypeRef type, const char *const *lanes)
{
    GString *text = g_string_new(NULL);
    g_string_append_printf(text, "((%s)(", type_name(e, type));
    for (unsigned i = 0; i < lanes_of(type) && i < MOST_LANES; i++)
        g_string_append_printf(text, "%s%s%s", i ? ", " : "", bits_of(type) == 1 ? "(uchar)" : "",
                               lanes[i]);
    g_string_append(text, "))");
    return keep_text(e->kernel, text);
}

static const char *integer_constant(struct emitter *e, LLVMValueRef value)
{
    LLVMTypeRef type = LLVMTypeOf(value);
    if (bits_of(type) > 64)
        return refuse_type(e, type);
    unsigned long long number = LLVMConstIntGetZExtValue(value);
    if (bits_of(type) > 16)
        return format(e->kernel, "%llu%s", number, bits_of(type) > 32 ? "UL" : "U");
    return format(e->kernel, "((%s)%llu)", type_name(e, type), number);
}

uint64_t constant_bits(LLVMValueRef value)
{
    LLVMTypeRef type = LLVMTypeOf(value);
    LLVMTypeRef integer = LLVMIntTypeInContext(LLVMGetTypeContext(type), bits_of(type));
    return LLVMConstIntGetZExtValue(LLVMConstBitCast(value, integer));
}

static const char *real_constant(struct emitter *e, LLVMValueRef value)
{
    LLVMTypeRef type = LLVMTypeOf(value);
    LLVMBool inexact;
    double number = LLVMConstRealGetDouble(value, &inexact);
    if (isfinite(number) && bits_of(type) > 16)
        return format(e->kernel, "(%a%s)", number, bits_of(type) == 32 ? "f" : "");
    return format(e->kernel, "as_%s((%s)%#llxUL)", type_name(e, type),
                  integer_name(e, bits_of(type), 1, false),
                  (unsigned long long)constant_bits(value));
}

static const char *constant_name(struct emitter *e, LLVMValueRef value)
{
    LLVMTypeRef type = LLVMTypeOf(value);
    if (LLVMIsAConstantExpr(value))
        return format(e->kernel, "(%s)", expression_for(e, value));
    if (LLVMIsUndef(value) && e->variant->loud_undefined && is_standard(type))
        return format(e->kernel, "((%s)77)", type_name(e, type));
    if (LLVMIsUndef(value) || LLVMIsAConstantPointerNull(value) || is_handle(type))
        return zero_of(e, type);
    if (lanes_of(type) > 1) {
        const char *lanes[MOST_LANES] = { 0 };
        for (unsigned i = 0; i < lanes_of(type) && i < MOST_LANES; i++)
            lanes[i] = lane_name(e, value, i);
        return vector_of(e, type, lanes);
    }
    if (LLVMIsAConstantInt(value))
        return integer_constant(e, value);
    if (LLVMIsAConstantFP(value))
        return real_constant(e, value);
    return refuse_type(e, type);
}

const char *operand_name(struct emitter *e, LLVMValueRef value)
{
    const struct node *node = node_of(e->kernel, value);
    if (!node)
        return constant_name(e, value);
    if (!node->opaque && node->reaches && (node->block < 0 || LLVMIsAAllocaInst(value)))
        return object_name(e, sole_object(e->kernel, value));
    return format(e->kernel, "v%d", node->id);
}

const char *lane_name(struct emitter *e, LLVMValueRef vector, unsigned lane)
{
    if (lanes_of(LLVMTypeOf(vector)) == 1)
        return operand_name(e, vector);
    LLVMValueRef element = LLVMIsConstant(vector) ? LLVMGetAggregateElement(vector, lane) : NULL;
    return element ? operand_name(e, element)
                   : format(e->kernel, "%s.s%x", operand_name(e, vector), lane);
}

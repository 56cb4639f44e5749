#include "rewrite/worker/emit/arithmetic.h"

#include "rewrite/worker/emit/accesses.h"
#include "rewrite/worker/emit/types.h"

/* One operation on whole values or on one lane. */
struct step {
    LLVMValueRef value;
    LLVMTypeRef from, to;
    const char *a, *b, *c;
};

static const char *symbol_for(LLVMOpcode opcode)
{
    static const char *const symbols[] = {
        [LLVMAdd] = "+",  [LLVMFAdd] = "+", [LLVMSub] = "-",   [LLVMFSub] = "-",  [LLVMMul] = "*",
        [LLVMFMul] = "*", [LLVMUDiv] = "/", [LLVMSDiv] = "/",  [LLVMFDiv] = "/",  [LLVMURem] = "%",
        [LLVMSRem] = "%", [LLVMShl] = "<<", [LLVMLShr] = ">>", [LLVMAShr] = ">>", [LLVMAnd] = "&",
        [LLVMOr] = "|",   [LLVMXor] = "^",
    };
    return (size_t)opcode < COUNT(symbols) ? symbols[opcode] : NULL;
}

static const char *binary(struct emitter *e, struct step s)
{
    struct kernel *k = e->kernel;
    LLVMOpcode opcode = opcode_of(s.value);
    const char *symbol = symbol_for(opcode);
    if (is_floating(s.to))
        return format(k, "%s %s %s", s.a, symbol, s.b);

    /* Signed arithmetic lets the device's compiler assume what it assumed of the original. */
    const struct node *node = node_of(k, s.value);
    bool no_wrap = node && node->no_wrap && is_standard(s.to) && bits_of(s.to) >= 32;
    LLVMValueRef amount = LLVMGetOperand(s.value, 1);
    if (opcode == LLVMShl) {
        no_wrap = no_wrap && lanes_of(LLVMTypeOf(amount)) == 1 && LLVMIsAConstantInt(amount) &&
                  LLVMConstIntGetZExtValue(amount) < 31;
        symbol = no_wrap ? "*" : symbol;
        s.b = no_wrap ? format(k, "%d", 1 << LLVMConstIntGetZExtValue(amount)) : s.b;
    }
    if (no_wrap || opcode == LLVMSDiv || opcode == LLVMSRem || opcode == LLVMAShr) {
        s.a = as_signed(e, s.to, s.a);
        s.b = as_signed(e, s.to, s.b);
    } else if (bits_of(s.to) < 32 && lanes_of(s.to) == 1) {
        s.a = format(k, "(uint)%s", s.a);
    }
    return as_held(e, s.to, format(k, "%s %s %s", s.a, symbol, s.b));
}

static const char *integer_comparison(struct emitter *e, struct step s)
{
    static const char *const symbols[] = { "==", "!=", ">", ">=", "<", "<=", ">", ">=", "<", "<=" };
    LLVMIntPredicate predicate = LLVMGetICmpPredicate(s.value);
    if (predicate >= LLVMIntSGT && !is_pointer(s.from)) {
        s.a = as_signed(e, s.from, s.a);
        s.b = as_signed(e, s.from, s.b);
    }
    return format(e->kernel, "%s %s %s", s.a, symbols[predicate - LLVMIntEQ], s.b);
}

/* Each unordered predicate is the negation of an ordered one. */
static const char *real_comparison(struct emitter *e, struct step s)
{
    static const char *const symbols[] = { "", "==", ">", ">=", "<", "<=" };
    unsigned predicate = LLVMGetFCmpPredicate(s.value);
    const char *negation = predicate >= LLVMRealUNO ? "!" : "";
    predicate = *negation ? LLVMRealPredicateTrue - predicate : predicate;
    if (predicate == LLVMRealPredicateFalse)
        return format(e->kernel, "%s(%s < %s)", negation, s.a, s.a);
    if (predicate == LLVMRealONE)
        return format(e->kernel, "%s((%s < %s) | (%s > %s))", negation, s.a, s.b, s.a, s.b);
    if (predicate == LLVMRealORD)
        return format(e->kernel, "%s((%s == %s) & (%s == %s))", negation, s.a, s.a, s.b, s.b);
    return format(e->kernel, "%s(%s %s %s)", negation, s.a, symbols[predicate], s.b);
}

static const char *converted(struct emitter *e, const char *type, unsigned lanes, const char *value)
{
    return format(e->kernel, lanes > 1 ? "convert_%s(%s)" : "(%s)(%s)", type, value);
}

static const char *cast(struct emitter *e, struct step s)
{
    LLVMOpcode opcode = opcode_of(s.value);
    unsigned lanes = lanes_of(s.to);
    bool from_signed = opcode == LLVMSExt || opcode == LLVMSIToFP;
    if (from_signed && bits_of(s.from) == 1 && lanes > 1)
        s.a = format(e->kernel, "-as_char%u(%s)", lanes, s.a);
    else if (from_signed)
        s.a = as_signed(e, s.from, s.a);
    if (is_floating(s.to))
        return converted(e, type_name(e, s.to), lanes, s.a);
    const char *type = integer_name(e, bits_of(s.to), lanes, from_signed || opcode == LLVMFPToSI);
    return as_held(e, s.to, converted(e, type, lanes, s.a));
}

static const char *elementwise(struct emitter *e, struct step s)
{
    struct kernel *k = e->kernel;
    unsigned lanes = lanes_of(s.to);
    LLVMOpcode opcode = opcode_of(s.value);
    switch (opcode) {
    case LLVMICmp:
    case LLVMFCmp:
        s.a = opcode == LLVMICmp ? integer_comparison(e, s) : real_comparison(e, s);
        return lanes > 1 ? format(k, "as_uchar%u(-convert_char%u(%s))", lanes, lanes, s.a)
                         : format(k, "(%s)", s.a);
    case LLVMSelect:
        if (lanes_of(s.from) > 1)
            s.a = format(k, "-convert_%s(%s)", integer_name(e, bits_of(s.to), lanes, true), s.a);
        return format(k, "(%s ? %s : %s)", s.a, s.b, s.c);
    case LLVMFNeg:
        return format(k, "-%s", s.a);
    case LLVMFRem:
        return format(k, "fmod(%s, %s)", s.a, s.b);
    default:
        return symbol_for(opcode) ? binary(e, s) : cast(e, s);
    }
}

static bool works_whole(struct step s)
{
    LLVMOpcode opcode = opcode_of(s.value);
    if (lanes_of(s.to) == 1 || opcode == LLVMAnd || opcode == LLVMOr || opcode == LLVMXor)
        return true;
    if (opcode == LLVMICmp || opcode == LLVMFCmp)
        return is_standard(s.from);
    return is_standard(s.to) && (is_standard(s.from) || bits_of(s.from) == 1);
}

static const char *arithmetic(struct emitter *e, struct step s)
{
    if (works_whole(s))
        return elementwise(e, s);
    const char *lanes[MOST_LANES] = { 0 };
    for (unsigned lane = 0; lane < lanes_of(s.to) && lane < MOST_LANES; lane++) {
        const char *names[3] = { 0 };
        for (int i = 0; i < operand_count(s.value) && i < 3; i++)
            names[i] = lane_name(e, LLVMGetOperand(s.value, (unsigned)i), lane);
        struct step one = { s.value,  scalar_of(s.from), scalar_of(s.to),
                            names[0], names[1],          names[2] };
        lanes[lane] = format(e->kernel, "(%s)", elementwise(e, one));
    }
    return vector_of(e, s.to, lanes);
}

/* Between an integer and a vector whose lanes it packs. */
static const char *repacked(struct emitter *e, struct step s)
{
    struct kernel *k = e->kernel;
    const char *lanes[MOST_LANES] = { 0 }, *packed = "0UL";
    if (is_floating(s.from) || is_floating(s.to) || (lanes_of(s.from) > 1 && lanes_of(s.to) > 1))
        return refuse(k, "it reinterprets a vector in a way that OpenCL C cannot");
    for (unsigned i = 0; i < lanes_of(s.to) && i < MOST_LANES; i++)
        lanes[i] =
            as_held(e, scalar_of(s.to), format(k, "(ulong)%s >> %u", s.a, i * bits_of(s.to)));
    if (lanes_of(s.to) > 1)
        return vector_of(e, s.to, lanes);
    for (unsigned i = 0; i < lanes_of(s.from); i++)
        packed = format(k, "%s | (ulong)%s << %u", packed,
                        lane_name(e, LLVMGetOperand(s.value, 0), i), i * bits_of(s.from));
    return as_held(e, s.to, packed);
}

static const char *extracted(struct emitter *e, struct step s)
{
    LLVMValueRef vector = LLVMGetOperand(s.value, 0), index = LLVMGetOperand(s.value, 1);
    if (LLVMIsAConstantInt(index))
        return lane_name(e, vector, (unsigned)LLVMConstIntGetZExtValue(index) % lanes_of(s.from));
    const char *chosen = lane_name(e, vector, 0);
    for (unsigned i = 1; i < lanes_of(s.from); i++)
        chosen = format(e->kernel, "%s == %u ? %s : %s", s.b, i, lane_name(e, vector, i), chosen);
    return chosen;
}

static const char *inserted(struct emitter *e, struct step s)
{
    LLVMValueRef vector = LLVMGetOperand(s.value, 0), index = LLVMGetOperand(s.value, 2);
    if (LLVMIsAConstantInt(index) && node_of(e->kernel, s.value)) {
        const char *own = operand_name(e, s.value);
        return format(e->kernel, "(%s = %s, %s.s%x = %s, %s)", own, s.a, own,
                      (unsigned)LLVMConstIntGetZExtValue(index) % lanes_of(s.to), s.b, own);
    }
    const char *lanes[MOST_LANES] = { 0 };
    for (unsigned i = 0; i < lanes_of(s.to) && i < MOST_LANES; i++)
        lanes[i] = as_held(
            e, scalar_of(s.to),
            format(e->kernel, "(%s == %u ? %s : %s)", s.c, i, s.b, lane_name(e, vector, i)));
    return vector_of(e, s.to, lanes);
}

static const char *shuffled(struct emitter *e, struct step s)
{
    const char *lanes[MOST_LANES] = { 0 }, *swizzle = "";
    unsigned width = lanes_of(s.from);
    for (unsigned i = 0; i < lanes_of(s.to) && i < MOST_LANES; i++) {
        int mask = LLVMGetMaskValue(s.value, i);
        unsigned from = mask < 0 ? 0 : (unsigned)mask;
        lanes[i] = lane_name(e, LLVMGetOperand(s.value, from / width), from % width);
        if (mask < 0 && e->variant->loud_undefined) {
            lanes[i] = operand_name(e, LLVMGetUndef(scalar_of(s.to)));
            swizzle = NULL;
        }
        swizzle = swizzle && from < width ? format(e->kernel, "%s%x", swizzle, from) : NULL;
    }
    return swizzle ? format(e->kernel, "%s.s%s", s.a, swizzle) : vector_of(e, s.to, lanes);
}

static const char *refuse_instruction(struct emitter *e, LLVMValueRef value)
{
    char *text = LLVMPrintValueToString(value);
    refuse(e->kernel, "OpenCL C cannot express LLVM's `%.100s`", text);
    LLVMDisposeMessage(text);
    return "0";
}

const char *expression_for(struct emitter *e, LLVMValueRef value)
{
    LLVMOpcode opcode = opcode_of(value);
    if (opcode == LLVMGetElementPtr)
        return address_for(e, value);
    const char *names[3] = { "", "", "" };
    if (operand_count(value) == 0)
        return refuse_instruction(e, value);
    for (int i = 0; i < operand_count(value) && i < 3; i++)
        names[i] = operand_name(e, LLVMGetOperand(value, (unsigned)i));
    struct step s = {
        value, LLVMTypeOf(LLVMGetOperand(value, 0)), LLVMTypeOf(value), names[0], names[1], names[2]
    };
    switch (opcode) {
    case LLVMFreeze:
        return s.a;
    case LLVMAddrSpaceCast:
        return as_held(e, s.to, s.a);
    case LLVMPtrToInt:
    case LLVMIntToPtr:
        return as_held(e, s.to, format(e->kernel, "(size_t)%s", s.a));
    case LLVMBitCast:
        return is_standard(s.from) && is_standard(s.to)
                   ? format(e->kernel, "as_%s(%s)", type_name(e, s.to), s.a)
                   : repacked(e, s);
    case LLVMExtractElement:
        return extracted(e, s);
    case LLVMInsertElement:
        return inserted(e, s);
    case LLVMShuffleVector:
        return shuffled(e, s);
    default:
        break;
    }
    bool is_cast = opcode >= LLVMTrunc && opcode <= LLVMFPExt;
    if (is_cast || symbol_for(opcode) || opcode == LLVMICmp || opcode == LLVMFCmp ||
        opcode == LLVMSelect || opcode == LLVMFNeg || opcode == LLVMFRem)
        return arithmetic(e, s);
    return refuse_instruction(e, value);
}

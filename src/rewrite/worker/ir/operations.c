#include "rewrite/worker/ir/operations.h"

#include <string.h>

#include "rewrite/worker/ir/builtins.h"

/* For each lane. `plain`, `fused` and `divides` are of the operands' own type. */
static const struct cost {
    const char *names;
    unsigned char plain, fused, divides, roots, transcendentals;
} costs[] = {
    { "llvm.fmuladd llvm.fma fma mad mad24 mad_hi mad_sat", .fused = 1 },
    { "mix", .plain = 1, .fused = 1 },
    { "mul24 mul_hi add_sat sub_sat hadd rhadd abs_diff rotate clz ctz popcount degrees radians "
      "fdim fract modf llvm.fshl llvm.fshr llvm.ctpop llvm.ctlz llvm.cttz llvm.uadd.sat "
      "llvm.sadd.sat llvm.usub.sat llvm.ssub.sat",
      .plain = 1 },
    { "native_divide native_recip half_divide half_recip", .divides = 1 },
    { "smoothstep", .plain = 4, .fused = 1, .divides = 1 },
    { "sqrt rsqrt llvm.sqrt", .roots = 1 },
    { "hypot", .plain = 1, .fused = 1, .roots = 1 },
    { "sincos", .transcendentals = 2 },
    { "acos acosh acospi asin asinh asinpi atan atan2 atanh atanpi atan2pi cbrt cos cosh cospi erf "
      "erfc exp exp2 exp10 expm1 fmod lgamma lgamma_r log log2 log10 log1p pow pown powr remainder "
      "remquo rootn sin sinh sinpi tan tanh tanpi tgamma",
      .transcendentals = 1 },
};

struct counter {
    uint64_t *operations;
    LLVMTypeRef type;
};

static void add_arithmetic(struct counter counter, uint64_t plain, uint64_t fused, uint64_t divides)
{
    unsigned bits = bits_of(counter.type);
    if (!is_floating(counter.type)) {
        counter.operations[bits > 32 ? OP_INT64 : OP_INT32] += plain + 2 * fused;
        counter.operations[OP_INT_DIVIDE] += divides;
        return;
    }
    uint64_t *own = counter.operations + (bits == 16 ? OP_FP16 : bits == 32 ? OP_FP32 : OP_FP64);
    own[0] += plain;
    own[OP_FP32_FMA - OP_FP32] += fused;
    own[OP_FP32_DIVIDE - OP_FP32] += divides;
}

/* dot, length and their kin work across the lanes. */
static bool count_geometric(struct counter counter, const char *name, uint64_t lanes)
{
    bool fast = g_str_has_prefix(name, "fast_");
    name += fast ? strlen("fast_") : 0;
    if (text_equal(name, "cross"))
        add_arithmetic(counter, 3, 3, 0);
    else if (has_word("dot length", name))
        add_arithmetic(counter, 1, lanes - 1, 0);
    else if (has_word("distance normalize", name))
        add_arithmetic(counter, 1 + lanes, lanes - 1, 0);
    else
        return false;
    counter.operations[fast ? OP_NATIVE : OP_SQRT] += !has_word("dot cross", name);
    return true;
}

bool is_packed_dot(const struct node *node)
{
    return (g_str_has_prefix(node->callee, "arm_dot") || text_equal(node->callee, "dot") ||
            g_str_has_prefix(node->callee, "dot_")) &&
           !is_floating(LLVMTypeOf(node->value));
}

/* A product for each pair, their sum, and perhaps an accumulator. A scalar holds four bytes. */
static void count_packed_dot(const struct node *node, uint64_t *operations)
{
    uint64_t lanes = lanes_of(LLVMTypeOf(LLVMGetOperand(node->value, 0)));
    operations[OP_INT32] += 2 * (lanes > 1 ? lanes : 4) - (operand_count(node->value) == 2);
}

/* A reduction or scan over a group or sub-group needs one operation for each work-item. Minima and
 * maxima are no arithmetic here either. */
static bool is_group_arithmetic(const char *name)
{
    return strstr(name, "_group_") && (strstr(name, "_reduce_") || strstr(name, "_scan_")) &&
           has_word("add mul and or xor", strrchr(name, '_') + 1);
}

/* convert_float4() and its kin count as casts do. */
static enum operation conversion_of(const struct node *node)
{
    LLVMTypeRef from = LLVMTypeOf(LLVMGetOperand(node->value, 0));
    bool narrows = g_str_has_prefix(node->callee, "convert_") && is_floating(from) &&
                   bits_of(from) == 64 && !strstr(node->callee, "double");
    return narrows ? OP_NARROW : OP_OTHER;
}

static void count_call(const struct node *node, uint64_t *operations)
{
    const char *name = node->callee;
    if (is_barrier(name))
        operations[OP_BARRIER]++;
    if (is_barrier(name) || is_fence(name) || g_str_has_prefix(name, "get_") || node->opaque ||
        (node->site >= 0 && !has_out_pointer(name)) || operand_count(node->value) == 0)
        return;
    struct counter counter = { operations, LLVMTypeOf(LLVMGetOperand(node->value, 0)) };
    uint64_t lanes = lanes_of(counter.type);
    if (is_packed_dot(node)) {
        count_packed_dot(node, operations);
        return;
    }
    if (is_group_arithmetic(name)) {
        add_arithmetic(counter, lanes, 0, 0);
        return;
    }
    if (count_geometric(counter, name, lanes))
        return;
    lanes = lanes_of(LLVMTypeOf(node->value));
    for (const struct cost *cost = costs; cost < costs + COUNT(costs); cost++) {
        if (has_word(cost->names, name)) {
            add_arithmetic(counter, cost->plain * lanes, cost->fused * lanes,
                           cost->divides * lanes);
            operations[OP_SQRT] += cost->roots * lanes;
            operations[OP_TRANSCENDENTAL] += cost->transcendentals * lanes;
            return;
        }
    }
    bool native = g_str_has_prefix(name, "native_") || g_str_has_prefix(name, "half_");
    operations[native ? OP_NATIVE : conversion_of(node)] += lanes;
}

/* LLVM spells `(long)(int)x` as two shifts by 32, which no device spends arithmetic on. */
static bool is_index_cast(LLVMValueRef value)
{
    LLVMOpcode opcode = opcode_of(value);
    LLVMValueRef amount = LLVMGetOperand(value, 1);
    return (opcode == LLVMShl || opcode == LLVMAShr) && bits_of(LLVMTypeOf(value)) == 64 &&
           LLVMIsAConstantInt(amount) && LLVMConstIntGetZExtValue(amount) == 32;
}

static void count_instruction(const struct node *node, uint64_t *operations)
{
    LLVMValueRef value = node->value;
    struct counter counter = { operations, LLVMTypeOf(value) };
    uint64_t lanes = lanes_of(counter.type);
    switch (opcode_of(value)) {
    case LLVMCall:
        count_call(node, operations);
        break;
    case LLVMFDiv:
    case LLVMUDiv:
    case LLVMSDiv:
    case LLVMURem:
    case LLVMSRem:
        add_arithmetic(counter, 0, 0, lanes);
        break;
    case LLVMFPExt:
        operations[bits_of(counter.type) == 64 ? OP_WIDEN : OP_OTHER] += lanes;
        break;
    case LLVMFPTrunc:
    case LLVMFPToUI:
    case LLVMFPToSI:
        operations[bits_of(LLVMTypeOf(LLVMGetOperand(value, 0))) == 64 ? OP_NARROW : OP_OTHER] +=
            lanes;
        break;
    case LLVMICmp:
    case LLVMFCmp:
    case LLVMSelect:
    case LLVMUIToFP:
    case LLVMSIToFP:
        operations[OP_OTHER] += lanes;
        break;
    default:
        if (LLVMIsABinaryOperator(value) && bits_of(counter.type) > 1 && !is_index_cast(value))
            add_arithmetic(counter, lanes, 0, 0);
    }
}

uint64_t count_operations(const struct node *node, uint64_t operations[OPERATION_COUNT])
{
    uint64_t own[OPERATION_COUNT] = { 0 }, total = 0;
    count_instruction(node, own);
    for (size_t i = 0; i < OPERATION_COUNT; i++) {
        operations[i] += own[i];
        total += i == OP_BARRIER ? 0 : own[i];
    }
    return total;
}

bool divides_by_variable(LLVMValueRef value)
{
    LLVMOpcode opcode = opcode_of(value);
    return (opcode == LLVMUDiv || opcode == LLVMSDiv || opcode == LLVMURem || opcode == LLVMSRem) &&
           !LLVMIsConstant(LLVMGetOperand(value, 1));
}

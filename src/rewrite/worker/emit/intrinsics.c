#include "rewrite/worker/emit/intrinsics.h"

#include <string.h>

#include "rewrite/worker/emit/types.h"

/* In a pattern, $0 is an operand, #0 the same as signed, $w the width in bits and $u the type.
 * `whole` patterns need a standard width and take vectors; the others take one lane of any. */
static const struct intrinsic {
    const char *name, *whole, *lane;
} intrinsics[] = {
    { "fmuladd", "$0 * $1 + $2" },
    { "fma", "fma($0, $1, $2)" },
    { "fabs", "fabs($0)" },
    { "sqrt", "sqrt($0)" },
    { "floor", "floor($0)" },
    { "ceil", "ceil($0)" },
    { "trunc", "trunc($0)" },
    { "rint", "rint($0)" },
    { "round", "round($0)" },
    { "minnum", "fmin($0, $1)" },
    { "maxnum", "fmax($0, $1)" },
    { "copysign", "copysign($0, $1)" },
    { "expect", "$0", "$0" },
    { "smax", "max(#0, #1)", "#0 > #1 ? $0 : $1" },
    { "smin", "min(#0, #1)", "#0 < #1 ? $0 : $1" },
    { "umax", "max($0, $1)", "$0 > $1 ? $0 : $1" },
    { "umin", "min($0, $1)", "$0 < $1 ? $0 : $1" },
    { "abs", "abs(#0)", "abs(#0)" },
    { "uadd.sat", "add_sat($0, $1)" },
    { "usub.sat", "sub_sat($0, $1)", "$0 > $1 ? $0 - $1 : 0" },
    { "sadd.sat", "add_sat(#0, #1)" },
    { "ssub.sat", "sub_sat(#0, #1)" },
    { "ctpop", "popcount($0)", "popcount((ulong)$0)" },
    { "ctlz", "clz($0)", "clz((ulong)$0) + $w - 64" },
    { "cttz", NULL, "popcount(($u)(~$0 & ($0 - 1)))" },
    { "scmp", NULL, "(#0 > #1) - (#0 < #1)" },
    { "ucmp", NULL, "($0 > $1) - ($0 < $1)" },
    { "fshl", NULL, "(($u)$0 << $2 % $w) | (($u)$1 >> 1 >> ($w - 1 - $2 % $w))" },
    { "fshr", NULL, "(($u)$0 << 1 << ($w - 1 - $2 % $w)) | (($u)$1 >> $2 % $w)" },
    { "bswap", NULL, "as_ulong(as_uchar8((ulong)$0).s76543210) >> (64 - $w)" },
};

/* `lane` is -1 for the whole value. */
static const char *expand(struct emitter *e, LLVMValueRef call, const char *pattern, int lane)
{
    LLVMTypeRef type = LLVMTypeOf(LLVMGetOperand(call, 0));
    GString *text = g_string_new(NULL);
    for (const char *at = pattern; *at; at++) {
        if (*at != '$' && *at != '#') {
            g_string_append_len(text, at, 1);
        } else if (*++at == 'w') {
            g_string_append_printf(text, "%u", bits_of(type));
        } else if (*at == 'u') {
            g_string_append(text, integer_name(e, bits_of(type), 1, false));
        } else {
            LLVMValueRef operand = LLVMGetOperand(call, (unsigned)(*at - '0'));
            const char *name =
                lane < 0 ? operand_name(e, operand) : lane_name(e, operand, (unsigned)lane);
            g_string_append(
                text, at[-1] == '#' ? as_signed(e, lane < 0 ? type : scalar_of(type), name) : name);
        }
    }
    LLVMTypeRef result = lane < 0 ? LLVMTypeOf(call) : scalar_of(LLVMTypeOf(call));
    const char *expression = keep_text(e->kernel, text);
    return is_floating(result) ? expression : as_held(e, result, expression);
}

const char *intrinsic_for(struct emitter *e, const struct node *node)
{
    LLVMValueRef call = node->value;
    LLVMTypeRef type = LLVMTypeOf(call);
    const char *name = node->callee + strlen("llvm."), *lanes[MOST_LANES] = { 0 };
    if (text_equal(name, "fshl") && is_standard(type) &&
        LLVMGetOperand(call, 0) == LLVMGetOperand(call, 1))
        return expand(e, call, "rotate($0, $2)", -1);
    for (const struct intrinsic *it = intrinsics; it < intrinsics + COUNT(intrinsics); it++) {
        if (text_equal(it->name, name) && it->whole && is_standard(type))
            return expand(e, call, it->whole, -1);
        if (!text_equal(it->name, name) || !it->lane)
            continue;
        for (unsigned i = 0; i < lanes_of(type) && i < MOST_LANES; i++)
            lanes[i] = expand(e, call, it->lane, (int)i);
        return lanes_of(type) > 1 ? vector_of(e, type, lanes) : lanes[0];
    }
    return refuse(e->kernel, "line %d needs `%s`, which OpenCL C lacks", node->place.line,
                  node->callee);
}

#include "rewrite/worker/emit/rows.h"

#include "rewrite/worker/emit/arrays.h"
#include "rewrite/worker/emit/types.h"

/* Values can share operands, so following them all could take exponential time. */
enum { MAX_DEPTH = 10 };

struct splitter {
    struct emitter *e;
    long long row_bytes;
    bool narrow; /* offsets fit an int, so casts between 32 and 64 bits change nothing */
    const char *type;
};

/* An offset: `rows` times the row's bytes, plus `rest`, plus `constant`. The strings are lists of
 * " + term". */
struct sum {
    const char *rows, *rest;
    long long constant;
};

static struct sum plus(const struct splitter *s, struct sum a, struct sum b)
{
    return (struct sum){ format(s->e->kernel, "%s%s", a.rows, b.rows),
                         format(s->e->kernel, "%s%s", a.rest, b.rest), a.constant + b.constant };
}

static struct sum term(const struct splitter *s, const char *value, long long factor)
{
    bool whole = factor % s->row_bytes == 0;
    const char *text = format(s->e->kernel, " + (%s)%s * %lld", s->type, value,
                              whole ? factor / s->row_bytes : factor);
    return (struct sum){ whole ? text : "", whole ? "" : text };
}

/* What `value` multiplies its first operand by, if that is a constant; else 0. */
static long long multiplier_of(LLVMValueRef value)
{
    LLVMOpcode opcode = opcode_of(value);
    if ((opcode != LLVMMul && opcode != LLVMShl) || !LLVMIsAConstantInt(LLVMGetOperand(value, 1)))
        return 0;
    long long constant = LLVMConstIntGetSExtValue(LLVMGetOperand(value, 1));
    return opcode == LLVMMul ? constant : constant >= 0 && constant < 63 ? 1LL << constant : 0;
}

/* LLVM writes `x * 8 + 3` as `x * 8 | 3`. */
static bool is_sum(LLVMValueRef value)
{
    if (opcode_of(value) != LLVMOr)
        return opcode_of(value) == LLVMAdd || opcode_of(value) == LLVMSub;
    unsigned long long multiplier = (unsigned long long)multiplier_of(LLVMGetOperand(value, 0));
    LLVMValueRef bits = LLVMGetOperand(value, 1);
    return LLVMIsAConstantInt(bits) && LLVMConstIntGetZExtValue(bits) < (multiplier & -multiplier);
}

static bool is_small(long long number)
{
    return number >= INT32_MIN && number <= INT32_MAX;
}

static struct sum split(const struct splitter *s, LLVMValueRef value, long long factor, int depth);

/* The parts of `value` times `factor`; none if it does not come apart. */
static struct sum parts_of(const struct splitter *s, LLVMValueRef value, long long factor,
                           int depth)
{
    LLVMOpcode opcode = opcode_of(value);
    LLVMValueRef first = opcode ? LLVMGetOperand(value, 0) : NULL;
    long long multiplier = multiplier_of(value);
    if (is_sum(value))
        return plus(
            s, split(s, first, factor, depth),
            split(s, LLVMGetOperand(value, 1), opcode == LLVMSub ? -factor : factor, depth));
    if (multiplier && is_small(multiplier))
        return split(s, first, factor * multiplier, depth);
    bool resizes = opcode == LLVMSExt || opcode == LLVMZExt || opcode == LLVMTrunc;
    if (s->narrow && resizes && bits_of(LLVMTypeOf(first)) >= 32 &&
        bits_of(LLVMTypeOf(value)) >= 32)
        return split(s, first, factor, depth);
    return (struct sum){ "", "" };
}

static struct sum split(const struct splitter *s, LLVMValueRef value, long long factor, int depth)
{
    if (LLVMIsAConstantInt(value) && is_small(factor) && is_small(LLVMConstIntGetSExtValue(value)))
        return (struct sum){ "", "", factor * LLVMConstIntGetSExtValue(value) };
    if (factor % s->row_bytes && is_small(factor) && depth < MAX_DEPTH) {
        struct sum parts = parts_of(s, value, factor, depth + 1);
        if (*parts.rows || parts.constant)
            return parts;
    }
    return term(s, as_signed(s->e, LLVMTypeOf(value), operand_name(s->e, value)), factor);
}

static struct sum split_pointer(const struct splitter *s, LLVMValueRef pointer)
{
    if (LLVMIsAArgument(pointer) || LLVMIsAGlobalVariable(pointer))
        return (struct sum){ "", "" };
    if (opcode_of(pointer) != LLVMGetElementPtr)
        return term(s, object_offset(s->e, pointer), 1);
    LLVMTargetDataRef layout = s->e->kernel->layout;
    LLVMTypeRef type = LLVMGetGEPSourceElementType(pointer);
    struct sum sum = split_pointer(s, LLVMGetOperand(pointer, 0));
    for (int i = 1; i < operand_count(pointer); i++) {
        LLVMValueRef index = LLVMGetOperand(pointer, (unsigned)i);
        if (i > 1 && LLVMGetTypeKind(type) == LLVMStructTypeKind) {
            unsigned member = (unsigned)LLVMConstIntGetZExtValue(index);
            sum.constant += (long long)LLVMOffsetOfElement(layout, type, member);
            type = LLVMStructGetTypeAtIndex(type, member);
            continue;
        }
        type = i > 1 ? LLVMGetElementType(type) : type;
        sum = plus(s, sum, split(s, index, (long long)LLVMABISizeOfType(layout, type), 0));
    }
    return sum;
}

struct cell cell_of(struct emitter *e, LLVMValueRef pointer, int64_t row_bytes, uint64_t bytes)
{
    bool narrow = bytes < 1U << 30;
    struct splitter s = { e, row_bytes, narrow, narrow ? "int" : "long" };
    struct sum sum = split_pointer(&s, pointer);
    long long row = s.row_bytes, within = (sum.constant % row + row) % row;
    long long rows = (sum.constant - within) / row;
    if (!*sum.rest)
        return (struct cell){ format(e->kernel, "(%lld%s)", rows, sum.rows),
                              format(e->kernel, "%lld", within) };
    const char *rest = format(e->kernel, "(%lld%s)", within, sum.rest);
    if ((row & (row - 1)) == 0)
        return (struct cell){ format(e->kernel, "((%s >> %d)%s + %lld)", rest,
                                     __builtin_ctzll((uint64_t)row), sum.rows, rows),
                              format(e->kernel, "(%s & %lld)", rest, row - 1) };
    /* The rest may be negative, and division rounds towards 0, so it is lifted by whole rows. */
    long long lift = (1LL << (narrow ? 30 : 62)) / row;
    rest = format(e->kernel, "(u%s)(%s + %lld)", s.type, rest, lift * row);
    return (struct cell){ format(e->kernel, "((%s)(%s / %lld)%s + %lld)", s.type, rest, row,
                                 sum.rows, rows - lift),
                          format(e->kernel, "(%s)(%s %% %lld)", s.type, rest, row) };
}

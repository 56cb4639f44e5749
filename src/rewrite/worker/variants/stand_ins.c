#include "rewrite/worker/variants/stand_ins.h"

#include "rewrite/worker/emit/types.h"
#include "rewrite/worker/variants/sharing.h"

static LLVMTypeRef type_of(const struct kernel *kernel, int node)
{
    return LLVMTypeOf(kernel->nodes[node].value);
}

static int loop_of(const struct kernel *kernel, int node)
{
    return kernel->blocks[kernel->nodes[node].block].facts.loop;
}

struct stand_ins stand_ins_choose(struct kernel *kernel, const bool *replaced, bool share)
{
    struct stand_ins stand_ins = { replaced, share_stand_ins(kernel, replaced, share),
                                   allocate(kernel, (size_t)kernel->node_count, sizeof(int)) };
    for (int node = 0; node < kernel->node_count; node++) {
        int *first = &stand_ins.clocks[node];
        while (replaced[node] &&
               !(replaced[*first] && type_of(kernel, *first) == type_of(kernel, node)))
            ++*first;
    }
    return stand_ins;
}

static bool names_clock(const struct kernel *kernel, const struct stand_ins *stand_ins, int node)
{
    return stand_ins->replaced[node] && stand_ins->clocks[node] == node &&
           !is_pointer(type_of(kernel, node));
}

static const char *clock_name(struct emitter *e, const struct stand_ins *stand_ins, int clock)
{
    int earlier = 0;
    for (int node = 0; node < clock; node++)
        earlier += names_clock(e->kernel, stand_ins, node);
    return format(e->kernel, "stand_in%d", earlier);
}

/* A different fraction of a binade for each `number`, in the bits of a floating-point type. */
static unsigned long long fraction(LLVMTypeRef type, unsigned number)
{
    unsigned mantissa = bits_of(type) == 16 ? 10 : bits_of(type) == 32 ? 23 : 52;
    return ((unsigned long long)number * 37 % 509 << (mantissa - 9)) + number / 509;
}

/* Floating-point stand-ins lie in [0.25, 1): sums stay finite, and neither they nor their
 * differences are denormal, which is slow on some processors. */
static void declare_clock(struct emitter *e, int node, const char *name)
{
    LLVMTypeRef type = type_of(e->kernel, node);
    unsigned bits = bits_of(type);
    unsigned long long quarter = bits == 16 ? 0x3400 : bits == 32 ? 0x3e800000 : 0x3fd0000000000000;
    const char *scalar = integer_name(e, bits, 1, false), *lanes = "";
    for (unsigned lane = 0; lane < lanes_of(type); lane++)
        lanes = format(e->kernel, "%s%s(%s)%#llxUL", lanes, lane ? ", " : "", scalar,
                       is_floating(type) ? quarter | fraction(type, 7 * lane + 1) : 2 * lane);
    const char *whole = integer_name(e, bits, lanes_of(type), false);
    emit_declaration(e, "%s %s = (%s)(%s) + (%s)(own%s);", whole, name, whole, lanes, scalar,
                     is_floating(type) && bits == 16 ? " & 63" : "");
}

void stand_ins_declare(struct emitter *e, const struct stand_ins *stand_ins)
{
    /* Narrowed first, since a CPU vectorises 64-bit ids poorly. It is even, and small beside a
     * float. */
    emit_declaration(e, "uint own = 2 * ((uint)get_local_id(0) + (uint)get_local_id(1) + "
                        "(uint)get_local_id(2)) + clroof_zero;");
    for (int node = 0; node < e->kernel->node_count; node++)
        if (names_clock(e->kernel, stand_ins, node))
            declare_clock(e, node, clock_name(e, stand_ins, node));
}

void stand_ins_advance(struct emitter *e, const struct stand_ins *stand_ins, int block)
{
    const struct kernel *k = e->kernel;
    if (k->blocks[block].facts.loop != block)
        return;
    bool *advanced = allocate(e->kernel, (size_t)k->node_count, 1);
    for (int node = 0; node < k->node_count; node++) {
        int clock = stand_ins->clocks[node];
        if (!stand_ins->replaced[node] || loop_of(k, node) != block || advanced[clock] ||
            !names_clock(k, stand_ins, clock))
            continue;
        advanced[clock] = true;
        emit_line(e, "%s += (%s)clroof_zero;", clock_name(e, stand_ins, clock),
                  integer_name(e, bits_of(type_of(k, clock)), 1, false));
    }
}

/* `bits` has the stand-in's type, but is unsigned. Integers that merely grow have sums with a
 * closed form, which compilers find, so those are stirred by `salt`. */
static const char *shaped(struct emitter *e, LLVMTypeRef type, const char *bits, unsigned salt)
{
    const char *whole = integer_name(e, bits_of(type), lanes_of(type), false);
    if (is_floating(type))
        return format(e->kernel, "as_%s((%s)(%s))", type_name(e, type), whole, bits);
    return as_held(e, type, format(e->kernel, "(%s) ^ (%s)%uU", bits, whole, salt));
}

const char *stand_in_for(struct emitter *e, const struct stand_ins *stand_ins,
                         const struct node *node)
{
    struct kernel *k = e->kernel;
    LLVMTypeRef type = LLVMTypeOf(node->value);
    if (is_pointer(type))
        return zero_of(e, type);
    int clock = stand_ins->clocks[node->id], slot = stand_ins->slots[node->id], previous = -1;
    unsigned earlier = 0; /* in other blocks of its loop */
    for (int other = clock; other < node->id; other++) {
        if (!stand_ins->replaced[other] || stand_ins->clocks[other] != clock)
            continue;
        if (k->nodes[other].block != node->block)
            earlier += loop_of(k, other) == loop_of(k, node->id);
        else if (slot != UNSHARED && stand_ins->slots[other] == slot)
            return operand_name(e, k->nodes[other].value);
        else
            previous = other;
    }
    /* An integer starts odd and stays so, in case it divides. */
    const char *scalar = integer_name(e, bits_of(type), 1, false);
    unsigned salt = 2 * ((unsigned)node->id * 37 % 61) + 2;
    if (previous < 0)
        return shaped(e, type,
                      format(k, "%s + (%s)%#llxUL", clock_name(e, stand_ins, clock), scalar,
                             is_floating(type) ? fraction(type, earlier) : 2ULL * earlier),
                      salt + 1);
    const char *last = operand_name(e, k->nodes[previous].value);
    if (is_floating(type))
        last = format(k, "as_%s(%s)", integer_name(e, bits_of(type), lanes_of(type), false), last);
    /* Floats differ a little, so that their differences do not take a function's path for zero. */
    const char *step =
        is_floating(type) && bits_of(type) >= 32 ? "(clroof_seed >> 17)" : "clroof_zero";
    return shaped(e, type, format(k, "%s + (%s)%s", last, scalar, step), salt);
}

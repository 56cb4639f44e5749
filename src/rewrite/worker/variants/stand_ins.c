#include "rewrite/worker/variants/stand_ins.h"

#include "rewrite/worker/emit/types.h"
#include "rewrite/worker/variants/sharing.h"

static LLVMTypeRef type_of(const struct kernel *kernel, int node)
{
    return LLVMTypeOf(kernel->nodes[node].value);
}

static int loop_of(const struct kernel *kernel, int node)
{
    return kernel->blocks[kernel->nodes[node].block].loop;
}

static void number_stand_in(const struct kernel *kernel, struct stand_ins *stand_ins,
                            const int *slots, int node)
{
    stand_ins->clocks[node] = node;
    for (int other = 0; other < node; other++) {
        if (!stand_ins->replaced[other] || type_of(kernel, other) != type_of(kernel, node))
            continue;
        stand_ins->clocks[node] = stand_ins->clocks[other];
        if (slots[node] != UNSHARED && slots[other] == slots[node] &&
            kernel->nodes[other].block == kernel->nodes[node].block) {
            stand_ins->numbers[node] = stand_ins->numbers[other];
            return;
        }
        if (loop_of(kernel, other) == loop_of(kernel, node))
            stand_ins->numbers[node] = MAX(stand_ins->numbers[node], stand_ins->numbers[other] + 1);
    }
}

struct stand_ins stand_ins_choose(struct kernel *kernel, const bool *replaced, bool share)
{
    size_t count = (size_t)kernel->node_count;
    struct stand_ins stand_ins = { replaced, allocate(kernel, count, sizeof(int)),
                                   allocate(kernel, count, sizeof(unsigned)) };
    const int *slots = share_stand_ins(kernel, replaced, share);
    for (int node = 0; node < kernel->node_count; node++)
        if (replaced[node])
            number_stand_in(kernel, &stand_ins, slots, node);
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
    emit_declaration(e, "%s %s = (%s)(%s) + (%s)own;", whole, name, whole, lanes, scalar);
}

void stand_ins_declare(struct emitter *e, const struct stand_ins *stand_ins)
{
    /* Narrowed first, since a CPU vectorises 64-bit ids poorly. */
    emit_declaration(e, "uint own = ((uint)get_local_id(0) + (uint)get_local_id(1) + "
                        "(uint)get_local_id(2)) & clroof_zero;");
    for (int node = 0; node < e->kernel->node_count; node++)
        if (names_clock(e->kernel, stand_ins, node))
            declare_clock(e, node, clock_name(e, stand_ins, node));
}

void stand_ins_advance(struct emitter *e, const struct stand_ins *stand_ins, int block)
{
    const struct kernel *k = e->kernel;
    if (k->blocks[block].loop != block)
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

const char *stand_in_for(struct emitter *e, const struct stand_ins *stand_ins,
                         const struct node *node)
{
    LLVMTypeRef type = LLVMTypeOf(node->value);
    if (is_pointer(type))
        return zero_of(e, type);
    const char *scalar = integer_name(e, bits_of(type), 1, false);
    const char *clock = clock_name(e, stand_ins, stand_ins->clocks[node->id]);
    unsigned number = stand_ins->numbers[node->id];
    if (is_floating(type))
        return format(e->kernel, "as_%s((%s)(%s + (%s)%#llxUL))", type_name(e, type),
                      integer_name(e, bits_of(type), lanes_of(type), false), clock, scalar,
                      fraction(type, number));
    /* Sums of integers that merely grow have a closed form, which compilers find. The result is
     * odd, so it can divide. */
    return as_held(e, type,
                   format(e->kernel, "(%s + (%s)%uU) ^ (%s)%uU", clock, scalar, 2 * number, scalar,
                          2 * (number * 37 % 61) + 5));
}

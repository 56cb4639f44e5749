#include "rewrite/worker/variants/math.h"

#include "rewrite/worker/emit/types.h"
#include "rewrite/worker/ir/builtins.h"
#include "rewrite/worker/ir/slice.h"
#include "rewrite/worker/variants/sink.h"
#include "rewrite/worker/variants/stand_ins.h"

struct stand_in {
    LLVMTypeRef type;
    int slot;
    int nudged_in; /* the block */
};

struct arithmetic {
    struct sink sink;
    const bool *faithful, *replaced;
    const int *slots;
    struct stand_in *stand_ins;
    int stand_in_count;
    bool guarded, dedicated_local;
};

static bool is_removed(const struct kernel *kernel, const bool *faithful, const struct node *node)
{
    return node->site >= 0 && !faithful[node->id] && !has_out_pointer(node->callee) &&
           kernel->sites[node->site].facts.space != SPACE_PRIVATE;
}

static bool is_only_taken_apart(LLVMValueRef vector)
{
    for (LLVMUseRef use = LLVMGetFirstUse(vector); use; use = LLVMGetNextUse(use))
        if (!LLVMIsAExtractElementInst(LLVMGetUser(use)))
            return false;
    return true;
}

/* A vector that is only taken apart is replaced lane by lane, so that its lanes can share. */
static const bool *find_replaced(struct kernel *kernel, const bool *faithful)
{
    bool *replaced = allocate(kernel, (size_t)kernel->node_count, 1);
    for (const struct node *n = kernel->nodes; n < kernel->nodes + kernel->node_count; n++) {
        if (!is_removed(kernel, faithful, n) || !has_value(n))
            continue;
        replaced[n->id] = !is_only_taken_apart(n->value);
        for (LLVMUseRef use = LLVMGetFirstUse(n->value); use; use = LLVMGetNextUse(use))
            replaced[node_of(kernel, LLVMGetUser(use))->id] |= !replaced[n->id];
    }
    return replaced;
}

/* Floating-point stand-ins lie in [0.25, 0.5): sums stay finite, and products fall to zero
 * without resting among the denormals, which are slow on some processors. */
static void declare_stand_in(struct emitter *e, LLVMTypeRef type, int number)
{
    unsigned bits = bits_of(type), mantissa = bits == 16 ? 10 : bits == 32 ? 23 : 52;
    uint64_t quarter = bits == 16 ? 0x3400 : bits == 32 ? 0x3e800000 : 0x3fd0000000000000;
    const char *scalar = integer_name(e, bits, 1, false), *lanes = "";
    for (unsigned lane = 0; lane < lanes_of(type); lane++) {
        uint64_t own = ((uint64_t)number * MOST_LANES + lane) * 37 % 509 + 1;
        lanes =
            format(e->kernel, "%s%s(%s)%#llxUL", lanes, lane ? ", " : "", scalar,
                   (unsigned long long)(is_floating(type) ? quarter | own << (mantissa - 9) : own));
    }
    const char *whole = integer_name(e, bits, lanes_of(type), false);
    emit_declaration(e, "%s stand_in%d = (%s)(%s) + (%s)own;", whole, number, whole, lanes, scalar);
}

static const char *stand_in_for(struct emitter *e, const struct node *node)
{
    struct arithmetic *math = e->variant->state;
    LLVMTypeRef type = LLVMTypeOf(node->value);
    if (is_pointer(type))
        return zero_of(e, type);
    int number = 0, slot = math->slots[node->id];
    while (number < math->stand_in_count &&
           (math->stand_ins[number].type != type || math->stand_ins[number].slot != slot))
        number++;
    if (number == math->stand_in_count) {
        math->stand_ins[math->stand_in_count++] = (struct stand_in){ type, slot, -1 };
        declare_stand_in(e, type, number);
    }
    const char *scalar = integer_name(e, bits_of(type), 1, false);
    const char *name = format(e->kernel, "stand_in%d", number);
    /* A loop over integers that merely grow has a closed form, which compilers find. */
    bool again = math->stand_ins[number].nudged_in == node->block;
    if (is_floating(type) ? !again || slot < 0 : again)
        emit_line(e, "%s += (%s)clroof_zero;", name, scalar);
    if (!is_floating(type))
        emit_line(e, "%s ^= (%s)tick;", name, scalar);
    math->stand_ins[number].nudged_in = node->block;
    return is_floating(type) ? format(e->kernel, "as_%s(%s)", type_name(e, type), name)
                             : as_held(e, type, name);
}

static void prologue(struct emitter *e)
{
    const struct arithmetic *math = e->variant->state;
    emit_declaration(e, "uint own = (get_global_id(0) + get_global_id(1) + get_global_id(2)) & "
                        "clroof_zero, tick = clroof_zero;");
    if (math->dedicated_local)
        keep_local_arrays(e);
}

static void start_block(struct emitter *e, int block)
{
    (void)block;
    emit_line(e, "tick += clroof_zero;");
}

static bool remove_access(struct emitter *e, const struct node *node)
{
    struct arithmetic *math = e->variant->state;
    bool removed = is_removed(e->kernel, math->faithful, node),
         prints = text_equal(node->callee, "printf");
    /* Plain index arithmetic goes with the access; an address that takes real work stays. */
    for (int i = 0; removed && i < operand_count(node->value); i++) {
        const struct node *operand = node_of(e->kernel, LLVMGetOperand(node->value, (unsigned)i));
        if (operand && operand->block >= 0 && has_value(operand) &&
            (operand->on_data || operand->value == e->kernel->sites[node->site].stored))
            sink_add(e, &math->sink, operand->value);
    }
    if (math->replaced[node->id])
        emit_assign(e, node, stand_in_for(e, node));
    if (prints)
        emit_assign(e, node, "0");
    return removed || prints || math->replaced[node->id];
}

static void epilogue(struct emitter *e)
{
    struct arithmetic *math = e->variant->state;
    sink_drain(e, &math->sink, math->guarded);
}

void write_math(struct kernel *kernel, const json_t *request, json_t *reply)
{
    struct arithmetic math = {
        .faithful = slice(kernel, 1U << SPACE_PRIVATE),
        .stand_ins = allocate(kernel, (size_t)kernel->node_count, sizeof *math.stand_ins),
        .guarded = !get_flag(request, "unguarded"),
        .dedicated_local = get_flag(request, "dedicated_local"),
    };
    math.replaced = find_replaced(kernel, math.faithful);
    math.slots = choose_stand_ins(kernel, math.replaced, !get_flag(request, "fast_math"));
    struct variant variant = { .params = SINK_PARAMS,
                               .state = &math,
                               .prologue = prologue,
                               .block = start_block,
                               .instruction = remove_access,
                               .epilogue = epilogue };
    emit_kernel(kernel, &variant, reply);
    describe_remainder(kernel, math.faithful, reply);
}

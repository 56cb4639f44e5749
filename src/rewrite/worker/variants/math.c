#include "rewrite/worker/variants/math.h"

#include "rewrite/worker/ir/addresses.h"
#include "rewrite/worker/ir/builtins.h"
#include "rewrite/worker/ir/slice.h"
#include "rewrite/worker/variants/sink.h"
#include "rewrite/worker/variants/stand_ins.h"

struct arithmetic {
    struct sink sink;
    struct stand_ins stand_ins;
    const bool *faithful, *wanted, *address_work; /* for each node */
    bool dedicated_local;
};

static bool is_removed(const struct kernel *kernel, const bool *faithful, const struct node *node)
{
    return node->site >= 0 && !faithful[node->id] && !has_out_pointer(node->callee) &&
           !kernel->sites[node->site].in_registers;
}

static bool is_wanted(const struct arithmetic *math, const struct node *node)
{
    return !math->wanted || math->wanted[node->id];
}

static bool is_only_taken_apart(LLVMValueRef vector)
{
    for (LLVMUseRef use = LLVMGetFirstUse(vector); use; use = LLVMGetNextUse(use))
        if (!LLVMIsAExtractElementInst(LLVMGetUser(use)))
            return false;
    return true;
}

/* A vector that is only taken apart is replaced lane by lane, so that its lanes can share. */
static const bool *find_replaced(struct kernel *kernel, const struct arithmetic *math)
{
    bool *replaced = allocate(kernel, (size_t)kernel->node_count, 1);
    for (const struct node *n = kernel->nodes; n < kernel->nodes + kernel->node_count; n++) {
        if (!is_removed(kernel, math->faithful, n) || !has_value(n) || !is_wanted(math, n))
            continue;
        replaced[n->id] = !is_only_taken_apart(n->value);
        for (LLVMUseRef use = LLVMGetFirstUse(n->value); use; use = LLVMGetNextUse(use)) {
            const struct node *user = node_of(kernel, LLVMGetUser(use));
            replaced[user->id] |= !replaced[n->id] && is_wanted(math, user);
        }
    }
    return replaced;
}

static const bool *find_address_work(struct kernel *kernel, const bool *faithful)
{
    bool *work = allocate(kernel, (size_t)kernel->node_count, 1);
    for (const struct ir_site *site = kernel->sites; site < kernel->sites + kernel->site_count;
         site++)
        if (is_removed(kernel, faithful, site->node))
            mark_address_work(kernel, site->pointer, work);
    return work;
}

static void prologue(struct emitter *e)
{
    const struct arithmetic *math = e->variant->state;
    stand_ins_declare(e, &math->stand_ins);
    if (math->dedicated_local)
        keep_local_arrays(e);
}

static void keep_address_work(struct emitter *e, const struct node *node)
{
    struct arithmetic *math = e->variant->state;
    if (math->address_work[node->id])
        sink_add(e, &math->sink, node->value);
}

static void start_block(struct emitter *e, int block)
{
    const struct arithmetic *math = e->variant->state;
    stand_ins_advance(e, &math->stand_ins, block);
    const struct node *node = &e->kernel->nodes[e->kernel->blocks[block].first_node];
    for (; LLVMIsAPHINode(node->value); node++)
        keep_address_work(e, node);
}

static bool always_runs(const struct kernel *kernel, int block)
{
    int at = 0;
    while (at >= 0 && at != block)
        at = kernel->blocks[at].reconverge;
    return at == block;
}

/* What an access uses besides its pointer: coordinates, and the value that it stores. The constant
 * keeps a branch around the access alive, where nothing else would. */
static void keep_operands(struct emitter *e, const struct ir_site *site)
{
    struct arithmetic *math = e->variant->state;
    if (!always_runs(e->kernel, site->facts.block))
        sink_add_constant(e, &math->sink, 2 * (unsigned)site->node->site + 3);
    for (int i = 0; i < operand_count(site->node->value); i++) {
        const struct node *operand =
            node_of(e->kernel, LLVMGetOperand(site->node->value, (unsigned)i));
        if (operand && operand->value != site->pointer && operand->block >= 0 &&
            has_value(operand) && is_wanted(math, operand))
            sink_add(e, &math->sink, operand->value);
    }
}

static bool remove_access(struct emitter *e, const struct node *node)
{
    const struct arithmetic *math = e->variant->state;
    bool removed = is_removed(e->kernel, math->faithful, node);
    bool prints = text_equal(node->callee, "printf");
    if (removed)
        keep_operands(e, &e->kernel->sites[node->site]);
    if (math->stand_ins.replaced[node->id])
        emit_assign(e, node, stand_in_for(e, &math->stand_ins, node));
    else if (prints)
        emit_assign(e, node, "0");
    else if (!removed && is_wanted(math, node))
        emit_instruction(e, node);
    if (!math->stand_ins.replaced[node->id])
        keep_address_work(e, node);
    return true;
}

static void epilogue(struct emitter *e)
{
    struct arithmetic *math = e->variant->state;
    sink_drain(e, &math->sink);
}

/* `wanted` has a flag for each node whose work stays; NULL is all. */
static void write_arithmetic(struct kernel *kernel, const bool *wanted, const json_t *request,
                             json_t *reply)
{
    struct arithmetic math = {
        .faithful = slice(kernel, REGISTERS),
        .wanted = wanted,
        .dedicated_local = get_flag(request, "dedicated_local"),
    };
    math.stand_ins =
        stand_ins_choose(kernel, find_replaced(kernel, &math), !get_flag(request, "fast_math"));
    math.address_work = find_address_work(kernel, math.faithful);
    struct variant variant = { .params = sink_start(kernel, &math.sink, request),
                               .kept = wanted,
                               .state = &math,
                               .prologue = prologue,
                               .block = start_block,
                               .instruction = remove_access,
                               .epilogue = epilogue };
    emit_kernel(kernel, &variant, reply);
}

void write_math(struct kernel *kernel, const json_t *request, json_t *reply)
{
    write_arithmetic(kernel, NULL, request, reply);
}

void write_steering(struct kernel *kernel, const json_t *request, json_t *reply)
{
    write_arithmetic(kernel, slice(kernel, ~REGISTERS), request, reply);
}

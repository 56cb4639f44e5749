#include "rewrite/worker/variants/traffic.h"

#include "rewrite/worker/emit/accesses.h"
#include "rewrite/worker/ir/addresses.h"
#include "rewrite/worker/ir/builtins.h"
#include "rewrite/worker/ir/flow.h"
#include "rewrite/worker/ir/slice.h"
#include "rewrite/worker/variants/sink.h"

struct traffic {
    struct sink sink;
    unsigned spaces; /* whose accesses stay */
    bool dedicated_local;
    /* Every load is stored before the next barrier, so the sums need not live across one. A CPU
     * driver would keep them in memory for each item, which the kernel did not ask for. */
    bool restarts;
};

static bool stores_sum(const struct emitter *e, const struct ir_site *site)
{
    const struct traffic *traffic = e->variant->state;
    return is_among(site, traffic->spaces) && site->stored && !e->variant->kept[site->node->id];
}

/* A store to a new place in each turn of a loop keeps that turn's loads alive. A sum that ran on
 * would tie each turn to the last, which the kernel's own need not be. */
static bool ends_turn(const struct emitter *e, const struct ir_site *site, int loop)
{
    const struct kernel *k = e->kernel;
    if (loop < 0 || k->blocks[site->facts.block].facts.loop != loop || !stores_sum(e, site))
        return false;
    for (const struct node *node = k->nodes; node < k->nodes + k->node_count; node++)
        if (is_barrier(node->callee) && in_loop(k, node->block, loop))
            return false;
    return address_moves_in(k, site->pointer, loop);
}

static void start_block(struct emitter *e, int block)
{
    const struct traffic *traffic = e->variant->state;
    int site = 0;
    while (site < e->kernel->site_count && !ends_turn(e, &e->kernel->sites[site], block))
        site++;
    if (site < e->kernel->site_count)
        sink_mark(e, &traffic->sink, block);
}

static void prologue(struct emitter *e)
{
    struct traffic *traffic = e->variant->state;
    for (int i = 0; i < e->kernel->site_count && !e->variant->no_body; i++) {
        const struct ir_site *site = &e->kernel->sites[i];
        if (is_among(site, traffic->spaces) && has_value(site->node))
            sink_prepare(e, &traffic->sink, LLVMTypeOf(site->node->value));
    }
    traffic->sink.added_count = traffic->sink.sum_count;
    if (traffic->dedicated_local && !(traffic->spaces & 1U << SPACE_LOCAL))
        keep_local_arrays(e);
}

static bool keep_access(struct emitter *e, const struct node *node)
{
    struct traffic *traffic = e->variant->state;
    const struct ir_site *site = node->site >= 0 ? &e->kernel->sites[node->site] : NULL;
    if (traffic->restarts && is_barrier(node->callee))
        sink_restart(e, &traffic->sink);
    if (!site || !is_among(site, traffic->spaces))
        return false;
    bool faithful = e->variant->kept[node->id];
    for (int i = 0; !faithful && !site->stored && i < operand_count(node->value); i++) {
        /* An atomic's operand, whose arithmetic is gone. */
        const struct node *operand = node_of(e->kernel, LLVMGetOperand(node->value, (unsigned)i));
        if (operand && operand->block >= 0 && has_value(operand) && !e->variant->kept[operand->id])
            emit_assign(e, operand, sink_value(e, &traffic->sink, LLVMTypeOf(operand->value)));
    }
    emit_access(e, site, NULL,
                stores_sum(e, site) ? sink_value(e, &traffic->sink, LLVMTypeOf(site->stored))
                                    : NULL);
    int loop = e->kernel->blocks[node->block].facts.loop;
    if (ends_turn(e, site, loop))
        sink_rewind(e, &traffic->sink, loop);
    if (has_value(node) && LLVMGetFirstUse(node->value))
        sink_add(e, &traffic->sink, node->value);
    return true;
}

static bool barrier_between(const struct kernel *kernel, const struct node *first,
                            const struct node *second)
{
    int left = -1; /* the outermost loop that is left on the way */
    for (int loop = kernel->blocks[first->block].facts.loop;
         loop >= 0 && !in_loop(kernel, second->block, loop);
         loop = kernel->blocks[loop].facts.outer_loop)
        left = loop;
    for (const struct node *node = kernel->nodes; node < kernel->nodes + kernel->node_count; node++)
        if (is_barrier(node->callee) &&
            ((node > first && node < second) || (left >= 0 && in_loop(kernel, node->block, left))))
            return true;
    return false;
}

/* The first store of a sum in `spaces` that is certain to follow the load, or NULL. */
static const struct ir_site *consumer_of(const struct kernel *k, const bool *kept,
                                         const struct ir_site *load, unsigned spaces)
{
    for (int block = load->facts.block; block >= 0; block = k->blocks[block].reconverge)
        for (const struct ir_site *site = k->sites; site < k->sites + k->site_count; site++)
            if (site->facts.block == block && site->stored && is_among(site, spaces) &&
                !kept[site->node->id] && (block != load->facts.block || site > load))
                return site;
    return NULL;
}

/* Whether each load reaches a global store; or, `promptly`, any store before the next barrier. */
static bool loads_are_stored(const struct kernel *k, const bool *kept, unsigned spaces,
                             bool promptly)
{
    for (const struct ir_site *load = k->sites; load < k->sites + k->site_count; load++) {
        if (!is_among(load, spaces) || load->facts.kind != ACCESS_LOAD)
            continue;
        const struct ir_site *store = consumer_of(
            k, kept, load, 1U << SPACE_GLOBAL | (promptly ? spaces & 1U << SPACE_LOCAL : 0));
        if (!store || (promptly && barrier_between(k, load->node, store->node)))
            return false;
    }
    return true;
}

/* Draining is work that the kernel does not do, so it is done only where a load needs it. */
static void epilogue(struct emitter *e)
{
    struct traffic *traffic = e->variant->state;
    if (!traffic->restarts &&
        !loads_are_stored(e->kernel, e->variant->kept, traffic->spaces, false))
        sink_drain(e, &traffic->sink);
}

static void write_traffic(struct kernel *kernel, unsigned spaces, const json_t *request,
                          json_t *reply)
{
    struct traffic traffic = { .sink.seeded = true,
                               .spaces = spaces,
                               .dedicated_local = get_flag(request, "dedicated_local") };
    struct variant variant = { .params = sink_start(kernel, &traffic.sink, request),
                               .kept = slice(kernel, spaces),
                               .no_body = spaces == 0,
                               .state = &traffic,
                               .prologue = prologue,
                               .block = start_block,
                               .instruction = keep_access,
                               .epilogue = epilogue };
    /* A CPU driver would reorder a sum of integers into vectors, which it may not do to floats. */
    variant.ordered_sums = traffic.sink.local && !get_flag(request, "fast_math");
    traffic.restarts = loads_are_stored(kernel, variant.kept, spaces, true);
    emit_kernel(kernel, &variant, reply);
}

void write_memory(struct kernel *kernel, const json_t *request, json_t *reply)
{
    write_traffic(kernel, ~REGISTERS, request, reply);
}

void write_global(struct kernel *kernel, const json_t *request, json_t *reply)
{
    write_traffic(kernel, ~(REGISTERS | 1U << SPACE_LOCAL), request, reply);
}

void write_empty(struct kernel *kernel, const json_t *request, json_t *reply)
{
    write_traffic(kernel, 0, request, reply);
}

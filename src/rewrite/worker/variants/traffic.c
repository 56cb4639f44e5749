#include "rewrite/worker/variants/traffic.h"

#include "rewrite/worker/emit/accesses.h"
#include "rewrite/worker/ir/slice.h"
#include "rewrite/worker/variants/sink.h"

struct traffic {
    struct sink sink;
    unsigned spaces; /* whose accesses stay */
    bool dedicated_local;
};

static bool stays(const struct traffic *traffic, const struct ir_site *site)
{
    return traffic->spaces & 1U << site->facts.space;
}

static void prologue(struct emitter *e)
{
    struct traffic *traffic = e->variant->state;
    for (int i = 0; i < e->kernel->site_count && !e->variant->no_body; i++) {
        const struct ir_site *site = &e->kernel->sites[i];
        if (stays(traffic, site) && has_value(site->node))
            sink_prepare(e, &traffic->sink, LLVMTypeOf(site->node->value));
    }
    if (traffic->dedicated_local && !(traffic->spaces & 1U << SPACE_LOCAL))
        keep_local_arrays(e);
}

static bool keep_access(struct emitter *e, const struct node *node)
{
    struct traffic *traffic = e->variant->state;
    const struct ir_site *site = node->site >= 0 ? &e->kernel->sites[node->site] : NULL;
    if (!site || !stays(traffic, site))
        return false;
    bool faithful = e->variant->kept[node->id];
    for (int i = 0; !faithful && !site->stored && i < operand_count(node->value); i++) {
        /* An atomic's operand, whose arithmetic is gone. */
        const struct node *operand = node_of(e->kernel, LLVMGetOperand(node->value, (unsigned)i));
        if (operand && operand->block >= 0 && has_value(operand) && !e->variant->kept[operand->id])
            emit_assign(e, operand, sink_value(e, &traffic->sink, LLVMTypeOf(operand->value)));
    }
    emit_access(e, site, NULL,
                site->stored && !faithful ? sink_value(e, &traffic->sink, LLVMTypeOf(site->stored))
                                          : NULL);
    if (has_value(node) && LLVMGetFirstUse(node->value))
        sink_add(e, &traffic->sink, node->value);
    return true;
}

/* Whether a global store of a sum is certain to follow the load. */
static bool is_consumed(const struct emitter *e, const struct ir_site *load)
{
    const struct kernel *k = e->kernel;
    for (int block = load->facts.block; block >= 0; block = k->blocks[block].facts.reconverge)
        for (const struct ir_site *site = k->sites; site < k->sites + k->site_count; site++)
            if (site->facts.block == block && site->stored && site->facts.space == SPACE_GLOBAL &&
                !e->variant->kept[site->node->id] && (block != load->facts.block || site > load))
                return true;
    return false;
}

/* Draining can keep a CPU driver from vectorising, so it is done only where a load needs it. */
static void epilogue(struct emitter *e)
{
    struct traffic *traffic = e->variant->state;
    for (int i = 0; i < e->kernel->site_count; i++) {
        const struct ir_site *site = &e->kernel->sites[i];
        if (stays(traffic, site) && site->facts.kind == ACCESS_LOAD && !is_consumed(e, site)) {
            sink_drain(e, &traffic->sink, true);
            return;
        }
    }
}

static void write_traffic(struct kernel *kernel, unsigned spaces, const json_t *request,
                          json_t *reply)
{
    struct traffic traffic = { .spaces = spaces,
                               .dedicated_local = get_flag(request, "dedicated_local") };
    struct variant variant = { .params = SINK_PARAMS,
                               .kept = slice(kernel, spaces),
                               .no_body = spaces == 0,
                               .state = &traffic,
                               .prologue = prologue,
                               .instruction = keep_access,
                               .epilogue = epilogue };
    emit_kernel(kernel, &variant, reply);
    describe_remainder(kernel, variant.kept, reply);
}

void write_memory(struct kernel *kernel, const json_t *request, json_t *reply)
{
    write_traffic(kernel, ~(1U << SPACE_PRIVATE), request, reply);
}

void write_global(struct kernel *kernel, const json_t *request, json_t *reply)
{
    write_traffic(kernel, ~(1U << SPACE_PRIVATE | 1U << SPACE_LOCAL), request, reply);
}

void write_empty(struct kernel *kernel, const json_t *request, json_t *reply)
{
    write_traffic(kernel, 0, request, reply);
}

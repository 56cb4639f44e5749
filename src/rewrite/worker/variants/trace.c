#include "rewrite/worker/variants/trace.h"

#include "base/embedded.h"
#include "rewrite/loops.h"
#include "rewrite/worker/emit/arrays.h"
#include "rewrite/worker/ir/describe.h"
#include "rewrite/worker/ir/slice.h"
#include "rewrite/worker/variants/true_ids.h"

/* `clroof_muted` is 0, or the number plus one of the loop whose iteration is not logged. */
enum { MUTED_FOR_GOOD = -1 };

struct tracing {
    struct outline outline;
    struct loops loops;
    bool whole;
};

static void prologue(struct emitter *e)
{
    const struct tracing *tracing = e->variant->state;
    for (size_t i = 0; i < tracing->loops.count; i++)
        emit_declaration(e, "uint iteration%zu = 0;", i);
    if (tracing->whole)
        emit_line(e, "uint clroof_slot = clroof_find(clroof_sample, clroof_sampled, "
                     "clroof_group_id());");
    else
        emit_line(e, "uint clroof_slot = get_group_id(0);");
    emit_line(e, "int clroof_muted = %s;",
              tracing->whole
                  ? format(e->kernel, "clroof_slot < clroof_sampled ? 0 : %d", MUTED_FOR_GOOD)
                  : "0");
    emit_line(e, "uint clroof_count = 0;");
    emit_line(e, "global ulong *clroof_mine = clroof_log + "
                 "(clroof_slot * clroof_local_size() + clroof_local_id()) * clroof_capacity;");
    if (tracing->whole)
        return;
    emit_line(e, "ulong clroof_rank = clroof_sample[clroof_slot];");
    emit_line(e, "ulong clroof_row = clroof_rank / clroof_groups.x;");
    emit_line(e, "ulong clroof_layer = clroof_row / clroof_groups.y;");
    emit_line(e, "ulong4 clroof_group = (ulong4)(clroof_rank - clroof_row * clroof_groups.x, "
                 "clroof_row - clroof_layer * clroof_groups.y, clroof_layer, 0);");
}

static void log_block(struct emitter *e, int block)
{
    const struct tracing *tracing = e->variant->state;
    const struct loops *loops = &tracing->loops;
    for (int left = 0; left < (int)loops->count; left++)
        if (loop_leads_to(loops, &tracing->outline, left, block))
            emit_line(e, "iteration%d = 0, clroof_muted = clroof_muted == %d ? 0 : clroof_muted;",
                      left, left + 1);
    int loop = loops->innermost[block];
    if (loop == NO_LOOP || loops->each[loop].header != block) {
        emit_line(e, "CLROOF_BLOCK(%d, 0);", block);
        return;
    }
    emit_line(e, "if ((clroof_muted == 0) | (clroof_muted == %d))", loop + 1);
    emit_line(e,
              "    clroof_muted = clroof_logs(iteration%d, clroof_dense, "
              "(clroof_seed + clroof_slot) * 7919u + %du * 104729u) ? 0 : %d;",
              loop, loop, loop + 1);
    emit_line(e, "CLROOF_BLOCK(%d, iteration%d);", block, loop);
    emit_line(e, "iteration%d += iteration%d != UINT_MAX;", loop, loop);
}

static bool log_access(struct emitter *e, const struct node *node)
{
    const struct tracing *tracing = e->variant->state;
    const struct ir_site *site = node->site >= 0 ? &e->kernel->sites[node->site] : NULL;
    if (site && site->facts.space != SPACE_IMAGE)
        emit_line(e, "CLROOF_ACCESS(%d, %s, %s);", node->site, object_number(e, site->pointer),
                  object_offset(e, site->pointer));
    const char *id = tracing->whole || !*node->callee ? NULL : true_id(e, node);
    if (id)
        emit_assign(e, node, id);
    return id != NULL;
}

static void epilogue(struct emitter *e)
{
    emit_line(e, "if (clroof_muted != %d)", MUTED_FOR_GOOD);
    emit_line(e, "    clroof_mine[0] = clroof_count;");
}

void write_trace(struct kernel *kernel, const json_t *request, json_t *reply)
{
    struct tracing tracing = { describe_outline(kernel), .whole = get_flag(request, "whole") };
    tracing.loops = loops_find(&tracing.outline, &kernel->arena);
    struct variant variant = {
        .support = format(kernel, "%s\n%s", embedded_text("variants/true_ids.cl"),
                          embedded_text("variants/trace.cl")),
        .params = "global ulong *restrict clroof_log, global const ulong *restrict clroof_sample,\n"
                  "    ulong4 clroof_groups, uint clroof_sampled, uint clroof_capacity,\n"
                  "    uint clroof_dense, uint clroof_seed",
        .kept = slice(kernel, ~0U),
        .names_objects = true,
        .local = json_at(request, "local"),
        .state = &tracing,
        .prologue = prologue,
        .block = log_block,
        .instruction = log_access,
        .epilogue = epilogue,
    };
    emit_kernel(kernel, &variant, reply);
}

#include "rewrite/worker/variants/trace.h"

#include "base/embedded.h"
#include "rewrite/worker/emit/arrays.h"
#include "rewrite/worker/ir/flow.h"
#include "rewrite/worker/ir/slice.h"
#include "rewrite/worker/variants/true_ids.h"

/* `clroof_muted` is 0, or the number plus one of the loop whose iteration is not logged. */
enum { MUTED_FOR_GOOD = -1 };

static void prologue(struct emitter *e)
{
    const bool *whole = e->variant->state;
    for (int i = 0; i < e->kernel->block_count; i++)
        if (e->kernel->blocks[i].facts.loop == i)
            emit_declaration(e, "uint iteration%d = 0;", i);
    if (*whole)
        emit_line(e, "uint clroof_slot = clroof_find(clroof_sample, clroof_sampled, "
                     "clroof_group_id());");
    else
        emit_line(e, "uint clroof_slot = get_group_id(0);");
    emit_line(e, "int clroof_muted = %s;",
              *whole ? format(e->kernel, "clroof_slot < clroof_sampled ? 0 : %d", MUTED_FOR_GOOD)
                     : "0");
    emit_line(e, "uint clroof_count = 0;");
    emit_line(e, "global ulong *clroof_mine = clroof_log + "
                 "(clroof_slot * clroof_local_size() + clroof_local_id()) * clroof_capacity;");
    if (!*whole)
        emit_true_group(e, "clroof_sample[clroof_slot]");
}

/* Whether a work-item can leave the loop by coming to `block`. */
static bool leads_to(const struct kernel *kernel, int loop, int block)
{
    for (int from = 0; from < kernel->block_count; from++)
        LIST_EACH (to, &kernel->blocks[from].facts.successors)
            if (*to == block && in_loop(kernel, from, loop))
                return !in_loop(kernel, block, loop);
    return false;
}

static void log_block(struct emitter *e, int block)
{
    for (int left = 0; left < e->kernel->block_count; left++)
        if (e->kernel->blocks[left].facts.loop == left && leads_to(e->kernel, left, block))
            emit_line(e, "iteration%d = 0, clroof_muted = clroof_muted == %d ? 0 : clroof_muted;",
                      left, left + 1);
    int loop = e->kernel->blocks[block].facts.loop;
    if (loop != block) {
        emit_line(e, "CLROOF_BLOCK(%d, 0);", block);
        return;
    }
    emit_line(e, "if ((clroof_muted == 0) | (clroof_muted == %d))", loop + 1);
    emit_line(e,
              "    clroof_muted = iteration%d < clroof_limits[%d] && clroof_logs(iteration%d, "
              "clroof_dense, (clroof_seed + clroof_slot) * 7919u + %du * 104729u) ? 0 : %d;",
              loop, loop, loop, loop, loop + 1);
    emit_line(e, "CLROOF_BLOCK(%d, iteration%d);", block, loop);
    emit_line(e, "iteration%d += iteration%d != UINT_MAX;", loop, loop);
}

static bool log_access(struct emitter *e, const struct node *node)
{
    const bool *whole = e->variant->state;
    const struct ir_site *site = node->site >= 0 ? &e->kernel->sites[node->site] : NULL;
    if (site && site->facts.space != SPACE_IMAGE)
        emit_line(e, "CLROOF_ACCESS(%d, %s, %s);", node->site, object_number(e, site->pointer),
                  object_offset(e, site->pointer));
    return !*whole && emit_true_id(e, node);
}

static void epilogue(struct emitter *e)
{
    emit_line(e, "if (clroof_muted != %d)", MUTED_FOR_GOOD);
    emit_line(e, "    clroof_mine[0] = clroof_count;");
}

void write_trace(struct kernel *kernel, const json_t *request, json_t *reply)
{
    bool whole = get_flag(request, "whole");
    struct variant variant = {
        .support = format(kernel, "%s\n%s", embedded_text("variants/true_ids.cl"),
                          embedded_text("variants/trace.cl")),
        .params = "ulong4 clroof_groups, global ulong *restrict clroof_log,\n"
                  "    global const ulong *restrict clroof_sample, uint clroof_sampled,\n"
                  "    uint clroof_capacity, uint clroof_dense, uint clroof_seed,\n"
                  "    global const uint *restrict clroof_limits",
        .kept = slice(kernel, ~0U),
        .names_objects = true,
        .gathers_edges = true,
        .local = json_at(request, "local"),
        .state = &whole,
        .prologue = prologue,
        .block = log_block,
        .instruction = log_access,
        .epilogue = epilogue,
    };
    emit_kernel(kernel, &variant, reply);
}

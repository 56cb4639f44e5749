#include "rewrite/worker/variants/census.h"

#include "base/embedded.h"
#include "rewrite/worker/emit/arrays.h"
#include "rewrite/worker/ir/slice.h"
#include "rewrite/worker/variants/true_ids.h"

/* No cache has smaller sectors, so a wide access is marked once for each so many bytes. */
enum { LEAST_SECTOR = 32 };

static void prologue(struct emitter *e)
{
    const bool *whole = e->variant->state;
    emit_line(e, "ulong clroof_slot = clroof_group_id();");
    emit_line(e, "float clroof_start = clroof_slot / clroof_layout.together * "
                 "clroof_layout.per_round + clroof_local_id() * clroof_layout.per_item;");
    emit_line(e, "uint clroof_accesses = 0;");
    if (!*whole)
        emit_true_group(e, "clroof_first + clroof_slot");
}

static bool mark_access(struct emitter *e, const struct node *node)
{
    const bool *whole = e->variant->state;
    const struct ir_site *site = node->site >= 0 ? &e->kernel->sites[node->site] : NULL;
    if (site && (site->facts.space == SPACE_GLOBAL || site->facts.space == SPACE_CONSTANT)) {
        for (unsigned done = 0; done < site->facts.bytes; done += LEAST_SECTOR)
            for (int write = site->facts.kind == ACCESS_STORE;
                 write <= (site->facts.kind != ACCESS_LOAD); write++)
                emit_line(e, "CLROOF_WATCH(%s, %s + %u, %d);", object_number(e, site->pointer),
                          object_offset(e, site->pointer), done, write);
        emit_line(e, "clroof_accesses++;");
    }
    return !*whole && emit_true_id(e, node);
}

void write_census(struct kernel *kernel, const json_t *request, json_t *reply)
{
    bool whole = get_flag(request, "whole");
    struct variant variant = {
        .support = format(kernel, "%s\n%s", embedded_text("variants/true_ids.cl"),
                          embedded_text("variants/census.cl")),
        .params = "ulong4 clroof_groups, global uint *restrict clroof_marks,\n"
                  "    global const uint *restrict clroof_cells, ulong clroof_first,\n"
                  "    struct clroof_layout clroof_layout",
        .kept = slice(kernel, ~0U),
        .names_objects = true,
        .gathers_edges = true,
        .local = json_at(request, "local"),
        .state = &whole,
        .prologue = prologue,
        .instruction = mark_access,
    };
    emit_kernel(kernel, &variant, reply);
}

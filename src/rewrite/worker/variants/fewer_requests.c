#include "rewrite/worker/variants/fewer_requests.h"

#include "rewrite/worker/emit/arrays.h"
#include "rewrite/worker/emit/types.h"

/* The entry of the request's `list` that is about the site, or NULL. */
static const json_t *entry_for(const struct emitter *e, const char *list, int site)
{
    size_t i;
    const json_t *entry;
    json_array_foreach (json_at(e->variant->state, list), i, entry)
        if (get_integer(entry, "site") == site)
            return entry;
    return NULL;
}

static LLVMTypeRef moved_type(const struct ir_site *site)
{
    return LLVMTypeOf(site->stored ? site->stored : site->node->value);
}

static bool is_plain_scalar(const struct ir_site *site)
{
    return !LLVMIsACallInst(site->node->value) && lanes_of(moved_type(site)) == 1 &&
           bits_of(moved_type(site)) == 8 * site->facts.bytes;
}

static const char *wide_type(struct emitter *e, const struct ir_site *site, const json_t *merge)
{
    unsigned bytes = site->facts.bytes;
    return integer_name(e, 8 * bytes, (unsigned)get_integer(merge, "bytes") / bytes, false);
}

/* Aligned and inside the object, even if the narrow access moves off its place in the wide one. */
static const char *wide_place(struct emitter *e, const struct ir_site *site, const json_t *merge)
{
    long long bytes = get_integer(merge, "bytes");
    return format(e->kernel, "((global %s *)(%s))[min((ulong)%s / %lld, %lldUL)]",
                  wide_type(e, site, merge), object_start(e, site->pointer),
                  object_offset(e, site->pointer), bytes,
                  get_integer(merge, "object_bytes") / bytes - 1);
}

static bool is_last_of(const struct emitter *e, int site, int leader)
{
    size_t i;
    const json_t *other;
    json_array_foreach (json_at(e->variant->state, "merges"), i, other)
        if (get_integer(other, "leader") == leader && get_integer(other, "site") > site)
            return false;
    return true;
}

static bool merge_access(struct emitter *e, const struct node *node)
{
    const json_t *merge = node->site >= 0 ? entry_for(e, "merges", node->site) : NULL;
    if (!merge)
        return false;
    const struct ir_site *site = &e->kernel->sites[node->site];
    if (!is_plain_scalar(site))
        return refuse(e->kernel, "line %d does not move plain numbers", node->place.line);
    int leader = (int)get_integer(merge, "leader");
    const char *lane = format(e->kernel, "wide%d.s%x", leader,
                              (unsigned)get_integer(merge, "offset") / site->facts.bytes);
    if (leader == node->site) {
        emit_declaration(e, "%s wide%d;", wide_type(e, site, merge), leader);
        emit_line(e, "wide%d = %s;", leader, site->stored ? "0" : wide_place(e, site, merge));
    }
    if (!site->stored) {
        emit_assign(e, node, format(e->kernel, "as_%s(%s)", type_name(e, moved_type(site)), lane));
        return true;
    }
    emit_line(e, "%s = as_%s((%s)%s);", lane, integer_name(e, 8 * site->facts.bytes, 1, false),
              type_name(e, moved_type(site)), operand_name(e, site->stored));
    if (is_last_of(e, node->site, leader))
        emit_line(e, "%s = wide%d;", wide_place(e, site, merge), leader);
    return true;
}

void write_merged(struct kernel *kernel, const json_t *request, json_t *reply)
{
    struct variant variant = { .state = (void *)request, .instruction = merge_access };
    emit_kernel(kernel, &variant, reply);
}

/* Each fill is a coalesced load and a store to the tile. A real kernel spreads its fills among its
 * work, which hides their waiting; here they all come first, so no barrier may part them. */
static void fill_tile(struct emitter *e, const struct ir_site *site, const json_t *staging,
                      long long items)
{
    const char *type = type_name(e, moved_type(site));
    long long elements = MIN(get_integer(staging, "object_bytes") / site->facts.bytes, INT32_MAX);
    long long fills = get_integer(staging, "fills");
    long long starts = MAX(elements / items - fills, 1);
    int tile = site->facts.object;
    emit_declaration(e, "local %s tile%d[%lld];", type, tile, items);
    emit_line(e, "uint start%d = (uint)clroof_group_id() * %lldU %% %lldU * %lldU + clroof_me;",
              tile, fills, starts, items);
    emit_line(e, "for (uint fill = 0; fill < %lld; fill++)", fills);
    emit_line(e,
              "    ((volatile local %s *)tile%d)[clroof_me] = ((%s const %s *)%s)"
              "[min(start%d + fill * %lldU, %lldU)];",
              type, tile, space_name(e, LLVMTypeOf(site->pointer)), type, object_name(e, tile),
              tile, items, elements - 1);
}

/* The first staged site of the same object, which fills the tile for all of them. */
static const struct ir_site *first_staged(const struct emitter *e, const struct ir_site *site)
{
    const struct ir_site *first = e->kernel->sites;
    while (first->facts.object != site->facts.object ||
           !entry_for(e, "stagings", first->node->site))
        first++;
    return first;
}

static void fill_tiles(struct emitter *e)
{
    emit_line(e, "uint clroof_me = clroof_local_id();");
    for (int i = 0; i < e->kernel->site_count; i++) {
        const struct ir_site *site = &e->kernel->sites[i];
        const json_t *staging = entry_for(e, "stagings", i);
        if (staging && first_staged(e, site) == site)
            fill_tile(e, site, staging, get_integer(e->variant->state, "group_items"));
    }
    emit_line(e, "barrier(CLK_LOCAL_MEM_FENCE);");
}

/* A real tile's addresses are constants from one base, so these have no arithmetic either. */
static bool load_from_tile(struct emitter *e, const struct node *node)
{
    if (node->site < 0 || !entry_for(e, "stagings", node->site))
        return false;
    const struct ir_site *site = &e->kernel->sites[node->site];
    if (LLVMIsACallInst(node->value) || moved_type(site) != moved_type(first_staged(e, site)))
        return refuse(e->kernel, "line %d loads another type than the rest", node->place.line);
    emit_assign(e, node,
                format(e->kernel, "((volatile local %s *)tile%d)[clroof_me]",
                       type_name(e, moved_type(site)), site->facts.object));
    return true;
}

void write_staged(struct kernel *kernel, const json_t *request, json_t *reply)
{
    struct variant variant = { .state = (void *)request,
                               .prologue = fill_tiles,
                               .instruction = load_from_tile };
    emit_kernel(kernel, &variant, reply);
}

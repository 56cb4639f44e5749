#include "rewrite/worker/variants/count.h"

#include "base/embedded.h"
#include "rewrite/count_layout.h"
#include "rewrite/worker/emit/accesses.h"
#include "rewrite/worker/emit/arrays.h"
#include "rewrite/worker/emit/types.h"
#include "rewrite/worker/variants/subnormal.h"

enum { MOST_INLINE_SITES = 64, MOST_NOTES = 16 };

struct counting {
    const char **sizes, **marks; /* expressions, for each object */
    bool flat, compact;
    bool watches;     /* for subnormal numbers */
    bool tells_shape; /* it may be launched only to learn the local size that the driver takes */
    const json_t *seen_local;
    int notes; /* that wait to be taken, in the compact form */
};

static void emit_report(struct emitter *e)
{
    emit_line(e, "clroof_report(clroof_state, clroof_group_id() + clroof_local_id(), "
                 "get_local_size(0), get_local_size(1), get_local_size(2));");
}

static void prologue(struct emitter *e)
{
    struct kernel *k = e->kernel;
    struct counting *counting = e->variant->state;
    for (int i = 0; i < k->block_count; i++)
        if (k->blocks[i].facts.counter >= 0)
            emit_declaration(e, "%s count%d = 0;", k->blocks[i].facts.loop >= 0 ? "ulong" : "uint",
                             i);
    for (int i = 0; i < k->object_count; i++) {
        const struct ir_object *object = &k->objects[i];
        counting->sizes[i] = object->facts.bytes
                                 ? format(k, "%lluL", (unsigned long long)object->facts.bytes)
                                 : format(k, "clroof_extents[%d]", 2 * i);
        counting->marks[i] = format(k, "clroof_extents[%d]", 2 * i + 1);
        if (object->facts.space == SPACE_LOCAL)
            emit_declaration(e, "uint used%d = 0;", i);
    }
    emit_declaration(e, "long offset; bool inside; uint tiny = 0;");
    if (counting->flat)
        emit_declaration(e, "local ulong16 local_spare[1]; ulong16 private_spare[1];");
    if (counting->compact)
        emit_declaration(e, "long notes[%d]; global uchar *guarded;", 2 * MOST_NOTES);
    if (counting->tells_shape) {
        emit_line(e, "if (clroof_slice.s3) {");
        emit_report(e);
        emit_line(e, "return;");
        emit_line(e, "}");
    }
}

static void count_block(struct emitter *e, int block)
{
    if (e->kernel->blocks[block].facts.counter >= 0)
        emit_line(e, "count%d++;", block);
}

static unsigned granule_of(const struct kernel *kernel, const struct ir_site *site)
{
    const size_list *reached = &site->facts.reached;
    return reached->count ? kernel->objects[reached->items[0]].facts.granule : 1;
}

/* An access that may be to one of several local arrays counts for them all. */
static void emit_use(struct emitter *e, const struct ir_site *site, const char *condition)
{
    LIST_EACH (object, &site->facts.reached)
        if (e->kernel->objects[*object].facts.space == SPACE_LOCAL)
            emit_line(e, "used%d = max(used%d, (uint)(%s * (offset + %u)));", (int)*object,
                      (int)*object, condition, site->facts.bytes);
}

static void emit_marks(struct emitter *e, const struct ir_site *site, const char *condition)
{
    const struct counting *counting = e->variant->state;
    const struct site *facts = &site->facts;
    unsigned granule = granule_of(e->kernel, site), count = facts->bytes / granule;
    bool in_one_word = facts->alignment >= facts->bytes && count <= 32 && !counting->flat;
    if (facts->space == SPACE_LOCAL)
        emit_use(e, site, condition);
    if (facts->space != SPACE_GLOBAL && facts->space != SPACE_CONSTANT)
        return;
    for (int written = 0; written < 2; written++)
        if (facts->kind != (written ? ACCESS_LOAD : ACCESS_STORE))
            emit_line(e, "clroof_mark%s(clroof_marks + %s + %d, (ulong)offset / %u, %s * %u);",
                      in_one_word ? "" : "_any", object_choice(e, site->pointer, counting->marks),
                      written, granule, condition, count);
}

static const char *missed_object(struct emitter *e, const struct ir_site *site)
{
    return site->spaces ? object_number(e, site->pointer)
                        : format(e->kernel, "%d", e->kernel->object_count);
}

static void emit_miss(struct emitter *e, const struct ir_site *site, const char *condition)
{
    emit_line(e,
              "clroof_miss(%s, clroof_state, %s, %d, offset, %u, %u, get_global_id(0), "
              "get_global_id(1), get_global_id(2));",
              condition, missed_object(e, site), site->node->site, site->facts.bytes,
              granule_of(e->kernel, site));
}

/* Without a branch, an access that misses has to go somewhere. */
static void emit_flat_access(struct emitter *e, const struct ir_site *site)
{
    static const char *const spares[] = { [SPACE_PRIVATE] = "private_spare",
                                          [SPACE_GLOBAL] = "clroof_counters",
                                          [SPACE_CONSTANT] = "clroof_constant_spare",
                                          [SPACE_LOCAL] = "local_spare" };
    emit_access(e, site,
                format(e->kernel, "inside ? %s : %s", operand_name(e, site->pointer),
                       as_held(e, LLVMTypeOf(site->pointer), spares[site->facts.space])),
                NULL);
    emit_marks(e, site, "inside");
    emit_miss(e, site, "!inside");
}

static bool is_in_buffer(const struct ir_site *site)
{
    return site->facts.space == SPACE_GLOBAL && site->facts.bytes <= COUNT_SPARE_BYTES &&
           !strstr(site->node->callee, "sub_group");
}

static bool has_many_buffer_sites(const struct kernel *kernel)
{
    int count = 0;
    for (int i = 0; i < kernel->site_count; i++)
        count += is_in_buffer(&kernel->sites[i]);
    return count > MOST_INLINE_SITES;
}

static void take_notes(struct emitter *e, G_GNUC_UNUSED const struct node *node)
{
    struct counting *counting = e->variant->state;
    if (counting->notes)
        emit_line(e,
                  "clroof_take(notes, %d, clroof_extents, clroof_marks, clroof_state, "
                  "get_global_id(0), get_global_id(1), get_global_id(2));",
                  counting->notes);
    counting->notes = 0;
}

static void emit_compact_access(struct emitter *e, const struct ir_site *site)
{
    struct counting *counting = e->variant->state;
    const struct site *facts = &site->facts;
    bool reads = facts->kind != ACCESS_STORE, writes = facts->kind != ACCESS_LOAD;
    emit_line(e,
              "guarded = clroof_guard((global uchar *)%s, (global uchar *)clroof_marks + %d, "
              "offset, %s - %u, notes + %d, CLROOF_ABOUT(%s, %d, %u, %u, %d));",
              operand_name(e, site->pointer), writes * COUNT_SPARE_BYTES,
              object_choice(e, site->pointer, counting->sizes), facts->bytes, 2 * counting->notes++,
              missed_object(e, site), site->node->site, facts->bytes, granule_of(e->kernel, site),
              reads + 2 * writes);
    emit_access(e, site, as_held(e, LLVMTypeOf(site->pointer), "guarded"), NULL);
    if (counting->notes == MOST_NOTES)
        take_notes(e, NULL);
}

/* count.cl has a macro for each. */
static bool pretend_group(struct emitter *e, const struct node *node, const json_t *sides)
{
    if (!*node->callee || !has_word("get_local_size get_enqueued_local_size get_local_id "
                                    "get_local_linear_id get_group_id get_num_groups",
                                    node->callee))
        return false;
    emit_assign(
        e, node,
        format(e->kernel, "clroof_%s(((uint3)(%d, %d, %d)), %s)", node->callee,
               (int)get_integer(sides, "0"), (int)get_integer(sides, "1"),
               (int)get_integer(sides, "2"),
               operand_count(node->value) ? operand_name(e, LLVMGetOperand(node->value, 0)) : "0"));
    return true;
}

static bool check_access(struct emitter *e, const struct node *node)
{
    const struct counting *counting = e->variant->state;
    if (text_equal(node->callee, "printf")) {
        emit_assign(e, node, "0");
        return true;
    }
    if (counting->seen_local && pretend_group(e, node, counting->seen_local))
        return true;
    const char *tiny = counting->watches ? meets_subnormal(e, node) : NULL;
    if (tiny) {
        emit_instruction(e, node);
        emit_line(e, "tiny |= %s;", tiny);
        return true;
    }
    const struct ir_site *site = node->site >= 0 ? &e->kernel->sites[node->site] : NULL;
    if (!site || site->facts.space == SPACE_IMAGE)
        return false;
    emit_line(e, "offset = %s;", object_offset(e, site->pointer));
    if (counting->compact && is_in_buffer(site)) {
        emit_compact_access(e, site);
        return true;
    }
    emit_line(e, "inside = (offset >= 0) & (offset <= %s - %u);",
              object_choice(e, site->pointer, counting->sizes), site->facts.bytes);
    if (counting->flat) {
        emit_flat_access(e, site);
        return true;
    }
    emit_line(e, "if (inside) {");
    emit_instruction(e, node);
    emit_marks(e, site, "1");
    emit_line(e, "} else {");
    emit_miss(e, site, "true");
    if (has_value(node))
        emit_assign(e, node, zero_of(e, LLVMTypeOf(node->value)));
    emit_line(e, "}");
    return true;
}

static void weigh_loops(struct emitter *e)
{
    struct kernel *k = e->kernel;
    const char *work = NULL;
    for (int i = 0; i < k->block_count; i++)
        if (k->blocks[i].facts.counter >= 0 && k->blocks[i].facts.loop >= 0)
            work = work ? format(k, "%s + count%d", work, i) : format(k, "count%d", i);
    if (!work)
        return;
    emit_line(e, "clroof_record(clroof_counters + %d, %d, %zu, clroof_item(), %s);",
              2 * k->counter_count, COUNT_SHARDS, 2 * count_row((size_t)k->counter_count), work);
    emit_line(e, "clroof_try_loop(clroof_state + 3, %s);", work);
}

static void epilogue(struct emitter *e)
{
    const struct kernel *k = e->kernel;
    emit_line(e, "global uint *row = clroof_counters + clroof_group_id() %% %d * %zu;",
              COUNT_SHARDS, 2 * count_row((size_t)k->counter_count));
    for (int i = 0; i < k->block_count; i++)
        if (k->blocks[i].facts.counter >= 0)
            emit_line(e, "clroof_add(row + %d, count%d);", 2 * k->blocks[i].facts.counter, i);
    for (int i = 0; i < k->object_count; i++)
        if (k->objects[i].facts.space == SPACE_LOCAL)
            emit_line(e, "clroof_raise(clroof_state + %zu, used%d);", count_used_word(i), i);
    emit_line(e, "clroof_raise(clroof_state + 4, tiny);");
    weigh_loops(e);
    emit_report(e);
}

void write_count(struct kernel *kernel, const json_t *request, json_t *reply)
{
    size_t objects = (size_t)kernel->object_count;
    struct counting counting = { allocate(kernel, objects, sizeof(const char *)),
                                 allocate(kernel, objects, sizeof(const char *)),
                                 get_flag(request, "flat"),
                                 !get_flag(request, "flat") && has_many_buffer_sites(kernel),
                                 !get_flag(request, "gpu"),
                                 get_flag(request, "gpu") && !get_integer(request, "local.0"),
                                 json_at(request, "seen_local") };
    struct variant variant = {
        .support = format(kernel, "#define CLROOF_APART __attribute__((%s))\n%s%s",
                          kernel->lanes ? "always_inline" : "noinline",
                          counting.flat      ? "#define CLROOF_FLAT\n"
                          : counting.compact ? "#define CLROOF_COMPACT\n"
                                             : "",
                          embedded_text("variants/count.cl")),
        .params = "global const long *restrict clroof_extents, global uint *clroof_marks,\n"
                  "    global uint *clroof_counters, global uint *clroof_state",
        .names_objects = true,
        .gathers_edges = true,
        .local = json_at(request, "local"),
        .state = &counting,
        .prologue = prologue,
        .block = count_block,
        .instruction = check_access,
        .branch = take_notes,
        .epilogue = epilogue,
    };
    emit_kernel(kernel, &variant, reply);
}

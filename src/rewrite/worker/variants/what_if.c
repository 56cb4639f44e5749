#include "rewrite/worker/variants/what_if.h"

#include "base/embedded.h"
#include "rewrite/worker/emit/accesses.h"
#include "rewrite/worker/emit/arrays.h"
#include "rewrite/worker/ir/objects.h"
#include "rewrite/worker/variants/true_ids.h"

struct change {
    const json_t *request;
    int object, turns;
    long long bytes, row_bytes, pad_bytes;
    const char *unsigned_type; /* the narrowest that holds an offset, since division is slow */
};

static const json_t *entry_for(const struct change *change, int site)
{
    size_t i;
    const json_t *entry;
    json_array_foreach (get(change->request, "sites"), i, entry)
        if (get_integer(entry, "site") == site)
            return entry;
    return NULL;
}

static bool lines_up(const struct emitter *e, int site)
{
    const json_t *entry = entry_for(e->variant->state, site);
    return entry && !get_integer(entry, "stride") &&
           e->kernel->sites[site].facts.space == SPACE_GLOBAL;
}

/* Lined-up accesses of one kind and width share a cursor, named after the first of them. */
static int cursor_of(const struct emitter *e, int site)
{
    const struct ir_site *sites = e->kernel->sites;
    int first = 0;
    while (sites[first].facts.kind != sites[site].facts.kind ||
           sites[first].facts.bytes != sites[site].facts.bytes || !lines_up(e, first))
        first++;
    return first;
}

/* A cursor wraps after as many elements as the kernel touches, which keeps the footprint. */
static long long cursor_span(const struct change *change, const struct site *site)
{
    long long touched = get_integer(change->request, "touched_bytes");
    long long span =
        (touched > 0 && touched < change->bytes ? touched : change->bytes) / site->bytes;
    return span > MOST_LANES ? span - span % MOST_LANES : span > 0 ? span : 1;
}

static void start_turn(struct emitter *e)
{
    const struct change *change = e->variant->state;
    int along = (int)get_integer(change->request, "along");
    emit_line(
        e, "ulong4 clroof_group = (ulong4)(get_group_id(0), get_group_id(1), get_group_id(2), 0);");
    emit_line(e, "ulong4 clroof_groups = (ulong4)(get_num_groups(0), get_num_groups(1), "
                 "get_num_groups(2), 1);");
    emit_line(e, "clroof_group.s%d *= %d, clroof_groups.s%d *= %d;", along, change->turns, along,
              change->turns);
    emit_line(e, "for (int turn = 0; turn < %d; turn++, clroof_group.s%d++) {", change->turns,
              along);
}

static void end_turn(struct emitter *e)
{
    emit_line(e, "}");
}

static void prologue(struct emitter *e)
{
    const struct change *change = e->variant->state;
    if (change->turns)
        start_turn(e);
    for (int i = 0; i < e->kernel->site_count; i++) {
        if (!lines_up(e, i) || cursor_of(e, i) != i)
            continue;
        long long span = cursor_span(change, &e->kernel->sites[i].facts);
        emit_line(
            e, "ulong cursor%d = clroof_group_id() * clroof_local_size() + clroof_local_id();", i);
        if (span < get_integer(change->request, "items"))
            emit_line(e, "cursor%d %%= %lldUL;", i, span);
    }
}

/* Element c of row r goes to element r of row c, where a row is what lies between neighbours. */
static const char *transposed(struct emitter *e, const char *offset, long long stride,
                              unsigned width)
{
    const struct change *change = e->variant->state;
    long long rows = change->bytes / stride;
    /* Whole sectors to a new row; the last old rows then overlap the next, which harms nothing. */
    rows -= rows > 1024 ? rows % 32 : 0;
    return format(e->kernel, "(%s %% %lldU / %uU * %lldU + %s / %lldU) * %uU", offset, stride,
                  width, rows, offset, stride, width);
}

/* The row of banks stays, so that the compiler cannot hoist the access out of a loop. */
static const char *in_own_bank(struct emitter *e, const char *offset, unsigned width)
{
    const struct change *change = e->variant->state;
    long long across = get_integer(change->request, "all_banks_bytes") / width;
    across = across > 0 ? across : 1;
    return format(e->kernel,
                  "min(%s / %lldU * %lldU + (uint)clroof_local_id() %% %lldU, %lldU) * %uU", offset,
                  across * width, across, across, change->bytes / width - 1, width);
}

static const char *moved_offset(struct emitter *e, const struct ir_site *site)
{
    const struct change *change = e->variant->state;
    const json_t *entry = entry_for(change, site->node->site);
    const char *offset =
        format(e->kernel, "(%s)%s", change->unsigned_type, object_offset(e, site->pointer));
    if (change->pad_bytes)
        return format(e->kernel, "%s + %s / %lldU * %lldU", offset, offset, change->row_bytes,
                      change->pad_bytes);
    if (!entry)
        return NULL;
    if (site->facts.space == SPACE_LOCAL)
        return in_own_bank(e, offset, site->facts.bytes);
    if (get_integer(entry, "stride"))
        return transposed(e, offset, get_integer(entry, "stride"), site->facts.bytes);
    /* The old address stays in use, or the compiler would drop the loads of a gather's indices. */
    return format(e->kernel, "cursor%d * %u + (%s & clroof_zero)", cursor_of(e, site->node->site),
                  site->facts.bytes, offset);
}

static void advance_cursor(struct emitter *e, int site)
{
    const struct change *change = e->variant->state;
    long long span = cursor_span(change, &e->kernel->sites[site].facts);
    long long step = get_integer(change->request, "items") % span;
    /* A cursor that stood still would let the compiler merge the accesses. */
    step = step ? step : 8 * MOST_LANES % span;
    int cursor = cursor_of(e, site);
    emit_line(e, "cursor%d += %lld;", cursor, step);
    emit_line(e, "cursor%d -= cursor%d >= %lld ? %lld : 0;", cursor, cursor, span, span);
}

static bool move_access(struct emitter *e, const struct node *node)
{
    const struct change *change = e->variant->state;
    const char *value = text_equal(node->callee, "printf") ? "0"
                        : change->turns                    ? true_id(e, node)
                                                           : NULL;
    if (value) {
        emit_assign(e, node, value);
        return true;
    }
    const struct ir_site *site = node->site >= 0 ? &e->kernel->sites[node->site] : NULL;
    if (!site || !reaches(e->kernel, site->pointer, change->object))
        return false;
    if (site->facts.object != change->object) {
        if (change->pad_bytes)
            refuse(e->kernel, "the pointer on line %d is in several arrays", node->place.line);
        return false;
    }
    const char *offset = moved_offset(e, site);
    if (!offset)
        return false;
    emit_access(e, site, format(e->kernel, "%s + (%s)", object_start(e, site->pointer), offset),
                NULL);
    if (lines_up(e, node->site))
        advance_cursor(e, node->site);
    return true;
}

void write_what_if(struct kernel *kernel, const json_t *request, json_t *reply)
{
    struct change change = { .request = request,
                             .object = (int)get_integer(request, "object"),
                             .turns = (int)get_integer(request, "turns"),
                             .bytes = get_integer(request, "bytes"),
                             .row_bytes = get_integer(request, "row_bytes"),
                             .pad_bytes = get_integer(request, "pad_bytes") };
    change.unsigned_type = change.bytes <= UINT32_MAX ? "uint" : "ulong";
    struct variant variant = { .support = embedded_text("variants/true_ids.cl"),
                               .params = "uint clroof_zero",
                               .state = &change,
                               .prologue = prologue,
                               .instruction = move_access,
                               .epilogue = change.turns ? end_turn : NULL };
    /* A padded array is declared larger, for this variant only. */
    struct object *object = &kernel->objects[change.object].facts;
    uint64_t declared = object->bytes;
    if (change.pad_bytes && declared)
        object->bytes = (uint64_t)change.bytes;
    emit_kernel(kernel, &variant, reply);
    object->bytes = declared;
}

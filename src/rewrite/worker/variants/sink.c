#include "rewrite/worker/variants/sink.h"

#include "rewrite/rewriter.h"
#include "rewrite/worker/emit/arrays.h"
#include "rewrite/worker/emit/types.h"
#include "rewrite/worker/ir/operations.h"

static const char *sum_type(struct emitter *e, LLVMTypeRef type)
{
    return integer_name(e, bits_of(type), lanes_of(type), false);
}

/* Scalars up to 32 bits share one sum. */
static LLVMTypeRef shape_of(LLVMTypeRef type)
{
    LLVMContextRef context = LLVMGetTypeContext(type);
    if (lanes_of(type) == 1)
        return LLVMIntTypeInContext(context, bits_of(type) > 32 ? 64 : 32);
    unsigned bits = is_standard(type) ? bits_of(type) : 8;
    return LLVMVectorType(LLVMIntTypeInContext(context, bits), lanes_of(type));
}

size_t sink_prepare(struct emitter *e, struct sink *sink, LLVMTypeRef type)
{
    LLVMTypeRef shape = shape_of(type);
    for (size_t i = 0; i < sink->sum_count; i++)
        if (sink->sums[i] == shape)
            return i;
    emit_declaration(e, "%s sum%zu = (%s)clroof_seed;", sum_type(e, shape), sink->sum_count,
                     sum_type(e, scalar_of(shape)));
    sink->sums[sink->sum_count] = shape;
    return sink->sum_count++;
}

void sink_add(struct emitter *e, struct sink *sink, LLVMValueRef value)
{
    LLVMTypeRef type = LLVMTypeOf(value);
    size_t sum = sink_prepare(e, sink, type);
    if (is_floating(type))
        emit_line(e, "sum%zu += as_%s(%s);", sum, sum_type(e, type), operand_name(e, value));
    else
        emit_line(e, "sum%zu += %s%s;", sum, is_pointer(type) ? "(size_t)" : "",
                  operand_name(e, value));
}

/* All the sums but one as a uint, or NULL if there are no others. */
static const char *folded(struct emitter *e, const struct sink *sink, size_t except)
{
    const char *all = NULL;
    for (size_t i = 0; i < sink->sum_count; i++) {
        for (unsigned lane = 0; i != except && lane < lanes_of(sink->sums[i]); lane++) {
            const char *part = lanes_of(sink->sums[i]) > 1
                                   ? format(e->kernel, "sum%zu.s%x", i, lane)
                                   : format(e->kernel, "sum%zu", i);
            if (bits_of(sink->sums[i]) == 64)
                part = format(e->kernel, "(%s ^ %s >> 32)", part, part);
            all = format(e->kernel, "%s%s(uint)%s", all ? all : "", all ? " + " : "", part);
        }
    }
    return all;
}

const char *sink_value(struct emitter *e, struct sink *sink, LLVMTypeRef type)
{
    struct kernel *k = e->kernel;
    if (is_pointer(type))
        return zero_of(e, type);
    size_t own = sink_prepare(e, sink, type);
    const char *others = folded(e, sink, own), *scalar = sum_type(e, scalar_of(type));
    const char *value = format(k, "sum%zu", own);
    if (others)
        value = format(k, "(%s + (%s)(%s))", value, scalar, others);
    /* A narrow store would let the compiler narrow the loads as well. */
    if (lanes_of(type) == 1 && bits_of(type) < 32)
        value = format(k, "(%s)(%s ^ %s >> 24)", scalar, value, value);
    return is_floating(type) ? format(k, "as_%s(%s)", type_name(e, type), value)
                             : as_held(e, type, value);
}

void sink_drain(struct emitter *e, struct sink *sink, bool guarded)
{
    const char *all = folded(e, sink, sink->sum_count);
    if (!all)
        return;
    emit_line(e, "uint total = %s;", all);
    if (guarded)
        emit_line(e, "if (total & clroof_zero) clroof_sink[get_local_id(0)] = total;");
    else
        emit_line(e,
                  "clroof_sink[clroof_group_id() %% %d * clroof_local_size() + "
                  "clroof_local_id()] = total;",
                  SINK_GROUPS);
}

void keep_local_arrays(struct emitter *e)
{
    for (int i = 0; i < e->kernel->object_count; i++) {
        const struct ir_object *object = &e->kernel->objects[i];
        if (object->type && object->facts.space == SPACE_LOCAL)
            emit_line(e, "if (clroof_zero) ((volatile local uchar *)%s)[clroof_zero]++;",
                      object_name(e, i));
    }
}

void describe_remainder(const struct kernel *kernel, const bool *kept, json_t *reply)
{
    for (int b = 0; b < kernel->block_count; b++) {
        uint64_t all[OPERATION_COUNT] = { 0 }, operations = 0, bytes = 0;
        for (int i = kernel->blocks[b].first_node; i < kernel->blocks[b].end_node; i++) {
            const struct node *node = &kernel->nodes[i];
            if (kept && !kept[i])
                continue;
            if (node->on_data)
                operations += count_operations(node, all);
            if (node->site >= 0 && kernel->sites[node->site].facts.space != SPACE_PRIVATE)
                bytes += kernel->sites[node->site].facts.bytes;
        }
        json_array_append_new(put_list(reply, "operations"), json_integer((json_int_t)operations));
        json_array_append_new(put_list(reply, "bytes"), json_integer((json_int_t)bytes));
    }
}

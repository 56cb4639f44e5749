#include "rewrite/worker/variants/sink.h"

#include "rewrite/rewriter.h"
#include "rewrite/worker/emit/arrays.h"
#include "rewrite/worker/emit/types.h"

const char *sink_start(struct kernel *kernel, struct sink *sink, const json_t *request)
{
    sink->local = get_flag(request, "local_sink");
    return format(kernel, "%s *clroof_sink, uint clroof_zero, uint clroof_seed",
                  sink->local ? "local ulong16" : "global uint");
}

static const char *sum_type(struct emitter *e, LLVMTypeRef type)
{
    return integer_name(e, bits_of(type), lanes_of(type), false);
}

/* A sum is as wide as its terms, or a CPU would need more vectors for it than the kernel did. */
static LLVMTypeRef shape_of(LLVMTypeRef type)
{
    unsigned bits = is_standard(type) ? bits_of(type) : lanes_of(type) > 1 ? 8 : 32;
    LLVMTypeRef lane = LLVMIntTypeInContext(LLVMGetTypeContext(type), bits);
    return lanes_of(type) > 1 ? LLVMVectorType(lane, lanes_of(type)) : lane;
}

size_t sink_prepare(struct emitter *e, struct sink *sink, LLVMTypeRef type)
{
    LLVMTypeRef shape = shape_of(type);
    for (size_t i = 0; i < sink->sum_count; i++)
        if (sink->sums[i] == shape)
            return i;
    emit_declaration(e, "%s sum%zu = (%s)%s;", sum_type(e, shape), sink->sum_count,
                     sum_type(e, scalar_of(shape)), sink->seeded ? "clroof_seed" : "0");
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

void sink_add_constant(struct emitter *e, struct sink *sink, unsigned constant)
{
    LLVMTypeRef word = LLVMInt32TypeInContext(LLVMGetModuleContext(e->kernel->module));
    emit_line(e, "sum%zu += %uU;", sink_prepare(e, sink, word), constant);
}

void sink_restart(struct emitter *e, const struct sink *sink)
{
    for (size_t i = 0; i < sink->sum_count; i++)
        emit_line(e, "sum%zu = (%s)clroof_seed;", i, sum_type(e, scalar_of(sink->sums[i])));
}

void sink_mark(struct emitter *e, const struct sink *sink, int loop)
{
    for (size_t i = 0; i < sink->added_count; i++) {
        emit_declaration(e, "%s sum%zu_at%d;", sum_type(e, sink->sums[i]), i, loop);
        emit_line(e, "sum%zu_at%d = sum%zu;", i, loop, i);
    }
}

void sink_rewind(struct emitter *e, const struct sink *sink, int loop)
{
    for (size_t i = 0; i < sink->added_count; i++)
        emit_line(e, "sum%zu = sum%zu_at%d;", i, i, loop);
}

static const char *joined(struct emitter *e, const char *all, const char *term)
{
    return all ? format(e->kernel, "%s + %s", all, term) : term;
}

/* The sums that `skip` does not flag as a uint, or NULL if there are none. */
static const char *folded(struct emitter *e, const struct sink *sink, const bool *skip)
{
    const char *all = NULL;
    for (size_t i = 0; i < sink->sum_count; i++) {
        for (unsigned lane = 0; !skip[i] && lane < lanes_of(sink->sums[i]); lane++) {
            const char *part = lanes_of(sink->sums[i]) > 1
                                   ? format(e->kernel, "sum%zu.s%x", i, lane)
                                   : format(e->kernel, "sum%zu", i);
            if (bits_of(sink->sums[i]) == 64)
                part = format(e->kernel, "(%s ^ %s >> 32)", part, part);
            all = joined(e, all, format(e->kernel, "(uint)%s", part));
        }
    }
    return all;
}

const char *sink_value(struct emitter *e, struct sink *sink, LLVMTypeRef type)
{
    struct kernel *k = e->kernel;
    if (is_pointer(type))
        return zero_of(e, type);
    bool skip[COUNT(sink->sums)] = { 0 };
    size_t own = sink_prepare(e, sink, type);
    skip[own] = true;
    const char *others = folded(e, sink, skip), *value = format(k, "sum%zu", own);
    /* A narrow store would let the compiler narrow the loads as well. */
    if (others && bits_of(type) < 32)
        others = format(k, "(%s) ^ (%s) >> 24", others, others);
    if (others)
        value = format(k, "(%s)(%s + (%s)(%s))", sum_type(e, type), value,
                       sum_type(e, scalar_of(type)), others);
    return is_floating(type) ? format(k, "as_%s(%s)", type_name(e, type), value)
                             : as_held(e, type, value);
}

void sink_drain(struct emitter *e, struct sink *sink)
{
    /* Adding up a vector's lanes would cost a CPU more than a stream's own arithmetic. */
    bool stored[COUNT(sink->sums)] = { 0 };
    for (size_t i = 0; sink->local && i < sink->sum_count; i++) {
        stored[i] = lanes_of(sink->sums[i]) > 1;
        if (stored[i])
            emit_line(e, "((local %s *)clroof_sink)[((uint)get_local_id(0) + %zu) %% %d] = sum%zu;",
                      sum_type(e, sink->sums[i]), i, SINK_VECTORS, i);
    }
    const char *all = folded(e, sink, stored);
    if (!all)
        return;
    emit_line(e, "uint total = %s;", all);
    emit_line(e, sink->local ? "((local uint *)clroof_sink)[clroof_local_id()] = total;"
                             : "if (total & clroof_zero) clroof_sink[get_local_id(0)] = total;");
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

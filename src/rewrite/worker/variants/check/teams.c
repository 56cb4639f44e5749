#include "rewrite/worker/variants/check/teams.h"

#include <string.h>

#include "rewrite/worker/emit/collectives.h"
#include "rewrite/worker/emit/types.h"
#include "rewrite/worker/ir/builtins.h"
#include "rewrite/worker/ir/flow.h"
#include "rewrite/worker/variants/check/accesses.h"
#include "rewrite/worker/variants/check/taint.h"

/* `d` is the dimension that is asked about. */
static const char *const questions[][2] = {
    { "get_work_dim", "c->dimensions" },
    { "get_global_id", "clroof_place(d) + c->offset[d]" },
    { "get_global_size", "c->extent[d]" },
    { "get_global_offset", "c->offset[d]" },
    { "get_global_linear_id",
      "clroof_place(0) + c->extent[0] * (clroof_place(1) + c->extent[1] * clroof_place(2))" },
    { "get_local_id", "me->id[d]" },
    { "get_local_linear_id", "c->item" },
    { "get_local_size", "c->size[d]" },
    { "get_enqueued_local_size", "c->full_size[d]" },
    { "get_group_id", "c->group_id[d]" },
    { "get_num_groups", "c->groups[d]" },
    { "get_sub_group_id", "c->item / c->lanes" },
    { "get_sub_group_local_id", "c->item % c->lanes" },
    { "get_sub_group_size", "clroof_team_size(CLROOF_SUB_GROUP)" },
    { "get_max_sub_group_size", "min(c->lanes, c->items)" },
    { "get_num_sub_groups", "(c->items + c->lanes - 1) / c->lanes" },
    { "get_enqueued_num_sub_groups",
      "(c->full_size[0] * c->full_size[1] * c->full_size[2] + c->lanes - 1) / c->lanes" },
};

static bool is_copy(const char *callee)
{
    return has_word("async_work_group_copy async_work_group_strided_copy", callee);
}

bool is_meeting(const struct node *node)
{
    const char *callee = node->callee;
    return has_word("barrier wait_group_events", callee) ||
           ((strstr(callee, "work_group_") || strstr(callee, "sub_group_")) &&
            !g_str_has_prefix(callee, "get_"));
}

static const char *team_of(const struct node *node)
{
    return strstr(node->callee, "sub_group") ? "CLROOF_SUB_GROUP" : "CLROOF_GROUP";
}

static const char *digest_of_turns(struct emitter *e, const struct node *node)
{
    const struct kernel *k = e->kernel;
    const char *digest = "0";
    for (int loop = k->blocks[node->block].facts.loop; loop >= 0;
         loop = k->blocks[loop].facts.outer_loop)
        digest = format(e->kernel, "clroof_digest(%s, turns%d)", digest, loop);
    return digest;
}

/* All must bring the same arguments in [first, end). */
static void emit_meeting(struct emitter *e, const struct node *node, int point, const char *fences,
                         int first, int end)
{
    const char *digest = "0";
    for (int i = first; i < end; i++) {
        require_set(e, node, LLVMGetOperand(node->value, (unsigned)i), "CHECK_UNSET_ADDRESS");
        digest = format(e->kernel, "clroof_digest(%s, %s)", digest, argument(e, node, i));
    }
    emit_line(e, "me->fences = %s; me->turns = %s; me->arguments = %s;", fences,
              digest_of_turns(e, node), digest);
    emit_pause(e, point, team_of(node));
}

static unsigned bytes_of(struct mangled_type type)
{
    static const char *const by_size[] = { "char uchar", "short ushort half", "int uint float" };
    unsigned size = 0;
    while (size < COUNT(by_size) && !has_word(by_size[size], or_empty(type.scalar)))
        size++;
    return (type.lanes + (type.lanes == 3)) << size;
}

static void emit_copy(struct emitter *e, const struct node *node)
{
    int count = operand_count(node->value);
    unsigned bytes = bytes_of(param_type_of(e->kernel, node->value, 0));
    int point = add_access(e, node, LLVMGetOperand(node->value, 1),
                           (struct check_shape){ CHECK_READ, bytes, bytes, 1 });
    add_access(e, node, LLVMGetOperand(node->value, 0),
               (struct check_shape){ CHECK_WRITE, bytes, bytes, 1 });
    emit_meeting(e, node, point, "0", 0, count);
    emit_line(e, "if (c->item == 0) clroof_copy_for_group(c, %d, %s, %s, %s, %s, %s);", point,
              argument(e, node, 0), argument(e, node, 1), argument(e, node, 2),
              count > 4 ? argument(e, node, 3) : "1", argument(e, node, count - 1));
    emit_assign(e, node, "c->event");
    set_taint(e, node, NULL);
}

/* Drivers wait by a barrier, and kernels count on that for local memory. */
static void emit_wait(struct emitter *e, const struct node *node)
{
    int point = add_access(e, node, LLVMGetOperand(node->value, 1),
                           (struct check_shape){ CHECK_READ, 8, 8, 1 });
    emit_meeting(e, node, point, "1 << CHECK_LOCAL", 0, 1);
    emit_line(e, "if (c->item == 0) clroof_await(c, %d, %s, %s);", point,
              address_in(e, LLVMGetOperand(node->value, 1), point), argument(e, node, 0));
}

/* The further arguments, as one linear id. */
static const char *index_of(struct emitter *e, const struct node *node, int first)
{
    const char *index = "0";
    for (int i = operand_count(node->value); i-- > first;)
        index = format(e->kernel, "(%s + c->size[%d] * %s)", argument(e, node, i), i - 1, index);
    return index;
}

/* An item that a shuffle reads from need not exist; the result is then unset. */
static void emit_function(struct emitter *e, const struct node *node,
                          const struct collective *function)
{
    struct writer *writer = writer_of(e);
    LLVMValueRef offered = LLVMGetOperand(node->value, 0);
    const char *team = team_of(node), *held = type_name(e, LLVMTypeOf(offered));
    const char *type = or_empty(param_type_of(e->kernel, node->value, 0).scalar);
    const char *operation = function->combination;
    bool broadcasts = function->broadcasts, has_taint = taint_of(e, node->value);
    int point = add_point(e, node, node->callee);
    unsigned value = reserve(writer, LLVMABISizeOfType(e->kernel->layout, LLVMTypeOf(offered)));
    unsigned taint = reserve(writer, sizeof(uint32_t));

    emit_line(e, "{ uint rank = c->item - clroof_team_first(%s), size = clroof_team_size(%s);",
              team, team);
    emit_line(e, "  ulong index = %s; me->source = %s;", index_of(e, node, function->first_index),
              function->source);
    if (broadcasts)
        emit_line(
            e, "  if (index >= size) clroof_fault(c, CHECK_NO_SUCH_ITEM, %d, 0, 0, index, size);",
            point);
    emit_line(e, "} CLROOF_VALUE(%s, me, %u) = %s; CLROOF_VALUE(uint, me, %u) = %s;", held, value,
              argument(e, node, 0), taint, taint_or_zero(taint_of(e, offered)));
    emit_meeting(e, node, point, "0", 1, broadcasts ? operand_count(node->value) : 1);

    emit_line(e, "if (c->item == clroof_team_first(%s)) {", team);
    if (operation)
        emit_line(e, "CLROOF_SCAN(%s, %s, %u, %s)", team, type, value, operation);
    if (operation && has_taint)
        emit_line(e, "CLROOF_SCAN(%s, uint, %u, clroof_join(a, b))", team, taint);
    emit_line(e, "CLROOF_GATHER(%s, %s, %u, %u, %s)", team, held, writer->value_at[node->id], value,
              function->identity);
    if (has_taint)
        emit_line(e, "CLROOF_GATHER(%s, uint, %u, %u, %s)", team, writer->taint_at[node->id], taint,
                  operation || broadcasts ? "0" : fresh_taint(e, node, point));
    emit_line(e, "}");
}

static bool check_question(struct emitter *e, const struct node *node)
{
    for (size_t i = 0; i < COUNT(questions); i++) {
        if (!has_word(questions[i][0], node->callee))
            continue;
        if (operand_count(node->value) > 0)
            emit_line(e, "d = min(%s, 3u);", argument(e, node, 0));
        emit_assign(e, node, questions[i][1]);
        pass_taint(e, node);
        return true;
    }
    return false;
}

bool check_team(struct emitter *e, const struct node *node)
{
    const char *callee = node->callee;
    struct collective function;
    if (!*callee)
        return false;
    writer_of(e)->map.uses_sub_groups |= strstr(callee, "sub_group") != NULL;
    if (check_question(e, node))
        return true;
    if (is_barrier(callee))
        emit_meeting(e, node, add_point(e, node, callee), argument(e, node, 0), 0, 0);
    else if (is_copy(callee))
        emit_copy(e, node);
    else if (text_equal(callee, "wait_group_events"))
        emit_wait(e, node);
    else if (!strstr(callee, "_group_"))
        return false;
    else if (read_collective(e, node, &function))
        emit_function(e, node, &function);
    else
        refuse(e->kernel, "line %d calls `%s`, which the checker cannot stand in for",
               node->place.line, callee);
    return true;
}

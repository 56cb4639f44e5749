#include "rewrite/worker/emit/collectives.h"

#include <string.h>

#include "rewrite/worker/ir/builtins.h"

/* The names that follow "work_group_" or "sub_group_". */
static const struct function {
    const char *name, *source;
    const char *operation; /* "" if the rest of the name says which */
} functions[] = {
    { "all", "size - 1", "all" },
    { "any", "size - 1", "any" },
    { "reduce_", "size - 1", "" },
    { "scan_inclusive_", "rank", "" },
    { "scan_exclusive_", "rank - 1", "" },
    { "broadcast", "index" },
    { "shuffle", "index" },
    { "shuffle_xor", "rank ^ index" },
    { "shuffle_up", "rank - index" },
    { "shuffle_down", "rank + index" },
};

/* With the identity, where that is the same for every type. */
static const struct operation_rule {
    const char *names, *combination, *identity;
} operations[] = {
    { "add", "a + b", "0" },
    { "mul", "a * b", "1" },
    { "min", "b < a ? b : a" },
    { "max", "b > a ? b : a" },
    { "and bitwise_and", "a & b", "~0UL" },
    { "or bitwise_or", "a | b", "0" },
    { "xor bitwise_xor", "a ^ b", "0" },
    { "all logical_and", "a && b", "1" },
    { "any logical_or", "a || b", "0" },
};

static const char *extreme(struct emitter *e, const struct node *node, bool lowest)
{
    LLVMTypeRef type = LLVMTypeOf(node->value);
    if (is_floating(type))
        return lowest ? "-INFINITY" : "INFINITY";
    if (or_empty(param_type_of(e->kernel, node->value, 0).scalar)[0] == 'u')
        return lowest ? "0" : "~0UL";
    return format(e->kernel, "(1UL << %u) - %d", bits_of(type) - 1, !lowest);
}

static bool read_operation(struct emitter *e, const struct node *node, const char *name,
                           struct collective *collective)
{
    for (const struct operation_rule *it = operations; it < operations + COUNT(operations); it++) {
        if (has_word(it->names, name)) {
            collective->combination = it->combination;
            collective->identity =
                it->identity ? it->identity : extreme(e, node, text_equal(name, "max"));
            return true;
        }
    }
    return false;
}

bool read_collective(struct emitter *e, const struct node *node, struct collective *collective)
{
    const char *name = strstr(node->callee, "_group_");
    if (!name || g_str_has_prefix(node->callee, "get_"))
        return false;
    name += strlen("_group_");
    /* SYCL calls these for operations that the others lack, but with the whole team. */
    if (g_str_has_prefix(get_string(e->kernel->signature, "symbol"), "_Z") &&
        g_str_has_prefix(name, "non_uniform_"))
        name += strlen("non_uniform_");
    /* Intel's relative shuffles take a second value for sources outside the team. Where it is the
     * first again they go round. */
    bool round = operand_count(node->value) > 2 && g_str_has_prefix(name, "shuffle");
    if (round && LLVMGetOperand(node->value, 0) != LLVMGetOperand(node->value, 1))
        return false;
    for (const struct function *it = functions; it < functions + COUNT(functions); it++) {
        bool family = text_equal(it->operation, "");
        if (!(family ? g_str_has_prefix(name, it->name) : text_equal(name, it->name)))
            continue;
        *collective =
            (struct collective){ round ? format(e->kernel, "(size + %s) %% size", it->source)
                                       : it->source,
                                 NULL, "0", 1 + round, text_equal(name, "broadcast") };
        return !it->operation ||
               read_operation(e, node, family ? name + strlen(it->name) : it->operation,
                              collective);
    }
    return false;
}

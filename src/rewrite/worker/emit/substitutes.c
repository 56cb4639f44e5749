#include "rewrite/worker/emit/substitutes.h"

#include <string.h>

#include "base/embedded.h"
#include "rewrite/worker/emit/collectives.h"
#include "rewrite/worker/emit/types.h"
#include "rewrite/worker/ir/builtins.h"

/* As OpenCL C numbers them. */
enum { ORDER_RELAXED = 0, SCOPE_DEVICE = 2, SCOPE_ALL_DEVICES = 3 };

static int setting(const struct emitter *e, const char *name)
{
    const json_t *value = json_at(json_at(e->kernel->signature, "substitutes"), name);
    return (int)json_integer_value(value) + json_is_true(value);
}

static void need_support(struct emitter *e)
{
    if (!strstr(e->globals->str, "#define CLROOF_LANES"))
        g_string_append_printf(e->globals,
                               "#define CLROOF_LANES %d\n#define CLROOF_MOST_ITEMS %d\n%s",
                               MAX(1, setting(e, "lanes")), setting(e, "most_items"),
                               embedded_text("variants/substitutes.cl"));
}

/* Has a macro define the node's own function, and returns the name of that. */
static const char *define(struct emitter *e, const struct node *node, const char *macro,
                          const char *arguments)
{
    const char *name = format(e->kernel, "clroof_call%d", node->id);
    need_support(e);
    if (!strstr(e->globals->str, format(e->kernel, "(%s,", name)))
        g_string_append_printf(e->globals, "%s(%s, %s)\n", macro, name, arguments);
    return name;
}

static bool operand_is(const struct node *node, int index, uint64_t number)
{
    LLVMValueRef value =
        index < operand_count(node->value) ? LLVMGetOperand(node->value, (unsigned)index) : NULL;
    return value && LLVMIsAConstantInt(value) && LLVMConstIntGetZExtValue(value) == number;
}

/* A generic pointer has been split by then, and its site knows the space. */
static const char *space_of_atomic(struct emitter *e, const struct node *node)
{
    const char *space = space_accessed(e, LLVMTypeOf(LLVMGetOperand(node->value, 0)));
    return *space                                                    ? space
           : e->kernel->sites[node->site].facts.space == SPACE_LOCAL ? "local"
                                                                     : "global";
}

/* The statement that sets `old` and updates `*p` by `x`; NULL for an unknown operation. */
static const char *atomic_step(struct emitter *e, const char *operation, const char *space,
                               const char *type)
{
    static const char *const updates[][2] = { { "fetch_add", "old + x" },
                                              { "fetch_sub", "old - x" },
                                              { "fetch_min", "fmin(old, x)" },
                                              { "fetch_max", "fmax(old, x)" },
                                              { "exchange", "x" } };
    struct kernel *k = e->kernel;
    bool wide = has_word("long ulong double", type);
    const char *family = wide ? "atom" : "atomic";
    if (text_equal(operation, "load"))
        return "old = *p";
    if (text_equal(operation, "store"))
        return "*p = old = x";
    if (!has_word("float double", type))
        return g_str_has_prefix(operation, "fetch_")
                   ? format(k, "old = %s_%s(p, x)", family, operation + strlen("fetch_"))
               : text_equal(operation, "exchange") ? format(k, "old = %s_xchg(p, x)", family)
                                                   : NULL;
    for (size_t i = 0; i < COUNT(updates); i++)
        if (text_equal(operation, updates[i][0]))
            return format(k, "%s(%s, %s, %s, %s_cmpxchg, %s)",
                          i == 0 && text_equal(space, "global") ? "CLROOF_ADD" : "CLROOF_UPDATE",
                          space, type, wide ? "ulong" : "uint", family, updates[i][1]);
    return NULL;
}

static const char *substitute_atomic(struct emitter *e, const struct node *node,
                                     const char *const *names)
{
    struct kernel *k = e->kernel;
    const char *type = or_empty(param_type_of(k, node->value, 0).scalar);
    const char *space = space_of_atomic(e, node), *name = node->callee + strlen("atomic_");
    const char *operation = format(k, "%.*s", (int)(strlen(name) - strlen("_explicit")), name);
    const char *pointer = format(k, "(volatile %s %s *)%s", space, type, names[0]);
    bool loads = text_equal(operation, "load"), swaps = g_str_has_prefix(operation, "compare_");
    const char *head = format(k, "%s, %s, %d", space, type,
                              !operand_is(node,
                                          loads   ? 1
                                          : swaps ? 3
                                                  : 2,
                                          ORDER_RELAXED));
    if (swaps) {
        const char *home = space_accessed(e, LLVMTypeOf(LLVMGetOperand(node->value, 1)));
        const char *arguments = format(k, "%s, %s, %s_cmpxchg", head, home,
                                       has_word("long ulong", type) ? "atom" : "atomic");
        return format(k, "%s(%s, (%s %s *)%s, %s)", define(e, node, "CLROOF_SWAP", arguments),
                      pointer, home, type, names[1], names[2]);
    }
    const char *step = atomic_step(e, operation, space, type);
    return step ? format(k, "%s(%s, %s)",
                         define(e, node, "CLROOF_ATOMIC", format(k, "%s, %s", head, step)), pointer,
                         loads ? "0" : names[1])
                : NULL;
}

static const char *substitute_collective(struct emitter *e, const struct node *node,
                                         const char *const *names)
{
    struct kernel *k = e->kernel;
    struct collective collective;
    if (!read_collective(e, node, &collective))
        return refuse(k, "line %d calls `%s`, which this device lacks", node->place.line,
                      node->callee);
    LLVMTypeRef held = LLVMTypeOf(LLVMGetOperand(node->value, 0));
    const char *type = collective.combination && lanes_of(held) == 1
                           ? or_empty(param_type_of(k, node->value, 0).scalar)
                           : type_name(e, held);
    const char *index = "0";
    for (int i = operand_count(node->value); i-- > collective.first_index;)
        index = format(k, "(%s + get_local_size(%d) * %s)", names[i], i - 1, index);
    const char *arguments = format(
        k, "%s, %s, %d, %s, %s, %s", strstr(node->callee, "sub_group") ? "sub" : "work", type,
        collective.combination != NULL, collective.combination ? collective.combination : "b",
        collective.source, collective.identity);
    if (!strstr(e->declarations->str, "clroof_mail"))
        emit_declaration(e, "local uint clroof_mail[CLROOF_%s_MAIL];",
                         setting(e, "meets") ? "WORK" : "SUB");
    return format(k, "%s(clroof_mail, %s, %s)", define(e, node, "CLROOF_COLLECTIVE", arguments),
                  names[0], index);
}

/* These and their scope have no form in OpenCL C 1.2 but that for a work-group. */
static const char *substitute_fence(struct emitter *e, const struct node *node)
{
    LLVMValueRef given = LLVMGetOperand(node->value, 0);
    uint64_t spaces = LLVMIsAConstantInt(given) ? LLVMConstIntGetZExtValue(given) : 3;
    const char *flags = format(e->kernel, "0%s%s", spaces & 1 ? " | CLK_LOCAL_MEM_FENCE" : "",
                               spaces & 6 ? " | CLK_GLOBAL_MEM_FENCE" : "");
    int last = operand_count(node->value) - 1;
    bool far = last > 0 &&
               (operand_is(node, last, SCOPE_DEVICE) || operand_is(node, last, SCOPE_ALL_DEVICES));
    const char *function = is_fence(node->callee)                           ? "mem_fence"
                           : text_equal(node->callee, "work_group_barrier") ? "barrier"
                                                                            : "clroof_sub_barrier";
    if (far || *function == 'c')
        need_support(e);
    return format(e->kernel, "%s%s(%s)", far ? "clroof_far_fence(), " : "", function, flags);
}

/* SPIR-V has reductions and scans by products and by bits, which OpenCL C has only for sub-groups
 * and by other names. */
static const char *substitute_rare(struct emitter *e, const struct node *node,
                                   const char *const *names)
{
    const char *callee = node->callee;
    if (!g_regex_match_simple("^(work|sub)_group_(reduce|scan_..clusive)_(?!add|min|max)", callee,
                              0, 0))
        return NULL;
    if (g_str_has_prefix(callee, "work_"))
        return substitute_collective(e, node, names);
    g_autoptr(GString) rest = g_string_new(callee + strlen("sub_group_"));
    g_string_replace(rest, "bitwise_", "", 1);
    return format(e->kernel, "sub_group_non_uniform_%s((%s)%s)", rest->str,
                  or_empty(param_type_of(e->kernel, node->value, 0).scalar), names[0]);
}

const char *substitute_for(struct emitter *e, const struct node *node, const char *const *names)
{
    const char *callee = node->callee;
    if (is_atomic(callee) && g_str_has_suffix(callee, "_explicit") &&
        setting(e,
                has_word("float double", or_empty(param_type_of(e->kernel, node->value, 0).scalar))
                    ? "float_atomics"
                    : "all"))
        return substitute_atomic(e, node, names);
    if (!setting(e, "all"))
        return setting(e, "most_items") ? substitute_rare(e, node, names) : NULL;
    if (has_word("work_group_barrier sub_group_barrier atomic_work_item_fence", callee))
        return substitute_fence(e, node);
    if (text_equal(callee, "get_enqueued_local_size"))
        return format(e->kernel, "get_local_size(%s)", names[0]);
    if (text_equal(callee, "ctz"))
        return format(e->kernel, "popcount((%s)(~%s & (%s - (%s)1)))",
                      type_name(e, LLVMTypeOf(node->value)), names[0], names[0],
                      type_name(e, LLVMTypeOf(node->value)));
    if (g_str_has_prefix(callee, "get_") &&
        (strstr(callee, "sub_group") || g_str_has_suffix(callee, "_linear_id"))) {
        need_support(e);
        return format(e->kernel, "clroof_%s()", callee);
    }
    bool meets = g_str_has_prefix(callee, "work_group_") || strstr(callee, "sub_group_");
    return meets && node->site < 0 ? substitute_collective(e, node, names) : NULL;
}

#include "rewrite/worker/emit/header.h"

#include "rewrite/worker/emit/types.h"
#include "rewrite/worker/ir/heading.h"
#include "rewrite/worker/ir/nodes.h"

static bool add_attribute(struct emitter *e, GString *out, const char *name)
{
    LLVMValueRef sizes = function_metadata(e->kernel->function, name), size;
    if (!sizes)
        return false;
    g_string_append_printf(out, "__attribute__((%s(", name);
    for (unsigned i = 0; (size = metadata_operand(sizes, i)); i++)
        g_string_append_printf(out, "%s%llu", i ? ", " : "", LLVMConstIntGetZExtValue(size));
    g_string_append(out, ")))\n");
    return true;
}

/* Intel's CPU driver does not vectorise a kernel that has one. */
static void add_type_hint(struct emitter *e, GString *out)
{
    LLVMValueRef hint = function_metadata(e->kernel->function, "vec_type_hint");
    if (hint)
        g_string_append_printf(out, "__attribute__((vec_type_hint(%s)))\n",
                               type_name(e, LLVMTypeOf(metadata_operand(hint, 0))));
}

static void add_attributes(struct emitter *e, GString *out)
{
    const json_t *local = e->variant->local;
    g_string_append(out, heading_of(e->kernel->function));
    if (get_integer(local, "0"))
        g_string_append_printf(out, "__attribute__((reqd_work_group_size(%d, %d, %d)))\n",
                               (int)get_integer(local, "0"), (int)get_integer(local, "1"),
                               (int)get_integer(local, "2"));
    else
        add_attribute(e, out, "reqd_work_group_size");
    add_attribute(e, out, "work_group_size_hint");
    add_type_hint(e, out);
    if (!add_attribute(e, out, "intel_reqd_sub_group_size") && e->kernel->lanes)
        g_string_append_printf(out, "__attribute__((intel_reqd_sub_group_size(%d)))\n",
                               e->kernel->lanes);
}

/* A struct passed by value needs only its size and alignment. */
static const char *struct_for(struct emitter *e, int index)
{
    LLVMAttributeRef given = LLVMGetEnumAttributeAtIndex(e->kernel->function, (unsigned)index + 1,
                                                         attribute_kind("align"));
    unsigned alignment = given ? (unsigned)LLVMGetEnumAttributeValue(given) : 1;
    unsigned unit = alignment < 8 ? alignment : 8;
    g_string_append_printf(
        e->globals, "typedef struct __attribute__((aligned(%u))) { %s words[%d]; } struct%d;\n",
        alignment, integer_name(e, unit * 8, 1, false),
        (int)(get_integer(param_of(e->kernel, index), "layout.size") / unit), index);
    return format(e->kernel, "struct%d", index);
}

/* Drivers align a local argument, and judge a pointer's alignment, by what it points to. */
static const char *pointee_name(struct emitter *e, const json_t *param)
{
    const json_t *field = json_at(param, "layout.fields.0");
    const char *scalar = get_string(field, "scalar");
    int lanes = (int)get_integer(field, "count");
    bool simple = field && !*get_string(field, "name");
    if (simple && has_word("float double", scalar) && lanes <= 4)
        return lanes > 1 ? format(e->kernel, "%s%d", scalar, lanes) : scalar;
    unsigned sizes = 16 | (unsigned)get_integer(param, "layout.size"), unit = sizes & -sizes;
    if (!simple && !text_equal(get_string(param, "kind"), "local"))
        unit = 1;
    return unit == 16 ? "uint4" : integer_name(e, unit * 8, 1, false);
}

static const char *param_type(struct emitter *e, int index)
{
    const json_t *param = param_of(e->kernel, index);
    const char *kind = get_string(param, "kind"), *qualifiers = get_string(param, "qualifiers");
    LLVMTypeRef type = LLVMTypeOf(e->kernel->nodes[index].value);
    if (text_equal(kind, "image"))
        return format(e->kernel, "%s %s", qualifiers, get_string(param, "type"));
    if (text_equal(kind, "sampler"))
        return "sampler_t";
    if (!is_pointer(type))
        return type_name(e, type);
    if (text_equal(kind, "value"))
        return struct_for(e, index);

    return format(e->kernel, "%s %s%s *%s",
                  text_equal(kind, "local") ? "local" : space_accessed(e, type),
                  has_word(qualifiers, "const") ? "const " : "", pointee_name(e, param),
                  has_word(qualifiers, "restrict") ? "restrict" : "");
}

static void declare_sampler(struct emitter *e, const struct node *node)
{
    static const char *const addressing[] = { "NONE", "CLAMP_TO_EDGE", "CLAMP", "REPEAT",
                                              "MIRRORED_REPEAT" };
    uint64_t bits = LLVMConstIntGetZExtValue(LLVMGetOperand(node->value, 0));
    g_string_append_printf(e->globals,
                           "constant sampler_t v%d = CLK_NORMALIZED_COORDS_%s | CLK_ADDRESS_%s | "
                           "CLK_FILTER_%s;\n",
                           node->id, bits & 1 ? "TRUE" : "FALSE",
                           addressing[(bits >> 1 & 7) % COUNT(addressing)],
                           bits & 0x20 ? "LINEAR" : "NEAREST");
}

const char *kernel_header(struct emitter *e)
{
    struct kernel *k = e->kernel;
    for (int i = k->blocks[0].first_node; i < k->node_count; i++)
        if (k->nodes[i].opaque)
            declare_sampler(e, &k->nodes[i]);

    GString *out = g_string_new(NULL);
    int count = (int)LLVMCountParams(k->function);
    add_attributes(e, out);
    g_string_append_printf(out, "kernel void %s(", name_of(k->function));
    for (int i = 0; i < count; i++)
        g_string_append_printf(out, "%s\n    %s v%d /* %s */", i ? "," : "", param_type(e, i), i,
                               get_string(param_of(k, i), "name"));
    if (e->variant->params)
        g_string_append_printf(out, "%s\n    %s", count ? "," : "", e->variant->params);
    bool any = count || e->variant->params;
    if (k->sliced)
        g_string_append_printf(out, "%sulong8 clroof_slice", any ? ", " : "");
    g_string_append(out, any || k->sliced ? ")" : "void)");
    return keep_text(k, out);
}

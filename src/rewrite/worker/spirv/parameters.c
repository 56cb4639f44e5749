#include "rewrite/worker/spirv/parameters.h"

#include <string.h>

#include "launch/signature.h"
#include "rewrite/worker/ir/builtins.h"
#include "rewrite/worker/ir/params.h"

/* Where debug nodes keep their parts. */
enum { RETAINED_NODES = 7, VARIABLE_NAME = 1, VARIABLE_TYPE = 3, MOST_FIELDS = 512 };

/* A parameter as the debug information has it. */
struct declared {
    const char *name;
    LLVMValueRef type;
    /* DPC++ passes a struct with pointers as an empty type of that size. This is the true one, from
     * the first variable, in which the kernel puts its function object together again. */
    LLVMValueRef member_type;
};
typedef LIST(struct declared) declared_list;

static const char *without_prefix(const char *name)
{
    return name + (g_str_has_prefix(name, "_arg_") ? strlen("_arg_") : 0);
}

static declared_list read_declared(struct kernel *kernel)
{
    declared_list list = { 0 };
    LLVMValueRef nodes =
        metadata_operand(function_metadata(kernel->function, "dbg"), RETAINED_NODES);
    LLVMValueRef node, object = NULL;
    for (unsigned i = 0; (node = metadata_operand(nodes, i)); i++) {
        char *text = LLVMPrintValueToString(node);
        const char *name = without_prefix(metadata_string(metadata_operand(node, VARIABLE_NAME)));
        LLVMValueRef type = metadata_operand(node, VARIABLE_TYPE);
        /* Code in SPIR-V has its constants built in, so their buffer is always dropped. */
        if (strstr(text, format(kernel, ", arg: %zu,", list.count + 1)) &&
            !text_equal(name, "_specialization_constants_buffer"))
            LIST_ADD(&kernel->arena, &list, { name, type });
        else if (!object && strstr(text, "DILocalVariable(") && !strstr(text, ", arg: "))
            object = type;
        LLVMDisposeMessage(text);
    }
    LIST_EACH (declared, &list)
        declared->member_type = debug_member_type(object, declared->name);
    return list;
}

/* NULL for a pointer. */
static LLVMTypeRef value_type(const struct kernel *kernel, size_t index)
{
    LLVMAttributeRef by_value =
        LLVMGetEnumAttributeAtIndex(kernel->function, (unsigned)index + 1, attribute_kind("byval"));
    LLVMTypeRef type = LLVMTypeOf(LLVMGetParam(kernel->function, (unsigned)index));
    return by_value ? LLVMGetTypeAttributeValue(by_value) : bits_of(type) ? type : NULL;
}

static bool may_be(const struct kernel *kernel, size_t index, const struct declared *declared)
{
    LLVMTypeRef type = value_type(kernel, index);
    json_auto_t *value = json_object();
    describe_debug_type(declared->type, false, value);
    if (!type || is_debug_pointer(declared->type))
        return !type && is_debug_pointer(declared->type);
    /* A class that was only declared has no size. */
    uint64_t size = (uint64_t)get_integer(value, "layout.size");
    return size ? size == LLVMABISizeOfType(kernel->layout, type) : !bits_of(type);
}

/* The parameters that are left keep their order. So each is somewhere between its place when all
 * are packed to the front and to the back, and is known if those two have one name. */
static const struct declared *match(const struct kernel *kernel, const declared_list *list,
                                    size_t index)
{
    size_t front = 0, back = list->count;
    for (size_t i = 0; i <= index; i++, front++)
        while (front < list->count && !may_be(kernel, i, &list->items[front]))
            front++;
    for (size_t i = LLVMCountParams(kernel->function); i-- > index; back--) {
        while (back > 0 && !may_be(kernel, i, &list->items[back - 1]))
            back--;
        if (back == 0)
            return NULL;
    }
    const struct declared *last = &list->items[back];
    return front <= list->count && text_equal(list->items[front - 1].name, last->name) ? last
                                                                                       : NULL;
}

static const char *scalar_for(LLVMTypeRef type)
{
    unsigned bits = is_pointer(type) ? 64 : bits_of(type);
    if (is_floating(type))
        return bits == 16 ? "half" : bits == 32 ? "float" : "double";
    return bits <= 8 ? "char" : bits == 16 ? "short" : bits == 32 ? "int" : "long";
}

/* Members have no names here, so they are counted: "m0", "m1". */
static void add_fields(const struct kernel *kernel, json_t *fields, LLVMTypeRef type, uint64_t at,
                       bool member)
{
    bool array = LLVMGetTypeKind(type) == LLVMArrayTypeKind;
    LLVMTypeRef element = array ? LLVMGetElementType(type) : type;
    if (LLVMGetTypeKind(type) == LLVMStructTypeKind) {
        for (unsigned i = 0; i < LLVMCountStructElementTypes(type); i++)
            add_fields(kernel, fields, LLVMStructGetTypeAtIndex(type, i),
                       at + LLVMOffsetOfElement(kernel->layout, type, i), true);
    } else if (array && (!bits_of(element) || lanes_of(element) > 1)) {
        for (unsigned i = 0; i < LLVMGetArrayLength(type) && i < MOST_FIELDS; i++)
            add_fields(kernel, fields, element, at + i * LLVMABISizeOfType(kernel->layout, element),
                       true);
    } else if (json_array_size(fields) < MOST_FIELDS) {
        g_autofree char *name = g_strdup_printf("m%zu", json_array_size(fields));
        json_add(fields, json_pack("{ss ss sI si}", "name", member ? name : "", "scalar",
                                   scalar_for(element), "offset", (json_int_t)at, "count",
                                   (int)(array ? LLVMGetArrayLength(type) : lanes_of(type))));
    }
}

static void describe_ir_type(const struct kernel *kernel, LLVMTypeRef type, json_t *param)
{
    json_object_del(param, "layout");
    json_t *layout = put_object(param, "layout");
    put_integer(layout, "size", (int64_t)LLVMABISizeOfType(kernel->layout, type));
    add_fields(kernel, put_list(layout, "fields"), type, 0, false);
}

/* A scalar or vector goes by OpenCL's name for it. */
static void name_type(json_t *param)
{
    const json_t *field = json_at(param, "layout.fields.0");
    int lanes = (int)get_integer(field, "count");
    g_autofree char *name =
        g_strdup_printf(lanes > 1 ? "%s%d" : "%s", get_string(field, "scalar"), lanes);
    if (field && !*get_string(field, "name"))
        put_string(param, "type", name);
}

/* What the translator's name for the type tells. It says `char` where SPIR-V does not know. */
static void describe_pointee(struct kernel *kernel, json_t *param)
{
    const char *name = get_string(param, "type");
    name = g_str_has_prefix(name, "struct ") ? format(kernel, "struct.%s", strchr(name, ' ') + 1)
                                             : name;
    LLVMTypeRef type = LLVMGetTypeByName2(LLVMGetModuleContext(kernel->module), name);
    struct field field;
    if (type && LLVMTypeIsSized(type)) {
        describe_ir_type(kernel, type, param);
    } else if (builtin_type(name, &field) && !text_equal(name, "char")) {
        json_put(param, "layout",
                 json_pack("{si s[{ss ss si si}]}", "size",
                           (int)layout_of(field, &kernel->arena).size, "fields", "name", "",
                           "scalar", scalar_name(field.scalar), "offset", 0, "count",
                           (int)field.count));
    }
}

bool name_is_free(const json_t *params, const char *name)
{
    JSON_EACH_ITEM (i, param, params)
        if (text_equal(get_string(param, "name"), name))
            return false;
    return *name && !strstr(name, "*/") && !strpbrk(name, "+\n");
}

static void describe_one(struct kernel *kernel, size_t index, const struct declared *declared,
                         json_t *param)
{
    LLVMTypeRef type = value_type(kernel, index);
    json_object_del(param, "layout");
    if (has_word("image sampler", get_string(param, "kind")))
        return;
    if (declared)
        describe_debug_type(declared->type, !type, param);
    if (declared && type && !json_at(param, "layout.fields.0"))
        describe_debug_type(declared->member_type, false, param);
    if (type &&
        (!json_at(param, "layout.fields.0") ||
         (uint64_t)get_integer(param, "layout.size") != LLVMABISizeOfType(kernel->layout, type)))
        describe_ir_type(kernel, type, param);
    else if (!json_at(param, "layout.fields.0"))
        describe_pointee(kernel, param);
    name_type(param);
}

void describe_translated(struct kernel *kernel, json_t *signature)
{
    declared_list list = read_declared(kernel);
    json_t *params = json_at(signature, "params");
    JSON_EACH_ITEM (i, param, params) {
        const struct declared *declared = match(kernel, &list, i);
        const char *name = declared
                               ? declared->name
                               : format(kernel, "%s", without_prefix(get_string(param, "name")));
        json_object_del(param, "name");
        put_string(param, "name", name_is_free(params, name) ? name : format(kernel, "arg%zu", i));
        describe_one(kernel, i, declared, param);
    }
}

void type_by_accesses(const struct kernel *kernel, json_t *signature)
{
    /* Floating point first, since a compiler may move that as integers. */
    for (int pass = 0; pass < 2; pass++) {
        for (const struct ir_site *s = kernel->sites; s < kernel->sites + kernel->site_count; s++) {
            LLVMTypeRef type = LLVMTypeOf(s->stored ? s->stored : s->node->value);
            LIST_EACH (object, &s->facts.reached) {
                int index = kernel->objects[*object].facts.param;
                json_t *param = json_array_get(json_at(signature, "params"), (size_t)index);
                if (!param || json_at(param, "layout.fields.0") || s->facts.space == SPACE_IMAGE ||
                    bits_of(type) < 8 || !(pass || is_floating(type)))
                    continue;
                describe_ir_type(kernel, type, param);
                name_type(param);
            }
        }
    }
}

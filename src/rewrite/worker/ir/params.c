#include "rewrite/worker/ir/params.h"

#include <llvm-c/DebugInfo.h>
#include <string.h>

#include "launch/signature.h"

/* Where debug nodes keep their parts. The C interface has no accessors for them. */
enum {
    NAME = 2,
    FUNCTION_TYPE = 4,
    BASE = LLVM_VERSION_MAJOR >= 21 ? 5 : 3, /* of a function type, the list of its types */
    MEMBERS = BASE + 1,
    MOST_FIELDS = 512
};

static LLVMMetadataKind kind_of(LLVMValueRef type)
{
    return LLVMGetMetadataKind(LLVMValueAsMetadata(type));
}

static size_t size_of(LLVMValueRef type)
{
    return type ? LLVMDITypeGetSizeInBits(LLVMValueAsMetadata(type)) / 8 : 0;
}

/* Looks through typedefs and qualifiers, which have no size of their own. */
static LLVMValueRef bare(LLVMValueRef type)
{
    while (type && kind_of(type) == LLVMDIDerivedTypeMetadataKind && size_of(type) == 0)
        type = metadata_operand(type, BASE);
    return type;
}

static enum scalar scalar_for(LLVMValueRef type)
{
    const char *name = metadata_string(metadata_operand(type, NAME));
    size_t size = size_of(type);
    if (strcasestr(name, "float") || strstr(name, "double") || strstr(name, "half") ||
        strstr(name, "fp16"))
        return size == 2 ? SCALAR_HALF : size == 4 ? SCALAR_FLOAT : SCALAR_DOUBLE;
    enum scalar with_sign = size == 1   ? SCALAR_CHAR
                            : size == 2 ? SCALAR_SHORT
                            : size == 4 ? SCALAR_INT
                                        : SCALAR_LONG;
    return with_sign + (strstr(name, "unsigned") != NULL);
}

/* A vector of three takes the room of four, so only its subrange tells. */
static size_t elements_of(LLVMValueRef array, LLVMValueRef element)
{
    LLVMValueRef range = metadata_operand(metadata_operand(array, MEMBERS), 0);
    LLVMValueRef count = metadata_operand(range, 0);
    if ((LLVMDITypeGetFlags(LLVMValueAsMetadata(array)) & LLVMDIFlagVector) && count &&
        LLVMIsAConstantInt(count))
        return LLVMConstIntGetZExtValue(count);
    return size_of(element) ? size_of(array) / size_of(element) : 0;
}

static void add_fields(json_t *fields, LLVMValueRef type, const char *name, size_t offset);

static void add_members(json_t *fields, LLVMValueRef record, const char *name, size_t offset)
{
    LLVMValueRef members = metadata_operand(record, MEMBERS), member;
    size_t end = 0;
    for (unsigned i = 0; (member = metadata_operand(members, i)); i++) {
        if (kind_of(member) != LLVMDIDerivedTypeMetadataKind)
            continue;
        size_t at = LLVMDITypeGetOffsetInBits(LLVMValueAsMetadata(member)) / 8;
        /* A union is described by its first member. */
        if (at < end)
            continue;
        end = at + size_of(member);
        const char *own = metadata_string(metadata_operand(member, NAME));
        if (*own && !size_of(member)) /* a static member of a C++ class */
            continue;
        g_autofree char *path = g_strdup_printf("%s%s%s", name, *name && *own ? "." : "", own);
        add_fields(fields, metadata_operand(member, BASE), path, offset + at);
    }
}

static void add_run(json_t *fields, LLVMValueRef scalar, const char *name, size_t offset,
                    size_t count)
{
    json_t *field = append_object(fields);
    put_string(field, "name", name);
    put_string(field, "scalar", scalar_name(scalar_for(scalar)));
    put_integer(field, "offset", (int64_t)offset);
    put_integer(field, "count", (int64_t)count);
}

static void add_fields(json_t *fields, LLVMValueRef type, const char *name, size_t offset)
{
    type = bare(type);
    if (!type || json_array_size(fields) >= MOST_FIELDS)
        return;
    if (kind_of(type) != LLVMDICompositeTypeMetadataKind) {
        add_run(fields, type, name, offset, 1);
        return;
    }
    LLVMValueRef element = bare(metadata_operand(type, BASE));
    size_t count = element ? elements_of(type, element) : 0;
    if (!element) {
        add_members(fields, type, name, offset);
    } else if (kind_of(element) != LLVMDICompositeTypeMetadataKind) {
        add_run(fields, element, name, offset, count);
    } else {
        for (size_t i = 0; i < count && i < MOST_FIELDS; i++) {
            g_autofree char *path = g_strdup_printf("%s[%zu]", name, i);
            add_fields(fields, element, path, offset + i * size_of(element));
        }
    }
}

bool is_debug_pointer(LLVMValueRef type)
{
    return bare(type) && kind_of(bare(type)) == LLVMDIDerivedTypeMetadataKind;
}

LLVMValueRef debug_member_type(LLVMValueRef record, const char *name)
{
    LLVMValueRef members = metadata_operand(bare(record), MEMBERS), member;
    for (unsigned i = 0; (member = metadata_operand(members, i)); i++)
        if (kind_of(member) == LLVMDIDerivedTypeMetadataKind &&
            text_equal(metadata_string(metadata_operand(member, NAME)), name))
            return metadata_operand(member, BASE);
    return NULL;
}

void describe_debug_type(LLVMValueRef type, bool pointer, json_t *param)
{
    type = bare(type);
    if (pointer)
        type = bare(metadata_operand(type, BASE));
    if (!size_of(type))
        return;
    json_t *layout = put_object(param, "layout");
    put_integer(layout, "size", (int64_t)size_of(type));
    add_fields(put_list(layout, "fields"), type, "", 0);
}

static const char *arg_info(LLVMValueRef function, const char *what, unsigned index)
{
    return metadata_string(metadata_operand(function_metadata(function, what), index));
}

static void describe_param(LLVMValueRef function, unsigned index, json_t *param)
{
    static const char *const kinds[] = { "value", "global", "constant", "local" };
    LLVMTypeRef ir = LLVMTypeOf(LLVMGetParam(function, index));
    unsigned space = is_pointer(ir) ? LLVMGetPointerAddressSpace(ir) % COUNT(kinds) : IR_PRIVATE;
    const char *type = arg_info(function, "kernel_arg_type", index);
    const char *base = arg_info(function, "kernel_arg_base_type", index);
    const char *access = arg_info(function, "kernel_arg_access_qual", index);
    const char *qualifiers = arg_info(function, "kernel_arg_type_qual", index);
    bool image = !text_equal(access, "none"), sampler = text_equal(base, "sampler_t");

    put_string(param, "name", arg_info(function, "kernel_arg_name", index));
    json_put(param, "type", image ? json_text(base) : json_stringn(type, strcspn(type, "*")));
    put_string(param, "kind", image ? "image" : sampler ? "sampler" : kinds[space]);
    put_string(param, "qualifiers", image ? access : qualifiers);
    put_flag(param, "read_only", text_equal(access, "read_only") || has_word(qualifiers, "const"));
    LLVMValueRef whole = metadata_operand(function_metadata(function, "dbg"), FUNCTION_TYPE);
    if (!image && !sampler)
        describe_debug_type(metadata_operand(metadata_operand(whole, BASE), index + 1),
                            space != IR_PRIVATE, param);
}

json_t *describe_kernels(LLVMModuleRef module)
{
    json_t *kernels = json_array();
    for (LLVMValueRef f = LLVMGetFirstFunction(module); f; f = LLVMGetNextFunction(f)) {
        if (LLVMGetFunctionCallConv(f) != LLVMSPIRKERNELCallConv || LLVMIsDeclaration(f))
            continue;
        json_t *kernel = append_object(kernels);
        put_string(kernel, "name", name_of(f));
        LLVMValueRef required = function_metadata(f, "reqd_work_group_size");
        for (unsigned i = 0; i < 3; i++) {
            LLVMValueRef size = metadata_operand(required, i);
            json_array_append_new(put_list(kernel, "required_local"),
                                  json_integer(size ? LLVMConstIntGetSExtValue(size) : 0));
        }
        json_t *params = put_list(kernel, "params");
        for (unsigned i = 0; i < LLVMCountParams(f); i++)
            describe_param(f, i, append_object(params));
    }
    return kernels;
}

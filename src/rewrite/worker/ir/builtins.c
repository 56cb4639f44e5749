#include "rewrite/worker/ir/builtins.h"

#include <ctype.h>
#include <stdlib.h>
#include <string.h>

#include "rewrite/worker/ir/split.h"

struct demangler {
    struct kernel *kernel;
    const char *at;
    struct mangled_type seen[32]; /* what S_, S0_, ... stand for */
    size_t seen_count;
};

/* A name preceded by its length. */
static const char *read_name(struct demangler *reader)
{
    char *start;
    size_t length = strtoul(reader->at, &start, 10);
    length = strnlen(start, length);
    reader->at = start + length;
    return format(reader->kernel, "%.*s", (int)length, start);
}

static bool skip(struct demangler *reader, const char *prefix)
{
    bool found = g_str_has_prefix(reader->at, prefix);
    reader->at += found ? strlen(prefix) : 0;
    return found;
}

static struct mangled_type remember(struct demangler *reader, struct mangled_type type)
{
    if (reader->seen_count < COUNT(reader->seen))
        reader->seen[reader->seen_count++] = type;
    return type;
}

static size_t read_number(struct demangler *reader, int base)
{
    char *end;
    size_t number = strtoul(reader->at, &end, base);
    reader->at = end;
    skip(reader, "_");
    return number;
}

static struct mangled_type read_type(struct demangler *reader)
{
    static const char *const scalars[][2] = {
        { "b", "bool" },  { "c", "char" },   { "a", "char" },  { "h", "uchar" },
        { "s", "short" }, { "t", "ushort" }, { "i", "int" },   { "j", "uint" },
        { "l", "long" },  { "m", "ulong" },  { "Dh", "half" }, { "DF16_", "half" },
        { "f", "float" }, { "d", "double" }, { "v", "void" },
    };
    struct mangled_type type = { .lanes = 1 };
    for (size_t i = 0; i < COUNT(scalars); i++)
        if (skip(reader, scalars[i][0]))
            return (struct mangled_type){ .scalar = scalars[i][1], .lanes = 1 };
    if (skip(reader, "S")) {
        size_t index = skip(reader, "_") ? 0 : read_number(reader, 36) + 1;
        return index < reader->seen_count ? reader->seen[index] : type;
    }
    if (isdigit((unsigned char)*reader->at)) {
        type.scalar = read_name(reader);
    } else if (skip(reader, "Dv")) {
        unsigned lanes = (unsigned)read_number(reader, 10);
        type = read_type(reader);
        type.lanes = lanes;
    } else if (skip(reader, "P")) {
        type = read_type(reader);
        type.pointer = true;
    } else if (skip(reader, "U7_Atomic")) {
        type = read_type(reader);
        type.atomic = true;
    } else if (*reader->at && strchr("UrVK", *reader->at)) {
        if (skip(reader, "U"))
            read_name(reader);
        skip(reader, "r");
        bool is_volatile = skip(reader, "V"), constant = skip(reader, "K");
        type = read_type(reader);
        type.is_volatile = is_volatile;
        type.constant = constant;
    }
    return remember(reader, type);
}

static const char *symbol_of(LLVMValueRef call)
{
    LLVMValueRef called = LLVMGetCalledValue(call);
    return LLVMIsAFunction(called) ? name_of(called) : "";
}

const char *callee_of(struct kernel *kernel, LLVMValueRef call)
{
    struct demangler reader = { .kernel = kernel, .at = symbol_of(call) };
    if (skip(&reader, "_Z"))
        return read_name(&reader);
    const char *end = strchr(reader.at, '.');
    while (end && !(end[1] && strchr("ifvp", end[1]) && isdigit((unsigned char)end[2])))
        end = strchr(end + 1, '.');
    return end ? format(kernel, "%.*s", (int)(end - reader.at), reader.at) : reader.at;
}

struct mangled_type param_type_of(struct kernel *kernel, LLVMValueRef call, int index)
{
    struct demangler reader = { .kernel = kernel, .at = symbol_of(call) };
    struct mangled_type type = { 0 };
    if (!skip(&reader, "_Z"))
        return type;
    read_name(&reader);
    for (int i = 0; i <= index; i++)
        type = read_type(&reader);
    return type;
}

bool is_barrier(const char *callee)
{
    return has_word("barrier work_group_barrier sub_group_barrier", callee);
}

bool is_fence(const char *callee)
{
    return has_word("mem_fence read_mem_fence write_mem_fence atomic_work_item_fence", callee);
}

bool is_atomic(const char *callee)
{
    return (g_str_has_prefix(callee, "atomic_") || g_str_has_prefix(callee, "atom_")) &&
           !is_fence(callee);
}

bool has_out_pointer(const char *callee)
{
    return has_word("sincos fract modf frexp remquo lgamma_r", callee);
}

bool is_pointer_cast(const char *callee)
{
    return has_word("__to_global __to_local __to_private", callee) ||
           g_str_has_prefix(callee, NARROW);
}

/* A module is a header and then instructions, each of which starts with its length in words and its
 * opcode. Specialisation constants are written into it here, so that the translator and the driver
 * cannot see different ones. */
#include "launch/spirv.h"

#include <string.h>

#include "base/file.h"
#include "base/text.h"
#include "launch/argument.h"
#include "launch/refusal.h"

enum { MAGIC = 0x07230203, HEADER_WORDS = 5, MODULE_LIMIT = 64 << 20 };

/* From the specification. */
enum {
    OP_MEMORY_MODEL = 14,
    OP_ENTRY_POINT = 15,
    OP_TYPE_INT = 21,
    OP_TYPE_FLOAT = 22,
    OP_SPEC_TRUE = 48,
    OP_SPEC_FALSE = 49,
    OP_SPEC_CONSTANT = 50,
    OP_FUNCTION = 54,
    OP_FUNCTION_END = 56,
    OP_DECORATE = 71,
    DECORATION_SPEC_ID = 1,
    MODEL_OPENCL = 2,
};

struct module {
    const char *path;
    uint32_t *words, *end;
};

#define EACH_INSTRUCTION(at, module)                                                               \
    for (uint32_t * (at) = (module)->words + HEADER_WORDS; (at) < (module)->end;                   \
         (at) += length_of(at))

static uint32_t length_of(const uint32_t *instruction)
{
    return *instruction >> 16;
}

static bool is_op(const uint32_t *instruction, uint32_t opcode, uint32_t least_words)
{
    return (*instruction & 0xffff) == opcode && length_of(instruction) >= least_words;
}

/* The instruction of that kind which has `id` for its word number `word`, or NULL. */
static uint32_t *find(const struct module *module, uint32_t opcode, uint32_t word, uint32_t id)
{
    EACH_INSTRUCTION (at, module)
        if (is_op(at, opcode, 3) && at[word] == id)
            return at;
    return NULL;
}

bool launch_is_spirv(const clroof_launch *launch)
{
    const char *dot = strrchr(get_string(launch->contents, "source"), '.');
    return dot && g_ascii_strcasecmp(dot, ".spv") == 0;
}

static bool check_header(const struct module *module, size_t size, clroof_error *error)
{
    uint32_t magic = size >= sizeof magic ? module->words[0] : 0;
    if (magic == GUINT32_SWAP_LE_BE(MAGIC))
        return refuse(error, "%s is SPIR-V in the other byte order; `spirv-opt` rewrites it",
                      module->path);
    if (magic != MAGIC)
        return refuse(error, "%s is not binary SPIR-V: it %s", module->path,
                      size ? "lacks the magic number" : "is empty");
    return (size % sizeof magic == 0 && size > HEADER_WORDS * sizeof magic) ||
           refuse(error, "%s is damaged SPIR-V: it is cut short at %zu bytes", module->path, size);
}

static bool check_lengths(const struct module *module, clroof_error *error)
{
    bool in_function = false;
    EACH_INSTRUCTION (at, module) {
        if (length_of(at) == 0 || length_of(at) > (size_t)(module->end - at))
            return refuse(error, "%s is damaged SPIR-V: the instruction at byte %zu %s",
                          module->path, (size_t)(at - module->words) * sizeof *at,
                          length_of(at) ? "runs past the file's end" : "has no length");
        in_function = is_op(at, OP_FUNCTION, 1) || (in_function && !is_op(at, OP_FUNCTION_END, 1));
    }
    return !in_function ||
           refuse(error, "%s is damaged SPIR-V: it ends inside a function", module->path);
}

static bool check_kernels(const struct module *module, clroof_error *error)
{
    bool any = false;
    EACH_INSTRUCTION (at, module) {
        if (is_op(at, OP_MEMORY_MODEL, 3) && at[2] != MODEL_OPENCL)
            return refuse(error,
                          "%s is a shader for Vulkan or OpenGL; clroof takes the SPIR-V of OpenCL "
                          "and SYCL kernels",
                          module->path);
        if (is_op(at, OP_ENTRY_POINT, 3) && !find(module, OP_FUNCTION, 2, at[2]))
            return refuse(error, "%s is damaged SPIR-V: a kernel that it lists has no code",
                          module->path);
        any = any || is_op(at, OP_ENTRY_POINT, 3);
    }
    return any || refuse(error, "%s has no kernel: it is a library, or is cut short", module->path);
}

/* SPIR-V's integers have no sign, so the number decides. */
static enum scalar scalar_of_constant(const struct module *module, const uint32_t *constant,
                                      bool negative)
{
    const uint32_t *real = find(module, OP_TYPE_FLOAT, 1, constant[1]);
    const uint32_t *whole = find(module, OP_TYPE_INT, 1, constant[1]);
    if (real)
        return real[2] == 16 ? SCALAR_HALF : real[2] == 32 ? SCALAR_FLOAT : SCALAR_DOUBLE;
    uint32_t bits = whole ? whole[2] : 8;
    return !negative + (bits == 8    ? SCALAR_CHAR
                        : bits == 16 ? SCALAR_SHORT
                        : bits == 32 ? SCALAR_INT
                                     : SCALAR_LONG);
}

/* A constant takes the spellings of a scalar argument. */
static bool set_constant(const struct module *module, uint32_t *constant, const json_t *given,
                         struct scope *scope)
{
    struct number number = number_integer(0);
    if (!g_str_has_prefix(get_string(given, ""), "hex:") && !scope_number(scope, given, &number))
        return false;
    enum scalar scalar = scalar_of_constant(module, constant, number_value(number) < 0);
    struct param param = { "", scalar_name(scalar), PARAM_VALUE,
                           .layout = layout_of((struct field){ "", scalar, 0, 1 }, scope->arena) };
    struct plan_arg arg = { &param, .same_as = -1 };
    if (!value_read(&arg, scope, given))
        return false;
    uint64_t bits = 0;
    memcpy(&bits, arg.value, arg.bytes);
    if (is_op(constant, OP_SPEC_CONSTANT, 4))
        memcpy(constant + 3, &bits, MIN(sizeof bits, (length_of(constant) - 3) * sizeof *constant));
    else
        *constant = length_of(constant) << 16 | (bits ? OP_SPEC_TRUE : OP_SPEC_FALSE);
    return true;
}

static bool specialise(const struct module *module, const char *name, const json_t *given,
                       struct scope *scope)
{
    guint64 id;
    if (!g_ascii_string_to_unsigned(name, 10, 0, UINT32_MAX, &id, NULL))
        return refuse(scope->error, "it must be the number of a SpecId");
    g_autoptr(GString) known = g_string_new(NULL);
    bool found = false;
    EACH_INSTRUCTION (at, module) {
        if (!is_op(at, OP_DECORATE, 4) || at[2] != DECORATION_SPEC_ID)
            continue;
        g_string_append_printf(known, " %u", at[3]);
        for (uint32_t opcode = OP_SPEC_TRUE; at[3] == id && opcode <= OP_SPEC_CONSTANT; opcode++) {
            uint32_t *constant = find(module, opcode, 2, at[1]);
            if (constant && !set_constant(module, constant, given, scope))
                return false;
            found = found || constant;
        }
    }
    /* A capture has those of every module that the program was linked from, as bytes. */
    return found || g_str_has_prefix(get_string(given, ""), "hex:") ||
           refuse(scope->error, "%s has no such SpecId; it has%.200s", module->path,
                  known->len ? known->str : " none");
}

static void list_pointer(struct program *program, const char *name, const json_t *given,
                         struct scope *scope)
{
    const json_t *plain;
    json_auto_t *spec = spec_of(given, &plain);
    uint64_t offset = 0;
    /* A struct may have a member of that name, which the rewriter then passes over. */
    if (json_at(spec, "offset") && !scope_size(scope, json_at(spec, "offset"), 0, &offset))
        offset = 0;
    if (offset || strchr(name, '+'))
        LIST_ADD(&program->arena, &program->spirv->pointers,
                 { arena_string(&program->arena, name), offset });
}

static bool apply_launch(struct program *program, const struct module *module, struct scope *scope)
{
    JSON_EACH_PAIR (name, given, json_at(scope->contents, "constants"))
        if (!within(specialise(module, name, given, scope), "constant", name, scope->error))
            return false;
    JSON_EACH_PAIR (name, given, json_at(scope->contents, "args"))
        list_pointer(program, name, given, scope);
    return true;
}

bool spirv_load(struct program *program, const clroof_launch *launch, clroof_error *error)
{
    struct arena *arena = &program->arena;
    const char *path = arena_string(arena, get_string(launch->contents, "source"));
    size_t size;
    g_autofree void *bytes = file_read(path, MODULE_LIMIT, &size, error);
    if (!bytes)
        return false;
    struct module module = { path, bytes, (uint32_t *)bytes + size / sizeof(uint32_t) };
    if (!check_header(&module, size, error) || !check_lengths(&module, error) ||
        !check_kernels(&module, error))
        return false;
    program->files =
        arena_copy(arena, &(struct source_file){ path, "" }, 1, sizeof *program->files);
    program->file_count = 1;
    program->spirv = arena_array(arena, 1, sizeof *program->spirv);
    struct scope scope;
    bool applied =
        scope_open(&scope, launch, NULL, arena, error) && apply_launch(program, &module, &scope);
    scope_close(&scope);
    program->spirv->base64 = arena_keep(arena, g_base64_encode(bytes, size));
    return applied;
}

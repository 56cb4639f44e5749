#include "rewrite/worker/variants/subnormal.h"

#include "rewrite/worker/emit/types.h"

static size_t line_count(const struct emitter *e)
{
    return json_array_size(json_at(e->variant->state, "lines"));
}

/* line_count() if it is not asked for. */
static size_t line_of(const struct emitter *e, struct place place)
{
    size_t i;
    const json_t *line;
    json_array_foreach (json_at(e->variant->state, "lines"), i, line)
        if (get_integer(line, "line") == place.line &&
            text_equal(get_string(line, "file"), place.file))
            break;
    return i;
}

static bool multiplies(const struct node *node)
{
    LLVMOpcode opcode = opcode_of(node->value);
    return (opcode == LLVMFMul || opcode == LLVMFDiv ||
            (*node->callee && has_word("llvm.fmuladd llvm.fma fma mad", node->callee))) &&
           bits_of(LLVMTypeOf(node->value)) >= 32;
}

/* By its bits, since a comparison of such numbers may be slow too. */
static const char *is_subnormal(struct emitter *e, LLVMValueRef value)
{
    const char *lane =
        lanes_of(LLVMTypeOf(value)) > 1 ? lane_name(e, value, 0) : operand_name(e, value);
    return format(e->kernel,
                  bits_of(LLVMTypeOf(value)) == 32 ? "((as_uint(%s) << 1) - 1 < (1U << 24) - 1)"
                                                   : "((as_ulong(%s) << 1) - 1 < (1UL << 53) - 1)",
                  lane);
}

const char *meets_subnormal(struct emitter *e, const struct node *node)
{
    return multiplies(node) ? format(e->kernel, "(%s | %s | %s)", is_subnormal(e, node->value),
                                     is_subnormal(e, LLVMGetOperand(node->value, 0)),
                                     is_subnormal(e, LLVMGetOperand(node->value, 1)))
                            : NULL;
}

/* The first lane of a vector stands for all. */
static bool watch(struct emitter *e, const struct node *node)
{
    size_t line = line_of(e, node->place);
    if (text_equal(node->callee, "printf")) {
        emit_assign(e, node, "0");
        return true;
    }
    if (!multiplies(node) || line == line_count(e))
        return false;
    emit_instruction(e, node);
    emit_line(e, "tiny%zu += %u * %s;", line, lanes_of(LLVMTypeOf(node->value)),
              meets_subnormal(e, node));
    return true;
}

static void prologue(struct emitter *e)
{
    for (size_t i = 0; i < line_count(e); i++)
        emit_declaration(e, "uint tiny%zu = 0;", i);
}

static void epilogue(struct emitter *e)
{
    for (size_t i = 0; i < line_count(e); i++)
        emit_line(e,
                  "if (tiny%zu) atomic_add(clroof_tiny + clroof_group_id() %% %d * %zu + %zu, "
                  "tiny%zu);",
                  i, (int)get_integer(e->variant->state, "shards"), line_count(e), i, i);
}

void write_subnormal(struct kernel *kernel, const json_t *request, json_t *reply)
{
    struct variant variant = { .params = "global uint *clroof_tiny",
                               .state = (void *)request,
                               .prologue = prologue,
                               .instruction = watch,
                               .epilogue = epilogue };
    emit_kernel(kernel, &variant, reply);
}

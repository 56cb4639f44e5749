/* The frame of a variant: variables, blocks and branches. A phi is a pair of variables, one set on
 * the way in and one read from it at the block's start, so that phis cannot disturb each other. */
#include "rewrite/worker/emit/emit.h"

#include "base/embedded.h"
#include "rewrite/worker/emit/accesses.h"
#include "rewrite/worker/emit/apart.h"
#include "rewrite/worker/emit/arithmetic.h"
#include "rewrite/worker/emit/arrays.h"
#include "rewrite/worker/emit/calls.h"
#include "rewrite/worker/emit/header.h"
#include "rewrite/worker/emit/joins.h"
#include "rewrite/worker/emit/types.h"
#include "rewrite/worker/ir/flow.h"

PRINTF_LIKE(2, 0)
static void add_line(GString *text, const char *pattern, va_list list)
{
    g_string_append(text, "    ");
    g_string_append_vprintf(text, pattern, list);
    g_string_append(text, "\n");
}

void emit_line(struct emitter *e, const char *pattern, ...)
{
    va_list list;
    va_start(list, pattern);
    add_line(e->body, pattern, list);
    va_end(list);
}

void emit_declaration(struct emitter *e, const char *pattern, ...)
{
    va_list list;
    va_start(list, pattern);
    add_line(e->declarations, pattern, list);
    va_end(list);
}

bool has_value(const struct node *node)
{
    return LLVMGetTypeKind(LLVMTypeOf(node->value)) != LLVMVoidTypeKind && !node->opaque &&
           !LLVMIsAAllocaInst(node->value);
}

static bool is_kept(const struct emitter *e, const struct node *node)
{
    return !e->variant->kept || e->variant->kept[node->id];
}

void emit_assign(struct emitter *e, const struct node *node, const char *expression)
{
    if (!has_value(node)) {
        emit_line(e, "%s; /* line %d */", expression, node->place.line);
        return;
    }
    emit_line(e, "v%d = %s; /* line %d */", node->id, expression, node->place.line);
    if (object_varies(e, node))
        emit_line(e, "in%d = %s;", node->id, object_expression(e, node));
}

void emit_instruction(struct emitter *e, const struct node *node)
{
    if (node->site >= 0)
        emit_access(e, &e->kernel->sites[node->site], NULL, NULL);
    else if (node->opaque || LLVMIsAAllocaInst(node->value))
        return;
    else if (LLVMIsACallInst(node->value))
        emit_assign(e, node, call_for(e, node, NULL, NULL));
    else
        emit_assign(e, node, expression_for(e, node->value));
}

static void declare_value(struct emitter *e, const struct node *node)
{
    const char *type = type_name(e, LLVMTypeOf(node->value));
    bool phi = LLVMIsAPHINode(node->value);
    if (!(e->variant->declare && e->variant->declare(e, node)))
        emit_declaration(e, "%s v%d;", type, node->id);
    if (phi)
        emit_declaration(e, "%s%s next_v%d;", hides_flag(e, node) ? "volatile " : "", type,
                         node->id);
    if (object_varies(e, node))
        emit_declaration(e, "int in%d, next_in%d;", node->id, node->id);
}

/* Whether a block heads a loop that is written as a statement. Only a statement can carry a hint:
 * the user's, or the one with which a driver such as PoCL keeps the source's loops rolled. */
static bool heads_statement(const struct kernel *kernel, int block)
{
    return kernel->blocks[block].unroll ||
           (kernel->plain && kernel->blocks[block].facts.loop == block);
}

static bool carries_float(const struct kernel *kernel, int header)
{
    for (const struct node *phi = &kernel->nodes[kernel->blocks[header].first_node];
         LLVMIsAPHINode(phi->value); phi++)
        if (is_floating(LLVMTypeOf(phi->value)))
            return true;
    return false;
}

static void emit_edge(struct emitter *e, int from, int to)
{
    const struct kernel *k = e->kernel;
    for (const struct node *phi = &k->nodes[k->blocks[to].first_node]; LLVMIsAPHINode(phi->value);
         phi++) {
        unsigned i = 0;
        while (LLVMGetIncomingBlock(phi->value, i) != k->blocks[from].value)
            i++;
        LLVMValueRef incoming = LLVMGetIncomingValue(phi->value, i);
        if (is_kept(e, phi))
            emit_line(e, "    next_v%d = %s;", phi->id, operand_name(e, incoming));
        if (is_kept(e, phi) && object_varies(e, phi))
            emit_line(e, "    next_in%d = %s;", phi->id, object_number(e, incoming));
    }
    if (e->variant->edge)
        e->variant->edge(e, from, to);
    bool again = heads_statement(k, to) && in_loop(k, from, to);
    int barrier = gathered_at(e, from, to);
    if (barrier >= 0)
        emit_line(e, "    goto join%d_%d;", to, barrier);
    else
        emit_line(e, "    goto %s%d;", again ? "again" : "block", to);
}

static LLVMValueRef case_value(LLVMValueRef instruction, unsigned successor)
{
#if LLVM_VERSION_MAJOR >= 22
    return LLVMGetSwitchCaseValue(instruction, successor);
#else
    return LLVMGetOperand(instruction, 2 * successor);
#endif
}

static void emit_branch(struct emitter *e, const struct node *node)
{
    const struct block *facts = &e->kernel->blocks[node->block].facts;
    if (facts->successors.count == 0) {
        emit_line(e, "goto end;");
    } else if (LLVMIsASwitchInst(node->value)) {
        emit_line(e, "switch (%s) {", operand_name(e, LLVMGetOperand(node->value, 0)));
        for (unsigned i = 0; i < facts->successors.count; i++) {
            if (i == 0)
                emit_line(e, "default:");
            else
                emit_line(e, "case %s:", operand_name(e, case_value(node->value, i)));
            emit_edge(e, node->block, facts->successors.items[i]);
        }
        emit_line(e, "}");
    } else if (facts->successors.count == 2) {
        emit_line(e, "if (%s) {", operand_name(e, LLVMGetCondition(node->value)));
        emit_edge(e, node->block, facts->successors.items[0]);
        emit_line(e, "} else {");
        emit_edge(e, node->block, facts->successors.items[1]);
        emit_line(e, "}");
    } else {
        emit_edge(e, node->block, facts->successors.items[0]);
    }
}

static void emit_block(struct emitter *e, int number)
{
    const struct variant *variant = e->variant;
    const struct ir_block *block = &e->kernel->blocks[number];
    const struct node *node = &e->kernel->nodes[block->first_node];
    for (; LLVMIsAPHINode(node->value); node++) {
        if (is_kept(e, node))
            emit_line(e, "v%d = next_v%d;", node->id, node->id);
        if (is_kept(e, node) && object_varies(e, node))
            emit_line(e, "in%d = next_in%d;", node->id, node->id);
    }
    if (variant->block)
        variant->block(e, number);
    for (; node->id < block->end_node - 1; node++)
        if (!(variant->instruction && variant->instruction(e, node)) && is_kept(e, node))
            emit_instruction(e, node);
    if (variant->branch)
        variant->branch(e, node);
    emit_branch(e, node);
}

/* The blocks of one loop, or of the kernel for -1. Each loop's blocks stay together, so that they
 * can stand inside a loop statement. */
static void emit_region(struct emitter *e, int header)
{
    const struct kernel *k = e->kernel;
    for (int i = 0; i < k->block_count; i++) {
        const struct ir_block *block = &k->blocks[i];
        if (block->facts.loop == i && i != header && block->facts.outer_loop == header)
            emit_region(e, i);
        if (block->facts.loop != header)
            continue;
        emit_joins(e, i);
        g_string_append_printf(e->body, "block%d:;\n", i);
        if (block->unroll > 0)
            g_string_append_printf(e->body, "#pragma unroll %d\n", block->unroll);
        else if (block->unroll < 0)
            g_string_append(e->body, "#pragma unroll\n");
        if (heads_statement(k, i) && e->variant->ordered_sums && carries_float(k, i))
            g_string_append(e->body, "#pragma clang loop vectorize(disable)\n");
        if (heads_statement(k, i))
            emit_line(e, "for (;;) {");
        emit_block(e, i);
    }
    if (header >= 0 && heads_statement(k, header))
        g_string_append_printf(e->body, "again%d:;\n    }\n", header);
}

void emit_kernel(struct kernel *kernel, const struct variant *variant, json_t *reply)
{
    struct emitter e = { kernel, variant, g_string_new(NULL), g_string_new(NULL),
                         g_string_new(NULL) };
    const char *header = kernel_header(&e);
    if (kernel->apart)
        header = header_apart(kernel, header);
    if (!variant->numbered_pointers)
        declare_objects(&e);
    if (variant->names_objects || kernel->split)
        emit_declaration(&e, "ulong clroof_gap; int clroof_found;");
    if (variant->prologue)
        variant->prologue(&e);
    if (!variant->no_body) {
        for (int i = kernel->blocks[0].first_node; i < kernel->node_count; i++)
            if (has_value(&kernel->nodes[i]))
                declare_value(&e, &kernel->nodes[i]);
        emit_region(&e, -1);
        g_string_append(e.body, "end:;\n");
    }
    if (variant->epilogue)
        variant->epilogue(&e);
    put_string(reply, "source",
               format(kernel, "%s\n%s%s\n%s%s\n%s\n{\n%s\n%s}\n",
                      embedded_text("variants/common.cl"),
                      kernel->contract_off ? "#pragma OPENCL FP_CONTRACT OFF\n" : "",
                      variant->support ? variant->support : "",
                      kernel->sliced ? embedded_text("variants/slices.cl") : "",
                      keep_text(kernel, e.globals), header, keep_text(kernel, e.declarations),
                      keep_text(kernel, e.body)));
}

void write_control(struct kernel *kernel, const json_t *request, json_t *reply)
{
    struct variant variant = { .loud_undefined = get_flag(request, "loud_undefined") };
    emit_kernel(kernel, &variant, reply);
}

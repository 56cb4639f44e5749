#include "rewrite/worker/ir/nodes.h"

#include <stdlib.h>
#include <string.h>

#include "rewrite/worker/ir/builtins.h"

struct node *node_of(const struct kernel *kernel, LLVMValueRef value)
{
    return g_hash_table_lookup(kernel->by_value, value);
}

struct place place_of(struct kernel *kernel, LLVMValueRef value)
{
    unsigned length = 0;
    const char *file = LLVMGetDebugLocFilename(value, &length);
    return (struct place){ format(kernel, "%.*s", (int)length, length ? file : ""),
                           (int)LLVMGetDebugLocLine(value),
                           LLVMIsAInstruction(value) ? (int)LLVMGetDebugLocColumn(value) : 0 };
}

static struct node *add_node(struct kernel *kernel, LLVMValueRef value, int block)
{
    struct node *node = &kernel->nodes[kernel->node_count];
    *node = (struct node){ value, kernel->node_count++, block, -1, "" };
    g_hash_table_insert(kernel->by_value, value, node);
    return node;
}

static void add_block(struct kernel *kernel, int number)
{
    struct ir_block *block = &kernel->blocks[number];
    block->first_node = kernel->node_count;
    for (LLVMValueRef v = LLVMGetFirstInstruction(block->value); v; v = LLVMGetNextInstruction(v)) {
        struct node *node = add_node(kernel, v, number);
        node->place = place_of(kernel, v);
        if (LLVMIsACallInst(v))
            node->callee = callee_of(kernel, v);
        node->opaque = text_equal(node->callee, "__translate_sampler_initializer");
    }
    block->end_node = kernel->node_count;
}

/* Moving code out of a loop wipes its line. What it feeds, or what feeds it, is the next best. */
static void borrow_places(struct kernel *kernel)
{
    for (int i = kernel->node_count; i-- > kernel->blocks[0].first_node;) {
        struct node *node = &kernel->nodes[i];
        LLVMUseRef use = LLVMGetFirstUse(node->value);
        for (; use && !node->place.line; use = LLVMGetNextUse(use))
            if (node_of(kernel, LLVMGetUser(use)))
                node->place = node_of(kernel, LLVMGetUser(use))->place;
    }
    struct place last = kernel->place;
    for (int i = 0; i < kernel->node_count; i++) {
        struct node *node = &kernel->nodes[i];
        for (int o = operand_count(node->value); o-- > 0 && !node->place.line;) {
            const struct node *operand = node_of(kernel, LLVMGetOperand(node->value, (unsigned)o));
            if (operand && operand->block >= 0)
                node->place = operand->place;
        }
        last = node->place = node->place.line ? node->place : last;
    }
}

/* Before LLVM 18 the C interface shows these flags only in print. */
static void find_no_wrap(struct kernel *kernel)
{
    for (int i = 0; i < kernel->node_count; i++) {
        const char *name = format(kernel, "clroof%d", i);
        if (LLVMIsABinaryOperator(kernel->nodes[i].value))
            LLVMSetValueName2(kernel->nodes[i].value, name, strlen(name));
    }
    char *listing = LLVMPrintValueToString(kernel->function);
    for (char *at = listing; (at = strstr(at, "\n  %clroof"));) {
        long id = strtol(at + strlen("\n  %clroof"), &at, 10);
        if (id >= 0 && id < kernel->node_count && memmem(at, strcspn(at, ","), " nsw ", 5))
            kernel->nodes[id].no_wrap = true;
    }
    LLVMDisposeMessage(listing);
}

void index_nodes(struct kernel *kernel)
{
    size_t most = LLVMCountParams(kernel->function);
    for (LLVMValueRef v = LLVMGetFirstGlobal(kernel->module); v; v = LLVMGetNextGlobal(v))
        most++;
    FOR_EACH_INSTRUCTION (value, kernel->function)
        most++;
    kernel->nodes = allocate(kernel, most, sizeof *kernel->nodes);
    g_clear_pointer(&kernel->by_value, g_hash_table_destroy);
    kernel->by_value = g_hash_table_new(NULL, NULL);
    kernel->place = place_of(kernel, kernel->function);

    /* Parameters come first, so that a parameter's node has its number. */
    for (unsigned i = 0; i < LLVMCountParams(kernel->function); i++)
        add_node(kernel, LLVMGetParam(kernel->function, i), -1)->opaque =
            has_word("image sampler", get_string(param_of(kernel, (int)i), "kind"));
    for (LLVMValueRef v = LLVMGetFirstGlobal(kernel->module); v; v = LLVMGetNextGlobal(v))
        if (LLVMGetFirstUse(v))
            add_node(kernel, v, -1);
    for (int i = 0; i < kernel->block_count; i++)
        add_block(kernel, i);
    borrow_places(kernel);
    find_no_wrap(kernel);
}

const json_t *param_of(const struct kernel *kernel, int index)
{
    return json_array_get(json_at(kernel->signature, "params"), (size_t)index);
}

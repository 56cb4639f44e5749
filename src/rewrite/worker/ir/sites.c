#include "rewrite/worker/ir/sites.h"

#include <string.h>

#include "rewrite/count_layout.h"
#include "rewrite/worker/ir/block_io.h"
#include "rewrite/worker/ir/builtins.h"
#include "rewrite/worker/ir/objects.h"

static LLVMValueRef last_argument(LLVMValueRef call)
{
    return LLVMGetOperand(call, LLVMGetNumArgOperands(call) - 1);
}

static unsigned pointee_bytes(struct mangled_type type)
{
    return (has_word("long ulong double", type.scalar ? type.scalar : "") ? 8
            : text_equal(type.scalar, "half")                             ? 2
                                                                          : 4) *
           type.lanes;
}

static void read_call(struct kernel *kernel, const struct node *node, struct ir_site *site)
{
    LLVMValueRef call = node->value;
    const char *callee = node->callee;
    struct site *facts = &site->facts;
    if (g_str_has_prefix(callee, "read_image") || g_str_has_prefix(callee, "write_image")) {
        site->pointer = LLVMGetOperand(call, 0);
        site->stored = callee[0] == 'w' ? last_argument(call) : NULL;
        facts->alignment = facts->bytes = 16;
        facts->by_pixel = true;
    } else if (is_block_access(callee)) {
        site->pointer = LLVMGetOperand(call, 0);
        site->stored = strstr(callee, "_write") ? last_argument(call) : NULL;
        LLVMTypeRef type = LLVMTypeOf(site->stored ? site->stored : call);
        facts->alignment = bits_of(type) / 8;
        facts->bytes = facts->alignment * lanes_of(type);
    } else if (g_str_has_prefix(callee, "vload") || g_str_has_prefix(callee, "vstore")) {
        site->pointer = last_argument(call);
        site->stored = callee[1] == 's' ? LLVMGetOperand(call, 0) : NULL;
        facts->alignment = 2;
        facts->bytes = 2 * lanes_of(LLVMTypeOf(site->stored ? site->stored : call));
    } else if (is_atomic(callee)) {
        site->pointer = LLVMGetOperand(call, 0);
        facts->kind = ACCESS_ATOMIC;
        facts->answers = LLVMGetFirstUse(call) != NULL;
        facts->swaps = strstr(callee, "xchg") || strstr(callee, "exchange");
        facts->alignment = facts->bytes = pointee_bytes(param_type_of(kernel, call, 0));
    } else if (has_out_pointer(callee)) {
        site->pointer = last_argument(call);
        facts->kind = ACCESS_STORE;
        facts->bytes = pointee_bytes(param_type_of(kernel, call, operand_count(call) - 1));
        facts->alignment = facts->bytes & -facts->bytes;
    }
}

static LLVMTypeRef read_plain(struct kernel *kernel, LLVMValueRef access, struct ir_site *site)
{
    bool store = LLVMIsAStoreInst(access);
    site->pointer = LLVMGetOperand(access, store);
    site->stored = store ? LLVMGetOperand(access, 0) : NULL;
    LLVMTypeRef type = LLVMTypeOf(store ? site->stored : access);
    site->facts.bytes = (unsigned)LLVMStoreSizeOfType(kernel->layout, type);
    site->facts.alignment = LLVMGetAlignment(access);
    return scalar_of(type);
}

static bool is_indexed(LLVMValueRef pointer)
{
    LLVMOpcode opcode = opcode_of(pointer);
    if (opcode != LLVMGetElementPtr && opcode != LLVMAddrSpaceCast && opcode != LLVMBitCast)
        return opcode != 0 && opcode != LLVMAlloca;
    for (int i = 1; i < operand_count(pointer); i++)
        if (!LLVMIsAConstantInt(LLVMGetOperand(pointer, (unsigned)i)))
            return true;
    return is_indexed(LLVMGetOperand(pointer, 0));
}

/* `scalar` is NULL for a built-in, whose way of accessing is the vendor's. */
static void attach_objects(struct kernel *kernel, struct ir_site *site, LLVMTypeRef scalar)
{
    struct site *facts = &site->facts;
    for (int i = 0; i < kernel->object_count; i++) {
        struct ir_object *object = &kernel->objects[i];
        if (!reaches(kernel, site->pointer, i))
            continue;
        LIST_ADD(&kernel->arena, &facts->reached, (uint64_t)i);
        site->spaces |= 1U << object->facts.space;
        facts->space = object->facts.space;
        object->facts.read |= facts->kind != ACCESS_STORE;
        object->facts.written |= facts->kind != ACCESS_LOAD;
        object->punned |= !scalar || (object->scalar_used && object->scalar_used != scalar);
        object->scalar_used = scalar;
    }
    if (!site->spaces)
        facts->space = space_of(site->pointer);
    facts->object = sole_object(kernel, site->pointer);
}

void index_sites(struct kernel *kernel)
{
    kernel->sites = allocate(kernel, (size_t)kernel->node_count, sizeof *kernel->sites);
    unsigned sizes = 16;
    for (struct node *node = kernel->nodes; node < kernel->nodes + kernel->node_count; node++) {
        struct ir_site site = { .facts = { node->block, ACCESS_LOAD, .place = node->place },
                                .node = node };
        LLVMTypeRef scalar = NULL;
        if (LLVMIsALoadInst(node->value) || LLVMIsAStoreInst(node->value))
            scalar = read_plain(kernel, node->value, &site);
        else if (operand_count(node->value) > 0)
            read_call(kernel, node, &site);
        if (!site.pointer)
            continue;
        if (site.stored)
            site.facts.kind = ACCESS_STORE;
        site.indexed = is_indexed(site.pointer);
        attach_objects(kernel, &site, scalar);
        if (site.facts.space == SPACE_GLOBAL || site.facts.space == SPACE_CONSTANT)
            sizes |= site.facts.bytes | site.facts.alignment;
        node->site = kernel->site_count++;
        kernel->sites[node->site] = site;
    }
    /* One granule for all buffers, since two arguments may share a buffer. */
    for (int i = 0; i < kernel->object_count; i++)
        kernel->objects[i].facts.granule =
            has_marks(&kernel->objects[i].facts) ? sizes & -sizes : 1;
}

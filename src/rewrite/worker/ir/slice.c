#include "rewrite/worker/ir/slice.h"

#include <string.h>

#include "rewrite/worker/ir/builtins.h"
#include "rewrite/worker/ir/objects.h"

struct slicer {
    struct kernel *kernel;
    bool *needed, *object_needed;
    int *pending;
    int pending_count;
};

static struct slicer slicer_for(struct kernel *kernel)
{
    return (struct slicer){ kernel, allocate(kernel, (size_t)kernel->node_count, 1),
                            allocate(kernel, (size_t)kernel->object_count, 1),
                            allocate(kernel, (size_t)kernel->node_count, sizeof(int)), 0 };
}

static void need(struct slicer *slicer, LLVMValueRef value)
{
    const struct node *node = node_of(slicer->kernel, value);
    if (node && !slicer->needed[node->id]) {
        slicer->needed[node->id] = true;
        slicer->pending[slicer->pending_count++] = node->id;
    }
}

static void need_contents(struct slicer *slicer, LLVMValueRef pointer)
{
    const struct kernel *kernel = slicer->kernel;
    for (int i = 0; i < kernel->object_count; i++) {
        if (slicer->object_needed[i] || !reaches(kernel, pointer, i))
            continue;
        slicer->object_needed[i] = true;
        for (const struct ir_site *s = kernel->sites; s < kernel->sites + kernel->site_count; s++)
            if (s->facts.kind != ACCESS_LOAD && reaches(kernel, s->pointer, i))
                need(slicer, s->node->value);
    }
}

static void close_over(struct slicer *slicer, bool through_memory)
{
    const struct kernel *kernel = slicer->kernel;
    while (slicer->pending_count > 0) {
        const struct node *node = &kernel->nodes[slicer->pending[--slicer->pending_count]];
        bool reads = node->site >= 0 && kernel->sites[node->site].facts.kind != ACCESS_STORE;
        for (int i = 0; i < operand_count(node->value); i++) {
            need(slicer, LLVMGetOperand(node->value, (unsigned)i));
            if (reads && through_memory)
                need_contents(slicer, LLVMGetOperand(node->value, (unsigned)i));
        }
    }
}

static void need_address(struct slicer *slicer, const struct ir_site *site)
{
    LLVMValueRef access = site->node->value;
    need(slicer, site->pointer);
    if (site->facts.space == SPACE_IMAGE)
        for (int i = 1; i < operand_count(access) - (site->stored != NULL); i++)
            need(slicer, LLVMGetOperand(access, (unsigned)i));
}

/* A compare-and-exchange writes its second argument too, and only a true operand keeps it from
 * spinning, so it is never altered. */
static bool is_pinned(const struct node *node)
{
    return LLVMIsATerminatorInst(node->value) || is_barrier(node->callee) ||
           is_fence(node->callee) || g_str_has_prefix(node->callee, "atomic_compare_exchange");
}

bool is_among(const struct ir_site *site, unsigned spaces)
{
    return spaces & (site->in_registers ? REGISTERS : 1U << site->facts.space);
}

static struct slicer run_slice(struct kernel *kernel, unsigned spaces)
{
    struct slicer slicer = slicer_for(kernel);
    for (int i = 0; i < kernel->node_count; i++)
        if (is_pinned(&kernel->nodes[i]))
            need(&slicer, kernel->nodes[i].value);
    for (int i = 0; i < kernel->site_count; i++)
        if (is_among(&kernel->sites[i], spaces))
            need_address(&slicer, &kernel->sites[i]);
    close_over(&slicer, true);
    return slicer;
}

bool *slice(struct kernel *kernel, unsigned spaces)
{
    return run_slice(kernel, spaces).needed;
}

void mark_steering(struct kernel *kernel)
{
    struct slicer all = run_slice(kernel, ~0U), own = slicer_for(kernel);
    const bool *branches = slice(kernel, 0);
    for (int i = 0; i < kernel->object_count; i++)
        kernel->objects[i].facts.steers = all.object_needed[i];
    for (struct ir_site *site = kernel->sites; site < kernel->sites + kernel->site_count; site++) {
        site->facts.steers = site->facts.kind != ACCESS_STORE && all.needed[site->node->id];
        site->facts.decides = branches[site->node->id];
        if (!site->facts.steers)
            continue;
        memset(own.needed, 0, (size_t)kernel->node_count);
        need_address(&own, site);
        close_over(&own, false);
        site->facts.chained = own.needed[site->node->id];
    }
}

static bool stays_in_memory(const struct kernel *optimised, const struct object *array)
{
    for (int i = 0; i < optimised->object_count; i++) {
        const struct object *other = &optimised->objects[i].facts;
        if (other->in_memory && text_equal(other->name, array->name))
            return true;
    }
    return false;
}

void mark_registers(struct kernel *kernel, const struct kernel *optimised)
{
    for (struct ir_site *site = kernel->sites; site < kernel->sites + kernel->site_count; site++) {
        site->in_registers = site->facts.space == SPACE_PRIVATE;
        LIST_EACH (object, &site->facts.reached)
            if (optimised && stays_in_memory(optimised, &kernel->objects[*object].facts))
                site->in_registers = false;
    }
}

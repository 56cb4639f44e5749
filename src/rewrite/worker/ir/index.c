#include "rewrite/worker/ir/index.h"

#include "rewrite/worker/ir/flow.h"
#include "rewrite/worker/ir/nodes.h"
#include "rewrite/worker/ir/objects.h"
#include "rewrite/worker/ir/sites.h"

void index_kernel(struct kernel *kernel)
{
    kernel->block_count = kernel->counter_count = 0;
    kernel->node_count = kernel->object_count = kernel->site_count = 0;
    index_blocks(kernel);
    index_nodes(kernel);
    index_objects(kernel);
    index_sites(kernel);
}

void kernel_discard(struct kernel *kernel)
{
    if (kernel->module)
        LLVMDisposeModule(kernel->module);
    g_clear_pointer(&kernel->by_value, g_hash_table_destroy);
    arena_free(&kernel->arena);
}

struct kernel kernel_in(LLVMModuleRef module, const json_t *signature, bool plain)
{
    return (struct kernel){ module, LLVMGetNamedFunction(module, get_string(signature, "name")),
                            LLVMGetModuleDataLayout(module), signature, plain };
}

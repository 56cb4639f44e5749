#include "rewrite/worker/spirv/needs.h"

#include <string.h>

#include "rewrite/worker/spirv/generic.h"

enum { USUAL_LANES = 32 };

static bool offers(const json_t *device, const char *name)
{
    return has_word(get_string(device, "features"), name) ||
           has_word(get_string(device, "extensions"), name);
}

/* Whether it has the atomics and group functions that SYCL uses, as Intel's drivers do. */
static bool is_complete(const json_t *device)
{
    return offers(device, "__opencl_c_work_group_collective_functions") &&
           offers(device, "__opencl_c_generic_address_space") &&
           offers(device, "__opencl_c_atomic_order_acq_rel") &&
           offers(device, "cl_intel_subgroups");
}

static bool needs_flat_pointers(const struct kernel *kernel, const json_t *device)
{
    return has_generic_pointers(kernel) && text_equal(get_string(device, "type"), "cpu") &&
           !offers(device, "__opencl_c_generic_address_space");
}

/* Before LLVM 18 the C interface shows these flags only in print. */
static bool all_arithmetic_has(const char *listing, const char *flag)
{
    g_autofree char *without =
        g_strdup_printf("= f(add|sub|mul|div)(?!( [a-z]+)* (%s|fast) )", flag);
    return g_regex_match_simple("= f(add|sub|mul|div) ", listing, G_REGEX_RAW, 0) &&
           !g_regex_match_simple(without, listing, G_REGEX_RAW, 0);
}

/* OpenCL C has them only for a whole program. */
static void add_math_options(const struct kernel *kernel, json_t *options)
{
    static const char *const flags[][2] = { { "contract", "-cl-mad-enable" },
                                            { "nsz", "-cl-no-signed-zeros" },
                                            { "reassoc", "-cl-unsafe-math-optimizations" },
                                            { "nnan ninf", "-cl-finite-math-only" },
                                            { "fast", "-cl-fast-relaxed-math" } };
    char *listing = LLVMPrintValueToString(kernel->function);
    for (size_t i = 0; i < COUNT(flags); i++)
        if (all_arithmetic_has(listing, flags[i][0]))
            json_add(options, json_string(flags[i][1]));
    LLVMDisposeMessage(listing);
}

static bool has_global_variables(const struct kernel *kernel)
{
    for (LLVMValueRef v = LLVMGetFirstGlobal(kernel->module); v; v = LLVMGetNextGlobal(v))
        if (LLVMGetFirstUse(v) && LLVMGetPointerAddressSpace(LLVMTypeOf(v)) == IR_GLOBAL)
            return true;
    return false;
}

json_t *options_for(struct kernel *kernel, const json_t *request)
{
    const json_t *device = json_at(request, "device");
    json_t *options = json_array();
    JSON_EACH_ITEM (i, option, json_at(request, "options")) {
        const char *word = json_string_value(option);
        bool intels = g_str_has_prefix(word, "-ze-") || g_str_has_prefix(word, "-cl-intel-");
        if (intels ? offers(device, "cl_intel_subgroups")
                   : g_str_has_prefix(word, "-cl-") && !g_str_has_prefix(word, "-cl-std="))
            json_array_append(options, option);
    }
    add_math_options(kernel, options);
    bool beyond_1_2 = (has_generic_pointers(kernel) && !needs_flat_pointers(kernel, device)) ||
                      has_global_variables(kernel);
    /* A driver that does not list those two may still take them under 2.0, as NVIDIA's does. */
    if (is_complete(device) || beyond_1_2)
        json_add(options,
                 json_string(offers(device, "__opencl_c_generic_address_space") ? "-cl-std=CL3.0"
                                                                                : "-cl-std=CL2.0"));
    return options;
}

static void mark_until(const struct kernel *kernel, int block, int end, bool *marked)
{
    LIST_EACH (next, &kernel->blocks[block].facts.successors) {
        if (*next != end && !marked[*next]) {
            marked[*next] = true;
            mark_until(kernel, *next, end, marked);
        }
    }
}

/* A call of a sub-group function that only some of a work-group may reach, or NULL. */
static const struct node *divergent_meeting(struct kernel *kernel)
{
    for (int i = 0; i < kernel->block_count; i++) {
        g_autofree bool *apart = g_new0(bool, (size_t)kernel->block_count);
        if (kernel->blocks[i].facts.origins & FROM_ITEM)
            mark_until(kernel, i, kernel->blocks[i].reconverge, apart);
        for (const struct node *n = kernel->nodes; n < kernel->nodes + kernel->node_count; n++)
            if (strstr(n->callee, "sub_group_") && !g_str_has_prefix(n->callee, "get_") &&
                apart[n->block])
                return n;
    }
    return NULL;
}

/* Without NVIDIA's shuffles a sub-group talks through local memory, for which its whole work-group
 * must meet. Where it may not, sub-groups of one item need no meeting. */
static int lanes_for(struct kernel *kernel, const json_t *device)
{
    LLVMValueRef required =
        metadata_operand(function_metadata(kernel->function, "intel_reqd_sub_group_size"), 0);
    int lanes = required ? (int)LLVMConstIntGetZExtValue(required) : USUAL_LANES;
    const struct node *apart = offers(device, "cl_nv_compiler_options") && lanes <= USUAL_LANES
                                   ? NULL
                                   : divergent_meeting(kernel);
    if (apart && required)
        refuse(kernel,
               "it calls `%s` in sub-groups of %d under a condition, and this device has no such "
               "sub-groups",
               apart->callee, lanes);
    return apart ? 1 : lanes;
}

static void check_precision(struct kernel *kernel, const struct node *node, const json_t *device)
{
    unsigned bits = is_floating(LLVMTypeOf(node->value)) ? bits_of(LLVMTypeOf(node->value)) : 32;
    if (bits != 32 && !get_flag(device, bits == 16 ? "fp16" : "fp64"))
        refuse(kernel, "it computes in `%s`, which this device lacks",
               bits == 16 ? "half" : "double");
}

json_t *substitutes_for(struct kernel *kernel, const json_t *device)
{
    bool sub_groups = false, meets = false;
    for (const struct node *n = kernel->nodes; n < kernel->nodes + kernel->node_count; n++) {
        check_precision(kernel, n, device);
        sub_groups |= strstr(n->callee, "sub_group") != NULL;
        meets |= g_str_has_prefix(n->callee, "work_group_") && !strstr(n->callee, "barrier");
    }
    bool all = !is_complete(device);
    double most = get_number(device, "max_group");
    return json_pack("{sb sb sb sb si si}", "all", all, "flat", needs_flat_pointers(kernel, device),
                     "float_atomics", all || !offers(device, "cl_ext_float_atomics"), "meets",
                     meets, "lanes", all && sub_groups ? lanes_for(kernel, device) : 0,
                     "most_items", most > 0 ? (int)most : 1024);
}

/* Several results as one. */
#include "clroof/overlay.h"

#include "result/result.h"

const clroof_result *overlay_source(const clroof_result *result, const struct kernel_result *kernel)
{
    bool listed = kernel->result >= 0 && kernel->result < (double)result->results.count;
    return listed ? &result->results.items[(size_t)kernel->result] : result;
}

/* An overlay among the inputs gives its own results, so that overlays never nest. */
static void add_result(clroof_result *overlay, const clroof_result *original, const char *label)
{
    struct arena *arena = &overlay->arena;
    clroof_result *result = RECORD_COPY(arena, clroof_result, original);
    bool nested = result->command == MADE_BY_REPORT;
    LIST_EACH (kernel, &result->kernels) {
        bool inner = nested && overlay_source(result, kernel) != result;
        kernel->result = (double)overlay->results.count + (inner ? kernel->result : 0);
        LIST_ADD(arena, &overlay->kernels, *kernel);
    }
    if (nested) {
        LIST_EACH (inner, &result->results)
            LIST_ADD(arena, &overlay->results, *inner);
        return;
    }
    result->kernels = (kernel_list){ 0 };
    result->label = label;
    LIST_ADD(arena, &overlay->results, *result);
}

clroof_result *clroof_overlay(const clroof_result *const *results, const char *const *labels,
                              size_t count, clroof_error *error)
{
    if (!count) {
        error_set(error, CLROOF_INPUT, "an overlay needs at least one result");
        return NULL;
    }
    clroof_result *overlay = result_new(MADE_BY_REPORT);
    for (size_t i = 0; i < count; i++)
        add_result(overlay, results[i],
                   labels && labels[i] ? arena_string(&overlay->arena, labels[i])
                                       : arena_printf(&overlay->arena, "result %zu", i + 1));
    return overlay;
}

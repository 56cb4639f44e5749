#include "run/failure.h"

#include "base/cancel.h"
#include "base/demangle.h"

static struct kernel_result *kernel_of_failure(const clroof_launch *launch,
                                               const clroof_error *error, struct arena *arena)
{
    const char *name = json_string_value(json_at(launch->contents, "kernel"));
    struct kernel_result *kernel =
        kernel_new(arena, name ? arena_keep(arena, demangle_kernel(name)) : or_empty(launch->path));
    kernel_set_failure(arena, kernel, error);
    if (error->status == CLROOF_INPUT || error->status == CLROOF_UNSUPPORTED)
        kernel->status = STATUS_INPUT;
    return kernel;
}

struct kernel_result *add_launch(clroof_result *result, const clroof_launch *launch, bool several,
                                 const struct kernel_result *kernel, const clroof_cancel *cancel,
                                 clroof_error *error)
{
    struct arena *arena = &result->arena;
    bool ended = cancelled(cancel, error);
    if (!result->kernels.count && (ended || (!kernel && !several)))
        return NULL;
    if (ended || !kernel)
        kernel = kernel_of_failure(launch, error, arena);
    struct kernel_result *entry = LIST_ADD(arena, &result->kernels, *kernel);
    entry->path = arena_string(arena, launch->path);
    return entry;
}

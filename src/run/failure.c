#include "run/failure.h"

#include "base/demangle.h"

struct kernel_result *kernel_of_failure(const clroof_launch *launch, const clroof_error *error,
                                        struct arena *arena)
{
    const char *name = json_string_value(json_at(launch->contents, "kernel"));
    struct kernel_result *kernel =
        kernel_new(arena, name ? arena_keep(arena, demangle_kernel(name)) : or_empty(launch->path));
    kernel->path = arena_string(arena, launch->path);
    kernel_set_failure(arena, kernel, error);
    if (error->status == CLROOF_INPUT || error->status == CLROOF_UNSUPPORTED)
        kernel->status = STATUS_INPUT;
    return kernel;
}

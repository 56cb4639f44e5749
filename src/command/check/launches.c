/* `clroof check LAUNCH...` */
#include "clroof/check.h"

#include "command/analyze/examine.h"
#include "command/check/summary.h"
#include "run/failure.h"

clroof_result *clroof_check(const clroof_launch *const *launches, size_t count,
                            const clroof_options *options, clroof_error *error)
{
    struct device *device = device_open_preferring(DEVICE_CPU, options, error);
    if (!device)
        return NULL;
    clroof_result *result = summary_open(device);
    struct builds builds = { 0 };
    for (size_t i = 0; i < count; i++) {
        struct run_request request = { launches[i], device_options(device), &builds };
        const struct kernel_result *kernel = examine(device, &request, &result->arena, error);
        if (!add_launch(result, launches[i], count > 1, kernel, request.options->cancel, error))
            break;
    }
    builds_forget(&builds);
    device_close(device);
    summary_close(result);
    if (result->kernels.count < count)
        g_clear_pointer(&result, clroof_result_free);
    return result;
}

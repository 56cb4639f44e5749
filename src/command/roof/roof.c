#include "clroof/roof.h"

#include "device/roof/roof.h"
#include "result/result.h"

clroof_result *clroof_roof(unsigned flags, const clroof_options *options, clroof_error *error)
{
    struct device *device = device_open(options, error);
    if (!device)
        return NULL;
    clroof_result *result = result_new(MADE_BY_ROOF);
    result->device = RECORD_COPY(&result->arena, device_facts, device_facts(device));
    result->roof = roof_of_device(device, flags, &result->arena, error);
    device_close(device);
    if (!result->roof)
        g_clear_pointer(&result, clroof_result_free);
    return result_unless_cancelled(result, options, error);
}

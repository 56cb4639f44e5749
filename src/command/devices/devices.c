#include "clroof/analyze.h"
#include "device/discover.h"
#include "result/result.h"

clroof_result *clroof_devices(clroof_error *error)
{
    clroof_result *result = result_new(MADE_BY_DEVICES);
    result->list = device_discover(&result->arena, NULL, NULL, error);
    if (!result->list)
        g_clear_pointer(&result, clroof_result_free);
    return result;
}

#include "clroof/analyze.h"
#include "device/device.h"
#include "result/result.h"

clroof_result *clroof_devices(clroof_error *error)
{
    json_t *list = device_list(error);
    if (!list)
        return NULL;
    json_t *root = result_start("devices", NULL);
    json_object_update_new(root, list);
    return result_wrap(root, error);
}

#include "clroof/analyze.h"
#include "device/discover.h"
#include "result/result.h"

clroof_result *clroof_devices(clroof_error *error)
{
    struct arena arena = { 0 };
    const struct device_list *list = device_discover(&arena, NULL, error);
    json_t *root = list ? result_start("devices", NULL) : NULL;
    if (list)
        json_object_update_new(root, RECORD_WRITE(device_list, list));
    arena_free(&arena);
    return result_wrap(root, error);
}

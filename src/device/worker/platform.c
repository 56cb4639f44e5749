#include "device/worker/platform.h"

#include "device/worker/facts.h"

enum { MOST = 64 };

static cl_uint platforms_of(cl_platform_id platforms[MOST])
{
    cl_uint count = 0;
    if (clGetPlatformIDs(MOST, platforms, &count) != CL_SUCCESS)
        return 0;
    return count < MOST ? count : MOST;
}

static cl_uint devices_of(cl_platform_id platform, cl_device_id devices[MOST])
{
    cl_uint count = 0;
    if (clGetDeviceIDs(platform, CL_DEVICE_TYPE_ALL, MOST, devices, &count) != CL_SUCCESS)
        return 0;
    return count < MOST ? count : MOST;
}

bool serve_list(void *state, const json_t *request, json_t *reply, clroof_error *error)
{
    (void)request, (void)error;
    struct arena *arena = &((struct worker *)state)->arena;
    struct device_list list = { 0 };
    cl_platform_id platforms[MOST];
    for (cl_uint p = 0, platform_count = platforms_of(platforms); p < platform_count; p++) {
        char name[256] = "";
        clGetPlatformInfo(platforms[p], CL_PLATFORM_NAME, sizeof name - 1, name, NULL);
        cl_device_id devices[MOST];
        cl_uint count = devices_of(platforms[p], devices);
        for (cl_uint d = 0; d < count; d++) {
            struct listed_device *listed =
                LIST_ADD(arena, &list.devices, { facts_query(devices[d], arena) });
            listed->facts.platform = arena_string(arena, name);
            LIST_ADD(arena, &listed->place, p);
            LIST_ADD(arena, &listed->place, d);
        }
        if (count == 0)
            list_printf(arena, &list.problems, "the platform %s has no devices", name);
    }
    json_object_update_new(reply, RECORD_WRITE(device_list, &list));
    return true;
}

bool serve_open(void *state, const json_t *request, json_t *reply, clroof_error *error)
{
    (void)reply;
    struct worker *worker = state;
    cl_platform_id platforms[MOST];
    cl_device_id devices[MOST];
    cl_uint p = (cl_uint)get_integer(request, "place.0");
    cl_uint d = (cl_uint)get_integer(request, "place.1");
    if (p >= platforms_of(platforms) || d >= devices_of(platforms[p], devices))
        return fail(error, CLROOF_NO_DEVICE, "the device is no longer there");
    worker->device = devices[d];
    worker->facts = facts_query(worker->device, &worker->arena);

    cl_int code;
    cl_context_properties properties[] = { CL_CONTEXT_PLATFORM, (cl_context_properties)platforms[p],
                                           0 };
    worker->context = clCreateContext(properties, 1, &worker->device, NULL, NULL, &code);
    if (!cl_check(code, "create a context", error))
        return false;

    /* Without profiling, events have no times, and the timer turns to the host's clock. */
    worker->queue =
        clCreateCommandQueue(worker->context, worker->device, CL_QUEUE_PROFILING_ENABLE, &code);
    if (code != CL_SUCCESS)
        worker->queue = clCreateCommandQueue(worker->context, worker->device, 0, &code);
    return cl_check(code, "create a command queue", error);
}

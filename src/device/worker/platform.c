#include "device/worker/platform.h"

#include <CL/cl_ext.h>

#include "base/text.h"
#include "device/worker/trouble.h"

enum { MOST = 64 };

/* The answer, with zeros after it, for g_free(); NULL if the driver refuses. */
static void *ask(cl_device_id device, cl_device_info name, size_t *size)
{
    if (clGetDeviceInfo(device, name, 0, NULL, size) != CL_SUCCESS)
        return NULL;
    g_autofree void *data = g_malloc0(*size + sizeof(cl_ulong));
    return clGetDeviceInfo(device, name, *size, data, NULL) == CL_SUCCESS ? g_steal_pointer(&data)
                                                                          : NULL;
}

static const char *ask_string(cl_device_id device, cl_device_info name, struct arena *arena)
{
    size_t size;
    char *string = arena_keep(arena, ask(device, name, &size));
    return string ? g_strstrip(string) : NULL;
}

static double ask_number(cl_device_id device, cl_device_info name)
{
    size_t size;
    g_autofree void *data = ask(device, name, &size);
    return !data ? NAN : size == sizeof(cl_uint) ? *(cl_uint *)data : (double)*(cl_ulong *)data;
}

/* For a figure that drivers give as 0 when they do not know it. */
static double ask_positive(cl_device_id device, cl_device_info name)
{
    double number = ask_number(device, name);
    return number > 0 ? number : NAN;
}

static struct maybe ask_flag(cl_device_id device, cl_device_info name)
{
    double number = ask_number(device, name);
    return (struct maybe){ !isnan(number), number > 0 };
}

static const char *ask_features(cl_device_id device, struct arena *arena)
{
    size_t size;
    g_autofree cl_name_version *names = ask(device, CL_DEVICE_OPENCL_C_FEATURES, &size);
    if (!names)
        return NULL;
    GString *words = g_string_new(NULL);
    for (size_t i = 0; i < size / sizeof *names; i++)
        g_string_append_printf(words, "%s%.*s", i ? " " : "", CL_NAME_VERSION_MAX_NAME_SIZE,
                               names[i].name);
    return arena_keep(arena, g_string_free(words, FALSE));
}

static enum device_type ask_type(cl_device_id device)
{
    cl_device_type type = 0;
    clGetDeviceInfo(device, CL_DEVICE_TYPE, sizeof type, &type, NULL);
    return type & CL_DEVICE_TYPE_CPU   ? DEVICE_CPU
           : type & CL_DEVICE_TYPE_GPU ? DEVICE_GPU
                                       : DEVICE_ACCELERATOR;
}

/* A refused query leaves that one fact unknown. The platform and index are the caller's to fill. */
static struct device_facts facts_query(cl_device_id device, struct arena *arena)
{
    struct device_facts facts = {
        .name = ask_string(device, CL_DEVICE_NAME, arena),
        .vendor = ask_string(device, CL_DEVICE_VENDOR, arena),
        .driver = ask_string(device, CL_DRIVER_VERSION, arena),
        .version = ask_string(device, CL_DEVICE_VERSION, arena),
        .c_version = ask_string(device, CL_DEVICE_OPENCL_C_VERSION, arena),
        .extensions = ask_string(device, CL_DEVICE_EXTENSIONS, arena),
        .features = ask_features(device, arena),
        .type = ask_type(device),
        .compute_units = ask_positive(device, CL_DEVICE_MAX_COMPUTE_UNITS),
        .clock_mhz = ask_positive(device, CL_DEVICE_MAX_CLOCK_FREQUENCY),
        .address_bits = ask_positive(device, CL_DEVICE_ADDRESS_BITS),
        .float_width = ask_positive(device, CL_DEVICE_NATIVE_VECTOR_WIDTH_FLOAT),
        .timer_resolution_ns = ask_positive(device, CL_DEVICE_PROFILING_TIMER_RESOLUTION),
        .max_group = ask_positive(device, CL_DEVICE_MAX_WORK_GROUP_SIZE),
        .global_bytes = ask_positive(device, CL_DEVICE_GLOBAL_MEM_SIZE),
        .max_buffer_bytes = ask_positive(device, CL_DEVICE_MAX_MEM_ALLOC_SIZE),
        .local_bytes = ask_number(device, CL_DEVICE_LOCAL_MEM_SIZE),
        .constant_bytes = ask_positive(device, CL_DEVICE_MAX_CONSTANT_BUFFER_SIZE),
        .cache_bytes = ask_positive(device, CL_DEVICE_GLOBAL_MEM_CACHE_SIZE),
        .cache_line_bytes = ask_positive(device, CL_DEVICE_GLOBAL_MEM_CACHELINE_SIZE),
        .max_image_width = ask_positive(device, CL_DEVICE_IMAGE2D_MAX_WIDTH),
        .max_image_height = ask_positive(device, CL_DEVICE_IMAGE2D_MAX_HEIGHT),
        .svm = ask_number(device, CL_DEVICE_SVM_CAPABILITIES),
        .unified_memory = ask_flag(device, CL_DEVICE_HOST_UNIFIED_MEMORY),
        .images = ask_flag(device, CL_DEVICE_IMAGE_SUPPORT),
        .dedicated_local = ask_number(device, CL_DEVICE_LOCAL_MEM_TYPE) == CL_LOCAL,
        .board = ask_string(device, CL_DEVICE_BOARD_NAME_AMD, arena),
        .max_required_group = ask_positive(device, CL_DEVICE_MAX_WORK_GROUP_SIZE_AMD),
        .capability_major = ask_number(device, CL_DEVICE_COMPUTE_CAPABILITY_MAJOR_NV),
        .capability_minor = ask_number(device, CL_DEVICE_COMPUTE_CAPABILITY_MINOR_NV),
        .units_per_subslice = ask_positive(device, CL_DEVICE_NUM_EUS_PER_SUB_SLICE_INTEL),
        .threads_per_unit = ask_positive(device, CL_DEVICE_NUM_THREADS_PER_EU_INTEL),
    };
    facts.fp16 = has_word(or_empty(facts.extensions), "cl_khr_fp16");
    facts.fp64 = has_word(or_empty(facts.extensions), "cl_khr_fp64");

    size_t size;
    g_autofree size_t *sides = ask(device, CL_DEVICE_MAX_WORK_ITEM_SIZES, &size);
    for (size_t i = 0; sides && i < MIN(3, size / sizeof *sides); i++)
        LIST_ADD(arena, &facts.max_local, (double)sides[i]);
    return facts;
}

static cl_uint platforms_of(cl_platform_id platforms[MOST])
{
    cl_uint count = 0;
    return clGetPlatformIDs(MOST, platforms, &count) == CL_SUCCESS ? MIN(count, MOST) : 0;
}

static cl_uint devices_of(cl_platform_id platform, cl_device_id devices[MOST])
{
    cl_uint count = 0;
    cl_int code = clGetDeviceIDs(platform, CL_DEVICE_TYPE_ALL, MOST, devices, &count);
    return code == CL_SUCCESS ? MIN(count, MOST) : 0;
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
            listed->place = size_list_of(arena, (uint64_t[]){ p, d }, 2);
        }
        const char *cause = count ? NULL : arena_keep(arena, trouble_caching(name));
        if (cause)
            LIST_ADD(arena, &list.causes, cause);
        else if (count == 0)
            list_printf(arena, &list.problems, "the platform %s has no devices", name);
    }
    trouble_loading(&list.causes, arena);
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

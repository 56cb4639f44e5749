/* Faults in what the driver says of itself, and in its limits. */
#include <string.h>

#include "fake.h"

static const struct {
    const char *fault;
    cl_device_info name;
    size_t size; /* 0 for a string */
} overrides[] = {
    { "name", CL_DEVICE_NAME, 0 },
    { "vendor", CL_DEVICE_VENDOR, 0 },
    { "driver", CL_DRIVER_VERSION, 0 },
    { "type", CL_DEVICE_TYPE, sizeof(cl_device_type) },
    { "units", CL_DEVICE_MAX_COMPUTE_UNITS, sizeof(cl_uint) },
    { "clock-mhz", CL_DEVICE_MAX_CLOCK_FREQUENCY, sizeof(cl_uint) },
    { "images", CL_DEVICE_IMAGE_SUPPORT, sizeof(cl_bool) },
    { "max-alloc", CL_DEVICE_MAX_MEM_ALLOC_SIZE, sizeof(cl_ulong) },
    { "cache-bytes", CL_DEVICE_GLOBAL_MEM_CACHE_SIZE, sizeof(cl_ulong) },
    { "resolution-ns", CL_DEVICE_PROFILING_TIMER_RESOLUTION, sizeof(size_t) },
    { "version", CL_DEVICE_VERSION, 0 },
    { "extensions", CL_DEVICE_EXTENSIONS, 0 },
    { "float-width", CL_DEVICE_NATIVE_VECTOR_WIDTH_FLOAT, sizeof(cl_uint) },
    { "max-group", CL_DEVICE_MAX_WORK_GROUP_SIZE, sizeof(size_t) },
    { "max-side", CL_DEVICE_MAX_WORK_ITEM_SIZES, 3 * sizeof(size_t) },
    { "global-bytes", CL_DEVICE_GLOBAL_MEM_SIZE, sizeof(cl_ulong) },
    { "local-bytes", CL_DEVICE_LOCAL_MEM_SIZE, sizeof(cl_ulong) },
    { "local-type", CL_DEVICE_LOCAL_MEM_TYPE, sizeof(cl_uint) },
    { "constant-bytes", CL_DEVICE_MAX_CONSTANT_BUFFER_SIZE, sizeof(cl_ulong) },
    { "line-bytes", CL_DEVICE_GLOBAL_MEM_CACHELINE_SIZE, sizeof(cl_uint) },
    { "unified", CL_DEVICE_HOST_UNIFIED_MEMORY, sizeof(cl_bool) },
    { "board", CL_DEVICE_BOARD_NAME_AMD, 0 },
    { "required-group", CL_DEVICE_MAX_WORK_GROUP_SIZE_AMD, sizeof(size_t) },
    { "lanes", CL_DEVICE_MAX_NUM_SUB_GROUPS, sizeof(cl_uint) }, /* any but 0 will do */
    { "subslice-units", CL_DEVICE_NUM_EUS_PER_SUB_SLICE_INTEL, sizeof(cl_uint) },
    { "unit-threads", CL_DEVICE_NUM_THREADS_PER_EU_INTEL, sizeof(cl_uint) },
};

static cl_int override(size_t row, size_t size, void *out, size_t *size_out)
{
    char text[4096] = "";
    fault_text(overrides[row].fault, text, sizeof text);
    for (char *at = text; overrides[row].name == CL_DEVICE_EXTENSIONS && (at = strchr(at, ','));)
        *at = ' ';
    cl_ulong wide = (cl_ulong)fault_number(overrides[row].fault);
    cl_uint narrow = (cl_uint)wide;
    if (overrides[row].size == 0)
        return answer(text, strlen(text) + 1, size, out, size_out);
    if (overrides[row].size == sizeof narrow)
        return answer(&narrow, sizeof narrow, size, out, size_out);
    return answer((cl_ulong[]){ wide, wide, wide }, overrides[row].size, size, out, size_out);
}

static void blank_out(char *text, const char *word)
{
    char *found = strstr(text, word);
    if (found)
        memset(found, ' ', strlen(word));
}

static cl_int device_info(cl_device_id device, cl_device_info name, size_t size, void *out,
                          size_t *size_out)
{
    if (name == fault_number("refuse-query"))
        return CL_INVALID_VALUE;
    size_t row = 0, rows = sizeof overrides / sizeof overrides[0];
    while (row < rows && !(overrides[row].name == name && fault(overrides[row].fault)))
        row++;
    cl_int code = row < rows ? override(row, size, out, size_out)
                             : real.clGetDeviceInfo(device, name, size, out, size_out);
    if (code == CL_SUCCESS && out && name == CL_DEVICE_EXTENSIONS && fault("no-fp64")) {
        blank_out(out, "cl_khr_fp64");
        blank_out(out, "cl_khr_fp16");
    }
    return code;
}

static cl_mem create_buffer(cl_context context, cl_mem_flags flags, size_t size, void *host,
                            cl_int *code)
{
    if (!fault("max-alloc") || (double)size <= fault_number("max-alloc"))
        return real.clCreateBuffer(context, flags, size, host, code);
    if (code)
        *code = CL_INVALID_BUFFER_SIZE;
    return NULL;
}

static cl_int platform_info(cl_platform_id platform, cl_platform_info name, size_t size, void *out,
                            size_t *size_out)
{
    char text[256];
    if (name == CL_PLATFORM_NAME && fault_text("platform", text, sizeof text))
        return answer(text, strlen(text) + 1, size, out, size_out);
    return real.clGetPlatformInfo(platform, name, size, out, size_out);
}

static cl_int build_info(cl_program program, cl_device_id device, cl_program_build_info name,
                         size_t size, void *out, size_t *size_out)
{
    if (name == CL_PROGRAM_BUILD_LOG && fault("empty-log"))
        return answer("", 1, size, out, size_out);
    return real.clGetProgramBuildInfo(program, device, name, size, out, size_out);
}

static cl_command_queue create_queue(cl_context context, cl_device_id device,
                                     cl_command_queue_properties properties, cl_int *code)
{
    if (!(properties & CL_QUEUE_PROFILING_ENABLE) || !fault("no-profiling"))
        return real.clCreateCommandQueue(context, device, properties, code);
    if (code)
        *code = CL_INVALID_QUEUE_PROPERTIES;
    return NULL;
}

void patch_facts(cl_icd_dispatch *table)
{
    table->clGetDeviceInfo = device_info;
    table->clCreateBuffer = create_buffer;
    table->clGetPlatformInfo = platform_info;
    table->clGetProgramBuildInfo = build_info;
    table->clCreateCommandQueue = create_queue;
}

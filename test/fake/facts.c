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
};

static cl_int override(size_t row, size_t size, void *out, size_t *size_out)
{
    char text[256] = "";
    fault_text(overrides[row].fault, text, sizeof text);
    cl_ulong wide = (cl_ulong)fault_number(overrides[row].fault);
    cl_uint narrow = (cl_uint)wide;
    if (overrides[row].size == 0)
        return answer(text, strlen(text) + 1, size, out, size_out);
    if (overrides[row].size == sizeof narrow)
        return answer(&narrow, sizeof narrow, size, out, size_out);
    return answer(&wide, sizeof wide, size, out, size_out);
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
    for (size_t row = 0; row < sizeof overrides / sizeof overrides[0]; row++)
        if (overrides[row].name == name && fault(overrides[row].fault))
            return override(row, size, out, size_out);
    cl_int code = real.clGetDeviceInfo(device, name, size, out, size_out);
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

static cl_int group_info(cl_kernel kernel, cl_device_id device, cl_kernel_work_group_info name,
                         size_t size, void *out, size_t *size_out)
{
    size_t limit = (size_t)fault_number("kernel-group");
    if (limit && name == CL_KERNEL_WORK_GROUP_SIZE)
        return answer(&limit, sizeof limit, size, out, size_out);
    return real.clGetKernelWorkGroupInfo(kernel, device, name, size, out, size_out);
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
    table->clGetKernelWorkGroupInfo = group_info;
    table->clGetProgramBuildInfo = build_info;
    table->clCreateCommandQueue = create_queue;
}

/* With `usm`: what a SYCL runtime asks of Intel's drivers. USM is PoCL's SVM. IL is not read: the
 * source that `il=FILE` names is built in its place. */
#include <stdio.h>
#include <string.h>

#include "fake.h"

/* `real` ends before OpenCL 2.0. */
static cl_icd_dispatch *table;
static void *(*real_address)(cl_platform_id, const char *);

/* The specialisation constants, as options for the next compilation. */
static char constants[256];

static void *allocate_host(cl_context context, const void *properties, size_t size,
                           cl_uint alignment, cl_int *code)
{
    (void)properties;
    void *pointer = table->clSVMAlloc(context, CL_MEM_READ_WRITE, size, alignment);
    if (code)
        *code = pointer ? CL_SUCCESS : CL_OUT_OF_RESOURCES;
    return pointer;
}

static void *allocate(cl_context context, cl_device_id device, const void *properties, size_t size,
                      cl_uint alignment, cl_int *code)
{
    (void)device;
    return allocate_host(context, properties, size, alignment, code);
}

static cl_int release(cl_context context, void *pointer)
{
    table->clSVMFree(context, pointer);
    return CL_SUCCESS;
}

/* Right only for pointers that are no USM, which is all that clroof asks about in the tests. */
static cl_int allocation_info(cl_context context, const void *pointer, cl_uint name, size_t size,
                              void *out, size_t *size_out)
{
    (void)context, (void)pointer, (void)name;
    return answer(&(cl_uint){ CL_MEM_TYPE_UNKNOWN_INTEL }, sizeof(cl_uint), size, out, size_out);
}

static cl_int migrate(cl_command_queue queue, const void *pointer, size_t size,
                      cl_mem_migration_flags flags, cl_uint wait_count, const cl_event *waits,
                      cl_event *event)
{
    (void)pointer, (void)size, (void)flags;
    return table->clEnqueueMarkerWithWaitList(queue, wait_count, waits, event);
}

static cl_mem create_buffer(cl_context context, const void *properties, cl_mem_flags flags,
                            size_t size, void *host, cl_int *code)
{
    (void)properties;
    return table->clCreateBuffer(context, flags, size, host, code);
}

static cl_program create_program(cl_context context, const void *il, size_t length, cl_int *code)
{
    /* A module of only a header stands for a library. */
    enum { HEADER_BYTES = 20 };
    char path[4096], text[4096] = "typedef int nothing;";
    (void)il;
    FILE *file =
        length > HEADER_BYTES && fault_text("il", path, sizeof path) ? fopen(path, "r") : NULL;
    if (file) {
        text[fread(text, 1, sizeof text - 1, file)] = '\0';
        fclose(file);
    }
    return table->clCreateProgramWithSource(context, 1, &(const char *){ text }, NULL, code);
}

static cl_int set_constant(cl_program program, cl_uint id, size_t size, const void *value)
{
    (void)program, (void)size;
    snprintf(constants, sizeof constants, "-DCONSTANT_%u=%d", id, *(const int *)value);
    return CL_SUCCESS;
}

static cl_int compile(cl_program program, cl_uint count, const cl_device_id *devices,
                      const char *options, cl_uint header_count, const cl_program *headers,
                      const char **names, void (*notify)(cl_program, void *), void *context)
{
    return real.clCompileProgram(program, count, devices, *constants ? constants : options,
                                 header_count, headers, names, notify, context);
}

static void *address(cl_platform_id platform, const char *name)
{
    const struct {
        const char *name;
        void *function;
    } functions[] = {
        { "clHostMemAllocINTEL", (void *)allocate_host },
        { "clDeviceMemAllocINTEL", (void *)allocate },
        { "clSharedMemAllocINTEL", (void *)allocate },
        { "clMemBlockingFreeINTEL", (void *)release },
        { "clGetMemAllocInfoINTEL", (void *)allocation_info },
        { "clSetKernelArgMemPointerINTEL", (void *)table->clSetKernelArgSVMPointer },
        { "clEnqueueMemcpyINTEL", (void *)table->clEnqueueSVMMemcpy },
        { "clEnqueueMemFillINTEL", (void *)table->clEnqueueSVMMemFill },
        { "clEnqueueMigrateMemINTEL", (void *)migrate },
        { "clCreateBufferWithPropertiesINTEL", (void *)create_buffer },
        { "clCreateCommandQueueWithPropertiesKHR",
          (void *)table->clCreateCommandQueueWithProperties },
        { "clCreateProgramWithILKHR", (void *)create_program },
        { "clSetProgramSpecializationConstant", (void *)set_constant },
    };
    for (size_t i = 0; i < sizeof functions / sizeof *functions; i++)
        if (strcmp(name, functions[i].name) == 0)
            return functions[i].function;
    return real_address(platform, name);
}

void patch_extensions(cl_icd_dispatch *patched)
{
    if (!fault("usm"))
        return;
    table = patched;
    real_address = table->clGetExtensionFunctionAddressForPlatform;
    table->clGetExtensionFunctionAddressForPlatform = address;
    table->clCreateProgramWithIL = create_program;
    table->clSetProgramSpecializationConstant = set_constant;
    table->clCompileProgram = compile;
}

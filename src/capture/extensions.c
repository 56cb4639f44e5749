#include "capture/extensions.h"

static const struct extension {
    const char *name;
    void *hook;
} extensions[] = {
    { "clCreateCommandQueueWithPropertiesKHR", (void *)khr_create_queue },
    { "clCreateProgramWithILKHR", (void *)khr_create_program },
    { "clCreateBufferWithPropertiesINTEL", (void *)intel_create_buffer },
    { "clCreateImageWithPropertiesINTEL", (void *)intel_create_image },
    { "clCreateBufferNV", (void *)nvidia_create_buffer },
    { "clImportMemoryARM", (void *)arm_import_memory },
    { "clHostMemAllocINTEL", (void *)usm_allocate_host },
    { "clDeviceMemAllocINTEL", (void *)usm_allocate_device },
    { "clSharedMemAllocINTEL", (void *)usm_allocate_shared },
    { "clMemFreeINTEL", (void *)usm_free },
    { "clMemBlockingFreeINTEL", (void *)usm_free_blocking },
    { "clSetKernelArgMemPointerINTEL", (void *)usm_set_argument },
    { "clEnqueueMemcpyINTEL", (void *)usm_copy },
    { "clEnqueueMemFillINTEL", (void *)usm_fill },
    { "clEnqueueMemsetINTEL", (void *)usm_set },
    { "clEnqueueMigrateMemINTEL", (void *)usm_migrate },
};
enum { EXTENSIONS = sizeof extensions / sizeof *extensions };
_Static_assert((int)EXTENSIONS <= MOST_EXTENSIONS, "each has its offer");

static void *substitute(const char *name, void *function)
{
    if (!function || !name || !layer.control)
        return function;
    for (size_t i = 0; i < EXTENSIONS; i++) {
        if (strcmp(name, extensions[i].name) != 0)
            continue;
        void *first = NULL;
        if (!atomic_compare_exchange_strong(&layer.offers[i].function, &first, function) &&
            first != function)
            layer.offers[i].rivalled = true;
        return extensions[i].hook;
    }
    /* Some drivers give out core functions in this way too. */
#define CORE(hook) { #hook, (void *)(hook) },
    static const struct extension core[] = { HOOKS(CORE) };
    for (size_t i = 0; i < sizeof core / sizeof *core; i++)
        if (strcmp(name, core[i].name) == 0)
            return core[i].hook;
    return function;
}

void *clGetExtensionFunctionAddressForPlatform(cl_platform_id platform, const char *name)
{
    return substitute(name, next()->clGetExtensionFunctionAddressForPlatform(platform, name));
}

void *clGetExtensionFunctionAddress(const char *name)
{
    return substitute(name, next()->clGetExtensionFunctionAddress(name));
}

static cl_context context_of(struct owner owner)
{
    if (owner.queue)
        next()->clGetCommandQueueInfo(owner.queue, CL_QUEUE_CONTEXT, sizeof(cl_context),
                                      &owner.context, NULL);
    if (owner.kernel)
        next()->clGetKernelInfo(owner.kernel, CL_KERNEL_CONTEXT, sizeof(cl_context), &owner.context,
                                NULL);
    return owner.context;
}

static void *ask_driver(cl_context context, const char *name)
{
    cl_device_id devices[256];
    cl_platform_id platform = NULL;
    if (next()->clGetContextInfo(context, CL_CONTEXT_DEVICES, sizeof devices, devices, NULL) == 0)
        next()->clGetDeviceInfo(*devices, CL_DEVICE_PLATFORM, sizeof(cl_platform_id), &platform,
                                NULL);
    return platform ? next()->clGetExtensionFunctionAddressForPlatform(platform, name) : NULL;
}

void *extension_behind(void *hook, struct owner owner)
{
    size_t i = 0;
    while (extensions[i].hook != hook)
        i++;
    void *offered = layer.offers[i].function;
    /* The layer's own copies may need a function that only another driver was asked for. */
    bool sure = offered && !layer.offers[i].rivalled && hook != (void *)usm_copy;
    void *own = sure ? NULL : ask_driver(context_of(owner), extensions[i].name);
    return own ? own : offered;
}

bool is_plain_memory(cl_command_queue queue, const void *pointer)
{
    enum { ALLOCATION_TYPE = 0x419A, TYPE_UNKNOWN = 0x4196 };
    typedef cl_int question(cl_context, const void *, cl_uint, size_t, void *, size_t *);
    cl_context context = context_of((struct owner){ .queue = queue });
    question *ask = (question *)ask_driver(context, "clGetMemAllocInfoINTEL");
    cl_uint type = 0;
    return ask && ask(context, pointer, ALLOCATION_TYPE, sizeof type, &type, NULL) == CL_SUCCESS &&
           type == TYPE_UNKNOWN;
}

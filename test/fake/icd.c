/* The entry points that an ICD loader looks for. Every PoCL object points at one dispatch table,
 * so patching that table intercepts all calls without wrapping any object. */
#include <dlfcn.h>
#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>
#include <unistd.h>

#include "fake.h"

#define EXPORTED __attribute__((visibility("default")))

cl_icd_dispatch real;

struct _cl_platform_id {
    cl_icd_dispatch *dispatch;
};

cl_int answer(const void *value, size_t length, size_t size, void *out, size_t *size_out)
{
    if (out && size < length)
        return CL_INVALID_VALUE;
    if (out)
        memcpy(out, value, length);
    if (size_out)
        *size_out = length;
    return CL_SUCCESS;
}

static cl_int bare_info(cl_platform_id platform, cl_platform_info name, size_t size, void *out,
                        size_t *size_out)
{
    (void)platform;
    const char *text = name == CL_PLATFORM_EXTENSIONS ? "cl_khr_icd"
                       : name == CL_PLATFORM_VERSION  ? "OpenCL 1.2 Bare"
                                                      : "Bare";
    return answer(text, strlen(text) + 1, size, out, size_out);
}

static cl_int bare_devices(cl_platform_id platform, cl_device_type type, cl_uint most,
                           cl_device_id *devices, cl_uint *count)
{
    (void)platform, (void)type, (void)most, (void)devices;
    if (count)
        *count = 0;
    return CL_DEVICE_NOT_FOUND;
}

static cl_platform_id bare_platform(void)
{
    static cl_icd_dispatch table = { .clGetPlatformInfo = bare_info,
                                     .clGetDeviceIDs = bare_devices };
    static struct _cl_platform_id platform = { &table };
    return &platform;
}

static bool make_writable(cl_icd_dispatch *table)
{
    size_t into_page = (uintptr_t)table % (size_t)sysconf(_SC_PAGESIZE);
    return !mprotect((char *)table - into_page, into_page + sizeof *table, PROT_READ | PROT_WRITE);
}

static cl_platform_id patched_platform(void)
{
    static cl_platform_id platform;
    if (platform)
        return platform;
    void *pocl = dlopen("libpocl.so.2", RTLD_NOW);
    void *(*address)(const char *) = pocl ? dlsym(pocl, "clGetExtensionFunctionAddress") : NULL;
    clIcdGetPlatformIDsKHR_fn list = address ? address("clIcdGetPlatformIDsKHR") : NULL;
    if (!list || list(1, &platform, NULL) != CL_SUCCESS || !make_writable(platform->dispatch)) {
        fputs("the fake driver cannot load PoCL\n", stderr);
        abort();
    }
    memcpy(&real, platform->dispatch, offsetof(cl_icd_dispatch, clCreateFromGLTexture));
    patch_extensions(platform->dispatch);
    patch_facts(platform->dispatch);
    patch_kernels(platform->dispatch);
    patch_launches(platform->dispatch);
    return platform;
}

static cl_int list_platforms(cl_uint most, cl_platform_id *platforms, cl_uint *count)
{
    if (fault("abort-listing"))
        abort();
    if (platforms && most)
        *platforms = fault("no-devices") ? bare_platform() : patched_platform();
    if (count)
        *count = 1;
    return CL_SUCCESS;
}

static cl_int platform_info(cl_platform_id platform, cl_platform_info name, size_t size, void *out,
                            size_t *size_out)
{
    return platform->dispatch->clGetPlatformInfo(platform, name, size, out, size_out);
}

EXPORTED void *clGetExtensionFunctionAddress(const char *name)
{
    return strcmp(name, "clIcdGetPlatformIDsKHR") == 0 ? (void *)list_platforms
           : strcmp(name, "clGetPlatformInfo") == 0    ? (void *)platform_info
                                                       : NULL;
}

/* `usm MODULE`: makes the calls that a SYCL runtime would, on the fake driver's extensions. MODULE
 * is usm.cl as SPIR-V. Exits with 9 if the driver refuses something. */
#define CL_TARGET_OPENCL_VERSION 300
#include <CL/cl_ext.h>
#include <stdio.h>
#include <stdlib.h>

enum { ITEMS = 4096, BYTES = ITEMS * sizeof(float), HEADER_BYTES = 20 };

struct runtime {
    cl_platform_id platform;
    cl_device_id device;
    cl_context context;
    cl_command_queue queue;
    cl_program program;
};

#define BY_NAME(name)                                                                              \
    ((__typeof__(&(name)))clGetExtensionFunctionAddressForPlatform(r->platform, #name))

static void check(cl_int code)
{
    if (code != CL_SUCCESS) {
        fprintf(stderr, "OpenCL error %d\n", code);
        exit(9);
    }
}

/* The kernels are linked behind a library that has none. */
static void build(struct runtime *r, const char *path)
{
    static char il[1 << 16];
    FILE *file = fopen(path, "rb");
    size_t size = file ? fread(il, 1, sizeof il, file) : 0;
    check(file && fclose(file) == 0 ? CL_SUCCESS : CL_INVALID_VALUE);
    cl_program parts[] = { clCreateProgramWithIL(r->context, il, HEADER_BYTES, NULL),
                           BY_NAME(clCreateProgramWithILKHR)(r->context, il, size, NULL) };
    check(clSetProgramSpecializationConstant(parts[1], 7, sizeof(int), &(int){ 2 }));
    check(BY_NAME(clSetProgramSpecializationConstant)(parts[1], 7, sizeof(int), &(int){ 3 }));
    for (int i = 0; i < 2; i++)
        check(clCompileProgram(parts[i], 1, &r->device, "", 0, NULL, NULL, NULL, NULL));
    cl_int code;
    r->program = clLinkProgram(r->context, 1, &r->device, "", 2, parts, NULL, NULL, &code);
    check(code);
}

static void launch(const struct runtime *r, cl_kernel kernel)
{
    const size_t items = ITEMS, group = 64;
    check(clEnqueueNDRangeKernel(r->queue, kernel, 1, NULL, &items, &group, 0, NULL, NULL));
    check(clFinish(r->queue));
}

static void copy(const struct runtime *r, void *to, const void *from, size_t size)
{
    check(BY_NAME(clEnqueueMemcpyINTEL)(r->queue, CL_TRUE, to, from, size, 0, NULL, NULL));
}

static void compute(const struct runtime *r)
{
    static float ramp[2 * ITEMS];
    for (int i = 0; i < 2 * ITEMS; i++)
        ramp[i] = (float)i;
    float *in = BY_NAME(clDeviceMemAllocINTEL)(r->context, r->device, NULL, sizeof ramp, 0, NULL);
    float *out = BY_NAME(clSharedMemAllocINTEL)(r->context, r->device, NULL, BYTES, 0, NULL);
    float *weights = BY_NAME(clHostMemAllocINTEL)(r->context, NULL, BYTES, 0, NULL);
    cl_mem bias = BY_NAME(clCreateBufferWithPropertiesINTEL)(r->context, NULL, CL_MEM_COPY_HOST_PTR,
                                                             BYTES, ramp, NULL);
    for (int i = 0; i < 3; i++)
        copy(r, in, ramp, sizeof ramp);
    check(BY_NAME(clEnqueueMemFillINTEL)(r->queue, weights, &(float){ 2 }, sizeof(float), BYTES, 0,
                                         NULL, NULL));
    check(BY_NAME(clEnqueueMigrateMemINTEL)(r->queue, out, BYTES, 0, 0, NULL, NULL));

    struct view {
        const float *from;
        cl_long stride;
        float *to;
    } view = { in + 1, 2, out };
    cl_kernel smooth = clCreateKernel(r->program, "_ZTSZ4mainE6smooth", NULL);
    check(clSetKernelArg(smooth, 0, sizeof view, &view));
    check(BY_NAME(clSetKernelArgMemPointerINTEL)(smooth, 1, weights));
    check(clSetKernelArg(smooth, 2, sizeof(cl_mem), &bias));
    launch(r, smooth);
    copy(r, weights, out, BYTES);
    printf("%g\n", weights[5]);

    float **table = BY_NAME(clSharedMemAllocINTEL)(r->context, r->device, NULL, sizeof in, 0, NULL);
    *table = in;
    cl_kernel chase = clCreateKernel(r->program, "_ZTSZ4mainE5chase", NULL);
    check(BY_NAME(clSetKernelArgMemPointerINTEL)(chase, 0, out));
    check(BY_NAME(clSetKernelArgMemPointerINTEL)(chase, 1, table));
    launch(r, chase);

    /* This one races. */
    cl_kernel shift = clCreateKernel(r->program, "_ZTSZ4mainE5shift", NULL);
    check(BY_NAME(clSetKernelArgMemPointerINTEL)(shift, 0, in));
    check(BY_NAME(clSetKernelArgMemPointerINTEL)(shift, 1, in + 16));
    launch(r, shift);
    check(BY_NAME(clMemBlockingFreeINTEL)(r->context, in));
}

int main(int count, char **words)
{
    struct runtime runtime, *r = &runtime;
    check(count == 2 ? clGetPlatformIDs(1, &r->platform, NULL) : CL_INVALID_VALUE);
    check(clGetDeviceIDs(r->platform, CL_DEVICE_TYPE_ALL, 1, &r->device, NULL));
    r->context = clCreateContext(NULL, 1, &r->device, NULL, NULL, NULL);
    r->queue = BY_NAME(clCreateCommandQueueWithPropertiesKHR)(r->context, r->device, NULL, NULL);
    build(r, words[1]);
    compute(r);
    return 0;
}

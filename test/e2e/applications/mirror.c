/* Launches the kernel of mirror.cl, whose text is argv[1], three times on the first device. */
#define CL_TARGET_OPENCL_VERSION 120
#include <CL/cl.h>

enum { ITEMS = 16384, GROUP = 256 };

int main(int argc, char **argv)
{
    cl_platform_id platform;
    cl_device_id device;
    if (argc != 2 || clGetPlatformIDs(1, &platform, NULL) ||
        clGetDeviceIDs(platform, CL_DEVICE_TYPE_ALL, 1, &device, NULL))
        return 2;
    cl_context context = clCreateContext(NULL, 1, &device, NULL, NULL, NULL);
    cl_command_queue queue = clCreateCommandQueue(context, device, 0, NULL);
    cl_program program = clCreateProgramWithSource(context, 1, (const char **)argv + 1, NULL, NULL);
    cl_int failed = clBuildProgram(program, 1, &device, "", NULL, NULL);
    cl_kernel kernel = clCreateKernel(program, "mirror", NULL);
    float zeros[ITEMS] = { 0 };
    for (cl_uint i = 0; i < 2; i++) {
        cl_mem buffer = clCreateBuffer(context, CL_MEM_COPY_HOST_PTR, sizeof zeros, zeros, NULL);
        failed |= clSetKernelArg(kernel, i, sizeof(cl_mem), &buffer);
    }
    for (int i = 0; i < 3; i++)
        failed |= clEnqueueNDRangeKernel(queue, kernel, 1, NULL, &(size_t){ ITEMS },
                                         &(size_t){ GROUP }, 0, NULL, NULL);
    return failed || clFinish(queue);
}

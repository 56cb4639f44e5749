/* Giving a kernel its arguments and range, and refusing a range that cannot run. */
#include <stdlib.h>

#include "device/worker/worker.h"

static cl_int set_arg(const struct worker *worker, cl_kernel kernel, cl_uint index,
                      const json_t *arg)
{
    const struct object *object = object_of(worker, get(arg, "object"));
    const json_t *bytes = get(arg, "bytes");
    size_t size = (size_t)get_integer(arg, "size");
    if (object->sampler)
        return clSetKernelArg(kernel, index, sizeof(cl_sampler), &object->sampler);
    if (object->memory || size == 0)
        return clSetKernelArg(kernel, index, sizeof(cl_mem), &object->memory);
    if (!bytes)
        return clSetKernelArg(kernel, index, size, NULL);
    unsigned char *value = malloc(size);
    if (!value)
        return CL_OUT_OF_HOST_MEMORY;
    for (size_t i = 0; i < size; i++)
        value[i] = (unsigned char)json_integer_value(json_array_get(bytes, i));
    cl_int code = clSetKernelArg(kernel, index, size, value);
    free(value);
    return code;
}

static size_t kernel_size(const struct worker *worker, cl_kernel kernel,
                          cl_kernel_work_group_info name)
{
    size_t size = 0;
    clGetKernelWorkGroupInfo(kernel, worker->device, name, sizeof size, &size, NULL);
    return size;
}

static cl_ulong kernel_bytes(const struct worker *worker, cl_kernel kernel,
                             cl_kernel_work_group_info name)
{
    cl_ulong bytes = 0;
    clGetKernelWorkGroupInfo(kernel, worker->device, name, sizeof bytes, &bytes, NULL);
    return bytes;
}

/* The kernel's own group limit is left to the launch: NVIDIA's driver reports 256 for kernels that
 * run well with 1024. */
static bool check_range(const struct worker *worker, const struct object *call, clroof_error *error)
{
    size_t group = 1, most = (size_t)get_integer(worker->facts, "max_group");
    for (cl_uint i = 0; i < call->dimensions && call->local[0]; i++) {
        size_t side =
            (size_t)json_integer_value(json_array_get(get(worker->facts, "max_local"), i));
        if (side && call->local[i] > side)
            return fail(error, CLROOF_INPUT,
                        "the local size %zu in dimension %u is above the device's limit of %zu",
                        call->local[i], i, side);
        group *= call->local[i];
    }
    if (most && group > most)
        return fail(error, CLROOF_INPUT,
                    "a work-group of %zu items is above the device's limit of %zu", group, most);
    cl_ulong used = kernel_bytes(worker, call->kernel, CL_KERNEL_LOCAL_MEM_SIZE);
    if ((double)used > get_number(worker->facts, "local_bytes"))
        return fail(error, CLROOF_INPUT,
                    "the kernel needs %llu bytes of local memory, and the device has %lld",
                    (unsigned long long)used, (long long)get_integer(worker->facts, "local_bytes"));
    return true;
}

static void read_sizes(size_t sizes[3], const json_t *list)
{
    for (size_t i = 0; i < 3; i++)
        sizes[i] = (size_t)json_integer_value(json_array_get(list, i));
}

bool serve_bind(void *state, const json_t *request, json_t *reply, clroof_error *error)
{
    struct worker *worker = state;
    struct object *call = object_new(worker, request, error);
    if (!call)
        return false;
    cl_int code;
    const char *name = get_string(request, "kernel");
    call->kernel = clCreateKernel(object_of(worker, get(request, "program"))->program, name, &code);
    if (code != CL_SUCCESS)
        return fail(error, CLROOF_DRIVER, "cannot create kernel `%s`: %s", name, cl_name(code));
    call->dimensions = (cl_uint)json_array_size(get(request, "global"));
    read_sizes(call->global, get(request, "global"));
    read_sizes(call->local, get(request, "local"));
    read_sizes(call->offset, get(request, "offset"));

    const json_t *args = get(request, "args");
    for (cl_uint i = 0; code == CL_SUCCESS && i < json_array_size(args); i++) {
        code = set_arg(worker, call->kernel, i, json_array_get(args, i));
        if (code != CL_SUCCESS)
            error_set(error, code == CL_INVALID_ARG_SIZE ? CLROOF_INPUT : CLROOF_DRIVER,
                      "cannot set argument %u of `%s`: %s", i + 1, name, cl_name(code));
    }
    if (code == CL_SUCCESS && check_range(worker, call, error))
        return true;
    serve_release(worker, request, reply, error);
    return false;
}

bool serve_call_facts(void *state, const json_t *request, json_t *reply, clroof_error *error)
{
    (void)error;
    const struct worker *worker = state;
    cl_kernel kernel = object_of(worker, get(request, "call"))->kernel;
    put_integer(reply, "max_group",
                (int64_t)kernel_size(worker, kernel, CL_KERNEL_WORK_GROUP_SIZE));
    put_integer(reply, "group_multiple",
                (int64_t)kernel_size(worker, kernel, CL_KERNEL_PREFERRED_WORK_GROUP_SIZE_MULTIPLE));
    put_integer(reply, "local_bytes",
                (int64_t)kernel_bytes(worker, kernel, CL_KERNEL_LOCAL_MEM_SIZE));
    put_integer(reply, "private_bytes",
                (int64_t)kernel_bytes(worker, kernel, CL_KERNEL_PRIVATE_MEM_SIZE));
    return true;
}

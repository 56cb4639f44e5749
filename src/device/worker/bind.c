#include "device/worker/bind.h"

static cl_int set_arg(const struct worker *worker, cl_kernel kernel, cl_uint index,
                      const json_t *arg)
{
    const struct object *object = object_at(worker, arg, "object");
    size_t size = (size_t)get_integer(arg, "size");
    if (object->sampler)
        return clSetKernelArg(kernel, index, sizeof(cl_sampler), &object->sampler);
    if (object->memory || size == 0)
        return clSetKernelArg(kernel, index, sizeof(cl_mem), &object->memory);
    const char *encoded = json_string_value(json_at(arg, "base64"));
    g_autofree guchar *value = encoded ? g_base64_decode(encoded, &size) : NULL;
    return clSetKernelArg(kernel, index, size, value);
}

/* The kernel's own group limit is left to the launch: NVIDIA's driver reports 256 for kernels that
 * run well with 1024. */
static bool check_range(const struct worker *worker, const struct object *call, clroof_error *error)
{
    const struct device_facts *facts = &worker->facts;
    size_t group = 1;
    for (cl_uint i = 0; i < call->dimensions && call->local[0]; i++) {
        double side = device_max_local(facts, i);
        if (side > 0 && (double)call->local[i] > side)
            return fail(error, CLROOF_INPUT,
                        "the local size %zu in dimension %u is above the device's limit of %.0f",
                        call->local[i], i, side);
        group *= call->local[i];
    }
    if ((double)group > facts->max_group)
        return fail(error, CLROOF_INPUT,
                    "a work-group of %zu items is above the device's limit of %.0f", group,
                    facts->max_group);
    double used = kernel_fact(worker, call->kernel, CL_KERNEL_LOCAL_MEM_SIZE);
    if (used > facts->local_bytes)
        return fail(error, CLROOF_INPUT,
                    "the kernel needs %.0f bytes of local memory, and the device has %.0f", used,
                    facts->local_bytes);
    return true;
}

bool serve_bind(void *state, const json_t *request, json_t *reply, clroof_error *error)
{
    struct worker *worker = state;
    struct object *call = object_slot(worker, request);
    cl_int code;
    const char *name = get_string(request, "kernel");
    call->kernel = clCreateKernel(object_at(worker, request, "program")->program, name, &code);
    if (code != CL_SUCCESS)
        return fail(error, CLROOF_DRIVER, "cannot create kernel `%s`: %s", name, cl_name(code));
    call->dimensions = (cl_uint)json_array_size(json_at(request, "global"));
    read_sizes(call->global, json_at(request, "global"));
    read_sizes(call->local, json_at(request, "local"));
    read_sizes(call->offset, json_at(request, "offset"));

    const json_t *args = json_at(request, "args");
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

bool serve_resources(void *state, const json_t *request, json_t *reply, clroof_error *error)
{
    (void)error;
    const struct worker *worker = state;
    cl_kernel kernel = object_at(worker, request, "call")->kernel;
    put_number(reply, "max_group", kernel_fact(worker, kernel, CL_KERNEL_WORK_GROUP_SIZE));
    put_number(reply, "group_multiple",
               kernel_fact(worker, kernel, CL_KERNEL_PREFERRED_WORK_GROUP_SIZE_MULTIPLE));
    put_number(reply, "local_bytes", kernel_fact(worker, kernel, CL_KERNEL_LOCAL_MEM_SIZE));
    put_number(reply, "private_bytes", kernel_fact(worker, kernel, CL_KERNEL_PRIVATE_MEM_SIZE));
    return true;
}

#include "device/worker/worker.h"

struct object *object_slot(struct worker *worker, const json_t *request)
{
    guint handle = (guint)get_integer(request, "handle");
    if (handle >= worker->objects->len)
        g_array_set_size(worker->objects, handle + 1);
    return &g_array_index(worker->objects, struct object, handle);
}

const struct object *object_at(const struct worker *worker, const json_t *request, const char *path)
{
    static const struct object none;
    size_t index = (size_t)get_integer(request, path);
    return index < worker->objects->len ? &g_array_index(worker->objects, struct object, index)
                                        : &none;
}

double kernel_fact(const struct worker *worker, cl_kernel kernel, cl_kernel_work_group_info name)
{
    union {
        cl_ulong bytes;
        size_t count;
    } fact = { 0 };
    bool bytes = name == CL_KERNEL_LOCAL_MEM_SIZE || name == CL_KERNEL_PRIVATE_MEM_SIZE;
    clGetKernelWorkGroupInfo(kernel, worker->device, name,
                             bytes ? sizeof fact.bytes : sizeof fact.count, &fact, NULL);
    return (double)(bytes ? fact.bytes : fact.count);
}

void read_sizes(size_t sizes[3], const json_t *list)
{
    for (size_t i = 0; i < 3; i++)
        sizes[i] = (size_t)json_integer_value(json_array_get(list, i));
}

bool serve_release(void *state, const json_t *request, json_t *reply, clroof_error *error)
{
    (void)reply, (void)error;
    struct object *object = object_slot(state, request);
    if (object->kernel)
        clReleaseKernel(object->kernel);
    if (object->program)
        clReleaseProgram(object->program);
    if (object->memory)
        clReleaseMemObject(object->memory);
    if (object->sampler)
        clReleaseSampler(object->sampler);
    *object = (struct object){ 0 };
    return true;
}

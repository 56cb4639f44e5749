#include "device/worker/worker.h"

struct object *object_slot(struct worker *worker, const json_t *request)
{
    guint handle = (guint)get_integer(request, "handle");
    if (handle >= worker->objects->len)
        g_array_set_size(worker->objects, handle + 1);
    return &g_array_index(worker->objects, struct object, handle);
}

const struct object *object_of(const struct worker *worker, const json_t *handle)
{
    static const struct object none;
    size_t index = (size_t)json_integer_value(handle);
    return index < worker->objects->len ? &g_array_index(worker->objects, struct object, index)
                                        : &none;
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

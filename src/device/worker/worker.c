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
    if (object->svm)
        clSVMFree(((struct worker *)state)->context, object->svm);
    json_decref(object->entry);
    if (object->sampler)
        clReleaseSampler(object->sampler);
    *object = (struct object){ 0 };
    return true;
}

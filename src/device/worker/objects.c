/* The table from handles to the driver's objects. */
#include <stdlib.h>
#include <string.h>

#include "device/worker/worker.h"

struct object *object_new(struct worker *worker, const json_t *request, clroof_error *error)
{
    size_t handle = (size_t)get_integer(request, "handle");
    if (handle >= worker->object_count) {
        size_t count = 2 * handle + 16;
        struct object *objects = realloc(worker->objects, count * sizeof *objects);
        if (!objects) {
            fail_memory(error);
            return NULL;
        }
        memset(objects + worker->object_count, 0, (count - worker->object_count) * sizeof *objects);
        worker->objects = objects;
        worker->object_count = count;
    }
    return &worker->objects[handle];
}

const struct object *object_of(const struct worker *worker, const json_t *handle)
{
    static const struct object none;
    size_t index = (size_t)json_integer_value(handle);
    return index < worker->object_count ? &worker->objects[index] : &none;
}

bool serve_release(void *state, const json_t *request, json_t *reply, clroof_error *error)
{
    (void)reply;
    struct object *object = object_new(state, request, error);
    if (!object)
        return false;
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

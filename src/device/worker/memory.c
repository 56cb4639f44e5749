/* Buffers, and copies between memory objects. */
#include "base/units.h"
#include "device/worker/worker.h"

bool serve_buffer(void *state, const json_t *request, json_t *reply, clroof_error *error)
{
    (void)reply;
    struct worker *worker = state;
    double bytes = get_number(request, "bytes");
    double most = get_number(worker->facts, "max_buffer_bytes");
    if (bytes > most)
        return fail(error, CLROOF_INPUT, "a buffer of %s is above the device's limit of %s",
                    show_scaled(bytes, "B").s, show_scaled(most, "B").s);
    struct object *object = object_new(worker, request, error);
    if (!object)
        return false;
    cl_int code;
    object->bytes = bytes > 0 ? (size_t)bytes : 1;
    object->memory = clCreateBuffer(worker->context, CL_MEM_READ_WRITE, object->bytes, NULL, &code);
    return cl_check(code, "create a buffer", error);
}

bool serve_write(void *state, const json_t *request, json_t *reply, clroof_error *error)
{
    (void)reply;
    const struct worker *worker = state;
    cl_int code =
        clEnqueueWriteBuffer(worker->queue, object_of(worker, get(request, "buffer"))->memory,
                             CL_TRUE, (size_t)get_integer(request, "offset"),
                             (size_t)get_integer(request, "size"), worker->window, 0, NULL, NULL);
    return cl_check(code, "write a buffer", error);
}

bool serve_read(void *state, const json_t *request, json_t *reply, clroof_error *error)
{
    (void)reply;
    const struct worker *worker = state;
    cl_int code =
        clEnqueueReadBuffer(worker->queue, object_of(worker, get(request, "buffer"))->memory,
                            CL_TRUE, (size_t)get_integer(request, "offset"),
                            (size_t)get_integer(request, "size"), worker->window, 0, NULL, NULL);
    return cl_check(code, "read a buffer", error);
}

bool serve_zero(void *state, const json_t *request, json_t *reply, clroof_error *error)
{
    (void)reply;
    const struct worker *worker = state;
    const struct object *buffer = object_of(worker, get(request, "buffer"));
    const cl_uint zero = 0;
    size_t pattern = buffer->bytes % sizeof zero ? 1 : sizeof zero;
    cl_int code = clEnqueueFillBuffer(worker->queue, buffer->memory, &zero, pattern, 0,
                                      buffer->bytes, 0, NULL, NULL);
    return cl_check(code ? code : clFinish(worker->queue), "clear a buffer", error);
}

cl_int enqueue_copy(const struct worker *worker, const json_t *copy)
{
    static const size_t origin[3];
    const struct object *from = object_of(worker, get(copy, "0"));
    const struct object *to = object_of(worker, get(copy, "1"));
    if (to->region[0])
        return clEnqueueCopyBufferToImage(worker->queue, from->memory, to->memory, 0, origin,
                                          to->region, 0, NULL, NULL);
    if (from->region[0])
        return clEnqueueCopyImageToBuffer(worker->queue, from->memory, to->memory, origin,
                                          from->region, 0, 0, NULL, NULL);
    return clEnqueueCopyBuffer(worker->queue, from->memory, to->memory, 0, 0, from->bytes, 0, NULL,
                               NULL);
}

bool serve_copy(void *state, const json_t *request, json_t *reply, clroof_error *error)
{
    (void)reply;
    const struct worker *worker = state;
    cl_int code = enqueue_copy(worker, request);
    return cl_check(code ? code : clFinish(worker->queue), "copy a buffer", error);
}

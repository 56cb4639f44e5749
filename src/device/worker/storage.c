#include "device/worker/storage.h"

#include "base/text.h"
#include "base/units.h"
#include "capture/image_names.h"

bool serve_buffer(void *state, const json_t *request, json_t *reply, clroof_error *error)
{
    (void)reply;
    struct worker *worker = state;
    double bytes = get_number(request, "bytes");
    double most = worker->facts.max_buffer_bytes;
    if (bytes > most)
        return fail(error, CLROOF_INPUT, "a buffer of %s is above the device's limit of %s",
                    show_scaled(bytes, "B").s, show_scaled(most, "B").s);
    struct object *object = object_slot(worker, request);
    cl_int code;
    object->bytes = bytes > 0 ? (size_t)bytes : 1;
    if (get_flag(request, "svm") &&
        !(object->svm = clSVMAlloc(worker->context, CL_MEM_READ_WRITE, object->bytes, 0)))
        return cl_check(CL_MEM_OBJECT_ALLOCATION_FAILURE, "allocate SVM", error);
    cl_mem_flags flags = CL_MEM_READ_WRITE | (object->svm ? CL_MEM_USE_HOST_PTR : 0);
    object->memory = clCreateBuffer(worker->context, flags, object->bytes, object->svm, &code);
    return cl_check(code, "create a buffer", error);
}

/* 0, which the driver will refuse, for an unknown name. */
static cl_uint constant(const struct cl_constant *table, const json_t *request, const char *key)
{
    while (table->name && !text_equal(table->name, get_string(request, key)))
        table++;
    return table->value;
}

bool serve_image(void *state, const json_t *request, json_t *reply, clroof_error *error)
{
    (void)reply;
    struct worker *worker = state;
    struct object *object = object_slot(worker, request);
    size_t *size = object->region;
    read_sizes(size, json_at(request, "size"));
    cl_image_format format = { constant(image_orders, request, "order"),
                               constant(image_channels, request, "channel") };
    cl_image_desc shape = { .image_type = constant(image_types, request, "type"),
                            .image_width = size[0],
                            .image_height = size[1],
                            .image_depth = size[2] };
    shape.image_array_size = shape.image_type == CL_MEM_OBJECT_IMAGE1D_ARRAY ? size[1] : size[2];

    cl_int code = CL_SUCCESS;
    enum { WIDEST_PIXEL = 16 };
    if (shape.image_type == CL_MEM_OBJECT_IMAGE1D_BUFFER)
        shape.buffer =
            clCreateBuffer(worker->context, CL_MEM_READ_WRITE, size[0] * WIDEST_PIXEL, NULL, &code);
    if (code == CL_SUCCESS)
        object->memory =
            clCreateImage(worker->context, CL_MEM_READ_WRITE, &format, &shape, NULL, &code);
    if (shape.buffer)
        clReleaseMemObject(shape.buffer);
    return code == CL_SUCCESS ||
           fail(error, CLROOF_INPUT, "the device has no %zux%zux%zu %s of %s %s: %s", size[0],
                size[1], size[2], get_string(request, "type"), get_string(request, "order"),
                get_string(request, "channel"), cl_name(code));
}

bool serve_sampler(void *state, const json_t *request, json_t *reply, clroof_error *error)
{
    (void)reply;
    struct worker *worker = state;
    struct object *object = object_slot(worker, request);
    cl_int code;
    object->sampler =
        clCreateSampler(worker->context, get_flag(request, "normalized"),
                        constant(sampler_addressings, request, "addressing"),
                        get_flag(request, "linear") ? CL_FILTER_LINEAR : CL_FILTER_NEAREST, &code);
    return cl_check(code, "create a sampler", error);
}

bool serve_move(void *state, const json_t *request, json_t *reply, clroof_error *error)
{
    (void)reply;
    const struct worker *worker = state;
    cl_mem buffer = object_at(worker, request, "buffer")->memory;
    size_t offset = (size_t)get_integer(request, "offset");
    size_t size = (size_t)get_integer(request, "size");
    bool writing = text_equal(get_string(request, "way"), "write");
    cl_int code = writing ? clEnqueueWriteBuffer(worker->queue, buffer, CL_TRUE, offset, size,
                                                 worker->window, 0, NULL, NULL)
                          : clEnqueueReadBuffer(worker->queue, buffer, CL_TRUE, offset, size,
                                                worker->window, 0, NULL, NULL);
    return cl_check(code, writing ? "write a buffer" : "read a buffer", error);
}

bool serve_zero(void *state, const json_t *request, json_t *reply, clroof_error *error)
{
    (void)reply;
    const struct worker *worker = state;
    const struct object *buffer = object_at(worker, request, "buffer");
    const cl_uint zero = 0;
    size_t pattern = buffer->bytes % sizeof zero ? 1 : sizeof zero;
    cl_int code = clEnqueueFillBuffer(worker->queue, buffer->memory, &zero, pattern, 0,
                                      buffer->bytes, 0, NULL, NULL);
    return cl_check(code ? code : clFinish(worker->queue), "clear a buffer", error);
}

cl_int enqueue_copy(const struct worker *worker, const json_t *copy)
{
    static const size_t origin[3];
    const struct object *from = object_at(worker, copy, "0");
    const struct object *to = object_at(worker, copy, "1");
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

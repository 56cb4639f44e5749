/* Images and samplers. */
#include "device/worker/worker.h"

#include "base/text.h"
#include "capture/image_names.h"

/* 0, which the driver will refuse, for an unknown name. */
static cl_uint constant(const struct cl_constant *table, const json_t *request, const char *key)
{
    while (table->name && !same(table->name, get_string(request, key)))
        table++;
    return table->value;
}

bool serve_image(void *state, const json_t *request, json_t *reply, clroof_error *error)
{
    (void)reply;
    struct worker *worker = state;
    struct object *object = object_new(worker, request, error);
    if (!object)
        return false;
    size_t *size = object->region;
    for (size_t i = 0; i < 3; i++)
        size[i] = (size_t)json_integer_value(json_array_get(get(request, "size"), i));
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
    struct object *object = object_new(worker, request, error);
    if (!object)
        return false;
    cl_int code;
    object->sampler =
        clCreateSampler(worker->context, get_flag(request, "normalized"),
                        constant(sampler_addressings, request, "addressing"),
                        get_flag(request, "linear") ? CL_FILTER_LINEAR : CL_FILTER_NEAREST, &code);
    return cl_check(code, "create a sampler", error);
}

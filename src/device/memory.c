/* A device's memory objects, and moving their contents through the worker's window. */
#include <string.h>

#include "device/private.h"

handle device_buffer(struct device *device, uint64_t bytes, clroof_error *error)
{
    return device_create(device, "buffer", json_pack("{sI}", "bytes", (json_int_t)bytes),
                         DRIVER_TIMEOUT_S, "creating a buffer", error);
}

handle device_image(struct device *device, const struct image_shape *shape, clroof_error *error)
{
    json_t *request = json_pack("{ss ss ss s[III]}", "type", shape->type, "order", shape->order,
                                "channel", shape->channel, "size", (json_int_t)shape->width,
                                (json_int_t)shape->height, (json_int_t)shape->depth);
    return device_create(device, "image", request, DRIVER_TIMEOUT_S, "creating an image", error);
}

handle device_sampler(struct device *device, const struct sampler_shape *shape, clroof_error *error)
{
    json_t *request = json_pack("{sb sb ss}", "normalized", shape->normalized, "linear",
                                shape->linear, "addressing", shape->addressing);
    return device_create(device, "sampler", request, DRIVER_TIMEOUT_S, "creating a sampler", error);
}

static bool move(struct device *device, const char *verb, handle buffer, uint64_t offset,
                 size_t size, clroof_error *error)
{
    json_t *request = json_pack("{si sI sI}", "buffer", buffer, "offset", (json_int_t)offset,
                                "size", (json_int_t)size);
    return device_command(device, verb, request, "moving a buffer's contents", error);
}

static size_t chunk_size(uint64_t left)
{
    return left < WINDOW_BYTES ? (size_t)left : WINDOW_BYTES;
}

bool device_upload(struct device *device, handle buffer, uint64_t offset, uint64_t bytes,
                   chunk_function *produce, void *context, clroof_error *error)
{
    for (uint64_t at = offset, end = offset + bytes; at < end; at += WINDOW_BYTES)
        if (!produce(context, at, child_window(device->worker), chunk_size(end - at), error) ||
            !move(device, "write", buffer, at, chunk_size(end - at), error))
            return false;
    return true;
}

bool device_download(struct device *device, handle buffer, uint64_t offset, uint64_t bytes,
                     chunk_function *consume, void *context, clroof_error *error)
{
    for (uint64_t at = offset, end = offset + bytes; at < end; at += WINDOW_BYTES)
        if (!move(device, "read", buffer, at, chunk_size(end - at), error) ||
            !consume(context, at, child_window(device->worker), chunk_size(end - at), error))
            return false;
    return true;
}

struct host_span {
    char *data;
    uint64_t offset;
    bool reading;
};

static bool copy_chunk(void *context, uint64_t offset, void *data, size_t size, clroof_error *error)
{
    (void)error;
    const struct host_span *span = context;
    char *host = span->data + (offset - span->offset);
    memcpy(span->reading ? host : data, span->reading ? data : host, size);
    return true;
}

bool device_write(struct device *device, handle buffer, uint64_t offset, const void *data,
                  size_t size, clroof_error *error)
{
    struct host_span span = { (char *)data, offset, false };
    return device_upload(device, buffer, offset, size, copy_chunk, &span, error);
}

bool device_read(struct device *device, handle buffer, uint64_t offset, void *data, size_t size,
                 clroof_error *error)
{
    struct host_span span = { data, offset, true };
    return device_download(device, buffer, offset, size, copy_chunk, &span, error);
}

bool device_zero(struct device *device, handle buffer, clroof_error *error)
{
    return device_command(device, "zero", json_pack("{si}", "buffer", buffer), "clearing a buffer",
                          error);
}

bool device_copy(struct device *device, struct copy copy, clroof_error *error)
{
    return device_command(device, "copy", json_pack("[ii]", copy.from, copy.to), "copying a buffer",
                          error);
}

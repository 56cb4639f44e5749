#include "capture/copying.h"

#include <stdio.h>
#include <sys/mman.h>

#include "capture/allocations.h"
#include "capture/commands.h"
#include "capture/extensions.h"
#include "capture/image_names.h"
#include "capture/log.h"
#include "capture/queues.h"

static bool name_constant(const struct cl_constant *table, cl_uint value, char *out)
{
    while (table->name && table->value != value)
        table++;
    if (table->name)
        snprintf(out, CONSTANT_NAME_BYTES, "%s", table->name);
    return table->name != NULL;
}

static size_t image_size(cl_mem image, cl_image_info name)
{
    size_t size = 0;
    next()->clGetImageInfo(image, name, sizeof size, &size, NULL);
    return size ? size : 1;
}

static bool describe_image(cl_mem image, struct arg_record *out)
{
    cl_image_format format = { 0 };
    cl_mem_object_type type = 0;
    char type_name[CONSTANT_NAME_BYTES];
    next()->clGetImageInfo(image, CL_IMAGE_FORMAT, sizeof format, &format, NULL);
    next()->clGetMemObjectInfo(image, CL_MEM_TYPE, sizeof type, &type, NULL);
    bool flat = type == CL_MEM_OBJECT_IMAGE2D || type == CL_MEM_OBJECT_IMAGE2D_ARRAY;
    out->extent[0] = image_size(image, CL_IMAGE_WIDTH);
    out->extent[1] = out->extent[2] = 1;
    if (flat || type == CL_MEM_OBJECT_IMAGE3D)
        out->extent[1] = image_size(image, CL_IMAGE_HEIGHT);
    if (type == CL_MEM_OBJECT_IMAGE3D)
        out->extent[2] = image_size(image, CL_IMAGE_DEPTH);
    if (type == CL_MEM_OBJECT_IMAGE1D_ARRAY || type == CL_MEM_OBJECT_IMAGE2D_ARRAY)
        out->extent[flat ? 2 : 1] = image_size(image, CL_IMAGE_ARRAY_SIZE);
    out->bytes =
        image_size(image, CL_IMAGE_ELEMENT_SIZE) * out->extent[0] * out->extent[1] * out->extent[2];
    return name_constant(image_types, type, type_name) &&
           name_constant(image_orders, format.image_channel_order, out->order) &&
           name_constant(image_channels, format.image_channel_data_type, out->channel);
}

static cl_uint sampler_mode(cl_sampler sampler, cl_sampler_info name)
{
    cl_uint mode = 0;
    next()->clGetSamplerInfo(sampler, name, sizeof mode, &mode, NULL);
    return mode;
}

bool describe_object(const struct arg *arg, bool whole, struct arg_record *out)
{
    if (arg->kind == ARG_UNSET)
        return false;
    /* The application may have released an object since it set the argument. */
    if (arg->kind == ARG_SAMPLER) {
        if (!find(&layer.now.samplers, arg->object))
            return false;
        out->normalized = sampler_mode(arg->object, CL_SAMPLER_NORMALIZED_COORDS);
        out->linear = sampler_mode(arg->object, CL_SAMPLER_FILTER_MODE) == CL_FILTER_LINEAR;
        return name_constant(sampler_addressings,
                             sampler_mode(arg->object, CL_SAMPLER_ADDRESSING_MODE),
                             out->addressing);
    }
    lock();
    const struct memory *memory = arg->pointer ? memory_near(arg->object) : memory_of(arg->object);
    if (memory) {
        uint64_t before = arg->pointer ? KEY(arg->object) - KEY(memory->start) : 0;
        out->store = memory->store;
        out->offset = whole ? before : 0;
        out->bytes = memory->bytes - (whole ? 0 : before);
        out->read_only = (memory->flags & CL_MEM_READ_ONLY) != 0;
    }
    unlock();
    return memory && out->bytes && (arg->kind != ARG_IMAGE || describe_image(arg->object, out));
}

/* One copy, to follow `waits`. */
struct reading {
    cl_command_queue queue;
    cl_context context;
    cl_uint wait_count;
    const cl_event *waits;
    size_t bytes, region[3];
    void *to;
    cl_event *event;
};

/* For memory that the host may not read. The driver keeps the stand-in until the read is over. */
static cl_int read_through_buffer(const struct reading *r, const struct arg *arg)
{
    const size_t origin[3] = { 0 };
    cl_int code;
    cl_event copied = NULL;
    cl_mem buffer = next()->clCreateBuffer(r->context, CL_MEM_READ_WRITE, r->bytes, NULL, &code);
    if (!buffer)
        return code;
    code = arg->kind == ARG_IMAGE
               ? next()->clEnqueueCopyImageToBuffer(r->queue, arg->object, buffer, origin,
                                                    r->region, 0, r->wait_count, r->waits, &copied)
               : next()->clEnqueueCopyBuffer(r->queue, arg->object, buffer, 0, 0, r->bytes,
                                             r->wait_count, r->waits, &copied);
    if (code == CL_SUCCESS) {
        code = next()->clEnqueueReadBuffer(r->queue, buffer, CL_FALSE, 0, r->bytes, r->to, 1,
                                           &copied, r->event);
        next()->clReleaseEvent(copied);
    }
    next()->clReleaseMemObject(buffer);
    return code;
}

static cl_int read_pointer(const struct reading *r, const void *start, enum store store)
{
    __typeof__(&usm_copy) copy =
        store == STORE_SVM ? next()->clEnqueueSVMMemcpy : BEHIND(usm_copy, r->context);
    return copy
               ? copy(r->queue, CL_FALSE, r->to, start, r->bytes, r->wait_count, r->waits, r->event)
               : CL_INVALID_OPERATION;
}

static cl_int read_argument(const struct reading *r, const struct arg *arg,
                            const struct arg_record *facts)
{
    const size_t origin[3] = { 0 };
    if (arg->pointer)
        return read_pointer(r, (const char *)arg->object - facts->offset, facts->store);
    const struct memory *memory = find(&layer.now.memories, arg->object);
    if (memory && memory->flags & (CL_MEM_HOST_NO_ACCESS | CL_MEM_HOST_WRITE_ONLY))
        return read_through_buffer(r, arg);
    if (arg->kind == ARG_IMAGE)
        return next()->clEnqueueReadImage(r->queue, arg->object, CL_FALSE, origin, r->region, 0, 0,
                                          r->to, r->wait_count, r->waits, r->event);
    return next()->clEnqueueReadBuffer(r->queue, arg->object, CL_FALSE, 0, r->bytes, r->to,
                                       r->wait_count, r->waits, r->event);
}

bool copy_argument(struct launch *launch, struct snapshot *snapshot, cl_uint index)
{
    const struct arg_record *facts = &snapshot->record->args[index];
    uint64_t entered = host_ns();
    char path[PATH_MAX + 32];
    snprintf(path, sizeof path, DATA_FILE, layer.now.log, snapshot->record->id, index);
    void *mapping = map_file(path, 0, facts->bytes);
    if (!mapping)
        return false;

    cl_event earlier = launch->copied, event = NULL;
    struct reading reading = { launch->handle,
                               launch->queue->context,
                               earlier ? 1 : launch->wait_count,
                               earlier ? &earlier : launch->waits,
                               facts->bytes,
                               { facts->extent[0], facts->extent[1], facts->extent[2] },
                               mapping,
                               &event };
    struct command command;
    command_begin(&command, launch->handle, COMMAND_CAPTURE, &event);
    if (read_argument(&reading, launch_arg(launch, index), facts) != CL_SUCCESS) {
        munmap(mapping, facts->bytes);
        return false;
    }
    command.facts.bytes = facts->bytes;
    command.pending = (struct pending){ .snapshot = snapshot, .mapping = mapping };
    lock();
    snapshot->reading++;
    unlock();
    command_end(&command, CL_SUCCESS);
    log_host(COMMAND_CAPTURE, 0, entered);
    if (earlier)
        next()->clReleaseEvent(earlier);
    launch->copied = event;
    return true;
}

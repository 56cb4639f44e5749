#include "capture/queues.h"

#include <errno.h>

#include "capture/commands.h"
#include "capture/extensions.h"
#include "capture/log.h"

/* Locked. */
static struct queue *spare_or_new_queue(cl_device_id device, struct queue_record *record)
{
    for (struct queue *queue = layer.now.newest_queue; queue; queue = queue->older)
        if (!queue->references && !queue->first && queue->device == device)
            return queue;
    struct queue *queue = layer.now.queue_count < UINT16_MAX ? malloc(sizeof *queue) : NULL;
    record->id = layer.now.queue_count + 1;
    if (!queue || !log_append(RECORD_QUEUE, record, sizeof *record)) {
        free(queue);
        return NULL;
    }
    *queue = (struct queue){ layer.now.newest_queue, device, .id = ++layer.now.queue_count };
    layer.now.newest_queue = queue;
    return queue;
}

static cl_int ask(cl_command_queue handle, cl_command_queue_info name, size_t size, void *value)
{
    return next()->clGetCommandQueueInfo(handle, name, size, value, NULL);
}

static struct queue *adopt(cl_command_queue handle)
{
    cl_device_id device = NULL;
    cl_context context = NULL;
    cl_command_queue_properties properties = 0;
    if (!handle || ask(handle, CL_QUEUE_DEVICE, sizeof(cl_device_id), &device) != CL_SUCCESS)
        return NULL;
    ask(handle, CL_QUEUE_CONTEXT, sizeof(cl_context), &context);
    ask(handle, CL_QUEUE_PROPERTIES, sizeof properties, &properties);
    struct queue_record names = { 0 };
    cl_platform_id platform = NULL;
    cl_device_type type = 0;
    next()->clGetDeviceInfo(device, CL_DEVICE_NAME, NAME_BYTES - 1, names.device, NULL);
    next()->clGetDeviceInfo(device, CL_DEVICE_PLATFORM, sizeof(cl_platform_id), &platform, NULL);
    next()->clGetPlatformInfo(platform, CL_PLATFORM_NAME, NAME_BYTES - 1, names.platform, NULL);
    next()->clGetDeviceInfo(device, CL_DEVICE_TYPE, sizeof type, &type, NULL);

    lock();
    struct queue *queue = spare_or_new_queue(device, &names);
    if (queue && table_put(&layer.now.queues, KEY(handle), queue)) {
        queue->references = 1;
        queue->context = context;
        queue->on_cpu = type & CL_DEVICE_TYPE_CPU;
        queue->out_of_order = properties & CL_QUEUE_OUT_OF_ORDER_EXEC_MODE_ENABLE;
        queue->secretly_profiled = false;
        queue->asked_count = 0;
    } else {
        log_fail(ENOMEM);
        queue = NULL;
    }
    unlock();
    return queue;
}

struct queue *queue_of(cl_command_queue handle)
{
    lock();
    struct queue *queue = table_get(&layer.now.queues, KEY(handle));
    bool failed = layer.now.failed;
    unlock();
    return failed ? NULL : queue ? queue : adopt(handle);
}

/* Keeps a queue with added profiling only if that can be hidden. */
static struct queue *adopt_secretly(cl_command_queue handle)
{
    struct queue *queue = adopt(handle);
    if (queue)
        queue->secretly_profiled = true;
    else if (handle)
        next()->clReleaseCommandQueue(handle);
    return queue;
}

cl_command_queue clCreateCommandQueue(cl_context context, cl_device_id device,
                                      cl_command_queue_properties properties, cl_int *code)
{
    cl_command_queue handle;
    if (!(properties & CL_QUEUE_PROFILING_ENABLE)) {
        handle = next()->clCreateCommandQueue(context, device,
                                              properties | CL_QUEUE_PROFILING_ENABLE, code);
        if (adopt_secretly(handle))
            return handle;
    }
    handle = next()->clCreateCommandQueue(context, device, properties, code);
    adopt(handle);
    return handle;
}

enum { MAX_PROPERTIES = sizeof((struct queue *)0)->asked / sizeof(cl_queue_properties) };

/* Returns the length of `asked` with its terminator, or -1 if the list is to be left alone. */
static int add_profiling(const cl_queue_properties *asked, cl_queue_properties *changed)
{
    int count = 0, place = -1;
    for (; asked && asked[count]; count += 2) {
        if (count + 5 > MAX_PROPERTIES)
            return -1;
        changed[count] = asked[count];
        changed[count + 1] = asked[count + 1];
        place = asked[count] == CL_QUEUE_PROPERTIES ? count : place;
    }
    place = place < 0 ? count : place;
    if (changed[place + 1] & (CL_QUEUE_PROFILING_ENABLE | CL_QUEUE_ON_DEVICE))
        return -1;
    changed[place] = CL_QUEUE_PROPERTIES;
    changed[place + 1] |= CL_QUEUE_PROFILING_ENABLE;
    return asked ? count + 1 : 0;
}

static cl_command_queue create_with(__typeof__(&khr_create_queue) create, cl_context context,
                                    cl_device_id device, const cl_queue_properties *properties,
                                    cl_int *code)
{
    cl_queue_properties changed[MAX_PROPERTIES] = { 0 };
    int count = add_profiling(properties, changed);
    cl_command_queue handle = count < 0 ? NULL : create(context, device, changed, code);
    struct queue *queue = adopt_secretly(handle);
    if (queue) {
        for (int i = 0; properties && i < count; i++)
            queue->asked[queue->asked_count++] = properties[i];
        return handle;
    }
    handle = create(context, device, properties, code);
    adopt(handle);
    return handle;
}

cl_command_queue clCreateCommandQueueWithProperties(cl_context context, cl_device_id device,
                                                    const cl_queue_properties *properties,
                                                    cl_int *code)
{
    return create_with(next()->clCreateCommandQueueWithProperties, context, device, properties,
                       code);
}

cl_command_queue khr_create_queue(cl_context context, cl_device_id device,
                                  const cl_queue_properties *properties, cl_int *code)
{
    return create_with(BEHIND(khr_create_queue, context), context, device, properties, code);
}

cl_int clRetainCommandQueue(cl_command_queue handle)
{
    lock();
    struct queue *queue = table_get(&layer.now.queues, KEY(handle));
    if (queue)
        queue->references++;
    unlock();
    return next()->clRetainCommandQueue(handle);
}

cl_int clReleaseCommandQueue(cl_command_queue handle)
{
    /* The entry stays until the address is used again: events outlive their queue's last
     * reference, and must go on hiding their times. */
    lock();
    struct queue *queue = table_get(&layer.now.queues, KEY(handle));
    bool last = queue && queue->references && --queue->references == 0;
    unlock();
    if (last)
        harvest_all();
    return next()->clReleaseCommandQueue(handle);
}

cl_int clGetCommandQueueInfo(cl_command_queue handle, cl_command_queue_info name, size_t size,
                             void *value, size_t *size_out)
{
    const struct queue *queue = find(&layer.now.queues, handle);
    bool secret = queue && queue->secretly_profiled;
    size_t ignored;
    if (secret && name == CL_QUEUE_PROPERTIES_ARRAY &&
        next()->clGetCommandQueueInfo(handle, name, 0, NULL, &ignored) == CL_SUCCESS)
        return answer_query(queue->asked, queue->asked_count * sizeof *queue->asked, size, value,
                            size_out);
    cl_int code = next()->clGetCommandQueueInfo(handle, name, size, value, size_out);
    if (secret && name == CL_QUEUE_PROPERTIES && value && code == CL_SUCCESS)
        *(cl_command_queue_properties *)value &= ~(cl_bitfield)CL_QUEUE_PROFILING_ENABLE;
    return code;
}

cl_int clGetEventProfilingInfo(cl_event event, cl_profiling_info name, size_t size, void *value,
                               size_t *size_out)
{
    cl_command_queue handle = NULL;
    next()->clGetEventInfo(event, CL_EVENT_COMMAND_QUEUE, sizeof(cl_command_queue), &handle, NULL);
    const struct queue *queue = find(&layer.now.queues, handle);
    if (queue && queue->secretly_profiled)
        return CL_PROFILING_INFO_NOT_AVAILABLE;
    return next()->clGetEventProfilingInfo(event, name, size, value, size_out);
}

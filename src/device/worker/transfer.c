#include "device/worker/transfer.h"

#include <stdlib.h>

#include "base/clock.h"
#include "device/transfer.h"

enum { PAGE = 4096 };

/* From cl_intel_unified_shared_memory, which older headers lack. */
union usm_function {
    void *address;
    void *(*allocate)(cl_context, cl_device_id, const cl_ulong *, size_t, cl_uint, cl_int *);
    cl_int (*release)(cl_context, void *);
    cl_int (*set_arg)(cl_kernel, cl_uint, const void *);
};

struct side {
    const struct worker *worker;
    enum transfer_method method;
    size_t bytes;
    cl_mem callers, buffer, pinned;
    void *allocated; /* by the C library */
    void *host;      /* where the host sees the data */
    bool mapped;
};

static union usm_function usm(const struct side *side, const char *name)
{
    cl_platform_id platform = NULL;
    clGetDeviceInfo(side->worker->device, CL_DEVICE_PLATFORM, sizeof(cl_platform_id), &platform,
                    NULL);
    return (union usm_function){ clGetExtensionFunctionAddressForPlatform(platform, name) };
}

static bool is_copied(const struct side *side)
{
    return side->method == TRANSFER_PAGEABLE || side->method == TRANSFER_PINNED;
}

static bool is_svm(const struct side *side)
{
    return side->method == TRANSFER_SVM_COARSE || side->method == TRANSFER_SVM_FINE;
}

static cl_int allocate_shared(struct side *side)
{
    const struct worker *worker = side->worker;
    if (is_svm(side)) {
        cl_svm_mem_flags grain =
            side->method == TRANSFER_SVM_FINE ? CL_MEM_SVM_FINE_GRAIN_BUFFER : 0;
        side->host = clSVMAlloc(worker->context, CL_MEM_READ_WRITE | grain, side->bytes, 0);
    } else if (usm(side, "clSharedMemAllocINTEL").address) {
        side->host = usm(side, "clSharedMemAllocINTEL")
                         .allocate(worker->context, worker->device, NULL, side->bytes, 0, NULL);
    }
    return side->host ? CL_SUCCESS : CL_MEM_OBJECT_ALLOCATION_FAILURE;
}

static cl_int allocate(struct side *side)
{
    cl_context context = side->worker->context;
    cl_int code = CL_SUCCESS;
    if (side->method == TRANSFER_NONE)
        return code;
    if (is_svm(side) || side->method == TRANSFER_USM)
        return allocate_shared(side);
    if (side->method == TRANSFER_PAGEABLE || side->method == TRANSFER_HOST_PTR) {
        side->host = side->allocated = aligned_alloc(PAGE, (side->bytes / PAGE + 1) * PAGE);
        if (!side->host)
            return CL_OUT_OF_HOST_MEMORY;
    }
    if (side->method == TRANSFER_PINNED) {
        side->pinned = clCreateBuffer(context, CL_MEM_ALLOC_HOST_PTR, side->bytes, NULL, &code);
        if (code == CL_SUCCESS)
            side->host = clEnqueueMapBuffer(side->worker->queue, side->pinned, CL_TRUE,
                                            CL_MAP_READ | CL_MAP_WRITE, 0, side->bytes, 0, NULL,
                                            NULL, &code);
        if (code != CL_SUCCESS)
            return code;
    }
    bool over_host = side->method == TRANSFER_HOST_PTR;
    cl_mem_flags flags = over_host                      ? CL_MEM_USE_HOST_PTR
                         : side->method == TRANSFER_MAP ? CL_MEM_ALLOC_HOST_PTR
                                                        : CL_MEM_READ_WRITE;
    side->buffer =
        clCreateBuffer(context, flags, side->bytes, over_host ? side->host : NULL, &code);
    return code;
}

/* Makes the data the host's, to read or to write. */
static cl_int take(struct side *side, cl_map_flags purpose)
{
    cl_command_queue queue = side->worker->queue;
    cl_int code = CL_SUCCESS;
    if (is_copied(side) && purpose == CL_MAP_READ)
        return clEnqueueReadBuffer(queue, side->buffer, CL_TRUE, 0, side->bytes, side->host, 0,
                                   NULL, NULL);
    if (side->method == TRANSFER_MAP || side->method == TRANSFER_HOST_PTR)
        side->host = clEnqueueMapBuffer(queue, side->buffer, CL_TRUE, purpose, 0, side->bytes, 0,
                                        NULL, NULL, &code);
    else if (side->method == TRANSFER_SVM_COARSE)
        code = clEnqueueSVMMap(queue, CL_TRUE, purpose, side->host, side->bytes, 0, NULL, NULL);
    else
        return code;
    side->mapped = code == CL_SUCCESS;
    return code;
}

static cl_int unmap(struct side *side)
{
    cl_command_queue queue = side->worker->queue;
    if (!side->mapped)
        return CL_SUCCESS;
    side->mapped = false;
    cl_int code = is_svm(side)
                      ? clEnqueueSVMUnmap(queue, side->host, 0, NULL, NULL)
                      : clEnqueueUnmapMemObject(queue, side->buffer, side->host, 0, NULL, NULL);
    return code ? code : clFinish(queue);
}

/* Makes what the host wrote the device's. */
static cl_int give(struct side *side)
{
    if (!is_copied(side))
        return unmap(side);
    cl_int code = clEnqueueWriteBuffer(side->worker->queue, side->buffer, CL_TRUE, 0, side->bytes,
                                       side->host, 0, NULL, NULL);
    return code ? code : clFinish(side->worker->queue);
}

/* Pages that move on demand must come to the host in every round, as in a real program. */
static void touch(const struct side *side, bool writing)
{
    bool on_demand = side->method == TRANSFER_SVM_FINE || side->method == TRANSFER_USM;
    if (is_copied(side) || !(on_demand || writing))
        return;
    volatile char *bytes = side->host;
    for (size_t at = 0; bytes && at < side->bytes; at += PAGE) {
        char byte = bytes[at];
        if (writing)
            bytes[at] = byte;
    }
}

static cl_int set_arg(const struct side *side, cl_kernel kernel, cl_uint index)
{
    if (is_svm(side))
        return clSetKernelArgSVMPointer(kernel, index, side->host);
    if (side->method == TRANSFER_USM)
        return usm(side, "clSetKernelArgMemPointerINTEL").set_arg(kernel, index, side->host);
    return clSetKernelArg(kernel, index, sizeof(cl_mem),
                          side->buffer ? &side->buffer : &side->callers);
}

static void side_close(struct side *side)
{
    const struct worker *worker = side->worker;
    unmap(side);
    if (side->pinned && side->host)
        clEnqueueUnmapMemObject(worker->queue, side->pinned, side->host, 0, NULL, NULL);
    clFinish(worker->queue);
    if (side->pinned)
        clReleaseMemObject(side->pinned);
    if (side->buffer)
        clReleaseMemObject(side->buffer);
    if (side->host && is_svm(side))
        clSVMFree(worker->context, side->host);
    if (side->host && side->method == TRANSFER_USM)
        usm(side, "clMemFreeINTEL").release(worker->context, side->host);
    free(side->allocated);
}

static struct side side_of(const struct worker *worker, const json_t *request)
{
    return (struct side){ .worker = worker,
                          .method = (enum transfer_method)get_integer(request, "method"),
                          .bytes = (size_t)get_integer(request, "bytes"),
                          .callers = object_at(worker, request, "buffer")->memory };
}

struct trip {
    struct side in, out;
    cl_command_queue queue;
    cl_kernel kernel;
    size_t items, group;
};

static cl_int run_kernel(const struct trip *trip, double *queued_s)
{
    cl_event event;
    cl_int code = clEnqueueNDRangeKernel(trip->queue, trip->kernel, 1, NULL, &trip->items,
                                         trip->group ? &trip->group : NULL, 0, NULL, &event);
    if (code != CL_SUCCESS)
        return code;
    code = clFinish(trip->queue);
    cl_ulong queued = 0, start = 0;
    clGetEventProfilingInfo(event, CL_PROFILING_COMMAND_QUEUED, sizeof queued, &queued, NULL);
    clGetEventProfilingInfo(event, CL_PROFILING_COMMAND_START, sizeof start, &start, NULL);
    *queued_s = queued && start > queued ? (double)(start - queued) * 1e-9 : NAN;
    clReleaseEvent(event);
    return code;
}

static void keep_least(json_t *reply, const char *key, double seconds)
{
    put_number(reply, key, fmin(get_number(reply, key), seconds));
}

/* Starts and ends with both sides in the host's hands. */
static cl_int go_round(struct trip *trip, json_t *reply)
{
    double queued_s = NAN;
    cl_int code = unmap(&trip->out);
    touch(&trip->in, true);
    double start = clock_now();
    code = code ? code : give(&trip->in);
    double given = clock_now();
    code = code ? code : run_kernel(trip, &queued_s);
    double ran = clock_now();
    code = code ? code : take(&trip->out, CL_MAP_READ);
    touch(&trip->out, false);
    double end = clock_now();
    if (reply) {
        keep_least(reply, "to_device_s", given - start);
        keep_least(reply, "kernel_s", ran - given);
        keep_least(reply, "from_device_s", end - ran);
        keep_least(reply, "total_s", end - start);
        keep_least(reply, "queued_s", queued_s);
    }
    return code ? code : take(&trip->in, CL_MAP_WRITE);
}

static cl_int prepare(struct trip *trip)
{
    struct side *in = &trip->in;
    cl_int code = allocate(in);
    code = code ? code : allocate(&trip->out);
    code = code ? code : set_arg(in, trip->kernel, 0);
    code = code ? code : set_arg(&trip->out, trip->kernel, 1);
    code = code ? code : take(in, CL_MAP_WRITE);
    if (code != CL_SUCCESS || !in->host)
        return code;
    return clEnqueueReadBuffer(trip->queue, in->callers, CL_TRUE, 0, in->bytes, in->host, 0, NULL,
                               NULL);
}

bool serve_transfer(void *state, const json_t *request, json_t *reply, clroof_error *error)
{
    const struct worker *worker = state;
    struct trip trip = { .in = side_of(worker, json_at(request, "in")),
                         .out = side_of(worker, json_at(request, "out")),
                         .queue = worker->queue,
                         .items = (size_t)get_integer(request, "items"),
                         .group = (size_t)get_integer(request, "group") };
    cl_int code;
    trip.kernel = clCreateKernel(object_at(worker, request, "program")->program,
                                 get_string(request, "kernel"), &code);
    if (!cl_check(code, "create the kernel", error))
        return false;
    code = prepare(&trip);
    for (int64_t round = 0; code == CL_SUCCESS && round <= get_integer(request, "repeats"); round++)
        code = go_round(&trip, round ? reply : NULL);
    if (code == CL_SUCCESS && trip.out.host)
        code = clEnqueueWriteBuffer(trip.queue, trip.out.callers, CL_TRUE, 0, trip.out.bytes,
                                    trip.out.host, 0, NULL, NULL);
    clReleaseKernel(trip.kernel);
    side_close(&trip.in);
    side_close(&trip.out);
    return cl_check(code, "move data between host and device", error);
}

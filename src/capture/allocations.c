#include "capture/allocations.h"

#include <errno.h>

#include "capture/log.h"

static void ask(cl_mem handle, cl_mem_info name, size_t size, void *value)
{
    next()->clGetMemObjectInfo(handle, name, size, value, NULL);
}

static struct memory describe(cl_mem handle)
{
    struct memory memory = { .references = 1 };
    cl_mem_object_type type = CL_MEM_OBJECT_BUFFER;
    size_t bytes = 0, offset = 0, pixel_bytes = 0;
    ask(handle, CL_MEM_TYPE, sizeof type, &type);
    ask(handle, CL_MEM_FLAGS, sizeof memory.flags, &memory.flags);
    ask(handle, CL_MEM_SIZE, sizeof bytes, &bytes);
    ask(handle, CL_MEM_OFFSET, sizeof offset, &offset);
    ask(handle, CL_MEM_ASSOCIATED_MEMOBJECT, sizeof(cl_mem), &memory.root);
    if (type != CL_MEM_OBJECT_BUFFER)
        next()->clGetImageInfo(handle, CL_IMAGE_ELEMENT_SIZE, sizeof pixel_bytes, &pixel_bytes,
                               NULL);
    memory.root = memory.root ? memory.root : handle;
    memory.bytes = bytes;
    memory.offset = offset;
    memory.pixel_bytes = pixel_bytes;
    return memory;
}

static cl_mem created(cl_mem handle, cl_mem_flags flags, uint64_t entered)
{
    if (!handle)
        return NULL;
    struct memory facts = describe(handle), *memory = malloc(sizeof *memory);
    if (flags & CL_MEM_COPY_HOST_PTR)
        log_host(COMMAND_CREATE, facts.bytes, entered);
    lock();
    free(table_take(&layer.now.memories, KEY(handle)));
    if (memory && table_put(&layer.now.memories, KEY(handle), memory)) {
        *memory = facts;
        memory->id = ++layer.now.memory_count;
    } else {
        free(memory);
        log_fail(ENOMEM);
    }
    unlock();
    return handle;
}

cl_mem clCreateBuffer(cl_context context, cl_mem_flags flags, size_t size, void *host, cl_int *code)
{
    uint64_t entered = host_ns();
    return created(next()->clCreateBuffer(context, flags, size, host, code), flags, entered);
}

cl_mem clCreateBufferWithProperties(cl_context context, const cl_mem_properties *properties,
                                    cl_mem_flags flags, size_t size, void *host, cl_int *code)
{
    uint64_t entered = host_ns();
    return created(
        next()->clCreateBufferWithProperties(context, properties, flags, size, host, code), flags,
        entered);
}

cl_mem clCreateSubBuffer(cl_mem buffer, cl_mem_flags flags, cl_buffer_create_type type,
                         const void *region, cl_int *code)
{
    return created(next()->clCreateSubBuffer(buffer, flags, type, region, code), 0, 0);
}

cl_mem clCreateImage(cl_context context, cl_mem_flags flags, const cl_image_format *format,
                     const cl_image_desc *shape, void *host, cl_int *code)
{
    uint64_t entered = host_ns();
    return created(next()->clCreateImage(context, flags, format, shape, host, code), flags,
                   entered);
}

cl_mem clCreateImageWithProperties(cl_context context, const cl_mem_properties *properties,
                                   cl_mem_flags flags, const cl_image_format *format,
                                   const cl_image_desc *shape, void *host, cl_int *code)
{
    uint64_t entered = host_ns();
    return created(
        next()->clCreateImageWithProperties(context, properties, flags, format, shape, host, code),
        flags, entered);
}

cl_mem clCreateImage2D(cl_context context, cl_mem_flags flags, const cl_image_format *format,
                       size_t width, size_t height, size_t pitch, void *host, cl_int *code)
{
    uint64_t entered = host_ns();
    return created(
        next()->clCreateImage2D(context, flags, format, width, height, pitch, host, code), flags,
        entered);
}

cl_mem clCreateImage3D(cl_context context, cl_mem_flags flags, const cl_image_format *format,
                       size_t width, size_t height, size_t depth, size_t row_pitch,
                       size_t slice_pitch, void *host, cl_int *code)
{
    uint64_t entered = host_ns();
    return created(next()->clCreateImage3D(context, flags, format, width, height, depth, row_pitch,
                                           slice_pitch, host, code),
                   flags, entered);
}

cl_int clRetainMemObject(cl_mem handle)
{
    cl_int code = next()->clRetainMemObject(handle);
    lock();
    struct memory *memory = table_get(&layer.now.memories, KEY(handle));
    if (memory)
        memory->references++;
    unlock();
    return code;
}

cl_int clReleaseMemObject(cl_mem handle)
{
    lock();
    struct memory *memory = table_get(&layer.now.memories, KEY(handle));
    if (memory && --memory->references == 0)
        free(table_take(&layer.now.memories, KEY(handle)));
    unlock();
    return next()->clReleaseMemObject(handle);
}

static cl_sampler sampler_created(cl_sampler handle)
{
    unsigned *references = handle ? malloc(sizeof *references) : NULL;
    lock();
    if (references && table_put(&layer.now.samplers, KEY(handle), references))
        *references = 1;
    else
        free(references);
    unlock();
    return handle;
}

cl_sampler clCreateSampler(cl_context context, cl_bool normalized, cl_addressing_mode addressing,
                           cl_filter_mode filter, cl_int *code)
{
    return sampler_created(next()->clCreateSampler(context, normalized, addressing, filter, code));
}

cl_sampler clCreateSamplerWithProperties(cl_context context,
                                         const cl_sampler_properties *properties, cl_int *code)
{
    return sampler_created(next()->clCreateSamplerWithProperties(context, properties, code));
}

static void count_sampler(cl_sampler handle, int change)
{
    lock();
    unsigned *references = table_get(&layer.now.samplers, KEY(handle));
    if (references && (*references += change) == 0)
        free(table_take(&layer.now.samplers, KEY(handle)));
    unlock();
}

cl_int clRetainSampler(cl_sampler handle)
{
    count_sampler(handle, 1);
    return next()->clRetainSampler(handle);
}

cl_int clReleaseSampler(cl_sampler handle)
{
    count_sampler(handle, -1);
    return next()->clReleaseSampler(handle);
}

const struct svm *svm_holding(const void *pointer)
{
    const struct svm *svm = layer.now.newest_svm;
    while (svm && KEY(pointer) - KEY(svm->start) >= svm->bytes)
        svm = svm->older;
    return svm;
}

void *clSVMAlloc(cl_context context, cl_svm_mem_flags flags, size_t size, cl_uint alignment)
{
    void *pointer = next()->clSVMAlloc(context, flags, size, alignment);
    struct svm *svm = pointer ? malloc(sizeof *svm) : NULL;
    if (svm) {
        lock();
        *svm = (struct svm){ layer.now.newest_svm, pointer, size };
        layer.now.newest_svm = svm;
        unlock();
    }
    return pointer;
}

static void forget_svm(const void *pointer)
{
    lock();
    struct svm **link = &layer.now.newest_svm;
    while (*link && (*link)->start != pointer)
        link = &(*link)->older;
    struct svm *svm = *link;
    if (svm)
        *link = svm->older;
    unlock();
    free(svm);
}

void clSVMFree(cl_context context, void *pointer)
{
    forget_svm(pointer);
    next()->clSVMFree(context, pointer);
}

cl_int clEnqueueSVMFree(cl_command_queue queue, cl_uint count, void **pointers,
                        void(CL_CALLBACK *release)(cl_command_queue, cl_uint, void **, void *),
                        void *context, cl_uint wait_count, const cl_event *waits, cl_event *event)
{
    for (cl_uint i = 0; pointers && i < count; i++)
        forget_svm(pointers[i]);
    return next()->clEnqueueSVMFree(queue, count, pointers, release, context, wait_count, waits,
                                    event);
}

#include "capture/allocations.h"

#include "capture/log.h"

struct memory *memory_of(const void *handle)
{
    return table_get(&layer.now.memories, KEY(handle));
}

struct memory *root_of(const struct memory *memory)
{
    return memory ? memory_of(memory->root) : NULL;
}

static void ask(cl_mem handle, cl_mem_info name, size_t size, void *value)
{
    next()->clGetMemObjectInfo(handle, name, size, value, NULL);
}

static cl_mem created(cl_mem handle, cl_mem_flags flags, uint64_t entered)
{
    if (!handle)
        return NULL;
    struct memory facts = { .references = 1 };
    cl_mem_object_type type = CL_MEM_OBJECT_BUFFER;
    ask(handle, CL_MEM_TYPE, sizeof type, &type);
    ask(handle, CL_MEM_FLAGS, sizeof facts.flags, &facts.flags);
    ask(handle, CL_MEM_SIZE, sizeof facts.bytes, &facts.bytes);
    ask(handle, CL_MEM_OFFSET, sizeof facts.offset, &facts.offset);
    ask(handle, CL_MEM_ASSOCIATED_MEMOBJECT, sizeof(cl_mem), &facts.root);
    facts.root = facts.root ? facts.root : handle;
    if (type != CL_MEM_OBJECT_BUFFER)
        next()->clGetImageInfo(handle, CL_IMAGE_ELEMENT_SIZE, sizeof facts.pixel_bytes,
                               &facts.pixel_bytes, NULL);
    if (flags & CL_MEM_COPY_HOST_PTR)
        log_host(COMMAND_CREATE, facts.bytes, entered);
    lock();
    struct memory *memory = enter(&layer.now.memories, KEY(handle), sizeof *memory);
    if (memory)
        *memory = facts;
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
    count_reference(&layer.now.memories, handle, 1);
    return next()->clRetainMemObject(handle);
}

cl_int clReleaseMemObject(cl_mem handle)
{
    free(count_reference(&layer.now.memories, handle, -1));
    return next()->clReleaseMemObject(handle);
}

static cl_sampler sampler_created(cl_sampler handle)
{
    lock();
    unsigned *references =
        handle ? enter(&layer.now.samplers, KEY(handle), sizeof *references) : NULL;
    if (references)
        *references = 1;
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

cl_int clRetainSampler(cl_sampler handle)
{
    count_reference(&layer.now.samplers, handle, 1);
    return next()->clRetainSampler(handle);
}

cl_int clReleaseSampler(cl_sampler handle)
{
    free(count_reference(&layer.now.samplers, handle, -1));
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

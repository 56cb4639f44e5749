#include "capture/allocations.h"

#include "capture/extensions.h"
#include "capture/log.h"

struct memory *memory_of(const void *handle)
{
    return table_get(&layer.now.memories, KEY(handle));
}

struct memory *root_of(struct memory *memory)
{
    return memory && !memory->start ? memory_of(memory->root) : memory;
}

void log_memory(struct memory *memory)
{
    memory->id = ++layer.now.memory_count;
    struct memory_record record = { .id = memory->id, memory->store, memory->bytes };
    log_append(RECORD_MEMORY, &record, sizeof record);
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
    facts.store = facts.pixel_bytes                                             ? STORE_IMAGE
                  : facts.flags & (CL_MEM_USE_HOST_PTR | CL_MEM_ALLOC_HOST_PTR) ? STORE_HOST_BUFFER
                                                                                : STORE_BUFFER;
    uint64_t left = host_ns();
    lock();
    const struct memory *whole = facts.root == handle ? NULL : memory_of(facts.root);
    if (whole)
        facts.id = whole->id;
    else
        log_memory(&facts);
    struct command_record upload = { .kind = COMMAND_CREATE,
                                     .memory = facts.id,
                                     .bytes = facts.bytes,
                                     .entered = entered,
                                     .left = left };
    if (flags & CL_MEM_COPY_HOST_PTR)
        log_append(RECORD_COMMAND, &upload, sizeof upload);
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

cl_mem intel_create_buffer(cl_context context, const cl_mem_properties *properties,
                           cl_mem_flags flags, size_t size, void *host, cl_int *code)
{
    uint64_t entered = host_ns();
    cl_mem handle =
        BEHIND(intel_create_buffer, context)(context, properties, flags, size, host, code);
    return created(handle, flags, entered);
}

cl_mem intel_create_image(cl_context context, const cl_mem_properties *properties,
                          cl_mem_flags flags, const cl_image_format *format,
                          const cl_image_desc *shape, void *host, cl_int *code)
{
    uint64_t entered = host_ns();
    cl_mem handle =
        BEHIND(intel_create_image, context)(context, properties, flags, format, shape, host, code);
    return created(handle, flags, entered);
}

cl_mem nvidia_create_buffer(cl_context context, cl_mem_flags flags, cl_bitfield more_flags,
                            size_t size, void *host, cl_int *code)
{
    uint64_t entered = host_ns();
    cl_mem handle =
        BEHIND(nvidia_create_buffer, context)(context, flags, more_flags, size, host, code);
    return created(handle, flags, entered);
}

cl_mem arm_import_memory(cl_context context, cl_mem_flags flags, const intptr_t *properties,
                         void *memory, size_t size, cl_int *code)
{
    return created(
        BEHIND(arm_import_memory, context)(context, flags, properties, memory, size, code), 0, 0);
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

/* The allocations that an application knows by pointer: SVM and USM. */
#include <errno.h>
#include <search.h>

#include "capture/allocations.h"
#include "capture/extensions.h"
#include "capture/log.h"

/* Ranges that overlap count as equal, so a range of one byte finds its allocation. */
static int by_range(const void *a, const void *b)
{
    const struct memory *x = a, *y = b;
    return (KEY(x->start) > KEY(y->start) + (y->bytes - 1)) -
           (KEY(y->start) > KEY(x->start) + (x->bytes - 1));
}

static struct memory *overlapping(const void *start, size_t bytes)
{
    struct memory range;
    range.start = (char *)start;
    range.bytes = bytes;
    struct memory **found = tfind(&range, &layer.now.ranges, by_range);
    return found ? *found : NULL;
}

struct memory *memory_holding(const void *pointer)
{
    return overlapping(pointer, 1);
}

struct memory *memory_near(const void *pointer)
{
    struct memory *memory = memory_holding(pointer);
    return memory || !pointer ? memory : memory_holding((const char *)pointer - 1);
}

struct memory *system_memory(void)
{
    struct process *now = &layer.now;
    if (!now->system && (now->system = calloc(1, sizeof *now->system))) {
        now->system->store = STORE_SYSTEM;
        log_memory(now->system);
    }
    return now->system;
}

/* Locked. */
static void drop_range(struct memory *memory)
{
    tdelete(memory, &layer.now.ranges, by_range);
    free(memory);
}

static void *allocated(void *pointer, size_t size, enum store store)
{
    if (!pointer || !size)
        return pointer;
    struct memory *memory = malloc(sizeof *memory);
    lock();
    /* Allocations also end with their context. */
    for (struct memory *stale; (stale = overlapping(pointer, size));)
        drop_range(stale);
    if (memory)
        *memory = (struct memory){ .store = store, .start = pointer, .bytes = size };
    if (memory && tsearch(memory, &layer.now.ranges, by_range)) {
        log_memory(memory);
    } else {
        free(memory);
        log_fail(ENOMEM);
    }
    unlock();
    return pointer;
}

static void forget(const void *pointer)
{
    lock();
    struct memory *memory = memory_holding(pointer);
    if (memory && memory->start == pointer)
        drop_range(memory);
    unlock();
}

void *clSVMAlloc(cl_context context, cl_svm_mem_flags flags, size_t size, cl_uint alignment)
{
    return allocated(next()->clSVMAlloc(context, flags, size, alignment), size, STORE_SVM);
}

void clSVMFree(cl_context context, void *pointer)
{
    forget(pointer);
    next()->clSVMFree(context, pointer);
}

cl_int clEnqueueSVMFree(cl_command_queue queue, cl_uint count, void **pointers,
                        void(CL_CALLBACK *release)(cl_command_queue, cl_uint, void **, void *),
                        void *context, cl_uint wait_count, const cl_event *waits, cl_event *event)
{
    for (cl_uint i = 0; pointers && i < count; i++)
        forget(pointers[i]);
    return next()->clEnqueueSVMFree(queue, count, pointers, release, context, wait_count, waits,
                                    event);
}

void *usm_allocate_host(cl_context context, const cl_mem_properties *properties, size_t size,
                        cl_uint alignment, cl_int *code)
{
    void *pointer = BEHIND(usm_allocate_host, context)(context, properties, size, alignment, code);
    return allocated(pointer, size, STORE_HOST);
}

void *usm_allocate_device(cl_context context, cl_device_id device,
                          const cl_mem_properties *properties, size_t size, cl_uint alignment,
                          cl_int *code)
{
    void *pointer =
        BEHIND(usm_allocate_device, context)(context, device, properties, size, alignment, code);
    return allocated(pointer, size, STORE_DEVICE);
}

void *usm_allocate_shared(cl_context context, cl_device_id device,
                          const cl_mem_properties *properties, size_t size, cl_uint alignment,
                          cl_int *code)
{
    void *pointer =
        BEHIND(usm_allocate_shared, context)(context, device, properties, size, alignment, code);
    return allocated(pointer, size, STORE_SHARED);
}

cl_int usm_free(cl_context context, void *pointer)
{
    forget(pointer);
    return BEHIND(usm_free, context)(context, pointer);
}

cl_int usm_free_blocking(cl_context context, void *pointer)
{
    forget(pointer);
    return BEHIND(usm_free_blocking, context)(context, pointer);
}

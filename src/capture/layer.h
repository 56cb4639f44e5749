/* The recorder that is loaded into applications. Its hooks have the names of the OpenCL functions
 * that they wrap, and go into two libraries: a layer, which hides those names (entry.c), and a
 * library to preload where the loader takes no layers, which exports them (preload.c).
 *
 * Two rules keep the application unharmed. A hook makes the application's call whatever becomes of
 * the recording. And the driver is never called with the lock held, since a driver may run the
 * application's callbacks, and so hooks, under locks of its own. Functions marked "locked" need the
 * lock; the others take it themselves. */
#pragma once

#define CL_TARGET_OPENCL_VERSION 300
#define CL_USE_DEPRECATED_OPENCL_1_0_APIS
#define CL_USE_DEPRECATED_OPENCL_1_1_APIS
#define CL_USE_DEPRECATED_OPENCL_1_2_APIS
#include <CL/cl_icd.h>
#include <limits.h>
#include <pthread.h>
#include <time.h>

#include "capture/record.h"
#include "capture/table.h"

/* clang-format off */
#define HOOKS(X) \
    X(clCreateCommandQueue) X(clCreateCommandQueueWithProperties) X(clRetainCommandQueue) \
    X(clReleaseCommandQueue) X(clGetCommandQueueInfo) X(clGetEventProfilingInfo) \
    X(clGetEventInfo) X(clFinish) X(clWaitForEvents) X(clCreateUserEvent) X(clSetUserEventStatus) \
    X(clCreateProgramWithSource) X(clCreateProgramWithBinary) X(clCreateProgramWithIL) \
    X(clBuildProgram) X(clCompileProgram) X(clLinkProgram) X(clGetProgramInfo) \
    X(clCreateKernel) X(clCreateKernelsInProgram) X(clCloneKernel) X(clRetainKernel) \
    X(clReleaseKernel) X(clSetKernelArg) X(clSetKernelArgSVMPointer) X(clSetKernelExecInfo) \
    X(clEnqueueNDRangeKernel) X(clEnqueueTask) \
    X(clCreateBuffer) X(clCreateBufferWithProperties) X(clCreateSubBuffer) X(clCreateImage) \
    X(clCreateImageWithProperties) X(clCreateImage2D) X(clCreateImage3D) X(clRetainMemObject) \
    X(clReleaseMemObject) X(clCreateSampler) X(clCreateSamplerWithProperties) X(clRetainSampler) \
    X(clReleaseSampler) X(clSVMAlloc) X(clSVMFree) X(clEnqueueSVMFree) \
    X(clEnqueueWriteBuffer) X(clEnqueueReadBuffer) X(clEnqueueCopyBuffer) X(clEnqueueFillBuffer) \
    X(clEnqueueWriteBufferRect) X(clEnqueueReadBufferRect) X(clEnqueueCopyBufferRect) \
    X(clEnqueueWriteImage) X(clEnqueueReadImage) X(clEnqueueCopyImage) X(clEnqueueFillImage) \
    X(clEnqueueCopyImageToBuffer) X(clEnqueueCopyBufferToImage) X(clEnqueueMapBuffer) \
    X(clEnqueueMapImage) X(clEnqueueUnmapMemObject) X(clEnqueueMigrateMemObjects) \
    X(clEnqueueSVMMemcpy) X(clEnqueueSVMMemFill) X(clEnqueueSVMMap) X(clEnqueueSVMUnmap) \
    X(clEnqueueSVMMigrateMem) X(clSetProgramSpecializationConstant) \
    X(clGetExtensionFunctionAddress) X(clGetExtensionFunctionAddressForPlatform)

/* What the hooks call besides the functions that they wrap. */
#define HELPERS(X) \
    X(clGetDeviceInfo) X(clGetPlatformInfo) X(clGetKernelInfo) X(clGetContextInfo) \
    X(clGetKernelArgInfo) X(clGetMemObjectInfo) X(clGetImageInfo) X(clGetSamplerInfo) \
    X(clRetainEvent) X(clReleaseEvent)
/* clang-format on */

/* The functions behind the hooks. */
const cl_icd_dispatch *next(void);

enum { MOST_EXTENSIONS = 32 };

/* OpenCL gives a layer no context of its own, so this is the one variable. */
extern struct layer {
    pthread_mutex_t lock;
    struct control *control;
    char folder[PATH_MAX - 64];
    bool exit_handled;
    /* For each row of the table in extensions.c: a driver's function, and whether there are more.
     */
    struct offer {
        void *_Atomic function;
        _Atomic bool rivalled;
    } offers[MOST_EXTENSIONS];
    /* A forked child starts these afresh. */
    struct process {
        char log[PATH_MAX];
        char *chunk;
        size_t chunk_used, chunk_count;
        bool failed;
        struct table queues, memories, samplers, programs, instances, kernels, shapes;
        struct table binaries;  /* a binary's hash, to the program that it was taken from */
        struct table constants; /* a program, to its specialisation constants as in its file */
        struct queue *newest_queue;
        void *ranges;          /* SVM and USM allocations, as a tree of tsearch() */
        struct memory *system; /* stands for all other memory that a pointer may lead to */
        struct snapshot *newest_snapshot;
        uint32_t queue_count, snapshot_count, memory_count;
        uint64_t harvested; /* when */
        _Atomic int open_user_events;
    } now;
} layer;

#define KEY(object) ((uint64_t)(uintptr_t)(object))

/* False when the process was not started by `clroof profile`. */
bool layer_start(void);

void *find(const struct table *table, const void *object);

/* Locked. A zeroed entry for `key`, in place of any that it had; or NULL, and recording stops. */
void *enter(struct table *table, uint64_t key, size_t size);

/* For entries that begin with `unsigned references`. Returns one that has none left, for free(). */
void *count_reference(struct table *table, const void *object, int change);

/* As OpenCL's clGet...Info functions do. */
cl_int answer_query(const void *answer, size_t bytes, size_t room, void *value, size_t *size_out);

static inline void lock(void)
{
    pthread_mutex_lock(&layer.lock);
}

static inline void unlock(void)
{
    pthread_mutex_unlock(&layer.lock);
}

static inline uint64_t host_ns(void)
{
    struct timespec now;
    clock_gettime(CLOCK_MONOTONIC, &now);
    return (uint64_t)now.tv_sec * 1000000000U + (uint64_t)now.tv_nsec;
}

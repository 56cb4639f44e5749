/* The recorder that is loaded into applications. Its hooks have the names of the OpenCL functions
 * that they wrap, and go into two libraries: a layer, which hides those names (entry.c), and a
 * library to preload where the loader takes no layers, which exports them (preload.c).
 *
 * Two rules keep the application unharmed. A hook makes the application's call whatever becomes of
 * the recording. And the driver is never called with the lock held, since a driver may run the
 * application's callbacks, and so hooks, under locks of its own. */
#ifndef CAPTURE_LAYER_H
#define CAPTURE_LAYER_H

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
    X(clEnqueueSVMMemcpy) X(clEnqueueSVMMemFill) X(clEnqueueSVMMap) X(clEnqueueSVMUnmap)

/* What the hooks call besides the functions that they wrap. */
#define HELPERS(X) \
    X(clGetDeviceInfo) X(clGetPlatformInfo) X(clGetKernelInfo) \
    X(clGetKernelArgInfo) X(clGetMemObjectInfo) X(clGetImageInfo) X(clGetSamplerInfo) \
    X(clRetainEvent) X(clReleaseEvent)
/* clang-format on */

/* The functions behind the hooks. */
const cl_icd_dispatch *next(void);

/* A command whose times are still to be fetched. */
struct pending {
    struct pending *later;
    cl_event event;
    struct command_record *record;
    struct kernel *kernel;
    struct shape_record *shape;
    struct snapshot *snapshot; /* that it fills, or that was taken before it */
    void *mapping;             /* that it fills */
};

/* Never freed: a released one serves the next queue on its device. */
struct queue {
    struct queue *older;
    cl_device_id device;
    cl_context context;
    uint16_t id;
    unsigned references;
    uint64_t ended;   /* commands */
    uint64_t drained; /* what was enqueued before this moment is known to be over */
    bool out_of_order, harvesting;
    bool secretly_profiled;
    bool on_cpu;
    cl_queue_properties asked[16]; /* the application's own list */
    size_t asked_count;
    struct pending *first, *last;
};

struct memory {
    unsigned references;
    uint32_t id;
    cl_mem root; /* itself, or the buffer that it is a part or a view of */
    cl_mem_flags flags;
    uint64_t offset, bytes, pixel_bytes, mapped_bytes;
    struct upload {
        uint64_t offset, bytes, glance, hash;
    } upload;
    bool exposed; /* a kernel may have written to it since that upload */
};

struct svm {
    struct svm *older;
    char *start;
    size_t bytes;
};

struct program {
    enum program_origin origin;
    uint64_t hash;
    char *parts; /* as in a program file; kept only for what may be linked */
    size_t part_bytes;
    bool reloaded; /* from a binary whose source this process built */
};

/* All kernel objects of one name in one program. Never freed. */
struct kernel {
    uint32_t id, shape_count;
    bool wanted;
    bool *constant; /* for each argument, whether it is known to be only read */
    uint64_t launches, ended, total_ns, last_ns;
    /* As of its last snapshot. */
    uint64_t most_items, most_bytes, cost_ns, copied_ns;
    double weight_then;
    bool refused;       /* for want of room */
    unsigned snapshots; /* now on disk */
};

struct arg {
    enum arg_kind kind;
    size_t size;
    void *object; /* a cl_mem, a cl_sampler or an SVM pointer */
    bool svm;
    void *value;
    size_t capacity;
};

/* One cl_kernel. */
struct instance {
    unsigned references;
    struct kernel *kernel;
    bool indirect;
    cl_uint arg_count;
    struct arg args[];
};

struct snapshot {
    struct snapshot *older;
    struct snapshot_record *record;
    struct kernel *kernel;
    unsigned reading; /* copies that have not ended */
    bool on_disk, spoilt;
};

/* OpenCL gives a layer no context of its own, so this is the one variable. */
extern struct layer {
    pthread_mutex_t lock;
    struct control *control;
    char folder[PATH_MAX - 64];
    bool exit_handled;
    /* A forked child starts these afresh. */
    struct process {
        char log[PATH_MAX];
        char *chunk;
        size_t chunk_used, chunk_count;
        bool failed;
        struct table queues, memories, samplers, programs, instances, kernels, shapes;
        struct table binaries; /* a binary's hash, to that of the program that it was taken from */
        struct queue *newest_queue;
        struct svm *newest_svm;
        struct snapshot *newest_snapshot;
        uint32_t queue_count, memory_count, snapshot_count;
        uint64_t harvested; /* when */
        _Atomic int open_user_events;
    } now;
} layer;

#define KEY(object) ((uint64_t)(uintptr_t)(object))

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

/* log.c. Functions marked "locked" need the lock; the others take it themselves. */

/* False when the process was not started by `clroof profile`. */
bool layer_start(void);
void *find(const struct table *table, const void *object);

/* Locked. Stops recording, and tells clroof the errno. */
void log_fail(int cause);

/* Locked. Zeroed memory that stays writable, or NULL. It counts once it is given its type. */
void *log_reserve(size_t size);
void log_commit(struct record *record, enum record_type type);

/* Maps `bytes` at `offset` of a file, with the disk space secured. NULL leaves errno. */
void *map_file(const char *path, uint64_t offset, uint64_t bytes);

/* Work of the host that began at `entered` and ends now. */
void log_host(enum command_kind kind, uint64_t bytes, uint64_t entered);

/* queues.c: NULL if it cannot be followed. */
struct queue *queue_of(cl_command_queue handle);

/* commands.c. One call that enqueues; the hook passes `event` to the driver. */
struct command {
    struct queue *queue;
    cl_event *event, own;
    struct command_record facts;
    struct pending pending;
};

void command_begin(struct command *command, cl_command_queue queue, enum command_kind kind,
                   cl_event *event);

/* Locked. Gives up the event of a launch whose time can be told without it. */
void command_economise(struct command *command, uint64_t number);

/* Returns `code`. */
cl_int command_end(struct command *command, cl_int code);

/* Fetches the times of commands that have ended, on every queue. */
void harvest_all(void);

/* programs.c */
struct program program_of(cl_program handle);

/* memory.c: locked. The allocation that holds `pointer`, or NULL. */
const struct svm *svm_holding(const void *pointer);

/* snapshots.c and copying.c */
struct launch {
    cl_command_queue handle;
    struct queue *queue;
    const struct instance *instance;
    struct shape_record shape;
    const size_t *offset;
    uint64_t number, bytes;
    cl_uint wait_count;
    const cl_event *waits;
    cl_event copied; /* the last copy, for the caller to release */
};

/* Locked. */
bool snapshot_wanted(const struct launch *launch);

/* Enqueues copies of the arguments without waiting for them. NULL if there is no snapshot. */
struct snapshot *snapshot_take(struct launch *launch);

/* Locked. One copy has ended. */
void snapshot_step(struct snapshot *snapshot, bool succeeded);

/* False if the argument cannot be put in a launch file. */
bool describe_object(const struct arg *arg, struct arg_record *out);
bool copy_argument(struct launch *launch, struct snapshot *snapshot, cl_uint index);

#endif

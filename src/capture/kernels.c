#include "capture/kernels.h"

#include <errno.h>

#include "base/demangle.h"
#include "capture/allocations.h"
#include "capture/commands.h"
#include "capture/extensions.h"
#include "capture/log.h"
#include "capture/programs.h"
#include "capture/queues.h"
#include "capture/snapshots.h"

/* Locked. */
static struct kernel *add_kernel(uint64_t key, const char *name, const char *symbol,
                                 cl_uint arg_count, const struct program *program)
{
    struct kernel_record *record = log_reserve(sizeof *record + strlen(name) + strlen(symbol) + 2);
    struct kernel *kernel = record ? enter(&layer.now.kernels, key,
                                           sizeof *kernel + arg_count * sizeof *kernel->constant)
                                   : NULL;
    if (!kernel)
        return NULL;
    kernel->id = (uint32_t)layer.now.kernels.count;
    kernel->wanted = layer.control->top && program->origin != ORIGIN_BINARY &&
                     is_chosen(layer.control->pattern, name, symbol);
    kernel->from_il = program->origin == ORIGIN_IL;
    *record = (struct kernel_record){ record->head, program->hash, kernel->id, program->origin };
    memcpy(stpcpy(record->name, name) + 1, symbol, strlen(symbol) + 1);
    log_commit(&record->head, RECORD_KERNEL);
    return kernel;
}

static struct kernel *kernel_named(cl_kernel handle, const char *symbol, cl_uint arg_count)
{
    cl_program owner = NULL;
    next()->clGetKernelInfo(handle, CL_KERNEL_PROGRAM, sizeof(cl_program), &owner, NULL);
    struct program program = program_of(owner);
    uint64_t key = hash_bytes(program.hash + arg_count, symbol, strlen(symbol));
    /* Done here, because the application's C++ library is as new as its symbols. */
    char *name = demangle_kernel(symbol);
    lock();
    struct kernel *known = table_get(&layer.now.kernels, key);
    struct kernel *added =
        known || !name ? NULL : add_kernel(key, name, symbol, arg_count, &program);
    unlock();
    free(name);
    for (cl_uint i = 0; added && i < arg_count; i++) {
        cl_kernel_arg_type_qualifier qualifiers = 0;
        next()->clGetKernelArgInfo(handle, i, CL_KERNEL_ARG_TYPE_QUALIFIER, sizeof qualifiers,
                                   &qualifiers, NULL);
        added->constant[i] = qualifiers & CL_KERNEL_ARG_TYPE_CONST;
    }
    return known ? known : added;
}

static void free_instance(struct instance *instance)
{
    for (cl_uint i = 0; instance && i < instance->arg_count; i++)
        free(instance->args[i].value);
    free(instance);
}

static struct instance *adopt(cl_kernel handle)
{
    size_t size = 0;
    cl_uint count = 0;
    if (!handle || next()->clGetKernelInfo(handle, CL_KERNEL_FUNCTION_NAME, 0, NULL, &size))
        return NULL;
    next()->clGetKernelInfo(handle, CL_KERNEL_NUM_ARGS, sizeof count, &count, NULL);
    char *name = calloc(1, size + 1);
    if (name)
        next()->clGetKernelInfo(handle, CL_KERNEL_FUNCTION_NAME, size, name, NULL);
    struct kernel *kernel = name ? kernel_named(handle, name, count) : NULL;
    free(name);
    lock();
    free_instance(table_take(&layer.now.instances, KEY(handle)));
    size = sizeof(struct instance) + count * sizeof(struct arg);
    struct instance *instance = kernel ? enter(&layer.now.instances, KEY(handle), size) : NULL;
    if (instance)
        *instance = (struct instance){ 1, kernel, .arg_count = count };
    else
        log_fail(ENOMEM);
    unlock();
    return instance;
}

cl_kernel clCreateKernel(cl_program program, const char *name, cl_int *code)
{
    cl_kernel handle = next()->clCreateKernel(program, name, code);
    adopt(handle);
    return handle;
}

cl_int clCreateKernelsInProgram(cl_program program, cl_uint room, cl_kernel *handles,
                                cl_uint *count_out)
{
    cl_uint own = 0, *count = count_out ? count_out : &own;
    cl_int code = next()->clCreateKernelsInProgram(program, room, handles, count);
    for (cl_uint i = 0; code == CL_SUCCESS && handles && i < *count && i < room; i++)
        adopt(handles[i]);
    return code;
}

/* Keeps a copy of the argument's `size` bytes. */
static void set_value(struct arg *arg, const void *value)
{
    void *copy = realloc(arg->value, arg->size + 1);
    if (copy)
        arg->value = memcpy(copy, value, arg->size);
    arg->kind = copy ? ARG_BYTES : ARG_UNSET;
}

cl_kernel clCloneKernel(cl_kernel original, cl_int *code)
{
    cl_kernel handle = next()->clCloneKernel(original, code);
    struct instance *clone = adopt(handle);
    const struct instance *from = find(&layer.now.instances, original);
    for (cl_uint i = 0; clone && from && i < clone->arg_count && i < from->arg_count; i++) {
        const struct arg *arg = &from->args[i];
        clone->indirect = from->indirect;
        clone->args[i] = (struct arg){ arg->kind, arg->size, arg->object, arg->pointer };
        if (arg->kind == ARG_BYTES)
            set_value(&clone->args[i], arg->value);
    }
    return handle;
}

cl_int clRetainKernel(cl_kernel handle)
{
    count_reference(&layer.now.instances, handle, 1);
    return next()->clRetainKernel(handle);
}

cl_int clReleaseKernel(cl_kernel handle)
{
    free_instance(count_reference(&layer.now.instances, handle, -1));
    return next()->clReleaseKernel(handle);
}

/* Locked. NULL if the driver refused the argument, or the kernel is not followed. */
static struct arg *argument(cl_kernel handle, cl_uint index, cl_int code)
{
    struct instance *instance = table_get(&layer.now.instances, KEY(handle));
    bool known = code == CL_SUCCESS && instance && index < instance->arg_count;
    return known ? &instance->args[index] : NULL;
}

/* Locked. Drivers need not tell the types of arguments, so objects are known by their address. */
static void set_argument(struct arg *arg, size_t size, const void *value)
{
    *arg = (struct arg){ ARG_BLANK, size, .value = arg->value };
    if (value && size == sizeof arg->object)
        memcpy(&arg->object, value, size);
    const struct memory *memory = memory_of(arg->object);
    if (memory)
        arg->kind = memory->pixel_bytes ? ARG_IMAGE : ARG_BUFFER;
    else if (table_get(&layer.now.samplers, KEY(arg->object)))
        arg->kind = ARG_SAMPLER;
    else if (value)
        set_value(arg, value);
}

cl_int clSetKernelArg(cl_kernel handle, cl_uint index, size_t size, const void *value)
{
    cl_int code = next()->clSetKernelArg(handle, index, size, value);
    lock();
    struct arg *arg = argument(handle, index, code);
    if (arg)
        set_argument(arg, size, value);
    unlock();
    return code;
}

/* Returns `code`. */
static cl_int set_pointer(cl_kernel handle, cl_uint index, const void *pointer, cl_int code)
{
    lock();
    struct arg *arg = argument(handle, index, code);
    if (arg)
        *arg =
            (struct arg){ pointer ? ARG_BUFFER : ARG_BLANK, 0, (void *)pointer, true, arg->value };
    unlock();
    return code;
}

cl_int clSetKernelArgSVMPointer(cl_kernel handle, cl_uint index, const void *pointer)
{
    return set_pointer(handle, index, pointer,
                       next()->clSetKernelArgSVMPointer(handle, index, pointer));
}

cl_int usm_set_argument(cl_kernel handle, cl_uint index, const void *pointer)
{
    return set_pointer(handle, index, pointer,
                       BEHIND(usm_set_argument, .kernel = handle)(handle, index, pointer));
}

cl_int clSetKernelExecInfo(cl_kernel handle, cl_kernel_exec_info name, size_t size,
                           const void *value)
{
    cl_int code = next()->clSetKernelExecInfo(handle, name, size, value);
    struct instance *instance = find(&layer.now.instances, handle);
    /* USM's switches for indirect access tell nothing: SYCL sets them on every kernel. */
    enum { USM_POINTERS = 0x4203 };
    if (code == CL_SUCCESS && instance &&
        (name == CL_KERNEL_EXEC_INFO_SVM_PTRS || name == USM_POINTERS))
        instance->indirect = size > 0;
    return code;
}

/* Locked. Gives `shape` its id, and returns its record, if it has one of its own. */
static struct shape_record *identify(struct shape_record *shape, struct kernel *kernel)
{
    uint64_t key = hash_bytes(0, shape, sizeof *shape);
    struct shape_record *known = table_get(&layer.now.shapes, key);
    bool crowded = !known && kernel->shape_count >= MAX_SHAPES;
    if (crowded) {
        key = (uint64_t)kernel->id * 2; /* hashes are odd */
        known = table_get(&layer.now.shapes, key);
    }
    if (known) {
        shape->id = known->id;
        return crowded ? NULL : known;
    }
    struct shape_record *record = log_reserve(sizeof *record);
    if (!record || !table_put(&layer.now.shapes, key, record))
        return NULL;
    shape->head = record->head;
    shape->id = (uint32_t)layer.now.shapes.count;
    *record = *shape;
    record->dimensions = crowded ? 0 : shape->dimensions;
    kernel->shape_count++;
    log_commit(&record->head, RECORD_SHAPE);
    return crowded ? NULL : record;
}

/* Locked. Drivers do not tell what a struct holds, so any word that leads into an allocation is
 * taken for a pointer. A false one costs only a needless copy. */
static void find_inner_pointers(struct launch *launch)
{
    for (cl_uint i = 0; layer.now.ranges && i < launch->instance->arg_count; i++) {
        const struct arg *arg = &launch->instance->args[i];
        void *word;
        for (uint32_t at = 0; arg->kind == ARG_BYTES && at + sizeof word <= arg->size;
             at += sizeof word) {
            memcpy(&word, (const char *)arg->value + at, sizeof word);
            if (!memory_near(word))
                continue;
            struct arg *more = realloc(launch->inner, (launch->inner_count + 1) * sizeof *more);
            if (!more) {
                log_fail(ENOMEM);
                return;
            }
            launch->inner = more;
            more[launch->inner_count++] = (struct arg){ ARG_BUFFER, 0, word, true, NULL, i, at };
        }
    }
}

/* Locked. */
static void log_use(const struct launch *launch, struct memory *memory)
{
    uint32_t kernel = launch->instance->kernel->id, *user = &memory->users[kernel % KEPT_USERS];
    struct use_record record = { .shape = launch->shape.id, memory->id };
    if (*user != kernel)
        log_append(RECORD_USE, &record, sizeof record);
    *user = kernel;
}

/* Locked. Marks the memory that the launch gets and may write, and returns the size of all. */
static uint64_t expose_memory(const struct launch *launch)
{
    const struct instance *instance = launch->instance;
    uint64_t bytes = 0;
    for (cl_uint i = 0; i < instance->arg_count + launch->inner_count; i++) {
        const struct arg *arg = launch_arg(launch, i);
        if (arg->kind != ARG_BUFFER && arg->kind != ARG_IMAGE)
            continue;
        struct memory *memory = arg->pointer ? memory_near(arg->object) : memory_of(arg->object);
        memory = !memory && arg->pointer ? system_memory() : memory;
        if (!memory)
            continue;
        log_use(launch, memory);
        bytes += memory->bytes;
        struct memory *root = arg->pointer ? NULL : root_of(memory);
        if (root && !(memory->flags & CL_MEM_READ_ONLY) && !instance->kernel->constant[i])
            root->exposed = true;
    }
    return bytes;
}

static cl_int enqueue(struct launch *launch, cl_kernel handle, cl_uint dimensions,
                      const size_t *global, const size_t *local, cl_event *event)
{
    /* Only an out-of-order queue needs telling that the copies come first. They have waited for
     * the application's own events. */
    bool chained = launch->copied && launch->queue->out_of_order;
    return next()->clEnqueueNDRangeKernel(launch->handle, handle, dimensions, launch->offset,
                                          global, local, chained ? 1 : launch->wait_count,
                                          chained ? &launch->copied : launch->waits, event);
}

cl_int clEnqueueNDRangeKernel(cl_command_queue queue, cl_kernel handle, cl_uint dimensions,
                              const size_t *offset, const size_t *global, const size_t *local,
                              cl_uint wait_count, const cl_event *waits, cl_event *event)
{
    struct command command;
    command_begin(&command, queue, COMMAND_KERNEL, event);
    struct launch launch = { queue,
                             command.queue,
                             find(&layer.now.instances, handle),
                             .offset = offset,
                             .wait_count = wait_count,
                             .waits = waits };
    if (!launch.instance && launch.queue)
        launch.instance = adopt(handle);
    if (!launch.queue || !launch.instance || !global || dimensions < 1 || dimensions > 3)
        return enqueue(&launch, handle, dimensions, global, local, event);

    struct kernel *kernel = launch.instance->kernel;
    launch.shape = (struct shape_record){ .kernel = kernel->id, .dimensions = dimensions };
    for (cl_uint i = 0; i < dimensions; i++) {
        launch.shape.global[i] = global[i];
        launch.shape.local[i] = local ? local[i] : 0;
    }
    lock();
    command.pending.shape = identify(&launch.shape, kernel);
    launch.number = ++kernel->launches;
    find_inner_pointers(&launch);
    launch.bytes = expose_memory(&launch);
    bool wanted = snapshot_wanted(&launch);
    if (!wanted)
        command_economise(&command, launch.number);
    unlock();
    command.facts.shape = launch.shape.id;
    command.pending.kernel = kernel;
    if (wanted) {
        command.pending.snapshot = snapshot_take(&launch);
        command.facts.entered = host_ns();
    }
    free(launch.inner);
    cl_int code = enqueue(&launch, handle, dimensions, global, local, command.event);
    if (launch.copied)
        next()->clReleaseEvent(launch.copied);
    if (code != CL_SUCCESS) {
        lock();
        kernel->launches--;
        if (command.pending.snapshot)
            command.pending.snapshot->record->launch = 0;
        if (wanted)
            kernel->most_items = 0; /* so that the next launch is copied instead */
        unlock();
    }
    return command_end(&command, code);
}

/* The specification defines it as this launch. */
cl_int clEnqueueTask(cl_command_queue queue, cl_kernel handle, cl_uint wait_count,
                     const cl_event *waits, cl_event *event)
{
    const size_t one = 1;
    return clEnqueueNDRangeKernel(queue, handle, 1, NULL, &one, &one, wait_count, waits, event);
}

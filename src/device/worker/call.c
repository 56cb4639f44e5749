#include "device/worker/call.h"

#include "base/clock.h"
#include "device/worker/affinity.h"
#include "device/worker/report.h"
#include "device/worker/spirv.h"
#include "device/worker/storage.h"

double kernel_fact(const struct worker *worker, cl_kernel kernel, cl_kernel_work_group_info name)
{
    union {
        cl_ulong bytes;
        size_t count;
    } fact = { 0 };
    bool bytes = name == CL_KERNEL_LOCAL_MEM_SIZE || name == CL_KERNEL_PRIVATE_MEM_SIZE;
    clGetKernelWorkGroupInfo(kernel, worker->device, name,
                             bytes ? sizeof fact.bytes : sizeof fact.count, &fact, NULL);
    return (double)(bytes ? fact.bytes : fact.count);
}

double kernel_lanes(const struct worker *worker, cl_kernel kernel, const size_t local[3])
{
    /* A driver without sub-groups may lack the entry point altogether. */
    cl_uint sub_groups = 0;
    clGetDeviceInfo(worker->device, CL_DEVICE_MAX_NUM_SUB_GROUPS, sizeof sub_groups, &sub_groups,
                    NULL);
    size_t lanes = 0, sides[3] = { local[0], MAX(local[1], 1), MAX(local[2], 1) };
    if (!sides[0])
        sides[0] = (size_t)kernel_fact(worker, kernel, CL_KERNEL_WORK_GROUP_SIZE);
    if (sub_groups)
        clGetKernelSubGroupInfo(kernel, worker->device, CL_KERNEL_MAX_SUB_GROUP_SIZE_FOR_NDRANGE,
                                sizeof sides, sides, sizeof lanes, &lanes, NULL);
    return (double)lanes;
}

static cl_int set_arg(const struct worker *worker, cl_kernel kernel, cl_uint index,
                      const json_t *arg)
{
    const struct object *object = object_at(worker, arg, "object");
    size_t size = (size_t)get_integer(arg, "size");
    if (json_at(arg, "offset"))
        return clSetKernelArgSVMPointer(kernel, index, object->svm + get_integer(arg, "offset"));
    if (object->sampler)
        return clSetKernelArg(kernel, index, sizeof(cl_sampler), &object->sampler);
    if (object->memory || size == 0)
        return clSetKernelArg(kernel, index, sizeof(cl_mem), &object->memory);
    const char *encoded = json_string_value(json_at(arg, "base64"));
    g_autofree guchar *value = encoded ? g_base64_decode(encoded, &size) : NULL;
    return clSetKernelArg(kernel, index, size, value);
}

/* A group must pass one of two limits, and the rest is left to the launch. NVIDIA's driver reports
 * 256 for kernels that run well with 1024, and ROCm for a device whose kernels may require 1024. */
static bool check_group(const struct worker *worker, cl_kernel kernel, size_t group,
                        clroof_error *error)
{
    const struct device_facts *facts = &worker->facts;
    if (!((double)group > facts->max_group) ||
        (double)group <= kernel_fact(worker, kernel, CL_KERNEL_WORK_GROUP_SIZE))
        return true;
    bool may_require = (double)group <= facts->max_required_group;
    return fail(error, CLROOF_INPUT,
                "a work-group of %zu items is above the device's limit of %.0f%s", group,
                may_require ? facts->max_group : fmax(facts->max_group, facts->max_required_group),
                may_require ? " for a kernel without the attribute reqd_work_group_size" : "");
}

static bool check_range(const struct worker *worker, const struct object *call, clroof_error *error)
{
    const struct device_facts *facts = &worker->facts;
    size_t group = 1;
    for (cl_uint i = 0; i < call->dimensions && call->local[0]; i++) {
        double side = device_max_local(facts, i);
        if (side > 0 && (double)call->local[i] > side)
            return fail(error, CLROOF_INPUT,
                        "the local size %zu in dimension %u is above the device's limit of %.0f",
                        call->local[i], i, side);
        group *= call->local[i];
    }
    if (!check_group(worker, call->kernel, group, error))
        return false;
    double used = kernel_fact(worker, call->kernel, CL_KERNEL_LOCAL_MEM_SIZE);
    if (used > facts->local_bytes)
        return fail(error, CLROOF_INPUT,
                    "the kernel needs %.0f bytes of local memory, and the device has %.0f", used,
                    facts->local_bytes);
    return true;
}

bool serve_bind(void *state, const json_t *request, json_t *reply, clroof_error *error)
{
    struct worker *worker = state;
    struct object *call = object_slot(worker, request);
    cl_int code;
    const struct object *program = object_at(worker, request, "program");
    const char *name = kernel_symbol(program, request);
    call->kernel = clCreateKernel(program->program, name, &code);
    if (code != CL_SUCCESS)
        return fail(error, CLROOF_DRIVER, "cannot create kernel `%s`: %s", name, cl_name(code));
    call->dimensions = (cl_uint)json_array_size(json_at(request, "global"));
    read_sizes(call->global, json_at(request, "global"));
    read_sizes(call->local, json_at(request, "local"));
    read_sizes(call->offset, json_at(request, "offset"));

    json_auto_t *args = json_deep_copy(json_at(request, "args"));
    code = place_pointers(worker, program, call->kernel, args);
    cl_check(code, "give the kernel its pointers", error);
    for (cl_uint i = 0; code == CL_SUCCESS && i < json_array_size(args); i++) {
        code = set_arg(worker, call->kernel, i, json_array_get(args, i));
        if (code != CL_SUCCESS)
            error_set(error, code == CL_INVALID_ARG_SIZE ? CLROOF_INPUT : CLROOF_DRIVER,
                      "cannot set argument %u of `%s`: %s", i + 1, name, cl_name(code));
    }
    if (code == CL_SUCCESS && check_range(worker, call, error))
        return true;
    serve_release(worker, request, reply, error);
    return false;
}

bool serve_resources(void *state, const json_t *request, json_t *reply, clroof_error *error)
{
    (void)error;
    const struct worker *worker = state;
    const struct object *call = object_at(worker, request, "call");
    cl_kernel kernel = call->kernel;
    put_number(reply, "lanes", kernel_lanes(worker, kernel, call->local));
    put_number(reply, "max_group", kernel_fact(worker, kernel, CL_KERNEL_WORK_GROUP_SIZE));
    put_number(reply, "group_multiple",
               kernel_fact(worker, kernel, CL_KERNEL_PREFERRED_WORK_GROUP_SIZE_MULTIPLE));
    put_number(reply, "local_bytes", kernel_fact(worker, kernel, CL_KERNEL_LOCAL_MEM_SIZE));
    put_number(reply, "private_bytes", kernel_fact(worker, kernel, CL_KERNEL_PRIVATE_MEM_SIZE));
    return true;
}

static bool explain_refusal(const struct worker *worker, const struct object *call, cl_int code,
                            clroof_error *error)
{
    size_t group = 1;
    for (cl_uint i = 0; i < call->dimensions && call->local[0]; i++) {
        if (code == CL_INVALID_WORK_GROUP_SIZE && call->global[i] % call->local[i])
            return fail(error, CLROOF_INPUT,
                        "the local size %zu does not divide the global size %zu in dimension %u; "
                        "the next global size that it divides is %zu",
                        call->local[i], call->global[i], i,
                        (call->global[i] / call->local[i] + 1) * call->local[i]);
        group *= call->local[i];
    }
    size_t most = (size_t)kernel_fact(worker, call->kernel, CL_KERNEL_WORK_GROUP_SIZE);
    if (most && group > most && (code == CL_INVALID_WORK_GROUP_SIZE || code == CL_OUT_OF_RESOURCES))
        return fail(error, CLROOF_INPUT,
                    "a work-group of %zu items is above this kernel's limit of %zu on the device",
                    group, most);
    return cl_check(code, "launch the kernel", error);
}

static bool enqueue(const struct worker *worker, const json_t *handle, cl_event *event,
                    clroof_error *error)
{
    const struct object *call = object_at(worker, handle, "");
    bool shifted = call->offset[0] || call->offset[1] || call->offset[2];
    cl_int code = clEnqueueNDRangeKernel(worker->queue, call->kernel, call->dimensions,
                                         shifted ? call->offset : NULL, call->global,
                                         call->local[0] ? call->local : NULL, 0, NULL, event);
    return code == CL_SUCCESS || explain_refusal(worker, call, code, error);
}

/* A context in which a kernel has faulted stays broken, so this counts as a crash. */
static bool check_outcome(cl_int code, clroof_error *error)
{
    return code >= 0 || fail(error, CLROOF_CRASH,
                             "the kernel failed on the device: %s. It made an illegal access, or "
                             "ran so long that the device was reset",
                             cl_name(code));
}

static cl_int status_of(cl_event event)
{
    cl_int status = CL_COMPLETE;
    cl_int code =
        clGetEventInfo(event, CL_EVENT_COMMAND_EXECUTION_STATUS, sizeof status, &status, NULL);
    return code == CL_SUCCESS ? status : code;
}

/* From the start of one event to the end of another; NAN if the driver cannot say. */
static double between(cl_event first, cl_event last)
{
    cl_ulong start, end;
    if (clGetEventProfilingInfo(first, CL_PROFILING_COMMAND_START, sizeof start, &start, NULL) ||
        clGetEventProfilingInfo(last, CL_PROFILING_COMMAND_END, sizeof end, &end, NULL) ||
        end < start)
        return NAN;
    return (double)(end - start) * 1e-9;
}

static bool launch(const struct worker *worker, const json_t *request, json_t *reply,
                   clroof_error *error)
{
    cl_event event;
    double queued = clock_now();
    if (!enqueue(worker, json_at(request, "call"), &event, error))
        return false;
    clFlush(worker->queue);
    double limit = get_number(request, "timeout_s"), start = clock_now();
    double compile_s = get_number(request, "compile_s"), deadline = start + limit + compile_s;
    cl_int status;
    /* The clock is read first, so that a poll that is itself held up never blames the kernel. */
    for (double now = start; (status = status_of(event)) > CL_COMPLETE; now = clock_now()) {
        if (status == CL_RUNNING)
            deadline = fmin(deadline, clock_now() + limit);
        else if (compile_s > 0 && now > start + compile_s)
            return fail(error, CLROOF_TIMEOUT, "the device's compiler did not end within %.3g s",
                        compile_s);
        if (now > deadline)
            return fail(error, CLROOF_TIMEOUT, "the kernel did not end within %g s", limit);
        nanosleep(&(struct timespec){ .tv_nsec = now - start < 0.005 ? 50000 : 2000000 }, NULL);
    }
    double event_s = between(event, event);
    put_number(reply, "event_s", event_s <= 1.1 * (clock_now() - queued) ? event_s : NAN);
    clReleaseEvent(event);
    return check_outcome(status < 0 ? status : clFinish(worker->queue), error);
}

bool serve_launch(void *state, const json_t *request, json_t *reply, clroof_error *error)
{
    struct object *call = (struct object *)object_at(state, request, "call");
    g_autofree char *library = newest_library(call->kernel);
    GArray *pins = threads_unpin();
    bool launched = launch(state, request, reply, error);
    threads_repin(pins);
    if (launched)
        remember_library(state, call, library);
    return launched;
}

struct batch {
    cl_event *events;
    size_t count;
    double started, host_s;
};

/* The untimed work before a repeat. When the host's clock is the one in use, it is stopped. */
static bool prepare(const struct worker *worker, const json_t *request, struct batch *batch,
                    clroof_error *error)
{
    const json_t *copies = json_at(request, "copies"), *before = json_at(request, "before");
    if (!json_array_size(copies) && !json_integer_value(before))
        return true;
    bool stop = get_flag(request, "host");
    if (stop && !check_outcome(clFinish(worker->queue), error))
        return false;
    double stopped = clock_now();
    for (size_t i = 0; i < json_array_size(copies); i++)
        if (!cl_check(enqueue_copy(worker, json_array_get(copies, i)), "restore an input", error))
            return false;
    if (json_integer_value(before) && !enqueue(worker, before, NULL, error))
        return false;
    if (stop && !check_outcome(clFinish(worker->queue), error))
        return false;
    if (stop)
        batch->started += clock_now() - stopped;
    return true;
}

static bool run_batch(const struct worker *worker, const json_t *request, struct batch *batch,
                      clroof_error *error)
{
    const json_t *calls = json_at(request, "calls");
    size_t count = json_array_size(calls);
    bool as_one = get_flag(request, "as_one");
    batch->started = clock_now();
    for (int64_t left = get_integer(request, "repeats"); left > 0; left--) {
        if (!prepare(worker, request, batch, error))
            return false;
        for (size_t i = 0; i < count; i++) {
            /* An event widens the gap after its launch. */
            bool timed = !as_one || i == 0 || i == count - 1;
            if (!enqueue(worker, json_array_get(calls, i),
                         timed ? &batch->events[batch->count] : NULL, error))
                return false;
            batch->count += timed;
        }
    }
    cl_int code = clFinish(worker->queue);
    batch->host_s = clock_now() - batch->started;
    for (size_t i = 0; i < batch->count && code >= 0; i++)
        code = status_of(batch->events[i]);
    return check_outcome(code, error);
}

bool serve_time(void *state, const json_t *request, json_t *reply, clroof_error *error)
{
    size_t total =
        json_array_size(json_at(request, "calls")) * (size_t)get_integer(request, "repeats");
    g_autofree cl_event *events = g_new0(cl_event, total);
    struct batch batch = { .events = events };
    bool done = run_batch(state, request, &batch, error);
    double event_s = 0;
    size_t each = batch.count / (size_t)get_integer(request, "repeats");
    size_t apart = get_flag(request, "as_one") ? each : 1;
    for (size_t i = 0; done && i < batch.count; i += apart)
        event_s += between(events[i], events[i + apart - 1]);
    /* Launches that all fall between two ticks are bounded by their span. */
    if (done && batch.count && (get_flag(request, "span") || event_s == 0))
        event_s = between(events[0], events[batch.count - 1]);
    put_number(reply, "event_s", event_s);
    put_number(reply, "host_s", batch.host_s);
    for (size_t i = 0; i < batch.count; i++)
        clReleaseEvent(events[i]);
    return done;
}

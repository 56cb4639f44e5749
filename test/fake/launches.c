/* Faults in building, launching and timing. */
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <time.h>
#include <unistd.h>

#include "fake.h"

/* The clock check's kernel is left out of the counts, which then follow the user's work alone. */
static unsigned launches, builds;
static bool checking_clock, was_reset;

enum { MOST_FIRSTS = 1024 };
static struct {
    char key[128];
    cl_event event;
} firsts[MOST_FIRSTS];
static size_t first_count;

/* The latest launches, and what their sources and groups add to their times. */
enum { MOST_RECENT = 8192 };
static struct recent {
    cl_event event;
    double added_ns;
    clock_t queued; /* the processor time that the process had taken until then */
} recent[MOST_RECENT];
static size_t recent_count;

static struct recent recent_of(cl_event event)
{
    for (size_t age = 1; age <= recent_count && age <= MOST_RECENT; age++)
        if (recent[(recent_count - age) % MOST_RECENT].event == event)
            return recent[(recent_count - age) % MOST_RECENT];
    return (struct recent){ 0 };
}

static bool past(const char *name, unsigned count)
{
    return fault(name) && count > fault_number(name);
}

static cl_int build(cl_program program, cl_uint count, const cl_device_id *devices,
                    const char *options, void (*notify)(cl_program, void *), void *context)
{
    save_source(program);
    if (fault("fail-builds"))
        return CL_BUILD_PROGRAM_FAILURE;
    char own[64], rest[4096];
    snprintf(rest, sizeof rest, "%s", options ? options : "");
    if (fault_text("needs-option", own, sizeof own)) {
        char *given = strstr(rest, own);
        if (!given)
            return CL_INVALID_BUILD_OPTIONS;
        memset(given, ' ', strlen(own));
        options = rest;
    }
    cl_int code = real.clBuildProgram(program, count, devices, options, notify, context);
    char names[16] = "";
    if (code == CL_SUCCESS)
        real.clGetProgramInfo(program, CL_PROGRAM_KERNEL_NAMES, sizeof names, names, NULL);
    builds += strncmp(names, "spin;", strlen("spin;")) != 0;
    return code;
}

/* Notes the first launch of each kernel at each group size. The event is kept, so that no later
 * one takes its address. */
static void note_first(cl_kernel kernel, const char *name, unsigned group, const cl_event *event)
{
    char key[sizeof firsts[0].key];
    snprintf(key, sizeof key, "%p %u %s", (void *)program_of(kernel), group, name);
    for (size_t i = 0; i < first_count; i++)
        if (strcmp(firsts[i].key, key) == 0)
            return;
    if (first_count == MOST_FIRSTS)
        return;
    memcpy(firsts[first_count].key, key, sizeof key);
    firsts[first_count++].event = event && real.clRetainEvent(*event) == CL_SUCCESS ? *event : NULL;
}

static cl_int launch(cl_command_queue queue, cl_kernel kernel, cl_uint dimensions,
                     const size_t *offset, const size_t *global, const size_t *local,
                     cl_uint wait_count, const cl_event *wait, cl_event *event)
{
    char name[64] = "", word[64];
    if (source_holds(kernel, "crash-source"))
        abort();
    real.clGetKernelInfo(kernel, CL_KERNEL_FUNCTION_NAME, sizeof name, name, NULL);
    checking_clock = strcmp(name, "spin") == 0;
    launches += !checking_clock;
    double items = 1;
    for (cl_uint i = 0; i < dimensions; i++)
        items *= (double)global[i];
    was_reset |= source_holds(kernel, "reset-source") && items > fault_number("reset-items");
    if (was_reset || past("fail-after", launches) || past("fail-after-builds", builds))
        return CL_OUT_OF_RESOURCES;
    size_t chosen[3];
    if (!local && choose_group(kernel, dimensions, global, chosen))
        local = chosen;
    unsigned group = 1;
    for (cl_uint i = 0; local && i < dimensions; i++)
        group *= (unsigned)local[i];
    cl_int code = kernel_refusal(kernel, group);
    if (code != CL_SUCCESS)
        return code;
    if (source_holds(kernel, "skip-source"))
        return real.clEnqueueMarkerWithWaitList(queue, wait_count, wait, event);
    clock_t queued = clock();
    code = real.clEnqueueNDRangeKernel(queue, kernel, dimensions, offset, global, local, wait_count,
                                       wait, event);
    if (code == CL_SUCCESS && fault("first-ms"))
        note_first(kernel, name, group, event);
    int words = fault_text("word", word, sizeof word) ? source_count(kernel, word) : 0;
    double groups = (double)global[0] / group;
    double extra_ns = words * fault_number("word-ns") + groups * fault_number("group-ns");
    if (code == CL_SUCCESS && event)
        recent[recent_count++ % MOST_RECENT] = (struct recent){ *event, extra_ns, queued };
    /* An event that outlasts the host's wait is not believed. */
    if (!checking_clock && (fault("word") || fault("group-ns")) &&
        fault_number("event-ns") + extra_ns > 0)
        usleep((useconds_t)((fault_number("event-ns") + extra_ns) / 1000));
    return code;
}

static cl_int flush(cl_command_queue queue)
{
    while (fault("hang-flush"))
        pause();
    return real.clFlush(queue);
}

static cl_int finish(cl_command_queue queue)
{
    cl_int code = real.clFinish(queue);
    if (fault("late-ms"))
        usleep((useconds_t)(fault_number("late-ms") * 1000));
    return code;
}

static cl_int read_buffer(cl_command_queue queue, cl_mem buffer, cl_bool blocking, size_t offset,
                          size_t size, void *out, cl_uint wait_count, const cl_event *wait,
                          cl_event *event)
{
    cl_int code = real.clEnqueueReadBuffer(queue, buffer, blocking, offset, size, out, wait_count,
                                           wait, event);
    if (code == CL_SUCCESS && blocking && fault("corrupt-reads"))
        memset(out, 0x55, size);
    if (code == CL_SUCCESS && blocking && fault("wrong-results"))
        for (size_t at = 2; at < size; at += 256)
            ((unsigned char *)out)[at] ^= 0x40;
    return code;
}

static bool true_times(cl_event event, cl_ulong *start, cl_ulong *end)
{
    return !real.clGetEventProfilingInfo(event, CL_PROFILING_COMMAND_START, sizeof *start, start,
                                         NULL) &&
           !real.clGetEventProfilingInfo(event, CL_PROFILING_COMMAND_END, sizeof *end, end, NULL);
}

/* Waiting for a processor of a busy host does not count. */
static bool outlasts(cl_event event, double limit_ms)
{
    cl_ulong start, end;
    return true_times(event, &start, &end) && (double)(end - start) > limit_ms * 1e6 &&
           (double)(clock() - recent_of(event).queued) > limit_ms * CLOCKS_PER_SEC / 1000;
}

static cl_int event_info(cl_event event, cl_event_info name, size_t size, void *out,
                         size_t *size_out)
{
    if (name == CL_EVENT_COMMAND_EXECUTION_STATUS && fault("reset-ms") && !checking_clock &&
        outlasts(event, fault_number("reset-ms"))) {
        was_reset = true;
        return answer(&(cl_int){ CL_OUT_OF_RESOURCES }, sizeof(cl_int), size, out, size_out);
    }
    return real.clGetEventInfo(event, name, size, out, size_out);
}

static cl_ulong distorted(cl_ulong time)
{
    cl_ulong tick = (cl_ulong)fault_number("tick-ns");
    if (fault("clock-divide"))
        time = (cl_ulong)((double)time / fault_number("clock-divide"));
    return tick && !checking_clock ? time / tick * tick : time;
}

static cl_int profiling_info(cl_event event, cl_profiling_info name, size_t size, void *out,
                             size_t *size_out)
{
    cl_ulong start, end;
    bool wants_end = name == CL_PROFILING_COMMAND_END;
    if ((!wants_end && name != CL_PROFILING_COMMAND_START) || !true_times(event, &start, &end))
        return real.clGetEventProfilingInfo(event, name, size, out, size_out);
    if (fault("event-ns") && !checking_clock)
        end = start + (cl_ulong)(fault_number("event-ns") + recent_of(event).added_ns);
    for (size_t i = 0; i < first_count; i++)
        if (firsts[i].event == event)
            end += (cl_ulong)(fault_number("first-ms") * 1e6);
    bool backwards = fault("backwards") || past("backwards-after", launches);
    cl_ulong time = distorted(wants_end != backwards ? end : start);
    return answer(&time, sizeof time, size, out, size_out);
}

void patch_launches(cl_icd_dispatch *table)
{
    table->clBuildProgram = build;
    table->clEnqueueNDRangeKernel = launch;
    table->clFlush = flush;
    table->clFinish = finish;
    table->clEnqueueReadBuffer = read_buffer;
    table->clGetEventInfo = event_info;
    table->clGetEventProfilingInfo = profiling_info;
}

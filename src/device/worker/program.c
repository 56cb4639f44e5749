#include "device/worker/program.h"

#include <stdio.h>
#include <string.h>

#include "base/headroom.h"
#include "device/build_log.h"
#include "device/worker/trouble.h"

char *build_log(const struct worker *worker, cl_program program)
{
    size_t size = 0;
    clGetProgramBuildInfo(program, worker->device, CL_PROGRAM_BUILD_LOG, 0, NULL, &size);
    char *log = g_malloc0(size + 1);
    clGetProgramBuildInfo(program, worker->device, CL_PROGRAM_BUILD_LOG, size, log, NULL);
    return log;
}

/* A build that fails with no error in its log may be no fault of the source. */
static bool blame_host(const struct worker *worker, cl_int code, const char *log,
                       clroof_error *error)
{
    if (strstr(log, "error"))
        return false;
    cl_platform_id platform = NULL;
    char name[256] = "";
    clGetDeviceInfo(worker->device, CL_DEVICE_PLATFORM, sizeof(cl_platform_id), &platform, NULL);
    clGetPlatformInfo(platform, CL_PLATFORM_NAME, sizeof name - 1, name, NULL);
    g_autofree char *cause = trouble_caching(name);
    if (cause)
        error_set(error, CLROOF_SYSTEM, "%s", cause);
    else if (code == CL_OUT_OF_HOST_MEMORY)
        error_set(error, CLROOF_DRIVER, "the device's compiler ran out of host memory%s",
                  memory_limit_advice());
    return cause || code == CL_OUT_OF_HOST_MEMORY;
}

static void report_build(const struct worker *worker, cl_program program, cl_int code,
                         const json_t *request, clroof_error *error)
{
    g_autofree char *log = build_log(worker, program);
    if (blame_host(worker, code, log, error))
        return;
    g_autofree char *lines =
        build_log_locate(log + strspn(log, " \n"), get_string(request, "source"));
    const char *options = get_string(request, "options");
    error_set(error, CLROOF_COMPILE, "%s does not build (%s%s%s): %s\n%s",
              get_string(request, "name"), *options ? "options: `" : "no options", options,
              *options ? "`" : "", cl_name(code), *lines ? lines : "The compiler left no log.");
}

bool build_program(struct worker *worker, cl_program program, const json_t *request,
                   clroof_error *error)
{
    cl_int code =
        clBuildProgram(program, 1, &worker->device, get_string(request, "options"), NULL, NULL);
    if (code == CL_SUCCESS) {
        object_slot(worker, request)->program = program;
        return true;
    }
    report_build(worker, program, code, request, error);
    clReleaseProgram(program);
    return false;
}

bool serve_build(void *state, const json_t *request, json_t *reply, clroof_error *error)
{
    (void)reply;
    struct worker *worker = state;
    cl_int code;
    const char *source = get_string(request, "source");
    cl_program program = clCreateProgramWithSource(worker->context, 1, &source, NULL, &code);
    return cl_check(code, "create a program", error) &&
           build_program(worker, program, request, error);
}

static const char *kind_of(const char *type, cl_kernel_arg_address_qualifier space)
{
    if (g_str_has_prefix(type, "image") && g_str_has_suffix(type, "_t"))
        return "image";
    if (g_str_equal(type, "sampler_t"))
        return "sampler";
    return space == CL_KERNEL_ARG_ADDRESS_GLOBAL     ? "global"
           : space == CL_KERNEL_ARG_ADDRESS_CONSTANT ? "constant"
           : space == CL_KERNEL_ARG_ADDRESS_LOCAL    ? "local"
                                                     : "value";
}

static json_t *describe_param(cl_kernel kernel, cl_uint index)
{
    char name[256] = "", type[256] = "";
    cl_kernel_arg_address_qualifier space = 0;
    cl_kernel_arg_access_qualifier access = 0;
    cl_kernel_arg_type_qualifier qualifiers = 0;
    clGetKernelArgInfo(kernel, index, CL_KERNEL_ARG_NAME, sizeof name - 1, name, NULL);
    clGetKernelArgInfo(kernel, index, CL_KERNEL_ARG_TYPE_NAME, sizeof type - 1, type, NULL);
    clGetKernelArgInfo(kernel, index, CL_KERNEL_ARG_ADDRESS_QUALIFIER, sizeof space, &space, NULL);
    clGetKernelArgInfo(kernel, index, CL_KERNEL_ARG_ACCESS_QUALIFIER, sizeof access, &access, NULL);
    clGetKernelArgInfo(kernel, index, CL_KERNEL_ARG_TYPE_QUALIFIER, sizeof qualifiers, &qualifiers,
                       NULL);
    if (!*name)
        snprintf(name, sizeof name, "arg%u", index);
    type[strcspn(type, "*")] = '\0';
    bool read_only = (qualifiers & CL_KERNEL_ARG_TYPE_CONST) ||
                     space == CL_KERNEL_ARG_ADDRESS_CONSTANT ||
                     access == CL_KERNEL_ARG_ACCESS_READ_ONLY;
    return json_pack("{so so ss sb}", "name", json_text(name), "type", json_text(type), "kind",
                     kind_of(type, space), "read_only", read_only);
}

static void describe_kernel(const struct worker *worker, cl_kernel kernel, json_t *entry)
{
    char name[1024] = "";
    cl_uint count = 0;
    size_t required[3] = { 0 };
    clGetKernelInfo(kernel, CL_KERNEL_FUNCTION_NAME, sizeof name - 1, name, NULL);
    clGetKernelInfo(kernel, CL_KERNEL_NUM_ARGS, sizeof count, &count, NULL);
    clGetKernelWorkGroupInfo(kernel, worker->device, CL_KERNEL_COMPILE_WORK_GROUP_SIZE,
                             sizeof required, required, NULL);
    put_string(entry, "name", name);
    json_put(entry, "required_local",
             json_pack("[iii]", (int)required[0], (int)required[1], (int)required[2]));
    json_t *params = put_list(entry, "params");
    for (cl_uint i = 0; i < count; i++)
        json_add(params, describe_param(kernel, i));
}

bool serve_kernels(void *state, const json_t *request, json_t *reply, clroof_error *error)
{
    const struct worker *worker = state;
    cl_program program = object_at(worker, request, "program")->program;
    json_t *list = put_list(reply, "kernels");
    cl_uint count = 0;
    if (!cl_check(clCreateKernelsInProgram(program, 0, NULL, &count), "list the kernels", error))
        return false;
    g_autofree cl_kernel *kernels = g_new0(cl_kernel, count);
    cl_int code = count ? clCreateKernelsInProgram(program, count, kernels, NULL) : CL_SUCCESS;
    for (cl_uint i = 0; code == CL_SUCCESS && i < count; i++) {
        describe_kernel(worker, kernels[i], append_object(list));
        clReleaseKernel(kernels[i]);
    }
    return cl_check(code, "list the kernels", error);
}

#include "device/worker/report.h"

#include <link.h>

#include "base/text.h"
#include "device/worker/call.h"
#include "device/worker/program.h"
#include "device/worker/spirv.h"

/* Of cl_intel_required_subgroup_size. */
enum { SPILL_MEM_SIZE_INTEL = 0x4109 };

struct search {
    const char *ending, *found;
};

static int consider(struct dl_phdr_info *library, G_GNUC_UNUSED size_t size, void *data)
{
    struct search *search = data;
    if (g_str_has_suffix(library->dlpi_name, search->ending))
        search->found = library->dlpi_name;
    return 0;
}

char *newest_library(cl_kernel kernel)
{
    char name[1024] = "";
    clGetKernelInfo(kernel, CL_KERNEL_FUNCTION_NAME, sizeof name - 1, name, NULL);
    g_autofree char *ending = g_strdup_printf("/%s.so", name);
    struct search search = { ending };
    dl_iterate_phdr(consider, &search);
    return g_strdup(search.found);
}

void remember_library(struct worker *worker, struct object *call, const char *before)
{
    g_autofree char *library = newest_library(call->kernel);
    if (library && !text_equal(library, before))
        call->library = arena_string(&worker->arena, library);
}

static void put_binary(cl_program program, json_t *reply)
{
    size_t size = 0;
    clGetProgramInfo(program, CL_PROGRAM_BINARY_SIZES, sizeof size, &size, NULL);
    g_autofree guchar *binary = g_malloc0(size);
    if (!size || clGetProgramInfo(program, CL_PROGRAM_BINARIES, sizeof binary, &binary, NULL))
        return;
    g_autofree char *encoded = g_base64_encode(binary, size);
    put_string(reply, "binary", encoded);
}

/* Its preferred multiple is twice the width where execution units are fused. */
static void ask_intel(const struct worker *worker, cl_kernel kernel, const json_t *request,
                      json_t *reply)
{
    size_t local[3];
    cl_ulong spills;
    read_sizes(local, json_at(request, "local"));
    double lanes = kernel_lanes(worker, kernel, local);
    if (lanes > 0)
        put_number(reply, "lanes", lanes);
    if (clGetKernelWorkGroupInfo(kernel, worker->device, SPILL_MEM_SIZE_INTEL, sizeof spills,
                                 &spills, NULL) == CL_SUCCESS)
        put_number(reply, "wave_spill_bytes", (double)spills);
}

bool serve_report(void *state, const json_t *request, json_t *reply, clroof_error *error)
{
    const struct worker *worker = state;
    cl_program program = object_at(worker, request, "program")->program;
    cl_int code;
    cl_kernel kernel = clCreateKernel(
        program, kernel_symbol(object_at(worker, request, "program"), request), &code);
    if (!cl_check(code, "create the kernel", error))
        return false;
    g_autofree char *log = build_log(worker, program);
    put_string(reply, "log", log);
    put_string(reply, "library", object_at(worker, request, "call")->library);
    put_number(reply, "local_bytes", kernel_fact(worker, kernel, CL_KERNEL_LOCAL_MEM_SIZE));
    put_number(reply, "private_bytes", kernel_fact(worker, kernel, CL_KERNEL_PRIVATE_MEM_SIZE));
    if (worker->facts.type == DEVICE_GPU &&
        has_word(or_empty(worker->facts.extensions), "cl_intel_required_subgroup_size"))
        ask_intel(worker, kernel, request, reply);
    if (get_flag(request, "binary"))
        put_binary(program, reply);
    clReleaseKernel(kernel);
    return true;
}

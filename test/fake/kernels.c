/* What the driver makes of a kernel: its source, its lanes and the groups that it may have. */
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#include "fake.h"

enum { LEAST_LIMIT = 64, USUAL_GROUP = 256 };

cl_program program_of(cl_kernel kernel)
{
    cl_program program = NULL;
    real.clGetKernelInfo(kernel, CL_KERNEL_PROGRAM, sizeof(cl_program), &program, NULL);
    return program;
}

static char *source_of(cl_program program)
{
    size_t size = 0;
    real.clGetProgramInfo(program, CL_PROGRAM_SOURCE, 0, NULL, &size);
    char *source = calloc(1, size + 1);
    if (!source)
        abort();
    real.clGetProgramInfo(program, CL_PROGRAM_SOURCE, size, source, NULL);
    return source;
}

void save_source(cl_program program)
{
    char path[4096];
    FILE *file = fault_text("save-sources", path, sizeof path) ? fopen(path, "a") : NULL;
    if (!file)
        return;
    char *source = source_of(program);
    fwrite(source, 1, strlen(source) + 1, file);
    fclose(file);
    free(source);
}

int source_count(cl_kernel kernel, const char *word)
{
    char *source = source_of(program_of(kernel));
    int count = 0;
    for (const char *at = source; (at = strstr(at, word)); at++)
        count++;
    free(source);
    return count;
}

bool source_holds(cl_kernel kernel, const char *name)
{
    char word[64];
    return fault_text(name, word, sizeof word) && source_count(kernel, word) > 0;
}

static size_t required_items(cl_kernel kernel)
{
    size_t sides[3] = { 0 };
    real.clGetKernelWorkGroupInfo(kernel, NULL, CL_KERNEL_COMPILE_WORK_GROUP_SIZE, sizeof sides,
                                  sides, NULL);
    return sides[0] * sides[1] * sides[2];
}

/* A kernel's share of its program's statements stands in for its registers. */
static size_t statements_of(cl_kernel kernel)
{
    size_t kernels = 1;
    real.clGetProgramInfo(program_of(kernel), CL_PROGRAM_NUM_KERNELS, sizeof kernels, &kernels,
                          NULL);
    return (size_t)source_count(kernel, ";") / kernels;
}

/* 0 leaves it to PoCL. */
static size_t group_limit(cl_kernel kernel)
{
    if (fault("kernel-group") && (!fault("limit-source") || source_holds(kernel, "limit-source")))
        return (size_t)fault_number("kernel-group");
    size_t limit = (size_t)fault_number("max-group"), required = required_items(kernel);
    if (required && (double)required <= fault_number("required-group"))
        return required;
    size_t room = (size_t)fault_number("group-falls");
    for (; room && limit > LEAST_LIMIT && statements_of(kernel) > room; room *= 2)
        limit /= 2;
    return limit;
}

static size_t lanes_of(cl_kernel kernel)
{
    static const char attribute[] = "intel_reqd_sub_group_size(";
    if (fault("call-lanes") && source_count(kernel, "noinline"))
        return (size_t)fault_number("call-lanes");
    char *source = source_of(program_of(kernel));
    const char *required = strstr(source, attribute);
    size_t lanes = required ? strtoul(required + strlen(attribute), NULL, 10) : 0;
    free(source);
    return lanes ? lanes : (size_t)fault_number("lanes");
}

static cl_int group_info(cl_kernel kernel, cl_device_id device, cl_kernel_work_group_info name,
                         size_t size, void *out, size_t *size_out)
{
    size_t figure = 0;
    if (name == CL_KERNEL_WORK_GROUP_SIZE)
        figure = group_limit(kernel);
    if (name == CL_KERNEL_PREFERRED_WORK_GROUP_SIZE_MULTIPLE)
        figure = fault("multiple") ? (size_t)fault_number("multiple")
                                   : lanes_of(kernel) * (fault("fused") ? 2 : 1);
    return figure ? answer(&figure, sizeof figure, size, out, size_out)
                  : real.clGetKernelWorkGroupInfo(kernel, device, name, size, out, size_out);
}

static cl_int sub_group_info(cl_kernel kernel, cl_device_id device, cl_kernel_sub_group_info name,
                             size_t input_size, const void *input, size_t size, void *out,
                             size_t *size_out)
{
    (void)device;
    size_t lanes = lanes_of(kernel);
    if (name != CL_KERNEL_MAX_SUB_GROUP_SIZE_FOR_NDRANGE || !input || !input_size)
        return CL_INVALID_VALUE;
    return answer(&lanes, sizeof lanes, size, out, size_out);
}

cl_int kernel_refusal(cl_kernel kernel, size_t group)
{
    size_t limit = group_limit(kernel);
    cl_ulong bytes = 0;
    real.clGetKernelWorkGroupInfo(kernel, NULL, CL_KERNEL_LOCAL_MEM_SIZE, sizeof bytes, &bytes,
                                  NULL);
    if (fault("local-bytes") && (double)bytes > fault_number("local-bytes"))
        return CL_OUT_OF_RESOURCES;
    return limit && group > limit ? CL_INVALID_WORK_GROUP_SIZE : CL_SUCCESS;
}

bool choose_group(cl_kernel kernel, cl_uint dimensions, const size_t *global, size_t *local)
{
    if (!fault("max-group") || required_items(kernel))
        return false;
    size_t limit = group_limit(kernel), room = limit < USUAL_GROUP ? limit : USUAL_GROUP;
    for (cl_uint i = 0; i < dimensions; i++) {
        for (local[i] = room; global[i] % local[i];)
            local[i]--;
        room /= local[i];
    }
    return true;
}

/* The file that `prelude` names and then `source`, for free(). */
static char *after_prelude(const char *source)
{
    char path[4096], *text = NULL;
    size_t size;
    FILE *out = open_memstream(&text, &size);
    FILE *prelude = fault_text("prelude", path, sizeof path) ? fopen(path, "r") : NULL;
    if (!out)
        abort();
    for (int byte; prelude && (byte = fgetc(prelude)) != EOF;)
        fputc(byte, out);
    fputs(source, out);
    if (prelude)
        fclose(prelude);
    fclose(out);
    return text;
}

/* Only a source in one piece is changed, which is how clroof gives them. */
static cl_program create_program(cl_context context, cl_uint count, const char **pieces,
                                 const size_t *lengths, cl_int *code)
{
    char word[64], new[64] = "";
    if (count != 1 || lengths)
        return real.clCreateProgramWithSource(context, count, pieces, lengths, code);
    while (fault_text("hang-build", word, sizeof word) && strstr(pieces[0], word))
        pause();
    char *source = after_prelude(pieces[0]);
    bool wrong = fault_text("miscompile", word, sizeof word);
    fault_text("into", new, sizeof new);
    for (char *at = source; wrong && (at = strstr(at, word)); at += strlen(word))
        for (size_t i = 0; word[i]; i++)
            at[i] = (char)(i < strlen(new) ? new[i] : ' ');
    cl_program program =
        real.clCreateProgramWithSource(context, 1, &(const char *){ source }, NULL, code);
    free(source);
    return program;
}

void patch_kernels(cl_icd_dispatch *table)
{
    table->clCreateProgramWithSource = create_program;
    table->clGetKernelWorkGroupInfo = group_info;
    if (fault("lanes"))
        table->clGetKernelSubGroupInfo = sub_group_info;
}

#include "device/worker/spirv.h"

#include <string.h>

#include "device/worker/program.h"

bool serve_build_spirv(void *state, const json_t *request, json_t *reply, clroof_error *error)
{
    (void)reply;
    struct worker *worker = state;
    size_t size = 0;
    if (clGetDeviceInfo(worker->device, CL_DEVICE_IL_VERSION, 0, NULL, &size) || size <= 1)
        return fail(error, CLROOF_UNSUPPORTED, "takes no SPIR-V");
    if (json_at(request, "entry.pointers") && !(worker->facts.svm > 0))
        return fail(error, CLROOF_UNSUPPORTED, "has no SVM for this launch's pointers");
    cl_int code;
    g_autofree guchar *module = g_base64_decode(get_string(request, "base64"), &size);
    cl_program program = clCreateProgramWithIL(worker->context, module, size, &code);
    if (!cl_check(code, "create a program", error) ||
        !build_program(worker, program, request, error))
        return false;
    object_slot(worker, request)->entry = json_incref(json_at(request, "entry"));
    return true;
}

const char *kernel_symbol(const struct object *program, const json_t *request)
{
    return program->entry ? get_string(program->entry, "symbol") : get_string(request, "kernel");
}

/* The rewriter has seen that the struct has room. */
static void write_pointer(json_t *holder, size_t at, const char *pointer)
{
    size_t size;
    g_autofree guchar *bytes = g_base64_decode(get_string(holder, "base64"), &size);
    memcpy(bytes + at, &pointer, sizeof pointer);
    g_autofree char *encoded = g_base64_encode(bytes, size);
    put_string(holder, "base64", encoded);
}

cl_int place_pointers(const struct worker *worker, const struct object *program, cl_kernel kernel,
                      json_t *args)
{
    g_autoptr(GPtrArray) indirect = g_ptr_array_new();
    size_t own = json_array_size(args);
    JSON_EACH_ITEM (i, pointer, json_at(program->entry, "pointers")) {
        json_t *arg = json_array_get(args, (size_t)get_integer(pointer, "param"));
        char *svm = object_at(worker, arg, "object")->svm;
        int64_t offset = get_integer(pointer, "offset");
        if (get_flag(pointer, "inner")) {
            write_pointer(json_array_get(args, (size_t)get_integer(pointer, "holder")),
                          (size_t)get_integer(pointer, "at"), svm ? svm + offset : NULL);
            own--;
        }
        if (svm) {
            put_integer(arg, "offset", offset);
            g_ptr_array_add(indirect, svm);
        }
    }
    while (json_array_size(args) > own)
        json_array_remove(args, own);
    return indirect->len ? clSetKernelExecInfo(kernel, CL_KERNEL_EXEC_INFO_SVM_PTRS,
                                               indirect->len * sizeof(void *), indirect->pdata)
                         : CL_SUCCESS;
}

#include "device/worker/blas.h"

#include <dlfcn.h>

#include "base/clock.h"

/* CLBlast's C interface is declared here so that its headers are not needed. */
enum { ROW_MAJOR = 101, NOT_TRANSPOSED = 111 };

#define GEMM_PARAMETERS(real)                                                                      \
    int, int, int, size_t, size_t, size_t, real, cl_mem, size_t, size_t, cl_mem, size_t, size_t,   \
        real, cl_mem, size_t, size_t, cl_command_queue *, cl_event *

union routine {
    void *address;
    int (*sgemm)(GEMM_PARAMETERS(float));
    int (*dgemm)(GEMM_PARAMETERS(double));
    int (*sum)(size_t, cl_mem, size_t, cl_mem, size_t, size_t, cl_command_queue *, cl_event *);
};

static int enqueue(struct worker *worker, union routine routine, const json_t *request)
{
    size_t n = (size_t)get_integer(request, "n");
    cl_mem a = object_at(worker, request, "a")->memory;
    cl_mem b = object_at(worker, request, "b")->memory;
    cl_mem out = object_at(worker, request, "out")->memory;
    if (!b)
        return routine.sum(n, out, 0, a, 0, 1, &worker->queue, NULL);
    if (get_flag(request, "double"))
        return routine.dgemm(ROW_MAJOR, NOT_TRANSPOSED, NOT_TRANSPOSED, n, n, n, 1, a, 0, n, b, 0,
                             n, 0, out, 0, n, &worker->queue, NULL);
    return routine.sgemm(ROW_MAJOR, NOT_TRANSPOSED, NOT_TRANSPOSED, n, n, n, 1, a, 0, n, b, 0, n, 0,
                         out, 0, n, &worker->queue, NULL);
}

bool serve_blas(void *state, const json_t *request, json_t *reply, clroof_error *error)
{
    struct worker *worker = state;
    /* It is never closed, since it holds the programs that it has compiled. */
    void *library = dlopen("libclblast.so.1", RTLD_NOW);
    if (!library)
        return fail(error, CLROOF_UNSUPPORTED,
                    "CLBlast cannot be loaded (%s); Debian and Ubuntu have it as libclblast1",
                    dlerror());
    static const char *const names[2][2] = { { "CLBlastSsum", "CLBlastDsum" },
                                             { "CLBlastSgemm", "CLBlastDgemm" } };
    const char *name = names[get_integer(request, "b") != 0][get_flag(request, "double")];
    union routine routine = { dlsym(library, name) };
    if (!routine.address)
        return fail(error, CLROOF_UNSUPPORTED, "the installed CLBlast has no %s", name);
    double start = clock_now();
    for (int64_t left = get_integer(request, "repeats"); left > 0; left--) {
        int status = enqueue(worker, routine, request);
        if (status != 0)
            return fail(error, CLROOF_UNSUPPORTED, "%s refused this device or size with status %d",
                        name, status);
    }
    if (!cl_check(clFinish(worker->queue), "finish CLBlast's kernels", error))
        return false;
    put_number(reply, "host_s", clock_now() - start);
    return true;
}

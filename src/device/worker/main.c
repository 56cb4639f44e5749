#include "device/worker/affinity.h"
#include "device/worker/blas.h"
#include "device/worker/call.h"
#include "device/worker/platform.h"
#include "device/worker/program.h"
#include "device/worker/report.h"
#include "device/worker/spirv.h"
#include "device/worker/stack.h"
#include "device/worker/storage.h"
#include "device/worker/transfer.h"

int main(void)
{
    static const struct handler handlers[] = {
        { "list", serve_list },
        { "open", serve_open },
        { "build", serve_build },
        { "kernels", serve_kernels },
        { "buffer", serve_buffer },
        { "image", serve_image },
        { "sampler", serve_sampler },
        { "move", serve_move },
        { "zero", serve_zero },
        { "copy", serve_copy },
        { "bind", serve_bind },
        { "launch", serve_launch },
        { "resources", serve_resources },
        { "time", serve_time },
        { "release", serve_release },
        { "transfer", serve_transfer },
        { "blas", serve_blas },
        { "report", serve_report },
        { "build-spirv", serve_build_spirv },
    };
    static struct worker worker;
    worker.objects = g_array_new(FALSE, TRUE, sizeof(struct object));
    pin_pocl();
    stack_watch();
    return serve(handlers, COUNT(handlers), &worker, &worker.window);
}

#include "device/worker/worker.h"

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
        { "write", serve_write },
        { "read", serve_read },
        { "zero", serve_zero },
        { "copy", serve_copy },
        { "bind", serve_bind },
        { "launch", serve_launch_unpinned },
        { "call-facts", serve_call_facts },
        { "time", serve_time },
        { "release", serve_release },
        { "transfer", serve_transfer },
        { "blas", serve_blas },

    };
    static struct worker worker;
    pin_pocl();
    return serve(handlers, COUNT(handlers), &worker, &worker.window);
}

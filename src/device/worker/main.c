#include "device/worker/worker.h"

#pragma weak serve_transfer
#pragma weak serve_blas
#pragma weak serve_binary

int main(void)
{
    static const struct handler handlers[] = {
        { "list", serve_list },         { "open", serve_open },
        { "build", serve_build },       { "kernels", serve_kernels },
        { "buffer", serve_buffer },     { "image", serve_image },
        { "sampler", serve_sampler },   { "write", serve_write },
        { "read", serve_read },         { "zero", serve_zero },
        { "copy", serve_copy },         { "bind", serve_bind },
        { "launch", serve_launch },     { "call-facts", serve_call_facts },
        { "time", serve_time },         { "release", serve_release },
        { "transfer", serve_transfer }, { "blas", serve_blas },
        { "binary", serve_binary },
    };
    static struct worker worker;
    return serve(handlers, COUNT(handlers), &worker, &worker.window);
}

#include <sched.h>
#include <stdlib.h>
#include <unistd.h>

#include "device/worker/worker.h"

/* Left to the scheduler, PoCL's threads often share one core during a short launch, which doubles
 * its time. PoCL pins thread N to processor N, which is right only when it has them all. */
static void pin_pocl(void)
{
    cpu_set_t allowed;
    if (!getenv("POCL_MAX_PTHREAD_COUNT") && !getenv("POCL_CPU_MAX_CU_COUNT") &&
        sched_getaffinity(0, sizeof allowed, &allowed) == 0 &&
        CPU_COUNT(&allowed) == sysconf(_SC_NPROCESSORS_ONLN))
        setenv("POCL_AFFINITY", "1", 0);
}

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

    };
    static struct worker worker;
    pin_pocl();
    return serve(handlers, COUNT(handlers), &worker, &worker.window);
}

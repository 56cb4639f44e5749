/* A profile's commands along time, a row for the host and for each queue. */
#pragma once

#include "report/page/page.h"
#include "result/kernel.h"

struct stretch {
    const struct event_timeline *timeline;
    const kernel_list *kernels; /* the first few get colours of their own */
    double from_s, to_s;
};

painter paint_timeline;

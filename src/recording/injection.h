/* Choosing how the recorder gets into a program. A layer is best, but the program runs only once,
 * so a loader that would ignore it has to be found out beforehand. */
#pragma once

#include "result/profile.h"

#define SELECT_IN_DPCPP "ONEAPI_DEVICE_SELECTOR='opencl:*'"
#define SELECT_IN_ADAPTIVECPP "ACPP_VISIBILITY_MASK=ocl"

struct injection {
    enum capture_method method;
    char *loader;       /* the one that ignores layers, if that was the trouble */
    bool named_drivers; /* it takes its drivers from OCL_ICD_FILENAMES, as no other here would */
    char **environment; /* for the program */
    const char *sycl_setting; /* one of those above, if the program links to that runtime */
};

/* `folder` is the workspace's. Free the injection either way. */
bool injection_plan(struct injection *injection, const char *program, const char *folder,
                    clroof_error *error);
void injection_free(struct injection *injection);

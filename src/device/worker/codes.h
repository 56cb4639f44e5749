/* OpenCL, and its error codes in words. */
#pragma once

#define CL_TARGET_OPENCL_VERSION 300
#define CL_USE_DEPRECATED_OPENCL_1_2_APIS
#include <CL/cl.h>

#include "base/error.h"

const char *cl_name(cl_int code);

/* True for CL_SUCCESS; otherwise fails with "cannot <what>: <code's name>". */
bool cl_check(cl_int code, const char *what, clroof_error *error);

/* The names that launch files give to OpenCL's image and sampler constants.
 * Each table ends with a NULL name. */
#pragma once

#ifndef CL_TARGET_OPENCL_VERSION
#define CL_TARGET_OPENCL_VERSION 300
#endif
#include <CL/cl.h>

struct cl_constant {
    const char *name;
    cl_uint value;
};

static const struct cl_constant image_types[] = {
    { "image1d_t", CL_MEM_OBJECT_IMAGE1D },
    { "image1d_buffer_t", CL_MEM_OBJECT_IMAGE1D_BUFFER },
    { "image1d_array_t", CL_MEM_OBJECT_IMAGE1D_ARRAY },
    { "image2d_t", CL_MEM_OBJECT_IMAGE2D },
    { "image2d_array_t", CL_MEM_OBJECT_IMAGE2D_ARRAY },
    { "image3d_t", CL_MEM_OBJECT_IMAGE3D },
    { NULL, 0 },
};

static const struct cl_constant image_orders[] = {
    { "r", CL_R },
    { "a", CL_A },
    { "rg", CL_RG },
    { "ra", CL_RA },
    { "rgba", CL_RGBA },
    { "bgra", CL_BGRA },
    { "argb", CL_ARGB },
    { "intensity", CL_INTENSITY },
    { "luminance", CL_LUMINANCE },
    { NULL, 0 },
};

static const struct cl_constant image_channels[] = {
    { "snorm_int8", CL_SNORM_INT8 },
    { "snorm_int16", CL_SNORM_INT16 },
    { "unorm_int8", CL_UNORM_INT8 },
    { "unorm_int16", CL_UNORM_INT16 },
    { "signed_int8", CL_SIGNED_INT8 },
    { "signed_int16", CL_SIGNED_INT16 },
    { "signed_int32", CL_SIGNED_INT32 },
    { "unsigned_int8", CL_UNSIGNED_INT8 },
    { "unsigned_int16", CL_UNSIGNED_INT16 },
    { "unsigned_int32", CL_UNSIGNED_INT32 },
    { "half_float", CL_HALF_FLOAT },
    { "float", CL_FLOAT },
    { NULL, 0 },
};

static const struct cl_constant sampler_addressings[] = {
    { "none", CL_ADDRESS_NONE },
    { "clamp", CL_ADDRESS_CLAMP },
    { "clamp_to_edge", CL_ADDRESS_CLAMP_TO_EDGE },
    { "repeat", CL_ADDRESS_REPEAT },
    { "mirrored_repeat", CL_ADDRESS_MIRRORED_REPEAT },
    { NULL, 0 },
};

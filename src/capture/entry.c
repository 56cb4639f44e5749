/* The entry points of an OpenCL layer. */
#include "capture/layer.h"

/* From cl_layer.h, which not every set of headers has. */
enum { LAYER_API_VERSION = 0x4240, LAYER_NAME = 0x4241, LAYER_VERSION_100 = 100 };

cl_int clGetLayerInfo(cl_uint name, size_t size, void *value, size_t *size_out);
cl_int clInitLayer(cl_uint count, const cl_icd_dispatch *target, cl_uint *count_out,
                   const cl_icd_dispatch **table_out);
cl_int clInitLayerWithProperties(cl_uint count, const cl_icd_dispatch *target, cl_uint *count_out,
                                 const cl_icd_dispatch **table_out, const cl_ulong *properties);
cl_int clDeinitLayer(void);

static cl_icd_dispatch below, hooked;

const cl_icd_dispatch *next(void)
{
    return &below;
}

cl_int clGetLayerInfo(cl_uint name, size_t size, void *value, size_t *size_out)
{
    static const cl_uint version = LAYER_VERSION_100;
    static const char title[] = "clroof";
    return name == LAYER_NAME ? answer_query(title, sizeof title, size, value, size_out)
           : name == LAYER_API_VERSION
               ? answer_query(&version, sizeof version, size, value, size_out)
               : CL_INVALID_VALUE;
}

cl_int clInitLayer(cl_uint count, const cl_icd_dispatch *target, cl_uint *count_out,
                   const cl_icd_dispatch **table_out)
{
    if (!target || !count_out || !table_out)
        return CL_INVALID_VALUE;
    size_t known = sizeof hooked / sizeof(void *);
    *count_out = count < known ? count : (cl_uint)known;
    *table_out = &hooked;
    memcpy(&hooked, target, *count_out * sizeof(void *));
    /* A second loader in the process starts the layer again. Either one reaches every driver's
     * objects, and keeping the first rules out calling ourselves. */
    if (!below.clGetPlatformIDs)
        below = hooked;
    if (layer_start()) {
#define INSTALL(name) hooked.name = name;
        HOOKS(INSTALL)
    }
    return CL_SUCCESS;
}

cl_int clInitLayerWithProperties(cl_uint count, const cl_icd_dispatch *target, cl_uint *count_out,
                                 const cl_icd_dispatch **table_out, const cl_ulong *properties)
{
    (void)properties;
    return clInitLayer(count, target, count_out, table_out);
}

/* Loaders that know clInitLayerWithProperties ask for this too. The log needs no closing. */
cl_int clDeinitLayer(void)
{
    return CL_SUCCESS;
}

/* The element type of a lab's kernels. Choose another with -DREAL=double. */
#ifndef LABS_REAL_CL
#define LABS_REAL_CL

#ifdef cl_khr_fp64
#pragma OPENCL EXTENSION cl_khr_fp64 : enable
#endif

#ifndef REAL
#define REAL float
#endif

#define PASTE(a, b) a##b
#define JOIN(a, b) PASTE(a, b)
#define REAL4 JOIN(REAL, 4)
#define REAL8 JOIN(REAL, 8)

#endif

/* The product that the tuned kernels compute: C = A B, or C -= A B, on parts of larger matrices
 * stored by rows. The factor lab needs it in this general form. */
#ifndef LABS_PRODUCT_CL
#define LABS_PRODUCT_CL

#include "real.cl"

struct product {
    global const REAL *a, *b;
    global REAL *c;
    int rows, columns, depth;      /* A is rows x depth, and B is depth x columns */
    int a_pitch, b_pitch, c_pitch; /* elements from one row to the next */
    int subtract;
    int aligned; /* every row of all three starts at a multiple of four elements */
};

#endif

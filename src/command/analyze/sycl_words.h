/* Remedies are worded for OpenCL C. */
#pragma once

#include "run/run.h"

/* Puts those of the kernel's findings into SYCL's words, if it is a SYCL kernel, and drops what is
 * only its compiler's doing. */
void reword_for_sycl(struct kernel_result *kernel, const struct run *run, struct arena *arena);

/* What the matrix product lends other labs. */
#pragma once

#include "command/lab/step.h"

/* Define the shapes of matmul/panels.cl and matmul/vectors.cl for this device. */
void matmul_define_panels(struct step *step);
void matmul_define_vectors(struct step *step);

/* Checks that `c` is the product of the matrices of matmul_input(0) and matmul_input(1). */
handle matmul_input(struct step *step, uint64_t which);
void matmul_check(struct step *step, handle c);

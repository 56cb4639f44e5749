/* Checking factorisations. Multiplying the factors out would take the host minutes, so each check
 * applies them to a random vector x, and sets the error to |A x - factors x| / |A x|. */
#pragma once

#include "command/lab/data.h"

/* Matrices are n x n and stored by columns, and a context points at the uint64_t n. That of
 * Cholesky has these elements, and the others signed_values(). */
value_function positive_matrix;

/* Also refuses a multiplier above 1, which partial pivoting never leaves. */
void residual_lu(struct step *step, handle factors, handle pivots);
void residual_cholesky(struct step *step, handle factor);

/* R is above the diagonal of `upper`, and in `diagonal`. Also checks that Q keeps lengths. */
void residual_qr(struct step *step, handle upper, handle diagonal, handle reflections);

/* A step's buffers, filled and checked a chunk at a time, so that the host never holds one whole.
 * Elements are of the step's type on the device, and doubles on the host. */
#pragma once

#include "command/lab/step.h"

/* Called for each index in turn, from 0. */
typedef double value_function(void *context, uint64_t index);

/* In [0, 1), and exact in every floating-point type. */
double uniform(uint64_t seed, uint64_t index);

/* Values in [-1, 1), for any context that points at a uint64_t seed. */
value_function signed_values;

/* Values in [0, 1), and any of 32 bits. They take no context. */
value_function unit_values, word_values;

/* The unit roundoff of the step's type; 0 for integers. */
double step_roundoff(const struct step *step);

/* As fmax(), but NAN if either is. */
double worse(double a, double b);

/* Writes `count` values from index `first` on, as `type`. */
void lab_generate(enum scalar type, void *data, uint64_t first, size_t count, value_function *value,
                  void *context);

handle step_zeros(struct step *step, uint64_t count);
handle step_input(struct step *step, uint64_t count, value_function *value, void *context);
void step_read(struct step *step, handle buffer, uint64_t first, size_t count, double *values);

/* Copies all of a buffer, or an image to or from its pixels. */
void step_copy(struct step *step, struct copy copy);

/* Sets the step's error to the largest difference from what is expected. */
void step_compare(struct step *step, handle buffer, uint64_t count, value_function *expected,
                  void *context);

/* For a context that is an array of doubles. */
value_function array_values;

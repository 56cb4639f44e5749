/* What a kernel wrote, kept on the host and compared with what another wrote. */
#pragma once

#include "run/arguments.h"
#include "run/difference.h"

/* Held in a scratch file, so it costs no memory and outlives the device. */
struct outputs;

/* Saves every argument that the kernel may change. */
struct outputs *outputs_save(const struct arguments *arguments, clroof_error *error);

/* Saves the outputs that are known (launch/expected.h) for a launch whose plan is `own`. */
struct outputs *outputs_expected(const json_t *expect, const clroof_launch *launch,
                                 const struct signature *signature, const struct plan *own,
                                 clroof_error *error);

/* The size of the saved argument `name`; 0 if there is none. Accepts NULL. */
uint64_t outputs_bytes(const struct outputs *outputs, const char *name);

/* Accepts NULL. */
void outputs_free(struct outputs *outputs);

/* Compares the arguments now on the device with the saved ones of the same names, and returns the
 * outcome in `arena`. Buffers of unlike size are compared as far as both go. `tolerance` may be
 * NULL. */
struct check *outputs_compare(const struct outputs *expected, const struct arguments *arguments,
                              const clroof_tolerance *tolerance, struct arena *arena,
                              clroof_error *error);

/* Only whether they are the same bit for bit, which is far quicker where many values differ. */
bool outputs_identical(const struct outputs *expected, const struct arguments *arguments,
                       bool *identical, clroof_error *error);

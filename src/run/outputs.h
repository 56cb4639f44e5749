/* What a kernel wrote, kept on the host and compared with what another wrote. */
#ifndef RUN_OUTPUTS_H
#define RUN_OUTPUTS_H

#include "run/arguments.h"
#include "run/difference.h"

/* Held in a scratch file, so it costs no memory and outlives the device. */
struct outputs;

/* Saves every argument that the kernel may change. */
struct outputs *outputs_save(const struct arguments *arguments, clroof_error *error);

/* Saves the first contents of the arguments whose names are keys of the object `names`. */
struct outputs *outputs_of_plan(const struct plan *plan, const json_t *names, clroof_error *error);

/* The size of the saved argument `name`; 0 if there is none. Accepts NULL. */
uint64_t outputs_bytes(const struct outputs *outputs, const char *name);

/* Accepts NULL. */
void outputs_free(struct outputs *outputs);

/* Compares the arguments now on the device with the saved ones of the same names:
 *   {"identical", "matches", "buffers": [{"name", "values", "differing", "max_absolute",
 *    "max_relative", "max_ulps", "first": [{"index", "field", "expected", "found"}]}]}
 * Buffers of unlike size are compared as far as both go. One that the arguments lack is "missing",
 * and does not match. `tolerance` may be NULL. */
json_t *outputs_compare(const struct outputs *expected, const struct arguments *arguments,
                        const struct tolerance *tolerance, clroof_error *error);

#endif

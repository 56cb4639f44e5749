/* Which labs there are, their files for users to edit, and at what sizes they run. */
#pragma once

#include "command/lab/ladder.h"
#include "result/roof.h"

/* Ends with NULL. */
extern const struct lab *const all_labs[];

const struct lab *lab_named(const char *name, clroof_error *error);

/* The size to run: `wanted` if the device can hold it, or a default if that is 0. `roof` is NULL
 * when nothing is timed. Returns 0 on failure. */
uint64_t lab_size(const struct lab *lab, uint64_t wanted, const struct device_facts *facts,
                  const struct roof *roof, clroof_error *error);

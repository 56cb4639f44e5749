/* What the target's compiler makes of the kernel: from the live driver where that tells, and else
 * from the vendor's offline compiler. A compiler that is missing or fails costs only a note. */
#pragma once

#include "command/analyze/analysis.h"

/* Before start_compiler(), and as early as can be: what that will ask the driver to build. */
void foresee_compiler(struct analysis *analysis);

/* Sets the compiler going beside the steps that follow. Fails only if the driver crashes for good.
 */
bool start_compiler(struct analysis *analysis, clroof_error *error);

/* Before timing: waits for it if it would take the device's cores. */
void quieten_compiler(struct analysis *analysis);

/* Waits for it, fills the kernel's `resources`, and makes the outline's arrays and accesses follow
 * the compiler. Occupancy is for the groups that the device ran. */
void find_resources(struct analysis *analysis);

/* Works out the occupancy again, for the groups and lanes that the target's model takes. */
void find_occupancy(struct analysis *analysis, const uint64_t local[3], double lanes);

/* For every analysis, at its end and before the run is closed. */
void stop_compiler(struct analysis *analysis);

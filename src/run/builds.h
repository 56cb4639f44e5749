/* Programs that one process of a device has built lately. Configurations that differ only in their
 * sizes or arguments then share a build. */
#ifndef RUN_BUILDS_H
#define RUN_BUILDS_H

#include "device/device.h"
#include "launch/program.h"

enum { KEPT_BUILDS = 32 };

/* Starts as { 0 }, and must be zeroed again when the device restarts. */
struct builds {
    uint64_t digests[KEPT_BUILDS];
    handle programs[KEPT_BUILDS];
    size_t next;
};

/* Whether defining the macro `name` could change what `program`, loaded from `launch`, becomes. */
bool build_sees(const struct program *program, const clroof_launch *launch, const char *name);

/* Builds `program`, which was loaded from `launch` and `params`, with its parameters' names kept.
 * The handle belongs to `builds`, and lasts until the next call. */
handle builds_get(struct builds *builds, struct device *device, const struct program *program,
                  const clroof_launch *launch, const json_t *params, clroof_error *error);

#endif

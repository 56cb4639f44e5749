/* Programs that one process of a device has built lately. Configurations that differ only in their
 * sizes or arguments then share a build. */
#pragma once

#include "device/device.h"
#include "launch/program.h"

enum { KEPT_BUILDS = 32 };

/* Starts as { 0 }. */
struct builds {
    struct build {
        char *key; /* its options and text */
        handle program;
    } kept[KEPT_BUILDS];
    size_t next;
};

/* Whether defining the macro `name` could change what `program`, loaded from `launch`, becomes. */
bool build_sees(const struct program *program, const clroof_launch *launch, const char *name);

/* The program's options, and one that makes every driver name the kernels' parameters. For
 * g_free(). */
char *describing_options(const struct program *program);

/* Builds `program`, which was loaded from `launch` and `params`, with describing_options().
 * The handle belongs to `builds`, and lasts until KEPT_BUILDS others have been built. */
handle builds_get(struct builds *builds, struct device *device, const struct program *program,
                  const clroof_launch *launch, const json_t *params, clroof_error *error);

/* For when the device's process ends, and its programs with it. */
void builds_forget(struct builds *builds);

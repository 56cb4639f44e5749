/* Finding devices. One broken driver takes the whole ICD loader down with it, so when listing
 * crashes, each driver is asked again in a process of its own. */
#pragma once

#include "base/cancel.h"
#include "result/device.h"

struct child;

/* The files that register drivers with the loader, for g_strfreev(); and the library that one of
 * them names, for g_free(). */
char **icd_files(void);
char *icd_library(const char *icd, clroof_error *error);

/* Starts a worker that sees only the driver in the file `icd`, or every driver if that is NULL. */
struct child *worker_start(const char *icd, const clroof_cancel *cancel, clroof_error *error);

/* Lists the devices in `arena`, and fails when there is none. Unless `worker` is NULL, it takes
 * the process that sees the whole list, if one does, for the caller to stop. */
struct device_list *device_discover(struct arena *arena, struct child **worker,
                                    const clroof_cancel *cancel, clroof_error *error);

/* The device that `wanted` names; if that is NULL, the first of the preferred type, or else the
 * first. */
const struct listed_device *device_choose(const struct device_list *list, const char *wanted,
                                          enum device_type preferred, clroof_error *error);

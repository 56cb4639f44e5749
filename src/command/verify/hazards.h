/* What a kernel uses that a device lacks. */
#ifndef COMMAND_VERIFY_HAZARDS_H
#define COMMAND_VERIFY_HAZARDS_H

#include "launch/plan.h"

struct demands {
    const char *source, *options;
    const struct plan *plan;
    double local_bytes; /* or NAN */
};

/* Appends {"kind", "device", "message"} to `hazards` for each thing that the device with `facts`
 * lacks. `other` has the facts of the device that it is set against. */
void hazards_find(json_t *hazards, const struct demands *demands, const json_t *facts,
                  const json_t *other);

#endif

/* What a kernel uses that a device lacks. */
#pragma once

#include "result/verify.h"
#include "run/run.h"

/* Adds to the summary, which has the facts of both devices, a hazard for each thing that the
 * planned `run` uses and one of them lacks. `local_bytes` is the kernel's need, or NAN. */
void hazards_find(struct verify_summary *summary, const struct run *run, double local_bytes,
                  struct arena *arena);

/* Timing a step: its launches by the device's timer, and all else by the host's clock. */
#pragma once

#include "command/lab/step.h"
#include "device/blas.h"

/* Times the launches together, and those of each part alone. */
void step_time_launches(struct step *step);

/* Does the work once. `seconds` takes the whole time, and then that of each step_part(). */
typedef bool timed_work(struct step *step, void *context, double seconds[1 + MAX_PARTS]);

/* How long a step may go on sampling. */
double step_budget(const struct step *step);

/* Does the work once, or samples it if the lab is timed. */
void step_time_host(struct step *step, timed_work *work, void *context);

/* Runs and times a call of CLBlast, or skips the step. */
void step_blas(struct step *step, struct blas_call call);

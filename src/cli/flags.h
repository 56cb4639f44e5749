/* The flags that several commands share. */
#pragma once

#include "words.h"

extern const struct flag output_flags[], device_flags[], timing_flags[], analysis_flags[],
    margin_flags[], target_flags[], launch_flags[], tolerance_flags[];

/* Fills the task's options, tolerance and launches, and checks that its outputs can be saved.
 * Returns 0, or an exit status once it has told the user why. */
int read_shared_flags(struct task *task, const struct command *command);

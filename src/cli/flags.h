/* The flags that several commands share. Readers that fail have told the user why. */
#pragma once

#include "clroof/launch.h"
#include "clroof/verify.h"
#include "words.h"

extern const struct flag output_flags[], device_flags[], timing_flags[], analysis_flags[],
    launch_flags[], tolerance_flags[];

G_DEFINE_AUTOPTR_CLEANUP_FUNC(clroof_launch, clroof_launch_free)

/* Progress goes to standard error. */
bool read_options(const struct words *words, clroof_options *options);
bool read_tolerance(const struct words *words, clroof_tolerance *tolerance);

/* Opens the first operand, and applies the launch flags, --param and --where. */
clroof_launch *read_launch(const struct words *words);

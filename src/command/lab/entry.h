/* From a step that has run to its entry in the result. */
#pragma once

#include "command/lab/step.h"

/* Times and analyses the step if it passed its check. The entry is in the result's arena. */
struct kernel_result *step_entry(struct step *step, const char *name);

/* From a step that has run to its entry in the result. */
#pragma once

#include "command/lab/step.h"

/* Times and analyses the step if it passed its check, and adds it to the session's result. */
void step_record(struct step *step);

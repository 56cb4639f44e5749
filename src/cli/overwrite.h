/* Refusing, before any work, to save a result over something that the user needs. */
#pragma once

#include "words.h"

/* Whether every file that the task would save is clear of its inputs and of its other outputs.
 * If not, the user has been told. */
bool outputs_spare_inputs(const struct task *task);

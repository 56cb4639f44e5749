/* What a step's measurements mean. Every claim about speed in a lab's report is made here. */
#pragma once

#include "result/result.h"

/* Adds to a step's entry what follows from its time: its rate, its share of the roof, and how it
 * compares with the steps that `result` already has. `baseline` is as in a step_spec. */
void lab_judge(struct kernel_result *entry, clroof_result *result, const char *baseline,
               double footprint_bytes);

/* Handing what was measured to the models, and their answers to the result. */
#pragma once

#include "command/analyze/analysis.h"

/* The launch as it was run, and its sources. */
void describe_launch(struct analysis *analysis);

/* The counted work, in all and by line. */
void describe_work(struct analysis *analysis);

/* The place under the roof. */
void describe_roofline(struct analysis *analysis);

/* Puts an error before the findings for each buffer that had to be lengthened. */
void describe_overruns(struct analysis *analysis);

/* Makes the device in use the target, with its roof if that is known by now. */
void describe_device(struct analysis *analysis);

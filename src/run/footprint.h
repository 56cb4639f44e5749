/* From the count variant's marks to the bytes that a launch touches. */
#pragma once

#include "run/run.h"

/* Fills in the outline's objects. The marks of object i start `words[i]` into the buffer. */
bool footprint_read(struct run *run, handle marks, const uint64_t *words, clroof_error *error);

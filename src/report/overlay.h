/* Reading the result of clroof_overlay(). */
#ifndef REPORT_OVERLAY_H
#define REPORT_OVERLAY_H

#include "base/json.h"

/* The entry of "results" that a kernel came from; NULL if `root` is no overlay. */
const json_t *overlay_source(const json_t *root, const json_t *kernel);

#endif

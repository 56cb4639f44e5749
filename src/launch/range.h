/* Reading a launch's global size, local size and offset. */
#ifndef LAUNCH_RANGE_H
#define LAUNCH_RANGE_H

#include "launch/geometry.h"
#include "launch/scope.h"

bool range_read(struct range *range, struct scope *scope);

#endif

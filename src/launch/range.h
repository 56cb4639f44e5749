/* Reading a launch's global size, local size and offset. */
#pragma once

#include "launch/geometry.h"
#include "launch/scope.h"

bool range_read(struct range *range, struct scope *scope);

/* Reading the scalars, vectors and structs that are passed by value. */
#pragma once

#include "launch/plan.h"
#include "launch/scope.h"

bool value_read(struct plan_arg *arg, struct scope *scope, const json_t *given);

/* Reading the arguments that are pointers or values. `given` is NULL for one that is left out. */
#pragma once

#include "launch/plan.h"
#include "launch/scope.h"

/* Sets `same_as` to the argument that the launch names, whether earlier or later. */
bool buffer_read(struct plan_arg *arg, struct scope *scope, const json_t *given);

/* A scalar, vector or struct. */
bool value_read(struct plan_arg *arg, struct scope *scope, const json_t *given);

/* A new object with the keys of `given` over those of the earlier value under its empty key.
 * `*plain` is the earliest value if that is no object, else NULL. */
json_t *spec_of(const json_t *given, const json_t **plain);

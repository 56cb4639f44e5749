/* Reading images and samplers. `given` is NULL for one that the launch leaves out. */
#pragma once

#include "launch/plan.h"
#include "launch/scope.h"

/* `range` gives the sizes that nothing else does. */
bool image_read(struct plan_arg *arg, struct scope *scope, const json_t *given,
                const struct range *range);
bool sampler_read(struct plan_arg *arg, struct scope *scope, const json_t *given);

/* Reading each kind of argument, and the range, into a plan. `given` is NULL for an argument that
 * the launch leaves out. Errors go to the scope's. */
#ifndef LAUNCH_KINDS_H
#define LAUNCH_KINDS_H

#include "launch/contents.h"

bool range_read(struct range *range, struct scope *scope);

/* What every kind is read from. */
struct source {
    struct scope *scope;
    const json_t *given;
    struct plan *plan;
};

bool value_read(struct plan_arg *arg, const struct source *source);
bool image_read(struct plan_arg *arg, const struct source *source);
bool sampler_read(struct plan_arg *arg, const struct source *source);

/* Sets `same_as` to the argument that the launch names, whether earlier or later. */
bool buffer_read(struct plan_arg *arg, const struct source *source);

/* A new object with the keys of `given` over those of the earlier value under its empty key.
 * `*plain` is the earliest value if that is no object, else NULL. */
json_t *spec_of(const json_t *given, const json_t **plain);

#endif

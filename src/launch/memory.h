/* What a caller gave a launch from its own memory. Among the launch's contents, an argument names
 * its array by number: {"values": {"array": 0}}. */
#pragma once

#include "launch/plan.h"
#include "result/list.h"

struct host_array {
    const void *data; /* the caller's */
    size_t bytes;
    struct layout layout; /* of an element; without fields for plain bytes */
};

/* Copies of a launch share it, as a g_atomic_rc_box. */
struct launch_memory {
    const char *source; /* in place of the source's file, or NULL */
    LIST(struct host_array) arrays;
    struct arena arena;
};

/* Accepts NULL. */
void launch_memory_release(struct launch_memory *memory);

/* The array that an argument's description names, or NULL. */
const struct host_array *launch_array(const clroof_launch *launch, const json_t *spec);

/* Refuses an array that the kernel would read as other values than it holds. Where the parameter's
 * layout is not known, `adopt_type` lets the array's replace it. */
bool array_suits(const struct host_array *array, struct plan_arg *arg, bool adopt_type,
                 struct arena *arena, clroof_error *error);

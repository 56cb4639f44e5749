/* Turning launch files into bound calls. Every size and macro comes from the file, as it would for
 * a user's kernel; the step supplies only numbers and the buffers that carry data between calls. */
#pragma once

#include "command/lab/step.h"

/* An argument by name. A buffer stands in for the launch file's; a number replaces its value. */
struct binding {
    const char *name;
    handle object;
    int64_t number;
};
#define BUFFER(name, object) ((struct binding){ (name), (object), 0 })
#define NUMBER(name, number) ((struct binding){ (name), 0, (int64_t)(number) })
#define BINDINGS(...) ((const struct binding[]){ __VA_ARGS__, { NULL } })

/* Adds a macro for every launch file; call it before the first. */
void step_define(struct step *step, const char *name, uint64_t value);

/* Counts the launches that follow towards a phase that is also timed alone. */
void step_part(struct step *step, const char *name);

/* Appends a launch. The first of the step's own file is the one analysed. */
void step_launch(struct step *step, const char *file, const struct binding *bindings);

/* As step_launch() for the step's own file, and makes this the launch that is analysed. */
void step_launch_main(struct step *step, const struct binding *bindings);

/* How many elements a launch file gives `buffer` when its argument `n` is `n`; 1 on failure. */
uint64_t step_elements(struct step *step, const char *file, const char *buffer, uint64_t n);

/* Runs the launches once. */
void step_run(struct step *step);

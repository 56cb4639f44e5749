/* The kernel and its variants, built, bound and launched once, so that they are ready to time. */
#pragma once

#include "command/analyze/analysis.h"

enum entrant {
    ENTRANT_KERNEL,
    ENTRANT_OPTIMISED, /* the two controls */
    ENTRANT_PLAIN,
    ENTRANT_MEMORY,
    ENTRANT_GLOBAL,
    ENTRANT_MATH,
    ENTRANT_STEERING,
    ENTRANT_EMPTY,
    ENTRANT_COUNT
};

static inline enum entrant control_of(enum lowering lowering)
{
    return lowering == LOWERING_PLAIN ? ENTRANT_PLAIN : ENTRANT_OPTIMISED;
}

bool entrant_is_wanted(const struct analysis *analysis, enum entrant entrant);

enum { MOST_EXTRA = 3 };

/* Builds a variant, and gives the arguments that it takes after the kernel's, but for a slice. */
handle entrant_build(struct run *run, struct timed_form form, enum entrant entrant, bool sliced,
                     struct call_arg extra[MOST_EXTRA], size_t *extra_count, clroof_error *error);

struct lineup {
    struct timed_form form;
    bool controls_only;
    handle calls[ENTRANT_COUNT];         /* 0 for one that is not wanted, or has failed */
    const char *failures[ENTRANT_COUNT]; /* why; in the result's arena */
};

/* How the variants are written at first. On a CPU that depends on whether the plain control was
 * right. */
struct timed_form first_form(const struct run *run, bool plain_is_right);

/* What a GPU's driver says that each work-item of the kernel keeps in memory; or NAN. */
double private_bytes_of(const struct run *run);

/* Whether a variant that costs as much as the kernel to compile needs a reason. Never under --emit,
 * which saves them all. */
bool is_dear_to_compile(const struct run *run);

/* Lets the device's builders compile a variant, before the kernel has been counted or run. */
void foresee_entrant(struct run *run, struct timed_form form, enum entrant entrant);

/* Fills a lineup that has only its first two members. A variant that fails is left out, and if it
 * took the driver with it the others start again. Only the kernel's own failure is an error. */
bool line_up(struct analysis *analysis, struct lineup *lineup, clroof_error *error);

/* Builds the variants without running them, so that --emit saves them under --no-timing too. */
bool emit_untimed(struct analysis *analysis, clroof_error *error);

/* A lab is a table of rungs. Each rung's function prepares data, lists its launches, runs them and
 * checks the output, using lab/step.h; the rest is common to all labs. */
#ifndef COMMAND_LAB_LAB_H
#define COMMAND_LAB_LAB_H

#include "clroof/lab.h"
#include "device/device.h"
#include "launch/signature.h"

struct step;

enum step_kind { STEP_KERNEL, STEP_LIBRARY, STEP_HOST };

struct rung {
    const char *series; /* NULL in a lab with one ladder. "double" and "int" set the type */
    const char *name;
    void (*run)(struct step *step);
    const char *file;     /* its main launch file under cl/labs, if it is a kernel */
    const char *change;   /* what the code does; what that gains is left to the measurement */
    const char *define;   /* a macro for its launches, as NAME=VALUE */
    const char *baseline; /* the full name of the step to compare with; default: the one before */
    int variant;          /* for `run` */
    bool unanalysed;
};

struct lab {
    const char *name, *title;
    const char *size_means, *error_means;
    const char *borrows; /* another lab, whose files it uses */
    enum scalar type;
    /* The default sizes: without timing, on a CPU or a small GPU, and on a large GPU. */
    uint64_t check_size, small_size, large_size;
    bool square;      /* the size is a side */
    unsigned numbers; /* in the largest buffer, for each element or cell */
    const struct rung *rungs;
    size_t rung_count;
};

extern const struct lab matmul_lab, scan_lab, reduce_lab, transpose_lab, heat_lab, transfer_lab,
    factor_lab, lbm_lab, sort_lab;

/* Ends with NULL. */
extern const struct lab *const all_labs[];

const struct lab *lab_named(const char *name, clroof_error *error);

/* The size to run: `wanted` if the device can hold it, or a default if that is 0. `roof` is NULL
 * when nothing is timed. Returns 0 on failure. */
uint64_t lab_size(const struct lab *lab, uint64_t wanted, const json_t *facts, const json_t *roof,
                  clroof_error *error);

/* One run of a lab. */
struct session {
    const struct lab *lab;
    clroof_lab_settings settings;
    struct device *device;
    uint64_t size;
    json_t *root;
    void *reference; /* what the first step worked out for the others; released with free() */
};

/* Times and analyses a step that has passed its check, and returns its entry for "kernels". */
json_t *step_measure(struct step *step);

/* Adds to a step's entry what follows from its time: its rate, its share of the roof, and how it
 * compares with the steps that `root` already has. `baseline` is as in a rung. */
void lab_judge(json_t *entry, const json_t *root, const char *baseline, double footprint_bytes);

#endif

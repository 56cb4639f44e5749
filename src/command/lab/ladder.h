/* A lab is a ladder of steps. Each step's function prepares data (data.h), lists its launches and
 * runs them (launches.h), and checks the output; the rest is common to all labs. */
#pragma once

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

struct step;

struct step_spec {
    /* SERIES/NAME in a lab with several ladders. The series "double" and "int" set the type. */
    const char *name;
    void (*run)(struct step *step);
    const char *file;     /* its main launch file under cl/labs, if it is a kernel */
    const char *change;   /* what the code does; what that gains is left to the measurement */
    const char *define;   /* a macro for its launches, as NAME=VALUE */
    const char *baseline; /* the name of the step to compare with; default: the one before */
    int variant;          /* for `run` */
    bool unanalysed;
    enum { ANY_DEVICE, CPUS_ONLY, NO_CPUS } runs_on;
};

struct lab {
    const char *name, *title;
    const char *size_means, *error_means;
    const char *borrows; /* another lab, whose files it uses */
    /* The default sizes: without timing, on a CPU or a small GPU, and on a large GPU. */
    struct {
        uint64_t check, small, large;
    } sizes;
    bool words;       /* its elements are uints, not floats */
    bool square;      /* the size is a side */
    unsigned numbers; /* in the largest buffer, for each element or cell; default 1 */
    const struct step_spec *steps;
    size_t step_count;
};

extern const struct lab matmul_lab, scan_lab, reduce_lab, transpose_lab, heat_lab, transfer_lab,
    factor_lab, lbm_lab, sort_lab;

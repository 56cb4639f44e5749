/* A lab is a ladder of steps. Each step's function prepares data (data.h), lists its launches and
 * runs them (launches.h), and checks the output; the rest is common to all labs. */
#pragma once

#include "launch/signature.h"

struct step;

struct step_spec {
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
    const struct step_spec *steps;
    size_t step_count;
};

extern const struct lab matmul_lab, scan_lab, reduce_lab, transpose_lab, heat_lab, transfer_lab,
    factor_lab, lbm_lab, sort_lab;

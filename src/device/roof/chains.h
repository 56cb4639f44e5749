/* One arithmetic probe of cl/probes/chains.cl, and its twin on the host. */
#ifndef DEVICE_ROOF_CHAINS_H
#define DEVICE_ROOF_CHAINS_H

#include <stdbool.h>
#include <stddef.h>

struct bench;

enum number { FP16, FP32, FP64, INT32, INT64, NUMBER_COUNT };

enum step {
    STEP_PLAIN,
    STEP_FMA,
    STEP_MAD,
    STEP_SQUARE,
    STEP_DEPENDENT,
    STEP_ADD,
    STEP_MIXED,
    STEP_SUMS,
    STEP_LOGIC,
    STEP_DIVIDE,
    STEP_SQRT,
    STEP_EXP,
    STEP_SIN,
    STEP_NATIVE_DIVIDE,
    STEP_NATIVE_SQRT,
    STEP_NATIVE_EXP,
    STEP_NATIVE_SIN
};

struct chains {
    const char *key; /* under the type's entry in "operations" */
    enum number number;
    enum step step;
    unsigned width, pairs, group;
    double rate; /* measured: operations for each second, a multiply-add as 2 */
};

/* Builds the probes as one program, and measures each. With `filing`, each rate goes in the roof,
 * unless that has a better one. */
void chains_measure(struct bench *bench, struct chains *list, size_t count, bool filing);

/* "fp32" and so on. */
const char *number_name(enum number number);

#endif

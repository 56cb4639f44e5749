/* One arithmetic probe of cl/probes/chains.cl, and its twin on the host. */
#pragma once

#include "device/device.h"

struct prober;

enum number { FP16, FP32, FP64, INT32, INT64, NUMBER_COUNT };

/* What a chain does in each turn. The kernel knows LINK_X as STEP_X. */
enum link {
    LINK_PLAIN,
    LINK_FMA,
    LINK_MAD,
    LINK_SQUARE,
    LINK_ACCUMULATE,
    LINK_DEPENDENT,
    LINK_ADD,
    LINK_MIXED,
    LINK_SUMS,
    LINK_LOGIC,
    LINK_BITS,
    LINK_DIVIDE,
    LINK_SQRT,
    LINK_EXP,
    LINK_SIN,
    LINK_NATIVE_DIVIDE,
    LINK_NATIVE_SQRT,
    LINK_NATIVE_EXP,
    LINK_NATIVE_SIN
};

struct chains {
    enum number number;
    enum link link;
    unsigned width, pairs, group;
    double rate; /* measured: operations for each second, a multiply-add as 2 */

    /* Where it was built, so that it can be measured again. */
    handle program;
    size_t index;
};

/* Builds as one program the probes that need it, and measures each. With `filing`, each rate goes
 * in the roof, unless that has a better one. */
void chains_measure(struct prober *prober, struct chains *list, size_t count, bool filing);

/* Files the type's ceiling, which follows from its rates, or the reason why it has none. */
void chains_file_ceiling(struct prober *prober, enum number number, bool offered);

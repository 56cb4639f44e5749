/* How an architecture serves memory requests. docs/access.md describes each figure. */
#pragma once

#include "result/device.h"
#include "result/roof.h"

enum { MAX_LANES = 128, MAX_GRANULE = 4096, MAX_BANKS = 128, MAX_BANK_BYTES = 64 };
enum { UNKNOWN_BANKS = -1 };

/* Accesses of up to 4, of 8, and of 16 bytes or more. */
enum { WIDTH_CLASSES = 3 };

struct architecture {
    const char *name;
    unsigned lanes, granule, request_bytes, bank_bytes, largest_group;
    unsigned compute_units; /* of a middling device */
    unsigned cache_bytes;   /* of the nearest cache, where work-items run in turn */
    int banks;              /* 0 for none, or UNKNOWN_BANKS */
    /* For loads, then stores: lanes with the same number go to the banks together. */
    uint8_t group[2][WIDTH_CLASSES][MAX_LANES];
    bool paired_loads, stores_conflict, constant_serialises, lockstep;
    size_list lane_choices;
    string_list match, unconfirmed;
    string_list macros; /* in order: "NAME=VALUE" defines one, and "NAME" takes it away */
    bool native;        /* it describes the device in use */
};
typedef LIST(struct architecture) architecture_list;

/* What is known of the device. */
struct hardware {
    const struct device_facts *facts;
    const struct roof *roof; /* measured on it, or NULL */
    double lanes;            /* that its driver gave the kernel, or NAN */
};

/* What holds where a model says nothing. */
extern const struct architecture architecture_defaults;

/* Gives the banks `together` consecutive lanes at a time, or with 0 as many as fill them. */
void architecture_group_lanes(struct architecture *model, bool stores, int width, int64_t together);

/* Takes `lanes` if it is among the model's choices. */
void architecture_choose_lanes(struct architecture *model, double lanes);

/* Finds the device's own model among `models`, or adds one, and fits it to the device. */
struct architecture *architecture_native(architecture_list *models, const struct hardware *hardware,
                                         struct arena *arena);

/* The group that a GPU's driver makes of a range when no local size is given, within what the
 * device of `facts` can run. */
void architecture_group_shape(const struct architecture *model, const struct device_facts *facts,
                              const uint64_t global[3], uint64_t local[3]);

/* NULL if there is none. */
struct architecture *architecture_named(const architecture_list *models, const char *name);

/* How an architecture serves memory requests. The models are the files in cl/models. */
#ifndef MODEL_ARCHITECTURE_H
#define MODEL_ARCHITECTURE_H

#include "base/error.h"
#include "base/json.h"

enum { MAX_LANES = 128, MAX_BANKS = 128, MAX_MODELS = 16, UNKNOWN_BANKS = -1 };

/* Accesses of up to 4, of 8, and of 16 bytes or more. */
enum { WIDTH_CLASSES = 3 };

struct architecture {
    char name[48];
    unsigned lanes, granule, request_bytes, bank_bytes;
    int banks; /* 0 for none, or UNKNOWN_BANKS */
    /* For loads, then stores: lanes with the same number go to the banks together. */
    uint8_t group[2][WIDTH_CLASSES][MAX_LANES];
    bool paired_loads, stores_conflict, constant_serialises, lockstep;
    bool native; /* it describes the device in use */
    char unconfirmed[4][48];
    size_t unconfirmed_count;
};

/* What is known of the device. Any part may be absent. */
struct hardware {
    const json_t *facts;    /* as from device_facts_json() */
    const json_t *geometry; /* of its roof */
    unsigned group_multiple;
};

/* Reads a model's contents (docs/access.md). `origin` stands for them in messages. */
bool architecture_read(struct architecture *model, const json_t *contents, const char *origin,
                       clroof_error *error);

/* Fills `models` for `wanted`: a name, a file, "all", or NULL for the device's own, which also
 * comes first among all. Returns how many, or 0 on failure. */
size_t architecture_choose(struct architecture models[MAX_MODELS], const char *wanted,
                           const struct hardware *hardware, clroof_error *error);

#endif

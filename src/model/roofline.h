/* A kernel's place under a roof. Any figure may be NAN. */
#ifndef MODEL_ROOFLINE_H
#define MODEL_ROOFLINE_H

#include "model/work.h"

struct load {
    const struct counts *work; /* NULL if the kernel could not be counted */
    double user_flops;       /* stands in for the counts where given */
    double moved_bytes;      /* each line that is read or written, once */
    double resident_bytes;   /* what a cache would have to hold */
    double seconds;
    bool cold;
};

/* The "roofline" object of a result. */
json_t *roofline_place(const struct load *load, const json_t *roof);

/* The member of its "levels" with that name, or NULL. */
const json_t *roofline_level(const json_t *roofline, const char *name);

#endif

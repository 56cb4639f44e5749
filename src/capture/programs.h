/* Programs: what each was built from, and how long that took. A program is known by the hash of
 * its source or IL and its options, so that one built twice, or in two processes, counts as one. */
#pragma once

#include "capture/layer.h"

struct program {
    enum program_origin origin;
    uint64_t hash;
    char *parts; /* as in a program file; kept only for what may be linked */
    size_t part_bytes;
    bool reloaded;   /* from a binary whose source this process built */
    uint64_t module; /* the hash of the IL that it was created from, or 0 */
};

/* One that was made out of sight counts as a binary. */
struct program program_of(cl_program handle);

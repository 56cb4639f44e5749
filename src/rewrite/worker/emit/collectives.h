/* The functions of work-groups and sub-groups, for variants that have to work them out. Each item
 * gets the value of another, after a scan if there is an operation. */
#pragma once

#include "rewrite/worker/emit/emit.h"

struct collective {
    /* That other item, in terms of `rank`, the item's own place in its team, the team's `size`, and
     * `index`, the function's further arguments. */
    const char *source;
    const char *combination; /* of `a` and the later `b`; NULL if there is no scan */
    const char *identity;    /* for an item whose source does not exist */
    int first_index;         /* the operand at which the further arguments start */
    bool broadcasts;
};

/* False if the node calls no such function, or one that is not known. */
bool read_collective(struct emitter *e, const struct node *node, struct collective *collective);

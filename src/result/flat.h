/* A record as its scalars, each under its dotted path in the JSON. */
#pragma once

#include "result/schema.h"

struct leaf {
    const char *path;
    const char *text; /* "" for null; a list of scalars has them between spaces */
    bool is_words;    /* and not a number or a flag */
    double number;    /* or NAN */
};
typedef LIST(struct leaf) leaf_list;

/* All that would be written, unknown keys too. If `only_list` is not NULL, lists of records at any
 * other path are left out. */
leaf_list flatten(struct arena *arena, const struct schema *schema, const void *record,
                  const char *only_list);

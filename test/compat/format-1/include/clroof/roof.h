/* A device's ceilings (docs/roof.md). */
#ifndef CLROOF_ROOF_H
#define CLROOF_ROOF_H

#include "clroof/options.h"
#include "clroof/result.h"

CLROOF_BEGIN

enum {
    CLROOF_ROOF_FRESH = 1, /* measure again, whatever the cache holds */
    CLROOF_ROOF_FULL = 2   /* everything, not only what an analysis needs */
};

/* Gives the device's roof from the cache, or measures and caches it. `flags` is 0 or a sum of the
 * above. On failure returns NULL and fills `error`. Free with clroof_result_free(). */
CLROOF_API clroof_result *clroof_roof(unsigned flags, const clroof_options *options,
                                      clroof_error *error);

CLROOF_END

#endif

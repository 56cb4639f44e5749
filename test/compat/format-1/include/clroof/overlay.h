/* Several results in one report (docs/reports.md). */
#ifndef CLROOF_OVERLAY_H
#define CLROOF_OVERLAY_H

#include "clroof/result.h"

CLROOF_BEGIN

/* One result that sets the others side by side, whatever their commands and devices. `labels`
 * names each of them, and may be NULL. Keeps no pointer into either list.
 * On failure returns NULL and fills `error`. Free with clroof_result_free(). */
CLROOF_API clroof_result *clroof_overlay(const clroof_result *const *results,
                                         const char *const *labels, size_t count,
                                         clroof_error *error);

CLROOF_END

#endif

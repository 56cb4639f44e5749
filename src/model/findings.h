/* Applying the rules to a kernel. */
#ifndef MODEL_FINDINGS_H
#define MODEL_FINDINGS_H

#include "model/reuse.h"
#include "model/rules.h"

/* A measured gain below this is within the noise of timing. */
#define LEAST_GAIN 1.05

struct evidence {
    const struct traffic *traffic;
    const struct reuse *reuse; /* for each object */
    const json_t *sources;     /* as in a result */
    double groups, group_items, compute_units;
    double time_s, empty_s, launch_s; /* NAN when not timed */
};

/* Appends to `findings` those that it lacks. Besides the keys in docs/access.md each has "share",
 * and "remedy" if a what-if variant can try the fix:
 *   {"object", "row_bytes", "pad_bytes"} to pad a local array, or
 *   {"object", "sites": [{"site", "stride"}]} to transpose or, with a stride of 0, line up,
 *   and "tile" if the user would do that through a local tile. */
void findings_add(json_t *findings, const struct evidence *evidence);

/* Orders them: measured gains, then the unmeasured by share, then those that cost nothing. */
void findings_rank(json_t *findings);

/* For the files behind findings_add(). Returns the new entry, or NULL if it was there already. */
json_t *finding_append(json_t *findings, const char *rule, const struct finding *finding,
                       const struct architecture *model, const char *object);
void findings_add_access(json_t *findings, const struct evidence *evidence);

/* The start of a line of a result's "sources", or "". */
const char *source_line(const json_t *sources, const char *file, int64_t line);

#endif

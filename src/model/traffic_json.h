/* Traffic as it stands in a result (docs/access.md). */
#ifndef MODEL_TRAFFIC_JSON_H
#define MODEL_TRAFFIC_JSON_H

#include "model/traffic.h"

/* Sets the model's geometry and the launch's totals in `access`. */
void traffic_put_totals(json_t *access, const struct traffic *traffic);

/* Sets "sites" in `access`. */
void traffic_put_sites(json_t *access, const struct traffic *traffic);

/* Sets the access keys in each of `lines`, adding lines that access memory or branch. */
void traffic_put_lines(json_t *lines, const struct traffic *traffic);

#endif

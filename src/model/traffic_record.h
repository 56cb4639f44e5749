/* Traffic as it stands in a result (docs/access.md). */
#pragma once

#include "model/traffic.h"
#include "result/kernel.h"

struct access_totals traffic_totals(const struct traffic *traffic, struct arena *arena);

/* Adds the accesses in the source, those with the most excess first. */
void traffic_add_sites(struct access_summary *access, const struct traffic *traffic,
                       struct arena *arena);

/* Sets `access` in each of `lines`, after adding those that only branch. */
void traffic_add_lines(line_list *lines, const struct traffic *traffic, struct arena *arena);

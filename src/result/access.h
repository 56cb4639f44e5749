/* What a launch asks of the memory system under a model. docs/access.md defines each figure. */
#pragma once

#include "result/place.h"

enum space { SPACE_UNKNOWN, SPACE_PRIVATE, SPACE_GLOBAL, SPACE_CONSTANT, SPACE_LOCAL, SPACE_IMAGE };
enum access_kind { ACCESS_UNKNOWN, ACCESS_LOAD, ACCESS_STORE, ACCESS_ATOMIC };

/* Of a kernel or of one line, among whose keys they stand. */
struct access_counts {
    double global_load_requests, global_load_sectors;
    double global_store_requests, global_store_sectors;
    double local_load_requests, local_load_passes, local_load_conflicts;
    double local_store_requests, local_store_passes, local_store_conflicts;
    double constant_requests, constant_conflicts;
    double atomic_requests, atomic_conflicts;
    double global_efficiency, active_lanes;
    double branches, divergent_branches;
};

/* A model, and the kernel's counts under it. */
struct access_totals {
    const char *model;
    double lanes, granule_bytes, banks, bank_bytes;
    double cache_bytes; /* NAN unless work-items run their loops in turn */
    string_list unconfirmed;
    struct access_counts counts;
};

/* One access in the source. */
struct access_site {
    struct place place;
    enum space space;
    enum access_kind kind;
    const char *object;
    double bytes, requests, cost, ideal;
    figure_list offsets; /* NAN for an idle lane */
};

struct access_summary {
    struct access_totals totals;
    double groups, sampled_groups, uncertainty;
    size_list local; /* the shape of the traced groups, unless it is the launch's */
    double retries;  /* NAN unless atomics steer the kernel; else 1 or more */
    LIST(struct access_site) sites;
    LIST(struct access_totals) models; /* empty unless there are several */
    const struct leftovers *leftovers;
};

extern const struct schema space_schema, access_kind_schema, access_counts_schema,
    access_totals_schema, access_site_schema, access_summary_schema;

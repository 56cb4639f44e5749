#include "result/access.h"

#include "result/table.h"

ENUM_SCHEMA(space, [SPACE_PRIVATE] = "private", [SPACE_GLOBAL] = "global",
            [SPACE_CONSTANT] = "constant", [SPACE_LOCAL] = "local", [SPACE_IMAGE] = "image");
ENUM_SCHEMA(
    access_kind, [ACCESS_LOAD] = "load", [ACCESS_STORE] = "store", [ACCESS_ATOMIC] = "atomic");

static const struct member access_counts_members[] = {
    MEMBER(struct access_counts, global_load_requests, WHOLE),
    MEMBER(struct access_counts, global_load_sectors, WHOLE),
    MEMBER(struct access_counts, global_store_requests, WHOLE),
    MEMBER(struct access_counts, global_store_sectors, WHOLE),
    MEMBER(struct access_counts, local_load_requests, WHOLE),
    MEMBER(struct access_counts, local_load_passes, WHOLE),
    MEMBER(struct access_counts, local_load_conflicts, WHOLE),
    MEMBER(struct access_counts, local_store_requests, WHOLE),
    MEMBER(struct access_counts, local_store_passes, WHOLE),
    MEMBER(struct access_counts, local_store_conflicts, WHOLE),
    MEMBER(struct access_counts, constant_requests, WHOLE),
    MEMBER(struct access_counts, constant_conflicts, WHOLE),
    MEMBER(struct access_counts, atomic_requests, WHOLE),
    MEMBER(struct access_counts, atomic_conflicts, WHOLE),
    MEMBER(struct access_counts, global_efficiency),
    MEMBER(struct access_counts, active_lanes),
    MEMBER(struct access_counts, branches, WHOLE),
    MEMBER(struct access_counts, divergent_branches, WHOLE),
};
RECORD_SCHEMA(access_counts);

static const struct member access_totals_members[] = {
    MEMBER(struct access_totals, model),
    MEMBER(struct access_totals, lanes, WHOLE),
    MEMBER(struct access_totals, granule_bytes, WHOLE),
    MEMBER(struct access_totals, banks, WHOLE),
    MEMBER(struct access_totals, bank_bytes, WHOLE),
    MEMBER(struct access_totals, cache_bytes, WHOLE, OMITTED),
    MEMBER(struct access_totals, unconfirmed),
    RECORD_MEMBER(struct access_totals, counts, access_counts, FLAT),
};
RECORD_SCHEMA(access_totals);

static const struct member access_site_members[] = {
    RECORD_MEMBER(struct access_site, place, place, FLAT),
    ENUM_MEMBER(struct access_site, space, space),
    ENUM_MEMBER(struct access_site, kind, access_kind),
    MEMBER(struct access_site, object),
    MEMBER(struct access_site, bytes, WHOLE),
    MEMBER(struct access_site, requests, WHOLE),
    MEMBER(struct access_site, cost),
    MEMBER(struct access_site, ideal),
    MEMBER(struct access_site, offsets, WHOLE),
};
RECORD_SCHEMA(access_site);

static const struct member access_summary_members[] = {
    RECORD_MEMBER(struct access_summary, totals, access_totals, FLAT),
    MEMBER(struct access_summary, groups, WHOLE),
    MEMBER(struct access_summary, sampled_groups, WHOLE),
    MEMBER(struct access_summary, uncertainty),
    MEMBER(struct access_summary, local, OMITTED),
    MEMBER(struct access_summary, retries, OMITTED),
    LIST_MEMBER(struct access_summary, sites, access_site),
    LIST_MEMBER(struct access_summary, models, access_totals, OMITTED),
};
OPEN_SCHEMA(access_summary);

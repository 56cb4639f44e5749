/* What `clroof sweep` adds to a result; docs/sweep.md says what each key means. */
#pragma once

#include "result/check.h"

enum row_rank { RANK_NONE, RANK_BEST, RANK_TIE, RANK_SLOWER };
enum row_timed { ROW_UNTIMED, ROW_TIMED_ONCE, ROW_TIMED_BRIEFLY, ROW_TIMED_TOGETHER };

/* The launch's own figures. */
struct given_work {
    double flops, bytes;
};

/* One configuration. Its keys stand among its kernel's. */
struct sweep_row {
    uint64_t index; /* among all combinations */
    enum row_rank rank;
    double slowdown;
    enum row_timed timed;
    bool analysed;
    bool refused;        /* before it ran */
    struct check *check; /* or NULL */
    struct {
        double flops, bytes; /* for each second */
        double share, sectors, sectors_per_request, conflicts;
    } rates;
    struct given_work given;
    struct {
        double build_s, check_s, timing_s;
    } cost;
    double elapsed_s;
};

struct sweep_summary {
    const char *id;
    MAP(literal_list) params;
    literal_list where;
    double configurations;
    string_list problem, unused; /* names of parameters */
    const char *search, *reference;
    size_list shards;
    uint64_t shard_count, resumed;
};

extern const struct schema row_rank_schema, row_timed_schema, sweep_row_schema,
    sweep_summary_schema;

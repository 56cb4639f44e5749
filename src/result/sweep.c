#include "result/sweep.h"

#include "result/table.h"

ENUM_SCHEMA(row_rank, [RANK_BEST] = "best", [RANK_TIE] = "tie", [RANK_SLOWER] = "slower");
ENUM_SCHEMA(row_timed, [ROW_TIMED_ONCE] = "once", [ROW_TIMED_BRIEFLY] = "briefly",
            [ROW_TIMED_TOGETHER] = "together");

static const struct member given_work_members[] = {
    MEMBER(struct given_work, flops),
    MEMBER(struct given_work, bytes),
};
RECORD_SCHEMA(given_work);

static const struct member sweep_row_members[] = {
    MEMBER(struct sweep_row, index),
    ENUM_MEMBER(struct sweep_row, timed, row_timed),
    MEMBER(struct sweep_row, analysed),
    RECORD_MEMBER(struct sweep_row, check, check),
    MEMBER(struct sweep_row, cost.build_s),
    MEMBER(struct sweep_row, cost.check_s),
    MEMBER(struct sweep_row, cost.timing_s),
    MEMBER(struct sweep_row, rates.flops),
    MEMBER(struct sweep_row, rates.bytes),
    MEMBER(struct sweep_row, rates.share),
    MEMBER(struct sweep_row, rates.sectors),
    MEMBER(struct sweep_row, rates.sectors_per_request),
    MEMBER(struct sweep_row, rates.conflicts),
    RECORD_MEMBER(struct sweep_row, given, given_work, OMITTED),
    MEMBER(struct sweep_row, refused, OMITTED),
    MEMBER(struct sweep_row, elapsed_s),
    ENUM_MEMBER(struct sweep_row, rank, row_rank),
    MEMBER(struct sweep_row, slowdown),
};
RECORD_SCHEMA(sweep_row);

static const struct member sweep_summary_members[] = {
    MAP_MEMBER(struct sweep_summary, params),
    MEMBER(struct sweep_summary, where),
    MEMBER(struct sweep_summary, configurations, WHOLE),
    MEMBER(struct sweep_summary, problem),
    MEMBER(struct sweep_summary, unused),
    MEMBER(struct sweep_summary, search),
    MEMBER(struct sweep_summary, reference),
    MEMBER(struct sweep_summary, shards),
    MEMBER(struct sweep_summary, shard_count),
    MEMBER(struct sweep_summary, id),
    MEMBER(struct sweep_summary, resumed),
};
RECORD_SCHEMA(sweep_summary);

/* Loops, lockstep replay and sampling, on graphs and logs made up here. */
#include <string.h>

#include "base/random.h"
#include "model/replay.h"
#include "model/sampling.h"
#include "rewrite/loops.h"
#include "unit.h"

enum { BLOCKS = 12, LANES = 4, CAPACITY = 32 };

struct graph {
    struct block blocks[BLOCKS];
    struct outline outline;
    struct arena arena;
};

static void add_edge(struct graph *graph, int from, int to)
{
    LIST_ADD(&graph->arena, &graph->blocks[from].successors, to);
}

static void finish(struct graph *graph)
{
    for (int i = 0; i < BLOCKS; i++)
        graph->blocks[i].instructions = 1;
    graph->outline = (struct outline){ .blocks = { graph->blocks, BLOCKS } };
    loops_find(graph->blocks, BLOCKS);
}

START_TEST(only_edges_to_a_header_go_back)
{
    uint64_t seed = 11;
    for (int trial = 0; trial < 300; trial++) {
        struct graph graph = { 0 };
        for (int i = 0; i + 1 < BLOCKS; i++) {
            add_edge(&graph, i, i + 1);
            if (random_next(&seed) % 2)
                add_edge(&graph, i, 1 + (int)(random_next(&seed) % (BLOCKS - 1)));
        }
        finish(&graph);
        LIST_EACH (from, &graph.outline.blocks) {
            LIST_EACH (number, &from->successors) {
                const struct block *to = &graph.blocks[*number];
                ck_assert(to->position > from->position ||
                          (to->loop == *number && loop_contains(to, from)));
            }
        }
        arena_free(&graph.arena);
    }
}
END_TEST

/* The inner cycle is entered at both 2 and 3. */
START_TEST(a_cycle_with_two_entries_is_one_loop)
{
    static const int edges[][2] = { { 0, 1 }, { 1, 3 }, { 1, 2 }, { 2, 3 },
                                    { 3, 2 }, { 3, 4 }, { 4, 1 }, { 4, 5 } };
    static const int loops[] = { NO_LOOP, 1, 2, 2, 1, NO_LOOP }, depths[] = { 0, 1, 2, 2, 1, 0 };
    struct graph graph = { 0 };
    for (size_t i = 0; i < COUNT(edges); i++)
        add_edge(&graph, edges[i][0], edges[i][1]);
    finish(&graph);
    for (size_t i = 0; i < COUNT(loops); i++) {
        ck_assert_int_eq(graph.blocks[i].loop, loops[i]);
        ck_assert_int_eq(graph.blocks[i].loop_depth, depths[i]);
    }
    ck_assert_int_eq(graph.blocks[2].outer_loop, 1);
    arena_free(&graph.arena);
}
END_TEST

/* `edges` and each lane's path are strings of block digits; block 1 is the only loop's header. */
static const struct {
    const char *edges, *paths[LANES];
    double runs[6], divergent[6];
} cases[] = {
    /* if and else */
    { "02 03 24 34", { "024", "034", "024", "034" }, { 1, 0, 1, 1, 1 }, { 1 } },
    /* an early return inside an if does not keep the others apart */
    { "02 03 23 24 34", { "024", "0234", "034", "034" }, { 1, 0, 1, 1, 1 }, { 1, 0, 1 } },
    /* a loop of different lengths */
    { "01 11 12", { "012", "0112", "01112", "01112" }, { 1, 3, 1 }, { 0, 2 } },
    /* `continue` waits for the rest of the iteration */
    { "01 11 12 21 23", { "01123", "012123", "01123", "01123" }, { 1, 2, 2, 1 }, { 0, 1 } },
};

static void write_log(uint64_t *log, const char *path)
{
    uint64_t iteration = 0;
    log[0] = strlen(path);
    for (size_t i = 0; path[i]; i++)
        log[1 + i] =
            1ULL << 63 | (uint64_t)(path[i] - '0') << 32 | (path[i] == '1' ? iteration++ : 0);
}

START_TEST(lanes_part_and_meet_again)
{
    struct graph graph = { 0 };
    for (size_t at = 0; at < strlen(cases[_i].edges); at += 3)
        add_edge(&graph, cases[_i].edges[at] - '0', cases[_i].edges[at + 1] - '0');
    finish(&graph);
    uint64_t words[LANES][CAPACITY];
    for (int lane = 0; lane < LANES; lane++)
        write_log(words[lane], cases[_i].paths[lane]);
    struct architecture model = { .lanes = LANES };
    struct traffic traffic = traffic_start(&graph.outline, &model, &graph.arena);
    struct group_trace trace = { (const uint64_t *)words, LANES, CAPACITY, .dense = 8 };
    replay_group(&traffic, &trace, 0);
    for (int block = 0; block < 6; block++) {
        ck_assert_double_eq(traffic_block(&traffic, 0, block)->runs, cases[_i].runs[block]);
        ck_assert_double_eq(traffic_block(&traffic, 0, block)->divergent,
                            cases[_i].divergent[block]);
    }
    arena_free(&graph.arena);
}
END_TEST

START_TEST(later_iterations_weigh_more)
{
    ck_assert_uint_eq(iteration_weight(15, 8), 1);
    ck_assert_uint_eq(iteration_weight(16, 8), 2);
    ck_assert_uint_eq(iteration_weight(1023, 8), 64);
}
END_TEST

START_TEST(every_group_is_picked_or_drawn_once)
{
    enum { GROUPS = 10 * 7 };
    uint64_t heavy[] = { 13 + 40 * 5, 14 + 40 * 4 }; /* both in the group at (3, 2) */
    struct outline outline = { .heavy_items = { heavy, COUNT(heavy) } };
    struct sampler sampler =
        sampler_start(&outline, (uint64_t[]){ 40, 14, 1 }, (uint64_t[]){ 4, 2, 1 }, MOST_PICKED);
    ck_assert_uint_eq(sampler.picked_count, 3);
    ck_assert_uint_eq(sampler.picked[0], 23);
    int times[GROUPS] = { [0] = 1, [23] = 1, [GROUPS - 1] = 1 };
    for (uint64_t left = sampler_left(&sampler); left > 0; left--)
        times[sampler_draw(&sampler)]++;
    for (int group = 0; group < GROUPS; group++)
        ck_assert_int_eq(times[group], 1);
}
END_TEST

/* The exact count is ten times what the sampled groups stand for. */
START_TEST(work_that_the_sample_missed_is_uncertain)
{
    struct arena arena = { 0 };
    struct block block = { .count = 1000 };
    struct site site = { .kind = ACCESS_LOAD, .space = SPACE_GLOBAL, .bytes = 4 };
    struct outline outline = { { &block, 1 }, .sites = { &site, 1 } };
    struct architecture model = { .lanes = 1, .granule = 32, .request_bytes = 4, .lockstep = true };
    loops_find(&block, 1);
    struct traffic traffic = traffic_start(&outline, &model, &arena);
    traffic.groups = 100;
    for (size_t fold = 0; fold < FOLDS; fold++)
        replay_group(&traffic, &(struct group_trace){ (uint64_t[]){ 2, 1ULL << 63, 0 }, 1, 3 },
                     fold);
    ck_assert_double_eq_tol(traffic_uncertainty(&traffic), 0.9, 1e-9);
    block.count = 100;
    ck_assert_double_eq(traffic_uncertainty(&traffic), 0);
    arena_free(&arena);
}
END_TEST

void add_tests(TCase *tests)
{
    tcase_add_test(tests, only_edges_to_a_header_go_back);
    tcase_add_test(tests, a_cycle_with_two_entries_is_one_loop);
    tcase_add_loop_test(tests, lanes_part_and_meet_again, 0, COUNT(cases));
    tcase_add_test(tests, later_iterations_weigh_more);
    tcase_add_test(tests, every_group_is_picked_or_drawn_once);
    tcase_add_test(tests, work_that_the_sample_missed_is_uncertain);
}

/* What the replayed groups did under one model, and what follows for the whole launch. */
#ifndef MODEL_TRAFFIC_H
#define MODEL_TRAFFIC_H

#include "model/architecture.h"
#include "rewrite/outline.h"

/* Sampled groups are dealt into folds, whose disagreement gives the uncertainty. Groups that were
 * picked rather than drawn go in the spare fold, which speaks only for code that no other ran. */
enum { FOLDS = 8, SPARE_FOLD = FOLDS, ALL_FOLDS = -1, MAX_PATTERNS = 48 };

/* Sums are weighted by the iterations that each logged one stands for. */
struct site_sums {
    double lanes, runs;
    double requests, taken, ideal, used_bytes; /* as the hardware splits the access */
    double whole_taken, whole_ideal;           /* sectors, were it never split */
    double pairs, apart, aligned;              /* as in struct spacing */
    double uniform;                            /* runs in which all lanes had one address */
};

struct block_sums {
    double lanes, runs, divergent;
    double idle; /* instructions that lanes sat out after parting at this block's branch */
};

/* One set of local addresses, and how often it came. */
struct pattern {
    uint64_t hash;
    double weight;
    uint64_t *address;
};

struct site_examples {
    uint64_t *worst; /* the addresses with the most excess; NULL if the site never ran */
    double worst_score;
    /* The distinct patterns with the smallest hashes: all of them, or else a fair sample. */
    struct pattern *patterns;
    size_t pattern_count;
    /* Runs, and those in which the first active lane was within a sector of its last address. */
    uint64_t last_address, runs, walked;
};

struct traffic {
    const struct outline *outline;
    const struct architecture *model;
    struct site_sums *sites;   /* by fold, then site */
    struct block_sums *blocks; /* by fold, then block */
    struct site_examples *examples;
    bool thinned; /* some loop's iterations were sampled */
    bool failed;  /* memory ran out */
    struct arena arena;
};

/* Keeps `outline` and `model`. */
bool traffic_start(struct traffic *traffic, const struct outline *outline,
                   const struct architecture *model, clroof_error *error);

/* Accepts zeroed traffic. */
void traffic_free(struct traffic *traffic);

void traffic_add_access(struct traffic *traffic, size_t fold, size_t site, const uint64_t *address,
                        double weight);
struct block_sums *traffic_block(struct traffic *traffic, size_t fold, int block);

/* Sums for the whole launch: the sample's, scaled by the block's exact count. Code that no sampled
 * group ran is taken to run on one lane at a time. `left_out` is a fold, or ALL_FOLDS. */
struct site_sums estimate_site(const struct traffic *traffic, size_t site, int left_out);
struct block_sums estimate_block(const struct traffic *traffic, int block, int left_out);

/* Whether the site's addresses are traced and costed. */
bool is_modelled(const struct site *site);

/* Whether its cost is in sectors, not passes. */
bool is_sectored(const struct site *site);

void site_sums_add(struct site_sums *sum, const struct site_sums *part, double scale);

/* The share of the launch's accesses that lie in code which no sampled group ran. */
double traffic_unseen(const struct traffic *traffic);

/* Half a 95% interval, as a share of the least certain total. NAN with under two `folds`. */
double traffic_uncertainty(const struct traffic *traffic, size_t folds);

#endif

/* A sweep under way, and its stages, which sweep.c runs in order. */
#ifndef COMMAND_SWEEP_SWEEP_H
#define COMMAND_SWEEP_SWEEP_H

#include "clroof/sweep.h"
#include "command/sweep/journal.h"
#include "command/sweep/runner.h"
#include "command/sweep/search.h"

enum { MAX_RUNNERS = 64, KEPT_REFERENCES = 64 };

/* The caller's options over the launch file's. */
struct settings {
    clroof_sweep_options given;
    enum strategy strategy;
    double fraction;
    struct tolerance tolerance;
    json_t *expect; /* buffers' names to their right contents, spelt as arguments */
};

struct reference {
    uint64_t problem;
    struct outputs *outputs;
};

struct sweep {
    const clroof_launch *launch;
    clroof_options options;
    struct settings settings;
    struct search_space space;
    struct search search;
    struct journal journal;
    struct runner
        runners[MAX_RUNNERS]; /* the first is the calling thread's, and stays to the end */
    size_t runner_count;
    struct reference references[KEPT_REFERENCES + MAX_RUNNERS];
    size_t reference_count;
    json_t *root;
    json_t *rows;     /* those of `root`, by index_key() */
    json_t *failures; /* likewise, rows met while looking for a reference and not yet asked for */
    json_t *fastest;  /* the least time so far, by the index_key() of each problem */
    char *kernel;     /* its name */
    double started;   /* as if earlier runs had led straight into this one */
};

/* settings.c */
bool settings_read(struct settings *settings, const clroof_sweep_options *given,
                   const json_t *contents, clroof_error *error);

/* survey.c: finds the kernel's name and each parameter's role, and writes the result's "sweep". */
bool sweep_survey(struct sweep *sweep, clroof_error *error);

/* reference.c: the right outputs for a configuration. They stay until references_trim(). Leaves
 * `*outputs` NULL when nothing is checked, or when no configuration of its problem runs. */
bool reference_for(struct sweep *sweep, uint64_t index, const struct outputs **outputs,
                   clroof_error *error);
void references_trim(struct sweep *sweep, size_t most);

/* screen.c: builds, checks and briefly times what the search proposes. */
bool sweep_screen(struct sweep *sweep, clroof_error *error);

/* finals.c: times the fastest of each problem together. */
bool sweep_finals(struct sweep *sweep, clroof_error *error);

/* explain.c: analyses the best rows. */
bool sweep_explain(struct sweep *sweep, clroof_error *error);

/* rows.c */

json_t *row_new(const struct sweep *sweep, uint64_t index);

void row_set_failure(json_t *row, const clroof_error *error);

/* Gives a row its time, and the rates that follow from it. */
void row_set_time(json_t *row, json_t *time, const char *how);
void row_set_rates(json_t *row);

/* Takes a row into the result, or updates one that is there; `row_save` also journals it. */
void row_keep(struct sweep *sweep, json_t *row);
void row_save(struct sweep *sweep, json_t *row);

void sweep_note(struct sweep *sweep, const char *format, ...) PRINTF_LIKE(2, 3);

#endif

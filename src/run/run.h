/* One launch on a device. Every command builds, sizes, binds and runs its kernels through this, so
 * all accept the same launches and give the same answers. A caller asks for the steps it needs:
 *
 *   run_open     builds the kernel and plans the launch
 *   run_count    sizes the buffers, checks every access and counts     run/counting.h
 *   run_fill     creates the arguments and binds the kernel to them
 *   run_launch   launches it, or a rewritten variant of it             run/variant.h
 *   outputs_*    keep and compare what it wrote                        run/outputs.h
 *
 * A run must not move, and is used by one thread at a time, as its device is. */
#pragma once

#include "launch/program.h"
#include "result/kernel.h"
#include "rewrite/outline.h"
#include "rewrite/rewriter.h"
#include "run/arguments.h"

enum { KEPT_BUILDS = 32 };

/* Programs that one process of a device has built lately, for runs to share. Starts as { 0 }. */
struct builds {
    struct build {
        char *key; /* its options and text */
        handle program;
    } kept[KEPT_BUILDS];
    size_t next;
};

/* For when the device is closed. A restart needs nothing. */
void builds_forget(struct builds *builds);

/* The launch need last only as long as the call that takes it. */
struct run_request {
    const clroof_launch *launch;
    const clroof_options *options; /* for progress and --emit; NULL for neither */
    struct builds *builds;         /* for one of many runs on a device, which then opens sooner */
    const string_list *macros; /* or NULL: "NAME=VALUE" or "NAME", to define or undefine in order */
};

/* See run/spirv.h. */
struct spirv_run {
    const char *stand_in; /* what the device does that keeps it from the module; else NULL */
    bool has_lines;
    bool emulates; /* the functions of work-groups */
    int lanes;     /* of emulated sub-groups, or 0 */
};

/* The first access past the end of a buffer that was lengthened for it. */
struct overrun {
    const struct plan_arg *arg;
    uint64_t given_bytes;
    struct place place;
    const char *what;
};

struct run {
    struct device *device;
    const clroof_options *options;
    struct builds *builds;
    bool restarted; /* by run_recover(), which voids what other runs have on the device */

    struct program program;
    bool redefined;  /* it uses some of the request's macros */
    handle original; /* the untouched program */
    double build_s;  /* that it took */
    struct signature signature;
    struct spirv_run spirv;

    struct plan plan;
    uint64_t local[3]; /* the group size, as given or as counting saw it; 1 where unused */

    struct arguments arguments;
    handle call; /* the original, bound by run_fill() */
    bool ran;    /* the device has taken that call */

    struct rewriter *rewriter; /* NULL until it is needed, and once the kernel proves beyond it */
    const char *refusal;       /* in that last case, why */
    struct outline outline;    /* with the launch's sizes and counts after run_count() */

    uint64_t margin_bytes; /* by which run_count() may lengthen a buffer that is overrun */
    LIST(struct overrun) overruns;

    bool keeps_counted;      /* set it before run_count(), */
    struct outputs *counted; /* for what the count variant wrote; NULL if that was not kept */

    LIST(handle) owned;
    struct arena arena;
};

/* Builds the program and reads the kernel's signature. Close the run either way. */
bool run_build(struct run *run, struct device *device, const struct run_request *request,
               clroof_error *error);

/* Only the signature, which clang can read though the device would refuse the program. Nothing more
 * can be asked of the run; close it either way. */
bool run_read_signature(struct run *run, struct device *device, const clroof_launch *launch,
                        clroof_error *error);

/* Matches the launch to the signature. It may be asked again, for another launch of the same
 * program. */
bool run_plan(struct run *run, const struct run_request *request, clroof_error *error);

/* Both of those. */
bool run_open(struct run *run, struct device *device, const struct run_request *request,
              clroof_error *error);

/* The source, options and sizes of a planned run, in `arena`. */
struct launch_summary *run_summary(const struct run *run, struct arena *arena);

/* The text of its files, likewise. */
source_list run_sources(const struct run *run, struct arena *arena);

/* Releases all that the run put on the device, and zeroes it. Accepts a zeroed run. */
void run_close(struct run *run);

/* Creates the arguments at the plan's sizes and binds `run->call`, unless that has been done. */
bool run_fill(struct run *run, clroof_error *error);

/* Undoes run_fill(). Calls that were bound to the arguments are void. */
void run_empty(struct run *run);

/* Takes over the arguments of `earlier` if they hold the same data, which saves filling them.
 * Calls that are bound to them stay valid while `run` has them. */
bool run_inherit(struct run *run, struct run *earlier);

/* Binds a variant to the arguments and then `extra`, over the plan's range. The run owns the call.
 * A `program` of 0 gives 0 and leaves `error` as it is. */
handle run_bind(struct run *run, handle program, const struct call_arg *extra, size_t extra_count,
                clroof_error *error);

/* Binds the original to the caller's own memory instead: `objects` has a handle for each buffer
 * among the parameters, at its position. The caller owns the call, which outlives the run. */
handle run_bind_to(const struct run *run, const handle *objects, clroof_error *error);

/* Launches once, from the arguments' first contents. A `call` of 0 fails and leaves `error`. */
bool run_launch(const struct run *run, handle call, clroof_error *error);

/* The copies that put back what the kernel both reads and changes, for a timer. `copies` has room
 * for one an argument; returns how many. */
size_t run_input_copies(const struct run *run, struct copy *copies);

/* Returns `object`, which run_close() will release. Accepts 0. */
handle run_own(struct run *run, handle object);

/* After a crash or time-out: a fresh process with the original and the arguments. Other handles
 * are void. Does nothing while the device is alive. */
bool run_recover(struct run *run, clroof_error *error);

/* The same, but with arguments only if it had them. */
bool run_revive(struct run *run, clroof_error *error);

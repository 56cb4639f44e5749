/* What a rung's function works with. The first failure is kept in the step, and every later call
 * does nothing, so a rung reads straight through. All that a step creates ends with it. */
#ifndef COMMAND_LAB_STEP_H
#define COMMAND_LAB_STEP_H

#include "command/lab/lab.h"
#include "device/blas.h"
#include "launch/launch.h"

enum { MAX_PARTS = 3, MAX_KERNELS = 4, MAX_DEFINES = 6 };

struct handles {
    handle *each;
    size_t count, capacity;
};

/* A launch file's program, built once for all its launches. */
struct built {
    const char *file;
    handle program;
    struct signature signature;
};

/* The launches of one phase. */
struct part {
    const char *name;
    struct handles calls;
};

struct step {
    struct session *session;
    struct device *device;
    const struct rung *rung;
    enum scalar type;
    uint64_t n;

    /* For the rung to set. */
    enum step_kind kind;
    double operations, bytes;   /* the useful work: operations, if there are any, give the rate */
    bool sorts;                 /* the rate is in keys */
    double footprint_bytes;     /* default: `bytes` */
    double distance, tolerance; /* from the reference */
    const char *ceiling;        /* default: the roof's, for the rate's unit */
    struct copy restore;        /* made before each run, for work done in place */

    bool failed, skipped;
    clroof_error error;

    struct arena arena;
    struct handles objects, calls;
    const char *defines[MAX_DEFINES];
    size_t define_count;
    struct built built[MAX_KERNELS];
    size_t built_count;
    struct part parts[MAX_PARTS], *part;
    clroof_launch *main;
    json_t *time, *part_times; /* set if the rung timed itself */
};

void step_start(struct step *step, struct session *session, const struct rung *rung);
void step_free(struct step *step);

/* Fails the step unless `succeeded`, with what the failed call left in `step->error`. */
bool step_require(struct step *step, bool succeeded);

/* Gives the step up as one that this device cannot run. */
void step_skip(struct step *step, const char *reason);

void step_append(struct step *step, struct handles *list, handle object);

/* Takes over a new object, or the failure to make it. */
handle step_keep(struct step *step, handle object);

/* Zeroed host memory; NULL once the step has failed. */
void *step_memory(struct step *step, size_t count, size_t size);

/* The session's reference. If `*fresh` comes back true, the caller must fill it. */
void *step_reference(struct step *step, size_t count, size_t size, bool *fresh);

/* Data, in data.c. Elements are of the step's type on the device, and doubles on the host. */

/* Called for each index in turn, from 0. */
typedef double value_function(void *context, uint64_t index);

/* In [0, 1), and exact in every floating-point type. */
double uniform(uint64_t seed, uint64_t index);

/* Values in [-1, 1), for any context that points at a uint64_t seed. */
value_function signed_values;

/* The unit roundoff of the step's type; 0 for integers. */
double step_roundoff(const struct step *step);

/* As fmax(), but NAN if either is. */
double worse(double a, double b);

/* Writes `count` values from index `first` on, as `type`. */
void lab_generate(enum scalar type, void *data, uint64_t first, size_t count, value_function *value,
                  void *context);

handle step_zeros(struct step *step, uint64_t count);
handle step_input(struct step *step, uint64_t count, value_function *value, void *context);
void step_read(struct step *step, handle buffer, uint64_t first, size_t count, double *values);

/* Sets `distance` to the largest difference from what is expected. */
void step_compare(struct step *step, handle buffer, uint64_t count, value_function *expected,
                  void *context);

/* For a context that is an array of doubles. */
value_function array_values;

/* Launches, in launches.c. */

/* An argument by name. A buffer stands in for the launch file's; a number replaces its value. */
struct binding {
    const char *name;
    handle object;
    int64_t number;
};
#define BUFFER(name, object) ((struct binding){ (name), (object), 0 })
#define NUMBER(name, number) ((struct binding){ (name), 0, (int64_t)(number) })
#define BINDINGS(...) ((const struct binding[]){ __VA_ARGS__, { NULL } })

/* Adds a macro for every launch file; call it before the first. */
void step_define(struct step *step, const char *name, uint64_t value);

/* Counts the launches that follow towards a phase that is also timed alone. */
void step_part(struct step *step, const char *name);

/* Appends a launch. The first of the rung's own file is the one analysed. */
void step_launch(struct step *step, const char *file, const struct binding *bindings);

/* As step_launch() for the rung's own file, and makes this the launch that is analysed. */
void step_launch_main(struct step *step, const struct binding *bindings);

/* How many elements a launch file gives `buffer` when its argument `n` is `n`; 1 on failure. */
uint64_t step_count(struct step *step, const char *file, const char *buffer, uint64_t n);

/* Runs the launches once. */
void step_run(struct step *step);

/* Work that the device's timer cannot time, in host.c. */

/* Does the work once. `seconds` takes the whole time, and then that of each part. */
typedef bool timed_work(struct step *step, void *context, double seconds[1 + MAX_PARTS]);

/* How long a step may go on sampling. */
double step_budget(const struct step *step);

/* Does the work once, or samples it if the lab is timed. `parts` is NULL or MAX_PARTS names. */
void step_time_host(struct step *step, timed_work *work, void *context, const char *const *parts);

/* Runs and times a call of CLBlast, or skips the step. */
void step_blas(struct step *step, struct blas_call call);

/* What one lab lends another. */

/* Define the shapes of matmul/panels.cl and matmul/vectors.cl for this device. */
void matmul_define_panels(struct step *step);
void matmul_define_vectors(struct step *step);

/* Checks that `c` is the product of the matrices of matmul_input(0) and matmul_input(1). */
handle matmul_input(struct step *step, uint64_t which);
void matmul_check(struct step *step, handle c);

/* Appends the launches of the scan lab's best scan. */
void scan_tiles(struct step *step, handle in, handle out, uint64_t n);

#endif

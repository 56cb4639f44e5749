/* The command line. It uses libclroof's public interface only. */
#ifndef CLI_CLI_H
#define CLI_CLI_H

#include "clroof/clroof.h"

enum { EXIT_CHECK_FAILED = 1, EXIT_BAD_INPUT = 2, EXIT_DEVICE_FAILED = 3 };

/* Lists of flags end with a NULL name. */
struct flag {
    const char *name;  /* without dashes */
    char letter;       /* or 0 */
    const char *value; /* what help calls its value; NULL if it takes none */
    const char *help;
};

extern const struct flag output_flags[];   /* --json, -o */
extern const struct flag device_flags[];   /* --device, --timeout, --quiet */
extern const struct flag timing_flags[];   /* --budget, --cold */
extern const struct flag analysis_flags[]; /* --no-timing, --model, --roof */
extern const struct flag launch_flags[];   /* -k, --global, --arg, ... */

struct given {
    const struct flag *flag;
    const char *value; /* "" for a flag that takes none */
};

struct words {
    struct given *flags; /* in the order typed */
    size_t flag_count;
    char **operands; /* up to a NULL */
    size_t operand_count;
};

struct command {
    const char *name;
    const char *operands; /* for help */
    const char *summary;
    const struct flag *flags[8]; /* up to a NULL */
    size_t min_operands, max_operands;
    bool runs_program; /* the first operand ends the flags */
    int (*run)(const struct words *words);
};

extern const struct command devices_command, roof_command, analyze_command, profile_command,
    sweep_command, verify_command, compare_command, lab_command, report_command, explain_command;

/* Functions that return false have told the user why; the exit status is then EXIT_BAD_INPUT. */

/* `argv` starts after the command's name. Release with words_free() either way. */
bool words_parse(struct words *words, const struct command *command, char **argv);
void words_free(struct words *words);
void print_help(const struct command *command);

/* Whether `typed` is `word` with one letter changed, added or left out, or two swapped. */
bool is_slip_for(const char *typed, const char *word);

/* The last value given for a flag, or NULL. */
const char *flag_value(const struct words *words, const char *name);

/* Reads a flag's positive number, leaving `*value` alone if it was not given. */
bool flag_number(const struct words *words, const char *name, double *value);

/* Fills `options` from the shared flags, with progress on standard error. */
bool read_options(const struct words *words, clroof_options *options);

/* Opens `path` and applies the launch flags, --param and --where. NULL has been explained. */
clroof_launch *read_launch(const struct words *words, const char *path);

/* Prints "clroof: " and the message on standard error, and returns false. */
bool complain(const char *format, ...) __attribute__((format(printf, 1, 2)));

/* Prints the error, and returns its exit status. */
int report_failure(const clroof_error *error);

/* Prints the result and saves it for each -o, or reports `error` if it is NULL. Returns the exit
 * status; the caller still owns the result. */
int report_result(const struct words *words, const clroof_result *result,
                  const clroof_error *error);

/* Returns `status`, unless standard output could not be written. */
int finish_output(int status);

/* For clroof_options.progress. */
void show_progress(void *context, const char *step);

#endif

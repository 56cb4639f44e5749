/* Results on standard output; progress and errors on standard error. */
#pragma once

#include "words.h"

enum { EXIT_CHECK_FAILED = 1, EXIT_BAD_INPUT = 2, EXIT_DEVICE_FAILED = 3 };

/* Prints "clroof: " and the message on standard error, and returns false. */
bool complain(const char *format, ...) G_GNUC_PRINTF(1, 2);

/* The same, but gives EXIT_BAD_INPUT. */
#define refuse(...) (complain(__VA_ARGS__), EXIT_BAD_INPUT)

/* Prints the error, and returns its exit status. */
int report_failure(const clroof_error *error);

/* Prints the result and saves it for each -o, or reports the task's error if it is NULL. The task
 * takes the result over. Returns the exit status. */
int report_result(struct task *task, clroof_result *result);

/* Returns `status`, unless standard output could not be written. */
int finish_output(int status);

/* For clroof_options.progress. */
void show_progress(void *context, const char *step);

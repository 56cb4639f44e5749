/* Results on standard output; progress and errors on standard error. */
#pragma once

#include "clroof/result.h"
#include "words.h"

enum { EXIT_CHECK_FAILED = 1, EXIT_BAD_INPUT = 2, EXIT_DEVICE_FAILED = 3 };

G_DEFINE_AUTOPTR_CLEANUP_FUNC(clroof_result, clroof_result_free)

/* Prints "clroof: " and the message on standard error, and returns false. */
bool complain(const char *format, ...) G_GNUC_PRINTF(1, 2);

/* Prints the error, and returns its exit status. */
int report_failure(const clroof_error *error);

/* Prints the result and saves it for each -o, or reports `error` if it is NULL. Returns the exit
 * status. */
int report_result(const struct words *words, const clroof_result *result,
                  const clroof_error *error);

/* Returns `status`, unless standard output could not be written. */
int finish_output(int status);

/* For clroof_options.progress. */
void show_progress(void *context, const char *step);

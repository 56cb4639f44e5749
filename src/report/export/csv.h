/* A result as one table for a spreadsheet: a row for each kernel, device or figure of a roof.
 * Columns are named by their paths in the JSON, and hold its base units. */
#pragma once

#include "clroof/result.h"

/* For g_free(). */
char *csv_of(const clroof_result *result);

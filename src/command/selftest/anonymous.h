/* Making a result fit to be sent to strangers. */
#pragma once

#include "result/result.h"

/* A copy without absolute paths, and with none of `names`, up to a NULL, among its drivers' words
 * and its messages. */
clroof_result *result_anonymous(const clroof_result *result, const char *const *names);

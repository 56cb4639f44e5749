/* Saying what is wrong with a launch, and where. */
#pragma once

#include "base/json.h"

/* Refuses a word that is not one of the space-separated `known`, and offers the nearest.
 * `what` names its kind: "key". */
bool check_word(const char *word, const char *known, const char *what, clroof_error *error);
bool check_keys(const json_t *object, const char *known, clroof_error *error);

/* Puts the cause of a failure in context: "argument `n`: ...". Returns `ok`. */
bool within(bool ok, const char *kind, const char *name, clroof_error *error);

/* fail() for what the user gave. */
#define refuse(error, ...) fail(error, CLROOF_INPUT, __VA_ARGS__)

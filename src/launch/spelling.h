/* The short spellings of flags, turned into what a launch file would hold. They are read before
 * the kernel is known, so they never depend on a parameter's type. Results are new references. */
#ifndef LAUNCH_SPELLING_H
#define LAUNCH_SPELLING_H

#include "base/error.h"
#include "base/json.h"

enum { PARAM_VALUE_LIMIT = 65536 };

/* The trimmed pieces between the separators that stand outside brackets. */
json_t *spelling_split(const char *text, char separator);

/* "1024,1024" or "1024x1024" as a list of expressions. */
json_t *spelling_sizes(const char *text);

json_t *spelling_argument(const char *text, clroof_error *error);

/* The value of one key of an argument. */
json_t *spelling_member(const char *key, const char *text, clroof_error *error);

/* A sweep parameter's values as a plain list, from a list or a string that may hold ranges. */
json_t *spelling_values(const json_t *given, clroof_error *error);

/* Appends a number, truth value or string as C would spell it. */
struct text;
void spelling_show(const json_t *value, struct text *out);

/* Refuses a word that is not one of the space-separated `known`, and offers the nearest.
 * `what` names its kind: "key". */
bool check_word(const char *word, const char *known, const char *what, clroof_error *error);
bool check_keys(const json_t *object, const char *known, clroof_error *error);

/* Puts the cause of a failure in context: "argument `n`: ...". Returns `ok`. */
bool within(bool ok, const char *kind, const char *name, clroof_error *error);

#endif

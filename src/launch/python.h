/* The part of Python in which T1 files give sizes and conditions. Nothing is executed: an
 * expression is rewritten for base/expr.h. */
#pragma once

#include "base/arena.h"
#include "base/json.h"

/* An expression with C's operators and Python's meaning, as a JSON string. `lists` is NULL, or has
 * the lists that may be indexed or given to min() and max(), by name. */
json_t *python_expression(const char *text, const json_t *lists, clroof_error *error);

/* The reader, for python_list.c. After a failure every function returns at once, with "". */
struct python {
    const char *text, *at;
    const json_t *lists;
    unsigned depth;
    bool failed;
    struct arena arena;
    clroof_error *error;
};

const char *python_refuse(struct python *reader, const char *problem);

/* Moves past a sign or a word if it comes next. */
bool python_accept(struct python *reader, const char *token);
void python_expect(struct python *reader, const char *token);

/* Each returns text in the reader's arena. python_either() stops before an `if`. */
const char *python_name(struct python *reader);
const char *python_test(struct python *reader);
const char *python_either(struct python *reader);

/* Checks that nothing is left, and releases the arena. Returns `value`, or releases that too. */
json_t *python_finish(struct python *reader, json_t *value);

/* Expressions with C's operators over 64-bit integers and doubles (docs/launches.md). */
#pragma once

#include "base/arena.h"
#include "base/expr_tree.h"

enum { EXPR_DEPTH_LIMIT = 64, EXPR_LENGTH_LIMIT = 4096 };

struct expr_names {
    /* Gives a name's value, or fills `error`. NULL knows no names. */
    bool (*lookup)(void *context, const char *name, struct number *value, clroof_error *error);
    void *context;
    /* Refuses 4M, which otherwise means 4Mi, for figures that people also count in thousands. */
    bool decimal_is_plausible;
};

/* `names` may be NULL. Errors quote the expression. */
bool expr_evaluate(const char *text, const struct expr_names *names, struct number *value,
                   clroof_error *error);

/* An expression in the index `i`, with every other name looked up once. It lives in `arena`. */
const struct expr *expr_compile(const char *text, const struct expr_names *names,
                                struct arena *arena, clroof_error *error);

/* Expressions with C's operators over 64-bit integers and doubles (docs/launches.md). */
#ifndef BASE_EXPR_H
#define BASE_EXPR_H

#include <stdint.h>

#include "base/arena.h"
#include "base/error.h"

enum { EXPR_DEPTH_LIMIT = 64, EXPR_LENGTH_LIMIT = 4096, EXPR_BLOCK = 256 };

union word {
    int64_t integer;
    double real;
};

struct number {
    bool is_real;
    union word as;
};

static inline struct number number_integer(int64_t value)
{
    return (struct number){ .as.integer = value };
}

static inline struct number number_real(double value)
{
    return (struct number){ .is_real = true, .as.real = value };
}

/* As a double; a condition holds when this is not 0. */
static inline double number_value(struct number number)
{
    return number.is_real ? number.as.real : (double)number.as.integer;
}

/* False when `number` has a fraction or does not fit. */
bool number_whole(struct number number, int64_t *whole);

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
bool expr_is_real(const struct expr *expr);
bool expr_uses_index(const struct expr *expr);

/* The values at `count` indices from `first` on; at most EXPR_BLOCK. */
bool expr_run(const struct expr *expr, uint64_t first, size_t count, union word *values,
              clroof_error *error);

/* Letters, digits and underscores, as in C: the length of the name that starts `text`, or 0. */
size_t name_length(const char *text);

#endif

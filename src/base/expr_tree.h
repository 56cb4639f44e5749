/* An expression as a typed tree, which base/expr.h builds, and its evaluation. */
#pragma once

#include <stddef.h>

#include "base/error.h"
#include "base/number.h"

enum { EXPR_BLOCK = 256 };

enum expr_op {
    EXPR_CONSTANT,
    EXPR_INDEX,
    EXPR_TO_REAL,
    EXPR_TO_INTEGER,
    EXPR_CALL,
    EXPR_ABS,
    EXPR_CHOOSE,
    EXPR_ADD,
    EXPR_SUBTRACT,
    EXPR_MULTIPLY,
    EXPR_DIVIDE,
    EXPR_REMAINDER,
    EXPR_POWER,
    EXPR_MIN,
    EXPR_MAX,
    EXPR_LEFT,
    EXPR_RIGHT,
    EXPR_AND,
    EXPR_OR,
    EXPR_XOR,
    EXPR_CEIL_DIV,
    EXPR_ROUND_UP,
    EXPR_LESS,
    EXPR_LESS_EQUAL,
    EXPR_GREATER,
    EXPR_GREATER_EQUAL,
    EXPR_EQUAL,
    EXPR_UNEQUAL,
    EXPR_BOTH, /* && and || become EXPR_CHOOSE while parsing */
    EXPR_EITHER
};

/* The two operands of an operator have one type, and a condition is an integer. */
struct expr {
    enum expr_op op;
    bool is_real, uses_index;
    unsigned height;
    union word value;
    double (*function)(double);
    const struct expr *operands[3];
    const char *text; /* of the whole expression */
};

/* The values at `count` indices from `first` on; at most EXPR_BLOCK. */
bool expr_run(const struct expr *expr, uint64_t first, size_t count, union word *values,
              clroof_error *error);

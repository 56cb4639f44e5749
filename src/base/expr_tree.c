/* Evaluates a tree for a block of indices at once, so that walking it costs little for each.
 * Both sides of ?: are evaluated; a fault counts only at the indices that chose its side. */
#include "base/expr_tree.h"

#include <inttypes.h>

struct block {
    uint64_t first;
    size_t count;
    const char *fault;
    size_t fault_at;
};

static void note_fault(struct block *block, const bool *live, size_t at, const char *fault)
{
    if (!block->fault && (!live || live[at])) {
        block->fault = fault;
        block->fault_at = at;
    }
}

#define EACH(result, value)                                                                        \
    for (size_t k = 0; k < count; k++)                                                             \
    x[k].result = (value)

#define COMPARE(sign)                                                                              \
    EACH(integer, real ? x[k].real sign y[k].real : x[k].integer sign y[k].integer)

static void compare(enum expr_op op, bool real, union word *x, const union word *y, size_t count)
{
    if (op == EXPR_LESS)
        COMPARE(<);
    else if (op == EXPR_LESS_EQUAL)
        COMPARE(<=);
    else if (op == EXPR_GREATER)
        COMPARE(>);
    else if (op == EXPR_GREATER_EQUAL)
        COMPARE(>=);
    else if (op == EXPR_EQUAL)
        COMPARE(==);
    else
        COMPARE(!=);
}

static void combine_reals(enum expr_op op, union word *x, const union word *y, size_t count)
{
    if (op == EXPR_ADD)
        EACH(real, x[k].real + y[k].real);
    else if (op == EXPR_SUBTRACT)
        EACH(real, x[k].real - y[k].real);
    else if (op == EXPR_MULTIPLY)
        EACH(real, x[k].real * y[k].real);
    else if (op == EXPR_DIVIDE)
        EACH(real, x[k].real / y[k].real);
    else if (op == EXPR_REMAINDER)
        EACH(real, fmod(x[k].real, y[k].real));
    else if (op == EXPR_POWER)
        EACH(real, pow(x[k].real, y[k].real));
    else if (op == EXPR_MIN)
        EACH(real, fmin(x[k].real, y[k].real));
    else
        EACH(real, fmax(x[k].real, y[k].real));
}

/* The operators that cannot fault. They wrap, which hashes of the index rely on. */
static void combine_integers(enum expr_op op, union word *x, const union word *y, size_t count)
{
    if (op == EXPR_ADD)
        EACH(integer, (int64_t)((uint64_t)x[k].integer + (uint64_t)y[k].integer));
    else if (op == EXPR_SUBTRACT)
        EACH(integer, (int64_t)((uint64_t)x[k].integer - (uint64_t)y[k].integer));
    else if (op == EXPR_MULTIPLY)
        EACH(integer, (int64_t)((uint64_t)x[k].integer * (uint64_t)y[k].integer));
    else if (op == EXPR_AND)
        EACH(integer, x[k].integer & y[k].integer);
    else if (op == EXPR_OR)
        EACH(integer, x[k].integer | y[k].integer);
    else if (op == EXPR_XOR)
        EACH(integer, x[k].integer ^ y[k].integer);
    else if (op == EXPR_MIN)
        EACH(integer, x[k].integer < y[k].integer ? x[k].integer : y[k].integer);
    else
        EACH(integer, x[k].integer > y[k].integer ? x[k].integer : y[k].integer);
}

static int64_t divide(enum expr_op op, int64_t a, int64_t b)
{
    /* Division is the slowest step of a fill, and most divisors are small or powers of two. */
    if (op == EXPR_REMAINDER && a >= 0 && b > 0 && (b & (b - 1)) == 0)
        return a & (b - 1);
    bool small = ((uint64_t)a | (uint64_t)b) >> 32 == 0;
    uint64_t quotient = small     ? (uint32_t)a / (uint32_t)b
                        : b == -1 ? -(uint64_t)a
                                  : (uint64_t)(a / b);
    int64_t remainder = (int64_t)((uint64_t)a - quotient * (uint64_t)b);
    if (op == EXPR_DIVIDE || op == EXPR_REMAINDER)
        return op == EXPR_DIVIDE ? (int64_t)quotient : remainder;
    quotient += remainder != 0 && (remainder < 0) == (b < 0);
    return (int64_t)(op == EXPR_CEIL_DIV ? quotient : quotient * (uint64_t)b);
}

static void divide_each(enum expr_op op, struct block *block, const bool *live, union word *x,
                        const union word *y)
{
    for (size_t k = 0; k < block->count; k++) {
        if (y[k].integer == 0)
            note_fault(block, live, k, "divides by zero");
        else
            x[k].integer = divide(op, x[k].integer, y[k].integer);
    }
}

static void shift_each(enum expr_op op, struct block *block, const bool *live, union word *x,
                       const union word *y)
{
    for (size_t k = 0; k < block->count; k++) {
        if (y[k].integer < 0 || y[k].integer > 63)
            note_fault(block, live, k, "shifts by less than 0 or more than 63 bits");
        else if (op == EXPR_LEFT)
            x[k].integer = (int64_t)((uint64_t)x[k].integer << y[k].integer);
        else
            x[k].integer >>= y[k].integer;
    }
}

static void truncate_each(struct block *block, const bool *live, union word *x)
{
    for (size_t k = 0; k < block->count; k++) {
        if (fabs(x[k].real) < 0x1p63)
            x[k].integer = (int64_t)x[k].real;
        else
            note_fault(block, live, k, "gives a number that no integer can hold");
    }
}

static bool overflows(enum expr_op op, int64_t a, int64_t b)
{
    int64_t result;
    return (op == EXPR_ADD && __builtin_add_overflow(a, b, &result)) ||
           (op == EXPR_SUBTRACT && __builtin_sub_overflow(a, b, &result)) ||
           (op == EXPR_MULTIPLY && __builtin_mul_overflow(a, b, &result)) ||
           (op == EXPR_LEFT && a > 0 && b > 0 && b < 64 && a > INT64_MAX >> b);
}

static void evaluate(const struct expr *expr, struct block *block, const bool *live, union word *x);

static void evaluate_pair(const struct expr *expr, struct block *block, const bool *live,
                          union word *x)
{
    union word y[EXPR_BLOCK];
    enum expr_op op = expr->op;
    bool real = expr->operands[0]->is_real;
    evaluate(expr->operands[1], block, live, y);
    /* A size that wrapped would pass for a small one. */
    for (size_t k = 0; !real && !expr->uses_index && k < block->count; k++)
        if (overflows(op, x[k].integer, y[k].integer))
            note_fault(block, live, k, "overflows 64 bits");
    if (op >= EXPR_LESS)
        compare(op, real, x, y, block->count);
    else if (real)
        combine_reals(op, x, y, block->count);
    else if (op == EXPR_DIVIDE || op == EXPR_REMAINDER || op >= EXPR_CEIL_DIV)
        divide_each(op, block, live, x, y);
    else if (op == EXPR_LEFT || op == EXPR_RIGHT)
        shift_each(op, block, live, x, y);
    else
        combine_integers(op, x, y, block->count);
}

static void evaluate_choice(const struct expr *expr, struct block *block, const bool *live,
                            union word *x)
{
    union word y[EXPR_BLOCK];
    bool first[EXPR_BLOCK] = { 0 }, second[EXPR_BLOCK] = { 0 };
    for (size_t k = 0; k < block->count; k++) {
        first[k] = (!live || live[k]) && x[k].integer != 0;
        second[k] = (!live || live[k]) && x[k].integer == 0;
    }
    evaluate(expr->operands[1], block, first, y);
    evaluate(expr->operands[2], block, second, x);
    for (size_t k = 0; k < block->count; k++)
        if (first[k])
            x[k] = y[k];
}

static void evaluate(const struct expr *expr, struct block *block, const bool *live, union word *x)
{
    size_t count = block->count;
    uint64_t first = block->first;
    int64_t constant = expr->value.integer;
    if (expr->op == EXPR_CONSTANT || expr->op == EXPR_INDEX) {
        EACH(integer, expr->op == EXPR_INDEX ? (int64_t)(first + k) : constant);
        return;
    }
    evaluate(expr->operands[0], block, live, x);
    if (expr->op == EXPR_TO_REAL)
        EACH(real, (double)x[k].integer);
    else if (expr->op == EXPR_TO_INTEGER)
        truncate_each(block, live, x);
    else if (expr->op == EXPR_CALL)
        EACH(real, expr->function(x[k].real));
    else if (expr->op == EXPR_ABS)
        EACH(integer, x[k].integer < 0 ? (int64_t)(0 - (uint64_t)x[k].integer) : x[k].integer);
    else if (expr->op == EXPR_CHOOSE)
        evaluate_choice(expr, block, live, x);
    else
        evaluate_pair(expr, block, live, x);
}

bool expr_run(const struct expr *expr, uint64_t first, size_t count, union word *values,
              clroof_error *error)
{
    struct block block = { .first = first, .count = count };
    if (count > 0)
        evaluate(expr, &block, NULL, values);
    if (block.fault && expr->uses_index)
        return fail(error, CLROOF_INPUT, "`%.200s` %s at i = %" PRIu64, expr->text, block.fault,
                    first + block.fault_at);
    return !block.fault || fail(error, CLROOF_INPUT, "`%.200s` %s", expr->text, block.fault);
}

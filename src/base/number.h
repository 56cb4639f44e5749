/* A number that is either a 64-bit integer or a double. */
#pragma once

#include <math.h>
#include <stdbool.h>
#include <stdint.h>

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
static inline bool number_whole(struct number number, int64_t *whole)
{
    double real = number.as.real;
    if (number.is_real && !(real >= -0x1p63 && real < 0x1p63 && real == floor(real)))
        return false;
    *whole = number.is_real ? (int64_t)real : number.as.integer;
    return true;
}

/* Each test_*.c is a program of its own: it defines add_tests(), and main.c runs them. */
#ifndef TEST_UNIT_H
#define TEST_UNIT_H

#include <check.h>

void add_tests(TCase *tests);

#endif

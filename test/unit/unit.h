/* Each test_*.c is a program of its own: it defines add_tests(), and main.c runs them. */
#pragma once

/* Check has an obsolete macro by the name of the one in base/error.h. */
#pragma push_macro("fail")
#undef fail
#include <check.h>
#pragma pop_macro("fail")

void add_tests(TCase *tests);

#include <glib.h>

#include "device/build_log.h"
#include "unit.h"

static const char source[] = "#line 1 \"main.cl\"\n"
                             "a\n"
                             "#line 1 \"odd \\\"name\\\".h\"\n"
                             "b\n"
                             "c\n"
                             "#line 3 \"main.cl\"\n"
                             "d\n"
                             "#line 40\n"
                             "e";

static const char *const cases[][2] = {
    { "<kernel>:2:5: error", "main.cl:1:5: error" },
    { "<kernel>:5:1: note\n<kernel>:7:2: x", "odd \"name\".h:2:1: note\nmain.cl:3:2: x" },
    { "<kernel>:9:1:", "main.cl:40:1:" },
    { "<kernel>:99:1: past the end", "<kernel>:99:1: past the end" },
    { "main.cl:7:1: <kernel>: as it was", "main.cl:7:1: <kernel>: as it was" },
};

START_TEST(physical_lines_become_the_users)
{
    g_autofree char *located = build_log_locate(cases[_i][0], source);
    ck_assert_str_eq(located, cases[_i][1]);
}
END_TEST

void add_tests(TCase *tests)
{
    tcase_add_loop_test(tests, physical_lines_become_the_users, 0, G_N_ELEMENTS(cases));
}

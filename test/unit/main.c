#include "unit.h"

int main(int argc, char **argv)
{
    (void)argc;
    Suite *suite = suite_create(argv[0]);
    TCase *tests = tcase_create("unit");
    tcase_set_timeout(tests, 60);
    add_tests(tests);
    suite_add_tcase(suite, tests);
    SRunner *runner = srunner_create(suite);
    srunner_run_all(runner, CK_ENV);
    int passed = srunner_ntests_run(runner) > 0 && srunner_ntests_failed(runner) == 0;
    srunner_free(runner);
    return passed ? 0 : 1;
}

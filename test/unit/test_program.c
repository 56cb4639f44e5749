/* Sources with their headers and options, judged by a real compiler. */
#include "device/device.h"
#include "drivers.h"
#include "launches.h"

static bool load(const char *path, const char *const *settings)
{
    return open_launch(path, settings) && program_load(&the.program, the.launch, &the.error);
}

static bool builds(void)
{
    use_pocl();
    struct device *device = device_open(NULL, &the.error);
    SUCCEEDS(device);
    handle built = device_build(device, "k.cl", the.program.text, the.program.options, &the.error);
    device_close(device);
    return built != 0;
}

static size_t occurrences(const char *word)
{
    size_t count = 0;
    for (const char *at = the.program.text; (at = strstr(at, word)); at++)
        count++;
    return count;
}

START_TEST(headers_and_macros_survive_awkward_forms)
{
    save("é d/once.h", "#pragma once\nenum { once };\n#include \"sub/a.h\" // \\");
    save("é d/sub/a.h",
         "/* x */\n#if !defined(A)\n#define A\n#include \"b.h\"\nenum { a };\n#endif");
    save("é d/sub/b.h", "#include \"a.h\"\n#include \"../once.h\"\n");
    save("i j/far.h",
         "#ifndef STEP\n#define STEP\n#include <far.h>\n#else\nenum { far };\n#endif\n");
    save("é d/k.cl",
         "#if 0\n#include \"once.h\"\n#include \"missing.h\"\n#else\n"
         "_Static_assert(__LINE__ == 5, \"\");\n#endif\n"
         "/* \n#include \"k.cl\"\n*/ # /**/ inc\\\nlude \"once.h\"\n#include \"./once.h\"\n"
         "constant char open[] = \"/*\";\n#include <far.h>\n"
         "_Static_assert(__LINE__ == 14 && sizeof NAME == 4 && TWICE(N) == 6, \"\");\n"
         "kernel void k(global T *out, int n, int x) { *out = once + a + far + n + sizeof size; "
         "}\n");
    SUCCEEDS(
        load("é d/k.cl", WORDS("options", "-DN=1 -D \"T=unsigned int\" -I \"i j\" -w", "define",
                               "NAME=\"a b\"", "define", "TWICE(v)=(2 * (v))", "param", "N=3,4",
                               "param", "n=8", "param", "size=2", "param", "y=2")));
    ck_assert_uint_eq(the.program.file_count, 5);
    ck_assert(g_str_has_prefix(the.program.text, "#line"));
    ck_assert(!strstr(the.program.options, "-Dn=") && !strstr(the.program.options, "-I"));
    SUCCEEDS(builds());
}
END_TEST

START_TEST(errors_point_into_the_header)
{
    save("k.cl", "\n#include \"a.h\"\n");
    save("a.h", "\n\n\n#include \"a.h\"\n");
    SUCCEEDS(load("k.cl", NULL));
    ck_assert_str_eq(the.program.options, "");
    REFUSED(builds(), "a.h:4:2: the headers include each other without end");
}
END_TEST

START_TEST(computed_includes_keep_their_folders)
{
    save("src/k.cl", "#include NAME\nkernel void k(global int *out) { *out = VALUE; }\n");
    save("src/a.h", "#define VALUE 1\n");
    SUCCEEDS(load("src/k.cl", WORDS("define", "NAME=\"a.h\"")));
    SUCCEEDS(builds());
}
END_TEST

START_TEST(a_changed_header_changes_the_text)
{
    save("k.cl", "#include \"a.h\"\n");
    for (int i = 0; i < 2; i++) {
        save("a.h", i ? "second" : "first");
        SUCCEEDS(load("k.cl", NULL));
        ck_assert_uint_eq(occurrences("second"), i);
    }
}
END_TEST

/* Each header includes all those after it, which doubles the text each time unless guards count. */
static void save_lattice(bool guarded)
{
    for (int i = 0; i < 40; i++) {
        g_autofree char *name = g_strdup_printf("%d.h", i);
        g_autoptr(GString) text = g_string_new(NULL);
        if (guarded)
            g_string_append_printf(text, "#ifndef H%d\n#define H%d\n", i, i);
        for (int next = i + 1; next < 40; next++)
            g_string_append_printf(text, "#include \"%d.h\"\n", next);
        g_string_append_printf(text, "body\n%s", guarded ? "#endif\n" : "");
        save(name, text->str);
    }
}

START_TEST(guarded_headers_are_written_once)
{
    save_lattice(true);
    SUCCEEDS(load("0.h", NULL));
    ck_assert_uint_eq(occurrences("body"), 40);
    save("k.cl", "#include \"39.h\"\n#undef H39\n#include \"39.h\"\n");
    SUCCEEDS(load("k.cl", NULL));
    ck_assert_uint_eq(occurrences("body"), 2);
    save_lattice(false);
    REFUSED(load("0.h", NULL), "limit");
}
END_TEST

/* The fuzzer's slowest input: each line comes up again and again, and means the same each time. */
START_TEST(headers_that_include_each_other_many_times_end_at_the_limit)
{
    g_autoptr(GString) text = g_string_new(NULL);
    for (int i = 0; i < 2; i++)
        g_string_append(text, "#include \"a\"\n#include <absent>\n#include <b>\n");
    save("a", "#include <absent>\n");
    save("b", "#include \"a\"\n");
    save("k.cl", text->str);
    SUCCEEDS(load("k.cl", NULL));
    ck_assert_uint_eq(occurrences("#include <absent>"), 6);
    for (int i = 0; i < 3; i++)
        g_string_append(text, text->str);
    save("a", text->str);
    save("b", text->str);
    REFUSED(load("k.cl", NULL), "limit");
}
END_TEST

START_TEST(parameters_are_macros_unless_they_name_a_parameter)
{
    save("k.cl", "constant int c = (A * B);\nvoid f(int C, float *D) { g(A * B, C); }\n"
                 "__attribute__((reqd_work_group_size(A * B, 1, 1))) kernel void k(\n"
                 "#ifndef E\nint E\n#endif\n) {}");
    SUCCEEDS(load("k.cl", WORDS("options", "-DB=9 -cl-mad-enable", "param", "B=0.1", "param", "C=1",
                                "param", "D=1", "param", "E=2.0", "kernel", "k")));
    ck_assert_str_eq(the.program.options, "-cl-mad-enable -DB=0.1 -DE=2.0");
    ck_assert_str_eq(the.program.option_words[1], "-DB=0.1");
    ck_assert_str_eq(the.program.kernel, "k");
}
END_TEST

START_TEST(embedded_sources_need_no_folder)
{
    json_t *contents = json_pack("{ss}", "source", "timer.cl");
    the.launch = launch_from_json(contents, NULL, &the.error);
    json_decref(contents);
    SUCCEEDS(the.launch && program_load(&the.program, the.launch, &the.error));
    ck_assert(occurrences("kernel") > 0);
    REFUSED(load("timer.cl", NULL), "cannot read timer.cl");
}
END_TEST

START_TEST(an_unknown_kernel_lists_the_others)
{
    json_t *kernels = json_pack("[{ss}{ss}]", "name", "naive", "name", "tiled");
    ck_assert_ptr_eq(signature_choose(kernels, "tiled", "k.cl", &the.error), json_at(kernels, "1"));
    REFUSED(signature_choose(kernels, "tield", "k.cl", &the.error),
            "`tiled`? It has: naive, tiled");
    REFUSED(signature_choose(kernels, NULL, "k.cl", &the.error), "choose one with -k");
    json_decref(kernels);
}
END_TEST

START_TEST(a_build_sees_a_parameter_through_another)
{
    save("k.cl", "kernel void k(global int *a) { *a = A; }");
    SUCCEEDS(open_launch("k.cl", WORDS("param", "A=B", "param", "B=1,2", "param", "C=1,2")) &&
             program_load(&the.program, the.launch, &the.error));
    g_autofree char *options = program_shared_options(&the.program, the.launch);
    ck_assert_str_eq(options, "-DA=B -DB=1 " DESCRIBING_OPTION);
}
END_TEST

void add_tests(TCase *tests)
{
    tcase_add_test(tests, a_build_sees_a_parameter_through_another);
    tcase_add_checked_fixture(tests, enter_scratch, leave_scratch);
    tcase_add_test(tests, headers_and_macros_survive_awkward_forms);
    tcase_add_test(tests, errors_point_into_the_header);
    tcase_add_test(tests, computed_includes_keep_their_folders);
    tcase_add_test(tests, a_changed_header_changes_the_text);
    tcase_add_test(tests, guarded_headers_are_written_once);
    tcase_add_test(tests, headers_that_include_each_other_many_times_end_at_the_limit);
    tcase_add_test(tests, parameters_are_macros_unless_they_name_a_parameter);
    tcase_add_test(tests, embedded_sources_need_no_folder);
    tcase_add_test(tests, an_unknown_kernel_lists_the_others);
}

/* Launch files, simulations and data files, as people save them. */
#include "launch/scope.h"
#include "launches.h"

static bool open_text(const char *path, const char *text, const char *const *settings)
{
    save(path, quoted(text));
    return open_launch(path, settings);
}

static void expect_json(const char *key, const char *expected)
{
    char *made = json_dumps(json_at(the.launch->contents, key), JSON_ENCODE_ANY | JSON_COMPACT);
    ck_assert_pstr_eq(made, quoted(expected));
    free(made);
}

START_TEST(paths_start_from_the_file_and_flags_override_it)
{
    SUCCEEDS(
        open_text("é a/l.json",
                  "{'format': 1, 'sweep': {'reference': 'r.json', 'expect': {'c': {'file': 'c'}}},"
                  " 'source': 'sub\\\\k.cl', 'global': 4, 'local': [2],"
                  " 'options': '-Iinc -w', 'args': {'a': 'a.npy', 'n': 1, 'b': {'count': 2}}}",
                  WORDS("local", "auto", "arg", "n=2", "arg", "b.file=b.npy", "include", "x")));
    expect_json("source", "'é a/sub/k.cl'");
    expect_json("options", "'-I \\'é a/inc\\' -w'");
    expect_json("sweep", "{'reference':'é a/r.json','expect':{'c':{'file':'é a/c'}}}");
    expect_json("include", "['x']");
    expect_json("args", "{'a':{'file':'é a/a.npy'},'n':2,'b':{'':{'count':2},'file':'b.npy'}}");
    ck_assert(!json_at(the.launch->contents, "local"));
    clroof_launch *copy = launch_from_json(the.launch->contents, ".", &the.error);
    ck_assert(copy && json_equal(copy->contents, the.launch->contents));
    clroof_launch_free(copy);
}
END_TEST

static void save_encoded(const char *path, const char *latin1, int form)
{
    static const char *const marks[] = { "", "\xef\xbb\xbf", "\xff\xfe", "\xfe\xff", "", "" };
    static const char *const encodings[] = { "UTF-8",    "UTF-8",    "UTF-16LE",
                                             "UTF-16BE", "UTF-16LE", "ISO-8859-1" };
    size_t size;
    g_autofree char *bytes =
        g_convert(latin1, -1, encodings[form], "ISO-8859-1", NULL, &size, NULL);
    g_autoptr(GString) out = g_string_append_len(g_string_new(marks[form]), bytes, (gssize)size);
    save_bytes(path, out->str, out->len);
}

START_TEST(every_encoding_reads_alike)
{
    save_encoded("ké.cl", "// \xe9t\xe9\r\nkernel\rvoid\n", _i);
    save_encoded("l.JSON",
                 quoted("{ // \xfc, [\r\n 'source': 'k\xe9.cl', /* ] */ 'global': ['4M', 1e3,],\r\n"
                        "'comment': 'a // b', 'args': {'n': '12', /* x */ },\r\n}"),
                 _i);
    SUCCEEDS(open_launch("l.JSON", NULL) && plan_for("value int n"));
    ck_assert(the.plan.range.global[0] == 4 << 20 && the.plan.range.global[1] == 1000);
    PASSES(0, int32_t, 12);
    SUCCEEDS(program_load(&the.program, the.launch, &the.error));
    ck_assert_str_eq(the.program.files[0].text, "// été\nkernel\nvoid\n");
}
END_TEST

static const char *const bad_files[][3] = {
    { "l.json", "{'source': 'k.cl', 'gloabl': 1}",
      "l.json: unknown key `gloabl`; did you mean `global`" },
    { "l.json", "/*\n*/ {'source': 'k.cl'\n 'global': 1}", "l.json:3:" },
    { "l.json", "{'source': 'k.cl', 'global': 1, 'global': 2}", "duplicate" },
    { "l.json", "{'format': 2, 'new': 1}", "reads format 1" },
    { "l.json", "{'global': 1}", "needs \"source\"" },
    { "l.json", "{'device': {}, 'kernels': []}", "a result, not a launch" },
    { "l.json", "{'source': 'k.cl', 'global': [1, 2, 3, 4]}", "three sizes" },
    { "l.json", "{'source': 'k.cl', 'params': {'N': '1..1M'}}", "limit of 65536" },
    { "l.json", "{'source': 'k.cl', 'params': {'N': '8..1'}}", "does not rise" },
    { "l.json", "{'source': 'k.cl', 'params': {'a b': [1]}}", "macro's name" },
    { "l.json", "[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[", "limit of 32" },
    { "l.json", "", "the file is empty" },
    { "l.sim", "k.cl\nk\n1 1 1\n<size=4>", "three local sizes" },
    { "l.sim", "k.cl\nk\n1 1 1\n1 1 1\n<size=4 fil=1>", "l.sim:5: unknown word `fil`" },
    { "l.sim", "k.cl\nk\n1 1 1\n1 1 1\n<size=4 fill=1> 2", "expected a header" },
    { "l.sim", "k.cl\nk\n1 1 1\n1 1 1\n<fill=1>", "needs size" },
    { "l.sim", "k.cl\nk\n1 1 1\n1 1 1\n<size=4", "closing" },
    { "l.sim", "k.cl\nk\n1 1 1\n1 1 1\n<size=16 range=0:1:9>", "10 values, but the size holds 4" },
    { "l.sim", "k.cl\nk\n1 1 1\n1 1 1\n<size=16> 1 2", "make 8 bytes" },
};

START_TEST(bad_files_name_their_cause)
{
    REFUSED(open_text(bad_files[_i][0], bad_files[_i][1], NULL) && plan_for("global int a"),
            bad_files[_i][2]);
}
END_TEST

START_TEST(a_terminator_at_the_end_is_no_part_of_the_text)
{
    save_bytes("k.cl", "// é\n\x1a", sizeof "// é\n\x1a");
    SUCCEEDS(open_launch("k.cl", NULL) && program_load(&the.program, the.launch, &the.error));
    ck_assert_str_eq(the.program.files[0].text, "// é\n");
}
END_TEST

START_TEST(options_are_not_split_as_a_shell_would)
{
    SUCCEEDS(open_launch("k.cl", WORDS("options", "-DC='a' '-DT=unsigned int' -Isrc\\kernels #")));
    ck_assert_str_eq(get_string(the.launch->contents, "options"),
                     "\"-DC='a'\" \"-DT=unsigned int\" -I src/kernels #");
}
END_TEST

START_TEST(binary_and_endless_files_are_refused)
{
    save_bytes("l.json", "\177ELF\0\0\0\1", 8);
    REFUSED(open_launch("l.json", NULL), "not a text file");
    ck_assert(symlink("/dev/zero", "endless.json") == 0);
    REFUSED(open_launch("endless.json", NULL), "limit of 32 MiB");
}
END_TEST

START_TEST(parameters_expand_to_lists)
{
    SUCCEEDS(
        open_text("l.json",
                  "{'source': 'k.cl', 'where': 'A < n', 'args': {'n': 'B * 2'}, 'params':"
                  " {'A': '1..3', 'B': [7, '8..64*2'], 'C': 5, 'T': ['float', 0.5], 'D': [1, 2]}}",
                  WORDS("param", "E=2^3..2^5,1k,1e3,0.5f", "param", "F=32:96:32,-1..3+2", "define",
                        "D=9", "where", "1")));
    expect_json("params", "{'A':[1,2,3],'B':[7,8,16,32,64],'C':[5],'T':['float',0.5],'D':[9],"
                          "'E':[8,16,32,1024,1000,'0.5f'],'F':[32,64,96,-1,1,3]}");
    expect_json("where", "['A < n','1']");
    struct number value;
    struct scope scope;
    SUCCEEDS(clroof_launch_set(the.launch, "param", "B=16", &the.error) &&
             scope_open(&scope, the.launch, NULL, &the.plan.arena, &the.error) &&
             expr_evaluate("n + A", &scope.names, &value, &the.error));
    ck_assert_double_eq(number_value(value), 33);
    scope_close(&scope);
}
END_TEST

START_TEST(simulations_open_as_launches)
{
    SUCCEEDS(open_text("d/l.sim",
                       "# a comment\nmy kernel.cl\nk\n16 2 1\n4 1 1 # groups\n"
                       "<size=32 range=0.5:0.25:2.25 dump>\n<size=8 ushort hex> ff 0x10\n1 2\n"
                       "<size=16 noinit wo> <size=64> <null> <size=4> -3 <size=16> 1 2 3 4\n"
                       "<size=8 fill=1e30> <size=0 fill=0>",
                       WORDS("arg", "x=2")));
    SUCCEEDS(plan_for("global float4 a, global int b, global int c, local int d, global int e,"
                      "value int n, value float3 v, value double x, global int f"));
    expect_json("source", "'d/my kernel.cl'");
    ck_assert(the.plan.range.global[1] == 2 && the.plan.range.local[0] == 4);
    HOLDS(0, float, 0.5F, 0.75F, 1, 1.25F, 1.5F, 1.75F, 2, 2.25F);
    HOLDS(1, uint16_t, 255, 16, 1, 2);
    HOLDS(2, int32_t, 0, 0, 0, 0);
    ck_assert(the.plan.args[3].bytes == 64 && the.plan.args[4].null && the.plan.args[8].null);
    PASSES(5, int32_t, -3);
    PASSES(6, float, 1, 2, 3, 4);
    PASSES(7, double, 2);
}
END_TEST

static void save_array(const char *type, bool fortran, const char *shape, const void *data,
                       size_t size)
{
    g_autofree char *header =
        g_strdup_printf("{'descr': '%s', 'fortran_order': %s, 'shape': (%s), }", type,
                        fortran ? "True" : "False", shape);
    g_autoptr(GString) file = g_string_new_len("\x93NUMPY\1\0\x76\0", 10);
    g_string_append_printf(file, "%-118s", header);
    g_string_append_len(file, data, (gssize)size);
    save_bytes("a.npy", file->str, file->len);
}

START_TEST(arrays_arrive_in_c_order)
{
    /* Element [i][j][k] of a 2x3x2 array is 100i + 10j + k. */
    static const unsigned char big_endian_fortran[] = {
        0, 0, 0, 100, 0, 10, 0, 110, 0, 20, 0, 120, 0, 1, 0, 101, 0, 11, 0, 111, 0, 21, 0, 121
    };
    save_array(">i2", true, "2, 3, 2", big_endian_fortran, sizeof big_endian_fortran);
    SUCCEEDS(plan_args("global short a, global float2 b, global void c, image image2d_t d",
                       WORDS("a=a.npy", "b=a.npy", "c=a.npy", "d=a.npy")));
    HOLDS(0, int16_t, 0, 1, 10, 11, 20, 21, 100, 101, 110, 111, 120, 121);
    HOLDS(1, float, 0, 1, 10, 11, 20, 21, 100, 101, 110, 111, 120, 121);
    ck_assert(the.plan.args[1].bytes == 48 && the.plan.args[2].bytes == 24);
    ck_assert(the.plan.args[3].image.width == 3 && text_equal(the.plan.args[3].image.order, "rg"));
    int16_t middle[4];
    SUCCEEDS(plan_fill(&the.plan.args[0], 6, middle, sizeof middle, &the.error));
    expect_bytes(middle, ARRAY(int16_t, 11, 20, 21, 100));
}
END_TEST

START_TEST(complex_numbers_and_triples_keep_together)
{
    static const float numbers[] = { 1, 2, 3, 4, 5, 6, 7, 8 };
    save_array("=c8", true, "2, 2", numbers, sizeof numbers);
    SUCCEEDS(plan_args("global float a", WORDS("a=a.npy")));
    float middle[4];
    SUCCEEDS(plan_fill(&the.plan.args[0], 4, middle, sizeof middle, &the.error));
    expect_bytes(middle, ARRAY(float, 2, 5, 6, 3));
    save_array("=f4", false, "2, 3", numbers, sizeof numbers);
    SUCCEEDS(plan_args("global float3 a", WORDS("a=a.npy")));
    HOLDS(0, float, 1, 2, 3, 0, 4, 5, 6, 0);
}
END_TEST

static const char *const bad_arrays[][4] = {
    { "<f8", "9,", "global double a", "cut short" },
    { "<U3", "1,", "global int a", "OpenCL lacks" },
    { "<f8", "0,", "global double a", "no data" },
    { "<f8", "4294967296, 4294967296", "global double a", "no valid .npy header" },
    { "<f8", "3,", "global double2 a", "no whole elements" },
    { "<f8", "4,", "global body a", "mixes types" },
    { "<f8", "2, 2", "global float3 a", "last axis" },
    { "=f8", "4,", "global int a", "a.npy, element 2: 0.5 does not fit" },
};

START_TEST(arrays_are_never_misread)
{
    static const double numbers[] = { 1, 2, 0.5, 4 };
    char out[16];
    save_array(bad_arrays[_i][0], false, bad_arrays[_i][1], numbers, sizeof numbers);
    REFUSED(plan_args(bad_arrays[_i][2], WORDS("a=a.npy")) &&
                plan_fill(the.plan.args, 0, out, sizeof out, &the.error),
            bad_arrays[_i][3]);
}
END_TEST

START_TEST(raw_files_are_bytes)
{
    save("data", "abcdefgh");
    SUCCEEDS(plan_args("global int a, value int2 v, global int b",
                       WORDS("a=@data", "v=@data", "b=file=data,count=1")));
    ck_assert(the.plan.args[0].bytes == 8 && the.plan.args[2].bytes == 4);
    ck_assert_mem_eq(filled(0, 8), "abcdefgh", 8);
    ck_assert_mem_eq(the.plan.args[1].value, "abcdefgh", 8);
    save("data.csv", "1,2\n");
    save("data", "ab");
    char out[8];
    REFUSED(plan_fill(the.plan.args, 0, out, sizeof out, &the.error), "shrunk");
    REFUSED(plan_args("global int a", WORDS("a=file=data,count=1")), "file gives 2 bytes");
    REFUSED(plan_args("global int a", WORDS("a=data.csv")), "raw bytes or a .npy file");
}
END_TEST

void add_tests(TCase *tests)
{
    tcase_add_checked_fixture(tests, enter_scratch, leave_scratch);
    tcase_add_test(tests, paths_start_from_the_file_and_flags_override_it);
    tcase_add_loop_test(tests, every_encoding_reads_alike, 0, 6);
    tcase_add_loop_test(tests, bad_files_name_their_cause, 0, COUNT(bad_files));
    tcase_add_test(tests, a_terminator_at_the_end_is_no_part_of_the_text);
    tcase_add_test(tests, options_are_not_split_as_a_shell_would);
    tcase_add_test(tests, binary_and_endless_files_are_refused);
    tcase_add_test(tests, parameters_expand_to_lists);
    tcase_add_test(tests, simulations_open_as_launches);
    tcase_add_test(tests, arrays_arrive_in_c_order);
    tcase_add_test(tests, complex_numbers_and_triples_keep_together);
    tcase_add_loop_test(tests, arrays_are_never_misread, 0, COUNT(bad_arrays));
    tcase_add_test(tests, raw_files_are_bytes);
}

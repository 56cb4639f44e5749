/* Launches whose source and arrays come from the caller's memory. */
#include "clroof/result.h"
#include "launch/copy.h"
#include "launches.h"

static const float numbers[24] = { 1, 2, 3, 4 };

static bool plan_array(const char *param, clroof_array array)
{
    forget();
    SUCCEEDS(the.launch = clroof_launch_from_source("k.cl", "", &the.error));
    SUCCEEDS(clroof_launch_set(the.launch, "global", "4", &the.error));
    return clroof_launch_set_array(the.launch, "a", &array, &the.error) && plan_for(param);
}

START_TEST(the_text_stands_in_for_a_file_of_its_name)
{
    save("k.cl", "on disk");
    save("side.h", "beside\n");
    SUCCEEDS(the.launch =
                 clroof_launch_from_source("k.cl", "a\r\n#include \"side.h\"\n", &the.error));
    g_autoptr(clroof_launch) copy = launch_copy(the.launch);
    forget();
    SUCCEEDS(program_load(&the.program, copy, &the.error));
    ck_assert(strstr(the.program.text, "a\n") && strstr(the.program.text, "beside"));
    ck_assert(!strstr(the.program.text, "on disk"));
    ck_assert(the.program.files[0].unsaved && !the.program.files[1].unsaved);
}

static const struct {
    const char *param;
    size_t bytes, element_bytes;
    clroof_field fields[4];
    const char *refusal;
} pairs[] = {
    { "global float a", 96, 4, { { "float" } } },
    { "global float a", 96, 12, { { "float", .count = 3 } } },
    { "global float a", 96, 8, { { "float", "x" }, { "float", "y", 4 } } },
    { "global float4 a", 96, 4, { { "float" } } },
    { "global float3 a", 96, 16, { { "float", .count = 4 } } },
    { "global uint a", 96, 4, { { "int" } } },
    { "global void a", 96, 8, { { "double" } } },
    { "global body a", 96 },
    { "value float4 a", 16, 4, { { "float" } } },
    { "global body a",
      96,
      24,
      { { "char", "id" }, { "float", "p", 8, 2 }, { "double", "m", 16 } } },
    { "global float a",
      96,
      8,
      { { "double" } },
      "holds double, but the kernel's `float` needs float" },
    { "global float a", 96, 4, { { "int" } }, "holds int" },
    { "global float a", 96, 8, { { "float", "x" }, { "int", "y", 4 } }, "int y at 4" },
    { "global float3 a",
      96,
      12,
      { { "float", .count = 3 } },
      "takes 16 bytes, but the array has rows of 12" },
    { "global float4 a", 24, 4, { { "float" } }, "24 bytes make no whole number of `float4`" },
    { "global body a",
      68,
      17,
      { { "char", "id" }, { "float", "p", 1, 2 }, { "double", "m", 9 } },
      "needs records of 24 bytes (char id at 0, float[2] at.xy at 8" },
    { "global body a",
      96,
      24,
      { { "char", "b" }, { "char", "id", 1 }, { "float", "p", 8, 2 }, { "double", "m", 16 } },
      "char id at 1" },
    { "global body a", 96, 1, { { "uchar" } }, "holds uchar" },
    { "value float a", 96, 4, { { "float" } }, "96 bytes is not the size of a `float`" },
    { "local float a", 96, 4, { { "float" } }, "local memory" },
    { "image image2d_t a", 96, 4, { { "float" } }, "needs a `width`" },
    { "global float a", 0, 4, { { "float" } }, "empty" },
    { "global float a", 96, 0, { { "float" } }, "no whole elements" },
    { "global float a", 96, 4, { { "float", .offset = 2 } }, "outside its element" },
    { "global float a", 96, 4, { { "flaot" } }, "float" },
};

START_TEST(an_array_must_hold_what_the_kernel_reads)
{
    clroof_array array = { numbers, pairs[_i].bytes, pairs[_i].element_bytes, pairs[_i].fields };
    while (array.field_count < 4 && array.fields[array.field_count].type)
        array.field_count++;
    if (pairs[_i].refusal) {
        REFUSED(plan_array(pairs[_i].param, array), pairs[_i].refusal);
        return;
    }
    SUCCEEDS(plan_array(pairs[_i].param, array));
    ck_assert(the.plan.args[0].bytes == array.bytes && !the.plan.args[0].random);
    HOLDS(0, float, 1, 2, 3, 4);
}

START_TEST(a_saved_copy_holds_the_arrays)
{
    SUCCEEDS(plan_array("global float a", (clroof_array){ numbers, sizeof numbers }));
    SUCCEEDS(clroof_launch_set(the.launch, "arg", "a.read_only=true", &the.error));
    SUCCEEDS(program_load(&the.program, the.launch, &the.error));
    save("taken/array-0.bin", "precious");
    REFUSED(launch_save(the.launch, &the.program, WORDS(""), "taken", &the.error), "exists");
    SUCCEEDS(launch_save(the.launch, &the.program, WORDS(""), "copy", &the.error));
    SUCCEEDS(open_launch("copy/" COPIED_LAUNCH, NULL) && plan_for("global float a"));
    ck_assert(the.plan.args[0].read_only);
    HOLDS(0, float, 1, 2, 3, 4);
}

START_TEST(a_launch_file_can_name_no_array)
{
    REFUSED(plan_args("global float a", WORDS("a={'values': {'array': 0}}")), "not an object");
}

START_TEST(a_result_is_read_from_text)
{
    clroof_result *result =
        clroof_result_parse(quoted("{'format': 1, 'kernels': [{'name': 'k'}]}"), &the.error);
    SUCCEEDS(result);
    ck_assert_str_eq(clroof_result_string(result, "kernels.0.name"), "k");
    clroof_result_free(result);
    REFUSED(clroof_result_parse("{", &the.error), "not JSON");
}

void add_tests(TCase *tests)
{
    tcase_add_checked_fixture(tests, enter_scratch, leave_scratch);
    tcase_add_test(tests, the_text_stands_in_for_a_file_of_its_name);
    tcase_add_loop_test(tests, an_array_must_hold_what_the_kernel_reads, 0, COUNT(pairs));
    tcase_add_test(tests, a_saved_copy_holds_the_arrays);
    tcase_add_test(tests, a_launch_file_can_name_no_array);
    tcase_add_test(tests, a_result_is_read_from_text);
}

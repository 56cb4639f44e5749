/* Text, figures, JSON, statistics and errors. */
#include <math.h>
#include <signal.h>
#include <string.h>

#include "base/arena.h"
#include "base/demangle.h"
#include "base/json.h"
#include "base/random.h"
#include "base/stats.h"
#include "base/text.h"
#include "base/units.h"
#include "unit.h"

START_TEST(words_match_whole)
{
    ck_assert(has_word("cl_khr_fp64x cl_khr_fp64", "cl_khr_fp64"));
    ck_assert(!has_word("cl_khr_fp64x xcl_khr_fp64", "cl_khr_fp64"));
    ck_assert(!text_equal(NULL, NULL));
    const char *const keys[] = { "global", "local", "kernel" };
    ck_assert_str_eq(nearest_word("golbal", keys, COUNT(keys)), "global");
    ck_assert_str_eq(nearest_word("LOCAL", keys, COUNT(keys)), "local");
    ck_assert_pstr_eq(nearest_word("budget", keys, COUNT(keys)), NULL);
}
END_TEST

#define SHOWS(shown, expected) ck_assert_msg(text_equal((shown).s, expected), "got %s", (shown).s)

START_TEST(figures_keep_three_digits_across_a_rounding_edge)
{
    SHOWS(show_number(2.1), "2.10");
    SHOWS(show_number(9.996), "10.0");
    SHOWS(show_number(99.96), "100");
    SHOWS(show_number(-0.01234), "-0.0123");
    SHOWS(show_time(93e-6), "93.0 us");
    SHOWS(show_time(999.6e-6), "1.00 ms");
    SHOWS(show_scaled(4.45e12, "B/s"), "4.45 TB/s");
    SHOWS(show_count(512), "512");
    SHOWS(show_count(999999), "1.00 M");
    SHOWS(show_percent(0.004), "0.4%");
    SHOWS(show_percent(0.0996), "10%");
    SHOWS(show_time(NAN), "unknown");
    SHOWS(show_scaled(INFINITY, "B"), "unknown");
}
END_TEST

static int allocations_left;

static void *allocate_few(size_t size)
{
    return allocations_left-- > 0 ? malloc(size) : NULL;
}

/* First the value finds no memory, then its key. */
START_TEST(json_loses_no_key_in_silence)
{
    json_t *root = json_object();
    allocations_left = _i;
    json_set_alloc_funcs(allocate_few, free);
    put_integer(root, "count", 1);
}
END_TEST

START_TEST(json_paths_and_unknowns)
{
    json_t *root = json_object();
    json_t *kernel = append_object(put_list(root, "kernels"));
    put_integer(kernel, "count", (1LL << 60) + 1);
    put_number(kernel, "rate", INFINITY);
    put_string(kernel, "name", "caf\xe9 \xc3\xa9\xc3");
    ck_assert_int_eq(get_integer(root, "kernels.0.count"), (1LL << 60) + 1);
    ck_assert(json_is_null(json_at(root, "kernels.0.rate")));
    ck_assert(isnan(get_number(root, "kernels.1.count")));
    ck_assert_ptr_null(json_at(root, "kernels.count"));
    ck_assert_str_eq(get_string(root, "kernels.0.name"), "caf\xef\xbf\xbd \xc3\xa9\xef\xbf\xbd");
    put_flag(root, "caf\xe9", true);
    ck_assert(get_flag(root, "caf\xef\xbf\xbd"));
    ck_assert_str_eq(get_string(NULL, "name"), "");
    json_decref(root);
}
END_TEST

START_TEST(an_outlier_moves_neither_median_nor_steadiness)
{
    double samples[30];
    for (size_t i = 0; i < COUNT(samples); i++)
        samples[i] = i == 7 ? 1000 : 10;
    ck_assert_double_eq(summarise(samples, COUNT(samples)).median, 10);
    ck_assert(is_steady(samples, COUNT(samples), 0.01));
    ck_assert(!is_steady(samples, 5, 0.01));
    for (size_t i = 0; i < COUNT(samples); i++)
        samples[i] = (double)i + 1;
    ck_assert_double_eq(summarise(samples, COUNT(samples)).median, 15.5);
    ck_assert(!is_steady(samples, COUNT(samples), 0.01));
    ck_assert(isnan(summarise(samples, 0).median));
    ck_assert(isnan(summarise(samples, 1).spread));
}
END_TEST

START_TEST(an_error_wraps_its_cause_and_is_cut_visibly)
{
    clroof_error error;
    error_set(&error, CLROOF_DRIVER, "inner\n");
    ck_assert(!fail(&error, CLROOF_INPUT, "outer: %s", error.message));
    ck_assert_str_eq(error.message, "outer: inner");
    ck_assert_int_eq(error.status, CLROOF_INPUT);
    error_set(&error, CLROOF_INPUT, "%9000d", 1);
    ck_assert(g_str_has_suffix(error.message, "[cut short]"));
}
END_TEST

START_TEST(an_arena_refuses_a_size_that_wraps)
{
    struct arena arena = { 0 };
    clroof_error error;
    ck_assert_ptr_null(arena_try_array(&arena, SIZE_MAX / 2, 4, &error));
    ck_assert_int_eq(error.status, CLROOF_SYSTEM);
    ck_assert_ptr_nonnull(arena_array(&arena, 0, 4));
    ck_assert_str_eq(arena_string(&arena, "kept"), "kept");
    ck_assert_str_eq(arena_printf(&arena, "%d%s", 4, "2"), "42");
    arena_free(&arena);
}
END_TEST

START_TEST(random_numbers_are_those_of_splitmix64)
{
    ck_assert_uint_eq(random_at(0, 0), 0xe220a8397b1dcdafU);
    ck_assert_uint_eq(random_at(0, 1), 0x6e789e6aa1b965f4U);
}
END_TEST

static const char *const kernel_names[][2] = {
    { "plain_name", "plain_name" },
    { "_Znot_cxx", "_Znot_cxx" },
    { "_ZTSZ4mainE3usm", "usm" },
    { "_ZTSZZ4mainENKUlRN4sycl3_V17handlerEE0_clES2_E5tiled", "tiled" },
    { "_ZTSN4sycl3_V16detail19__pf_kernel_wrapperIZ4mainE3usmEE", "usm" },
    { "_ZTSN4blas4gemmIfLi16EEE", "blas::gemm<float,16>" },
    { "_ZTSN12_GLOBAL__N_14scanE", "scan" },
    { "_ZTSZZN6StreamIdE3addEvENKUlRN4sycl3_V17handlerEE_clES4_EUlNS2_2idILi1EEEE_",
      "Stream<double>::add" },
    { "_ZTSZZ4mainENKUlRN4sycl3_V17handlerEE0_clES2_EUlNS0_2idILi1EEEE_", "main#2" },
    { "_ZTSN4sycl3_V16detail18RoundedRangeKernelINS0_4itemILi1ELb1EEELi1EZ4mainEUlvE1_EE",
      "main#3" },
    { "_ZTSN4sycl3_V16detail9__usmfillIfEE", "__usmfill<float>" },
    { "_ZTS4fillIL4mode2EE", "fill<2>" },
    { "_Z4blurPfi", "blur" },
    /* Beyond the C++ library, for its unknown substitution. */
    { "_ZTSN4sycl3_V13runIZN6StreamIfE3dotEvEUlS99_E_EE", "Stream<float>::dot" },
};

START_TEST(a_kernel_has_the_name_that_its_author_knows)
{
    g_autofree char *name = demangle_kernel(kernel_names[_i][0]);
    ck_assert_str_eq(name, kernel_names[_i][1]);
}
END_TEST

void add_tests(TCase *tests)
{
    tcase_add_loop_test(tests, a_kernel_has_the_name_that_its_author_knows, 0, COUNT(kernel_names));
    tcase_add_test(tests, words_match_whole);
    tcase_add_test(tests, figures_keep_three_digits_across_a_rounding_edge);
    tcase_add_loop_test_raise_signal(tests, json_loses_no_key_in_silence, SIGABRT, 0, 2);
    tcase_add_test(tests, json_paths_and_unknowns);
    tcase_add_test(tests, an_outlier_moves_neither_median_nor_steadiness);
    tcase_add_test(tests, an_error_wraps_its_cause_and_is_cut_visibly);
    tcase_add_test(tests, an_arena_refuses_a_size_that_wraps);
    tcase_add_test(tests, random_numbers_are_those_of_splitmix64);
}

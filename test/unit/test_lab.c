#include "base/embedded.h"
#include "command/lab/catalogue.h"
#include "command/lab/judge.h"
#include "unit.h"

static clroof_result *make_result(void)
{
    clroof_result *result = result_new(MADE_BY_LAB);
    struct roof *roof = RECORD_NEW(&result->arena, roof);
    roof->bandwidth.dram = 200;
    LIST_ADD(&result->arena, &roof->caches, { .bytes = 50, .bandwidth = 1000 });
    result->roof = roof;
    return result;
}

/* Adds a step that moves 100 bytes. */
static const struct lab_step *add_step(clroof_result *result, const char *name, double seconds,
                                       double spread, double footprint)
{
    struct kernel_result *entry = kernel_new(&result->arena, name);
    entry->time = (struct timing){ .median_s = seconds, .spread = spread, .samples = 4 };
    entry->step = RECORD_NEW(&result->arena, lab_step);
    entry->step->unit = LAB_UNIT_BYTES;
    entry->step->ceiling = LAB_CEILING_DRAM;
    entry->step->size = entry->step->bytes = 100;
    lab_judge(entry, result, NULL, footprint);
    return LIST_ADD(&result->arena, &result->kernels, *entry)->step;
}

START_TEST(claims_follow_the_times)
{
    clroof_result *result = make_result();
    ck_assert_ptr_null(add_step(result, "a", 4, 0, 100)->effect);
    ck_assert_str_eq(add_step(result, "b", 1, 0, 100)->effect, "4.00x faster than a.");
    ck_assert_str_eq(add_step(result, "c", 2, 0, 100)->effect, "2.00x slower than b.");
    ck_assert_str_eq(add_step(result, "d", 2.02, 0, 100)->effect,
                     "Takes the same time as c, to within 5%.");
    ck_assert_str_eq(add_step(result, "e", 1.6, 0.3, 100)->effect,
                     "The times vary too much to tell it from d.");
    const struct lab_step *untimed = add_step(result, "f", NAN, 0, 100);
    ck_assert_ptr_null(untimed->effect);
    ck_assert_double_nan(untimed->share);
    clroof_result_free(result);
}
END_TEST

START_TEST(data_that_fits_a_cache_is_set_against_it)
{
    clroof_result *result = make_result();
    const struct lab_step *large = add_step(result, "large", 1, 0, 51);
    const struct lab_step *small = add_step(result, "small", 1, 0, 50);
    ck_assert_int_eq(large->ceiling, LAB_CEILING_DRAM);
    ck_assert_double_eq(large->share, 0.5);
    ck_assert_int_eq(small->ceiling, LAB_CEILING_CACHE);
    ck_assert_double_eq(small->share, 0.1);
    clroof_result_free(result);
}
END_TEST

START_TEST(sizes_fit_the_device)
{
    struct device_facts facts = {
        .type = DEVICE_GPU, .fp64 = true, .global_bytes = 1e11, .max_buffer_bytes = 1e10
    };
    struct roof roof = { .type = DEVICE_GPU, .flops.fp32 = 5e13 };
    clroof_error error;
    ck_assert_uint_eq(lab_size(&matmul_lab, 0, &facts, &roof, &error), 4096);
    facts.max_buffer_bytes = 64 << 20;
    ck_assert_uint_eq(lab_size(&matmul_lab, 0, &facts, &roof, &error), 2048);
    ck_assert_uint_eq(lab_size(&matmul_lab, 4096, &facts, &roof, &error), 0);
    ck_assert(g_str_has_suffix(error.message, "the most is 2896"));
    roof.flops.fp32 = 5e9;
    ck_assert_uint_eq(lab_size(&matmul_lab, 0, &facts, &roof, &error), 192);
}
END_TEST

START_TEST(every_step_has_its_file)
{
    for (const struct lab *const *lab = all_labs; *lab; lab++) {
        for (size_t i = 0; i < (*lab)->step_count; i++) {
            const char *file = (*lab)->steps[i].file;
            g_autofree char *path = g_build_filename("labs", file ? file : "real.cl", NULL);
            ck_assert_msg(embedded_text(path), "no %s", path);
        }
    }
}
END_TEST

void add_tests(TCase *tests)
{
    tcase_add_test(tests, claims_follow_the_times);
    tcase_add_test(tests, data_that_fits_a_cache_is_set_against_it);
    tcase_add_test(tests, sizes_fit_the_device);
    tcase_add_test(tests, every_step_has_its_file);
}

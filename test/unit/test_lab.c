#include <math.h>

#include "base/embedded.h"
#include "command/lab/lab.h"
#include "unit.h"

static json_t *parse(const char *text)
{
    json_t *value = json_loads(text, 0, NULL);
    ck_assert_ptr_nonnull(value);
    return value;
}

static json_t *make_root(void)
{
    return parse(
        "{\"kernels\": [], \"roof\": {\"flops\": {\"fp32\": 100}, \"bandwidth\": {\"dram\":"
        " 200}, \"caches\": [{\"bytes\": 50, \"bandwidth\": 1000}]}}");
}

/* Adds a step that moves 100 bytes. */
static json_t *add_step(json_t *root, const char *name, double seconds, double spread,
                        double footprint)
{
    json_t *entry =
        json_pack("{ss ss s{so sf si} s{ss ss ss sn si}}", "name", name, "status", "ok", "time",
                  "median_s", json_figure(seconds), "spread", spread, "samples", 4, "step", "kind",
                  "kernel", "unit", "B/s", "ceiling", "dram", "operations", "bytes", 100);
    lab_judge(entry, root, NULL, footprint);
    json_array_append_new(get(root, "kernels"), entry);
    return get(entry, "step");
}

START_TEST(claims_follow_the_times)
{
    json_t *root = make_root();
    ck_assert_str_eq(get_string(add_step(root, "a", 4, 0, 100), "effect"), "");
    ck_assert_str_eq(get_string(add_step(root, "b", 1, 0, 100), "effect"), "4.00x faster than a.");
    ck_assert_str_eq(get_string(add_step(root, "c", 2, 0, 100), "effect"), "2.00x slower than b.");
    ck_assert_str_eq(get_string(add_step(root, "d", 2.02, 0, 100), "effect"),
                     "Takes the same time as c, to within 5%.");
    ck_assert_str_eq(get_string(add_step(root, "e", 1.6, 0.3, 100), "effect"),
                     "The times vary too much to tell it from d.");
    const json_t *untimed = add_step(root, "f", NAN, 0, 100);
    ck_assert(json_is_null(get(untimed, "effect")) || !get(untimed, "effect"));
    ck_assert(isnan(get_number(untimed, "share")));
    json_decref(root);
}
END_TEST

START_TEST(data_that_fits_a_cache_is_set_against_it)
{
    json_t *root = make_root();
    const json_t *large = add_step(root, "large", 1, 0, 51);
    const json_t *small = add_step(root, "small", 1, 0, 50);
    ck_assert_str_eq(get_string(large, "ceiling"), "dram");
    ck_assert_double_eq(get_number(large, "share"), 0.5);
    ck_assert_str_eq(get_string(small, "ceiling"), "cache");
    ck_assert_double_eq(get_number(small, "share"), 0.1);
    json_decref(root);
}
END_TEST

START_TEST(sizes_fit_the_device)
{
    json_t *facts = parse("{\"type\": \"gpu\", \"fp64\": true, \"global_bytes\": 1e11,"
                          " \"max_buffer_bytes\": 1e10}");
    json_t *roof = parse("{\"type\": \"gpu\", \"flops\": {\"fp32\": 5e13}}");
    clroof_error error;
    ck_assert_uint_eq(lab_size(&matmul_lab, 0, facts, roof, &error), 4096);
    put_number(facts, "max_buffer_bytes", 64 << 20);
    ck_assert_uint_eq(lab_size(&matmul_lab, 0, facts, roof, &error), 2048);
    ck_assert_uint_eq(lab_size(&matmul_lab, 4096, facts, roof, &error), 0);
    ck_assert(ends_with(error.message, "the most is 2896"));
    put_number(get(roof, "flops"), "fp32", 5e9);
    ck_assert_uint_eq(lab_size(&matmul_lab, 0, facts, roof, &error), 192);
    json_decref(facts);
    json_decref(roof);
}
END_TEST

START_TEST(every_rung_has_its_file)
{
    for (const struct lab *const *lab = all_labs; *lab; lab++) {
        for (size_t i = 0; i < (*lab)->rung_count; i++) {
            struct text path = { 0 };
            const char *file = (*lab)->rungs[i].file;
            text_printf(&path, "labs/%s", file ? file : "real.cl");
            ck_assert_msg(embedded_text(text_view(&path)), "no %s", text_view(&path));
            text_free(&path);
        }
    }
}
END_TEST

void add_tests(TCase *tests)
{
    tcase_add_test(tests, claims_follow_the_times);
    tcase_add_test(tests, data_that_fits_a_cache_is_set_against_it);
    tcase_add_test(tests, sizes_fit_the_device);
    tcase_add_test(tests, every_rung_has_its_file);
}

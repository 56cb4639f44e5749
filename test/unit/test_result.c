/* What every result and kernel holds before anything is known. */
#include "base/json.h"
#include "result/result.h"
#include "unit.h"

static const char fixed_keys[] =
    "{'name': 'k', 'status': 'ok', 'time': {'median_s': null, 'samples': null, 'clock': null},"
    " 'work': {'fp16': null, 'fp32': null, 'fp64': null, 'int': null, 'special': null,"
    "  'global_load_bytes': null, 'global_store_bytes': null, 'local_load_bytes': null,"
    "  'local_store_bytes': null, 'footprint_bytes': null},"
    " 'variants': {'control': {'matches': null, 'median_s': null}, 'memory': {'median_s': null},"
    "  'global': {'median_s': null}, 'math': {'median_s': null}, 'empty': {'median_s': null}},"
    " 'access': {'model': null, 'global_load_sectors': null, 'global_store_sectors': null,"
    "  'local_load_conflicts': null, 'local_store_conflicts': null, 'active_lanes': null},"
    " 'verdict': {'bound': 'unknown'}, 'lines': [], 'findings': [], 'notes': []}";

START_TEST(a_new_kernel_has_the_fixed_keys)
{
    struct arena arena = { 0 };
    g_autofree char *text = g_strdelimit(g_strdup(fixed_keys), "'", '"');
    json_auto_t *expected = json_loads(text, 0, NULL);
    json_auto_t *found = RECORD_WRITE(kernel_result, kernel_new(&arena, "k"));
    ck_assert(json_equal(found, expected));
    const struct kernel_result *again = RECORD_READ(&arena, kernel_result, found);
    ck_assert(!again->access && !again->leftovers);
    arena_free(&arena);
}
END_TEST

START_TEST(a_copy_is_read_by_path_after_its_source_has_gone)
{
    clroof_result *source = result_new(MADE_BY_ANALYZE);
    LIST_ADD(&source->arena, &source->kernels, *kernel_new(&source->arena, "k"))->time.median_s = 2;
    clroof_result *result = result_copy(source);
    clroof_result_free(source);

    const char *name = clroof_result_string(result, "kernels.0.name");
    double value = 0;
    ck_assert(clroof_result_number(result, "kernels.0.time.median_s", &value) && value == 2);
    ck_assert(!clroof_result_number(result, "kernels.0.work.fp32", &value));
    ck_assert_uint_eq(clroof_result_count(result, "kernels"), 1);
    ck_assert_str_eq(clroof_result_string(result, "command"), "analyze");
    ck_assert_str_eq(name, "k");
    clroof_result_free(result);
}
END_TEST

void add_tests(TCase *tests)
{
    tcase_add_test(tests, a_new_kernel_has_the_fixed_keys);
    tcase_add_test(tests, a_copy_is_read_by_path_after_its_source_has_gone);
}

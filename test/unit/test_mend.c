/* Combining changes, choosing shapes, and writing patches and copies. */
#include "launch/copy.h"
#include "launches.h"
#include "mend/mending.h"
#include "mend/patch.h"
#include "mend/shapes.h"

static struct mending part(unsigned mends, const char *summary, int column, int length)
{
    struct mending change = { mends, "rule", summary };
    edits_add(&change.edits, (struct edit){ { "k.cl", 1, column }, length, summary }, &the.arena);
    return change;
}

START_TEST(parts_keep_their_order_and_displace_their_kind)
{
    struct mending sum = part(MEND_PRIVATE_SUM, "sum ", 1, 0), hint = part(MEND_UNROLL, "4 ", 1, 0),
                   other = part(MEND_UNROLL, "8 ", 1, 0), one, two, three;
    ck_assert(mending_vary(&one, &(struct mending){ 0 }, 0, &hint, &the.arena));
    ck_assert(mending_vary(&two, &one, 0, &sum, &the.arena));
    ck_assert(mending_vary(&three, &two, 0, &other, &the.arena));
    g_autofree char *text = edits_apply(&three.edits, "#line 1 \"k.cl\"\nloop");
    ck_assert_str_eq(text, "#line 1 \"k.cl\"\nsum 8 loop");
    ck_assert_str_eq(three.rule, "combined");
    ck_assert(mending_vary(&one, &three, MEND_UNROLL, NULL, &the.arena));
    ck_assert_str_eq(one.summary, "sum ");
    ck_assert_str_eq(one.rule, "rule");
}
END_TEST

START_TEST(parts_that_edit_the_same_text_clash)
{
    struct mending sum = part(MEND_PRIVATE_SUM, "a", 1, 4),
                   call = part(MEND_NATIVE_MATH, "b", 3, 1), one, two;
    ck_assert(mending_vary(&one, &(struct mending){ 0 }, 0, &sum, &the.arena));
    ck_assert(!mending_vary(&two, &one, 0, &call, &the.arena));
}
END_TEST

START_TEST(options_keep_all_but_what_changes)
{
    ck_assert_str_eq(mending_options(&(struct mending){ MEND_OPTIMISER | MEND_RELAXED_MATH },
                                     "-cl-opt-disable \"-DA=1 2\"", &the.arena),
                     "\"-DA=1 2\" -cl-fast-relaxed-math");
}
END_TEST

static const struct range ranges[] = {
    { 1, { 1 << 20 }, { 8 } },
    { 2, { 1000, 600 }, { 10, 10 } },
    { 3, { 6, 48, 4096 }, { 0 } },
    { 2, { 1, 4096 }, { 1, 1 } },
};

START_TEST(shapes_divide_the_range_and_fit_the_device)
{
    const struct range *range = &ranges[_i];
    struct shape_limits limits = { true, 512, { 512, 512, 16 } };
    shape_list shapes = shapes_for(range, &limits, &the.arena);
    ck_assert_uint_ge(shapes.count, 3);
    ck_assert_uint_ge(range_product(range, shapes.items->local), 128);
    LIST_EACH (shape, &shapes) {
        ck_assert_uint_le(range_product(range, shape->local), limits.items);
        ck_assert(memcmp(shape->local, range->local, range->dimensions * sizeof(uint64_t)) != 0);
        for (unsigned i = 0; i < MIN(range->dimensions, COUNT(limits.sides)); i++)
            ck_assert(range->global[i] % shape->local[i] == 0 &&
                      shape->local[i] <= limits.sides[i]);
    }
}
END_TEST

#define NAMES "--- a/k.cl\n+++ b/k.cl\n"

/* The second line's `b` becomes `text`. */
static const struct {
    const char *saved, *text, *patch, *patched;
} files[] = {
    { "a\nb\nc\nd\ne\nf\n", "B", NAMES "@@ -1,5 +1,5 @@\n a\n-b\n+B\n c\n d\n e\n",
      "a\nB\nc\nd\ne\nf\n" },
    { "a\r\nb\r\n", "x\nb", NAMES "@@ -1,2 +1,3 @@\n a\r\n+x\r\n b\r\n", "a\r\nx\r\nb\r\n" },
    { "a\nb", "B",
      NAMES "@@ -1,2 +1,2 @@\n a\n-b\n\\ No newline at end of file\n+B\n"
            "\\ No newline at end of file\n",
      "a\nB" },
    { "a\nb\nc\n\xe9\n", "B", NAMES "@@ -1,3 +1,3 @@\n a\n-b\n+B\n c\n", "a\nB\nc\n\xe9\n" },
    { "a\nb \xe9\n", "B", NULL, "a\nB \xc3\xa9\n" },
};

START_TEST(a_patch_is_of_the_file_as_it_was_saved)
{
    save("k.cl", files[_i].saved);
    SUCCEEDS(open_launch("k.cl", NULL) && program_load(&the.program, the.launch, &the.error));
    edit_list edits = { &(struct edit){ { "k.cl", 2, 1 }, 1, files[_i].text }, 1 };
    struct fix fix = { 0 };
    patch_write(&fix, &edits, &the.program, &the.arena);
    ck_assert_pstr_eq(fix.patch, files[_i].patch);
    ck_assert_ptr_null(fix.folder);
    g_autofree char *patched = patched_file(the.program.files, &edits);
    ck_assert_str_eq(patched, files[_i].patched);
}
END_TEST

START_TEST(a_patch_of_files_elsewhere_says_where_it_applies)
{
    save("a b/k.cl", "a\n");
    save("here/empty", "");
    ck_assert(chdir("here") == 0);
    SUCCEEDS(open_launch("../a b/k.cl", NULL) &&
             program_load(&the.program, the.launch, &the.error));
    struct fix fix = { 0 };
    patch_write(&fix, &(edit_list){ &(struct edit){ { "../a b/k.cl", 1, 1 }, 1, "A" }, 1 },
                &the.program, &the.arena);
    ck_assert(g_str_has_prefix(fix.patch, NAMES) && g_str_has_suffix(fix.folder, "/a b"));
}
END_TEST

START_TEST(a_copy_finds_its_own_headers_and_the_original_data)
{
    static const char *const texts[] = { "#include \"lib/b.h\"\n#include \"c.h\"\n", "B\n", "C\n" };
    save("src/k.cl", texts[0]);
    save("inc/lib/b.h", "b\n");
    save("c.h", "c\n");
    save("a.bin", "data");
    SUCCEEDS(open_launch("src/k.cl", WORDS("options", "-Iunused -Iinc -w", "arg", "a=a.bin")) &&
             program_load(&the.program, the.launch, &the.error));
    SUCCEEDS(launch_save(the.launch, &the.program, texts, "out", &the.error));
    REFUSED(launch_can_save(the.launch, &the.program, "out", &the.error), "out/src/k.cl exists");
    REFUSED(launch_save(the.launch, &the.program, texts, ".", &the.error), "never replaced");

    SUCCEEDS(open_launch("out/launch.json", NULL) &&
             program_load(&the.program, the.launch, &the.error));
    ck_assert_uint_eq(the.program.file_count, COUNT(texts));
    for (size_t i = 0; i < COUNT(texts); i++)
        ck_assert_str_eq(the.program.files[i].text, texts[i]);
    ck_assert_str_eq(the.program.options, "-w");
    ck_assert(g_file_test(get_string(the.launch->contents, "args.a.file"), G_FILE_TEST_EXISTS));
}
END_TEST

void add_tests(TCase *tests)
{
    tcase_add_checked_fixture(tests, enter_scratch, leave_scratch);
    tcase_add_test(tests, parts_keep_their_order_and_displace_their_kind);
    tcase_add_test(tests, parts_that_edit_the_same_text_clash);
    tcase_add_test(tests, options_keep_all_but_what_changes);
    tcase_add_loop_test(tests, shapes_divide_the_range_and_fit_the_device, 0, COUNT(ranges));
    tcase_add_loop_test(tests, a_patch_is_of_the_file_as_it_was_saved, 0, COUNT(files));
    tcase_add_test(tests, a_patch_of_files_elsewhere_says_where_it_applies);
    tcase_add_test(tests, a_copy_finds_its_own_headers_and_the_original_data);
}

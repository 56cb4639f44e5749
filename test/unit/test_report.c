#include <math.h>
#include <string.h>

#include "report/axes.h"
#include "report/escape.h"
#include "unit.h"

static void expect(void (*escape)(struct text *, const char *), const char *in, const char *wanted)
{
    struct text out = { 0 };
    escape(&out, in);
    ck_assert_str_eq(text_view(&out), wanted);
    text_free(&out);
}

START_TEST(markup_escapes_strings_and_keeps_numbers_finite)
{
    struct text out = { 0 };
    markup(&out, "<a b=\"%s\">%f %f %f %f %d %zu%%", "<\"'&>", -0.25, 3.0, NAN, INFINITY, -1,
           (size_t)2);
    ck_assert_str_eq(text_view(&out), "<a b=\"&lt;&quot;&#39;&amp;&gt;\">-0.3 3 0 10000000 -1 2%");
    text_free(&out);
    expect(escape_markup, "é\r\n\x01\xef\xbf\xbf", "é\n\xef\xbf\xbd\xef\xbf\xbd");
}
END_TEST

START_TEST(markdown_starts_nothing)
{
    expect(escape_markdown, "BLOCK_SIZE _a_ a|b\n*", "BLOCK_SIZE \\_a\\_ a\\|b \\*");
    expect(escape_markdown, "  - @me #7", "\\- @&#8203;me \\#&#8203;7");
    expect(escape_markdown, "http://a www.b", "http:&#8203;//a www.&#8203;b");
    expect(escape_markdown_block, "a\n````", "`````\na\n````\n`````\n");
}
END_TEST

START_TEST(csv_holds_no_formula)
{
    expect(escape_csv, "plain", "plain");
    expect(escape_csv, "a,\"b\"", "\"a,\"\"b\"\"\"");
    expect(escape_csv, " =1", "' =1");
    expect(escape_csv, "a;@b", "\"a;'@b\"");
    expect(escape_csv, "a;\r=b", "\"a;'=b\"");
}
END_TEST

START_TEST(turned_boxes_overlap_only_where_they_lie)
{
    struct box diagonal = { 0, 0, 100, 4, M_PI_4 };
    ck_assert(boxes_overlap(&diagonal, &(struct box){ 25, 25, 6, 6 }));
    ck_assert(!boxes_overlap(&diagonal, &(struct box){ 25, -25, 6, 6 }));
    ck_assert(!boxes_overlap(&diagonal, &(struct box){ 0, 8, 100, 4, M_PI_4 }));
}
END_TEST

START_TEST(a_long_label_keeps_both_ends_and_whole_characters)
{
    struct text out = { 0 };
    struct page page = { &out };
    for (int width = 30; width < 120; width++) {
        const char *label = label_fit(&page, "aéé漢字漢字漢字漢字漢字éé7", width);
        json_t *valid = json_string(label);
        ck_assert(valid && label_width(label) <= width);
        ck_assert(label[0] == 'a' && ends_with(label, "7") && strstr(label, "…"));
        json_decref(valid);
    }
    arena_free(&page.arena);
}
END_TEST

START_TEST(an_axis_of_one_value_has_room_and_ignores_what_it_cannot_show)
{
    for (enum scale scale = SCALE_LINEAR; scale <= SCALE_LOG2; scale++) {
        struct axis axis = { "", NULL, scale };
        axis_include(&axis, NAN);
        axis_include(&axis, 1e300);
        axis_include(&axis, 8);
        axis_settle(&axis, 0, 100);
        ck_assert(axis_place(&axis, 8) >= 0 && axis_place(&axis, 8) < 100 && axis.high < 100);
    }
}
END_TEST

void add_tests(TCase *tests)
{
    tcase_add_test(tests, markup_escapes_strings_and_keeps_numbers_finite);
    tcase_add_test(tests, markdown_starts_nothing);
    tcase_add_test(tests, csv_holds_no_formula);
    tcase_add_test(tests, turned_boxes_overlap_only_where_they_lie);
    tcase_add_test(tests, a_long_label_keeps_both_ends_and_whole_characters);
    tcase_add_test(tests, an_axis_of_one_value_has_room_and_ignores_what_it_cannot_show);
}

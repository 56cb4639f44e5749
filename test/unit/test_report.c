#include <math.h>
#include <string.h>

#include "report/layout/terminal.h"
#include "report/page/escape.h"
#include "report/page/table.h"
#include "report/page/words.h"
#include "report/plot/axes.h"
#include "unit.h"

static void expect(escaper *escape, const char *in, const char *wanted)
{
    g_autoptr(GString) out = g_string_new(NULL);
    escape(out, in);
    ck_assert_str_eq(out->str, wanted);
}

START_TEST(markup_escapes_strings_and_keeps_numbers_finite)
{
    g_autoptr(GString) out = g_string_new(NULL);
    markup(out, "<a b=\"%s\">%f %f %f %f %d %zu%%", "<\"'&>", -0.25, 3.0, NAN, INFINITY, -1,
           (size_t)2);
    ck_assert_str_eq(out->str, "<a b=\"&lt;&quot;&#39;&amp;&gt;\">-0.3 3 0 10000000 -1 2%");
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

START_TEST(nothing_that_drives_a_terminal_or_reorders_text_is_printable)
{
    /* ESC, U+009B, U+202E with its end U+202C, U+200F, U+2028, and then a byte of Latin-1. */
    g_autofree char *text =
        printable("\033 \xc2\x9b \xe2\x80\xae\xe2\x80\xac \u200f \u2028 é\t\r\n\xe9", "?");
    ck_assert_str_eq(text, "? ? ?? ? ? é\t\n\uFFFD");
}
END_TEST

START_TEST(what_is_unknown_drops_out_of_words)
{
    struct page page = { 0 };
    ck_assert_str_eq(phrase(&page, "%s of %s", as_count(&page, 3), as_time(&page, NAN)), "");
    ck_assert_str_eq(join(&page, ", ", NULL, "a", "", as_ratio(&page, 110)), "a, 110×");
    ck_assert_str_eq(sentence(&page, "bound by it"), "Bound by it.");
    ck_assert_str_eq(sentence(&page, "fp32 is slow."), "fp32 is slow.");
    arena_free(&page.arena);
}
END_TEST

START_TEST(a_short_table_leaves_out_empty_columns_and_counts_its_tail)
{
    struct page page = page_open(&terminal_layout, NULL);
    struct table table = { &page, "Heading", .lead = 2 };
    for (int i = 1; i <= 5; i++) {
        table_row(&table, i == 1 ? ROW_STRONG : ROW_PLAIN);
        table_name(&table, "name", "é");
        table_figure(&table, "unknown", as_count(&page, NAN));
        table_figure(&table, "time", as_time(&page, i * 60e-6));
    }
    ck_assert(table_end(&table));
    g_autofree char *text = page_close(&page);
    ck_assert_str_eq(text, "  name     time\n"
                           "> é     60.0 us\n"
                           "  é      120 us\n"
                           "  And 3 more, which the CSV and JSON forms hold.\n");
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
    struct page page = { 0 };
    for (int width = 30; width < 120; width++) {
        const char *label = label_fit(&page, "aéé漢字漢字漢字漢字漢字éé7", width);
        ck_assert(g_utf8_validate(label, -1, NULL) && label_width(label) <= width);
        ck_assert(label[0] == 'a' && g_str_has_suffix(label, "7") && strstr(label, "…"));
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
    tcase_add_test(tests, nothing_that_drives_a_terminal_or_reorders_text_is_printable);
    tcase_add_test(tests, what_is_unknown_drops_out_of_words);
    tcase_add_test(tests, a_short_table_leaves_out_empty_columns_and_counts_its_tail);
    tcase_add_test(tests, turned_boxes_overlap_only_where_they_lie);
    tcase_add_test(tests, a_long_label_keeps_both_ends_and_whole_characters);
    tcase_add_test(tests, an_axis_of_one_value_has_room_and_ignores_what_it_cannot_show);
}

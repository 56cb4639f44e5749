/* Reading and replacing files, each test in a folder of its own. */
#include <ftw.h>
#include <glob.h>
#include <signal.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/resource.h>
#include <sys/stat.h>
#include <unistd.h>

#include "base/file.h"
#include "base/path.h"
#include "base/text.h"
#include "unit.h"

static char folder[] = "/tmp/clroof-test-XXXXXX";
static clroof_error error;

static void enter(void)
{
    ck_assert(mkdtemp(folder) && chdir(folder) == 0);
}

static int remove_entry(const char *path, const struct stat *facts, int kind, struct FTW *place)
{
    (void)facts, (void)kind, (void)place;
    return remove(path);
}

static void leave(void)
{
    nftw(folder, remove_entry, 8, FTW_DEPTH | FTW_PHYS);
}

static void expect_string(char *made, const char *expected)
{
    ck_assert_pstr_eq(made, expected);
    free(made);
}

START_TEST(reading_stops_at_the_limit)
{
    ck_assert(file_replace("a", "12345", 5, &error));
    expect_string(file_read("a", 5, NULL, &error), "12345");
    expect_string(file_read("a", 4, NULL, &error), NULL);
    expect_string(file_read("/dev/zero", 1 << 20, NULL, &error), NULL);
    ck_assert_ptr_nonnull(strstr(error.message, "limit of 1 MiB"));
    expect_string(file_read(".", 100, NULL, &error), NULL);
    ck_assert_ptr_nonnull(strstr(error.message, "Is a directory"));
}
END_TEST

START_TEST(files_are_read_whole_at_any_length)
{
    static const size_t lengths[] = { 0, 4095, 4096, 4097, 100000 };
    for (size_t i = 0, size; i < COUNT(lengths); i++) {
        g_autofree char *text = g_strnfill(lengths[i], 'x');
        ck_assert(file_replace("a", text, lengths[i], &error));
        g_autofree char *read = file_read("a", lengths[i], &size, &error);
        ck_assert(text_equal(read, text) && size == lengths[i]);
    }
}
END_TEST

START_TEST(replacing_keeps_a_link_and_the_mode)
{
    ck_assert(file_replace("a", "old", 3, &error));
    ck_assert(chmod("a", 0660) == 0 && symlink("a", "link") == 0);
    ck_assert(file_replace("link", "new", 3, &error));
    expect_string(file_read("a", 9, NULL, &error), "new");
    struct stat facts;
    ck_assert(stat("a", &facts) == 0);
    ck_assert_uint_eq(facts.st_mode & 0777, 0660);
}
END_TEST

START_TEST(a_write_that_fails_leaves_the_old_file_and_no_draft)
{
    static const char large[1 << 17];
    ck_assert(file_replace("a", "old", 3, &error));
    signal(SIGXFSZ, SIG_IGN);
    setrlimit(RLIMIT_FSIZE, &(struct rlimit){ sizeof large / 2, sizeof large / 2 });
    ck_assert(!file_replace("a", large, sizeof large, &error));
    expect_string(file_read("a", 9, NULL, &error), "old");
    glob_t files;
    ck_assert_int_eq(glob("*", 0, NULL, &files), 0);
    ck_assert_uint_eq(files.gl_pathc, 1);
    globfree(&files);
}
END_TEST

START_TEST(a_name_of_the_greatest_length_can_be_replaced)
{
    char name[256] = "";
    memset(name, 'n', sizeof name - 1);
    ck_assert_msg(file_replace(name, "x", 1, &error), "%s", error.message);
}
END_TEST

START_TEST(folders_are_created_with_their_parents)
{
    setenv("CLROOF_CACHE", "a/b c/d", 1);
    expect_string(path_of_cache(&error), "a/b c/d");
    ck_assert(file_replace("a/b c/d/file", "", 0, &error));
    ck_assert(!folder_create("a/b c/d/file", &error));
}
END_TEST

START_TEST(an_absolute_name_wins_over_its_folder)
{
    expect_string(path_join(".", "a.cl"), "a.cl");
    expect_string(path_join("x/", "a.cl"), "x/a.cl");
    expect_string(path_join("x", "/a.cl"), "/a.cl");
}
END_TEST

START_TEST(helpers_are_found_after_a_change_of_folder)
{
    char *helper = path_of_helper("clroof-device", &error);
    ck_assert_msg(helper && access(helper, X_OK) == 0, "%s", error.message);
    free(helper);
}
END_TEST

void add_tests(TCase *tests)
{
    tcase_add_checked_fixture(tests, enter, leave);
    tcase_add_test(tests, reading_stops_at_the_limit);
    tcase_add_test(tests, files_are_read_whole_at_any_length);
    tcase_add_test(tests, replacing_keeps_a_link_and_the_mode);
    tcase_add_test(tests, a_write_that_fails_leaves_the_old_file_and_no_draft);
    tcase_add_test(tests, a_name_of_the_greatest_length_can_be_replaced);
    tcase_add_test(tests, folders_are_created_with_their_parents);
    tcase_add_test(tests, an_absolute_name_wins_over_its_folder);
    tcase_add_test(tests, helpers_are_found_after_a_change_of_folder);
}

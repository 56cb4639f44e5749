/* The host's room for a launch, read from a made-up /proc and /sys. */
#include <ftw.h>
#include <glib.h>
#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/resource.h>

#include "base/file.h"
#include "base/headroom.h"
#include "base/path.h"
#include "unit.h"

static void create(const char *root, const char *name, const char *text)
{
    clroof_error error;
    char *path = path_join(root, name), *folder = g_path_get_dirname(path);
    ck_assert(folder_create(folder, &error) && file_replace(path, text, strlen(text), &error));
    free(folder);
    free(path);
}

static int discard(const char *path, const struct stat *status, int kind, struct FTW *place)
{
    (void)status, (void)kind, (void)place;
    return remove(path);
}

START_TEST(the_tightest_limit_wins)
{
    char root[] = "/tmp/clroof-test-XXXXXX";
    ck_assert_ptr_nonnull(mkdtemp(root));
    ck_assert(isinf(host_headroom(root)));
    create(root, "proc/meminfo", "MemTotal: 900 kB\nMemAvailable:  100 kB\n");
    create(root, "proc/self/cgroup", "4:memory:/elsewhere\n0::/job/step\n");
    create(root, "sys/fs/cgroup/job/step/memory.max", "max\n");
    ck_assert_double_eq(host_headroom(root), 102400);

    create(root, "sys/fs/cgroup/job/memory.max", "9000\n");
    create(root, "sys/fs/cgroup/job/memory.current", "5000\n");
    create(root, "sys/fs/cgroup/job/memory.stat", "anon 2000\nfile 3000\n");
    ck_assert_double_eq(host_headroom(root), 7000);

    create(root, "sys/fs/cgroup/memory/memory.limit_in_bytes", "600\n");
    ck_assert_double_eq(host_headroom(root), 600);
    nftw(root, discard, 8, FTW_DEPTH | FTW_PHYS);
}
END_TEST

START_TEST(a_small_limit_on_each_process_is_named)
{
    struct rlimit before;
    getrlimit(RLIMIT_AS, &before);
    setrlimit(RLIMIT_AS, &(struct rlimit){ 1 << 30, before.rlim_max });
    const char *advice = memory_limit_advice();
    setrlimit(RLIMIT_AS, &before);
    ck_assert_ptr_nonnull(strstr(advice, "ulimit -v"));
}
END_TEST

void add_tests(TCase *tests)
{
    tcase_add_test(tests, a_small_limit_on_each_process_is_named);
    tcase_add_test(tests, the_tightest_limit_wins);
}

/* Which files a launch reads. */
#include "base/text.h"
#include "clroof/report.h"
#include "launch/program.h"

/* Paths have been made usable from the current folder, under whichever key they stand. */
static bool names(const json_t *value, const char *path)
{
    JSON_EACH_PAIR (key, member, value)
        if (!text_equal(key, "values") && !text_equal(key, "params") && names(member, path))
            return true;
    JSON_EACH_ITEM (i, item, value)
        if (names(item, path))
            return true;
    return json_is_string(value) && clroof_same_file(json_string_value(value), path);
}

static bool includes(const clroof_launch *launch, const char *path)
{
    struct program program;
    /* One that fails has still listed the files that it came to. */
    program_load(&program, launch, &(clroof_error){ 0 });
    bool found = false;
    for (size_t i = 0; !found && i < program.file_count; i++)
        found = clroof_same_file(program.files[i].path, path);
    program_free(&program);
    return found;
}

static bool reads_itself(const clroof_launch *launch, const char *path)
{
    return (launch->path && clroof_same_file(launch->path, path)) ||
           names(launch->contents, path) || includes(launch, path);
}

bool clroof_launch_reads(const clroof_launch *launch, const char *path)
{
    if (!g_file_test(path, G_FILE_TEST_IS_REGULAR))
        return false;
    g_autoptr(clroof_launch) reference =
        clroof_launch_open(get_string(launch->contents, "sweep.reference"), &(clroof_error){ 0 });
    return reads_itself(launch, path) || (reference && reads_itself(reference, path));
}

#include "base/file.h"

#include <errno.h>
#include <fcntl.h>
#include <ftw.h>
#include <glib.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

/* Stops once it is past `limit`, where g_file_get_contents() would read /dev/zero for ever.
 * Returns 0 or an errno. */
static int read_all(int descriptor, size_t limit, char **data, size_t *length)
{
    size_t room = 0;
    for (ssize_t got = 1; got > 0 && *length <= limit; *length += (size_t)got) {
        if (*length == room) {
            room = MIN(2 * room + 4096, limit + 1);
            char *grown = g_try_realloc(*data, room);
            if (!grown)
                return ENOMEM;
            *data = grown;
        }
        got = TEMP_FAILURE_RETRY(read(descriptor, *data + *length, room - *length));
        if (got < 0)
            return errno;
        if (got == 0)
            (*data)[*length] = '\0';
    }
    return 0;
}

char *file_read(const char *path, size_t limit, size_t *size, clroof_error *error)
{
    g_autofree char *data = NULL;
    size_t length = 0;
    int descriptor = open(path, O_RDONLY | O_CLOEXEC);
    int cause = descriptor < 0 ? errno : read_all(descriptor, limit, &data, &length);
    if (descriptor >= 0)
        close(descriptor);
    if (size)
        *size = length;
    if (cause)
        error_set(error, cause == ENOMEM ? CLROOF_SYSTEM : CLROOF_INPUT, "cannot read %s: %s", path,
                  strerror(cause));
    else if (length > limit)
        error_set(error, CLROOF_INPUT, "%s is larger than the limit of %.4g MiB for such a file",
                  path, (double)limit / (1 << 20));
    else
        return g_steal_pointer(&data);
    return NULL;
}

bool file_write_all(int descriptor, const void *data, size_t size)
{
    for (size_t done = 0; done < size;) {
        ssize_t put = TEMP_FAILURE_RETRY(write(descriptor, (const char *)data + done, size - done));
        if (put < 0)
            return false;
        done += (size_t)put;
    }
    return true;
}

/* Closes the descriptor, and returns 0 or an errno. */
static int write_and_close(int descriptor, const void *data, size_t size, bool sync)
{
    if (descriptor < 0)
        return errno;
    bool written = file_write_all(descriptor, data, size) && (!sync || fsync(descriptor) == 0);
    int cause = written ? 0 : errno;
    return close(descriptor) != 0 && !cause ? errno : cause;
}

/* g_file_set_contents() lengthens the name for its draft, which fails for the longest names. */
static int replace_by_rename(const char *path, const struct stat *old, const void *data,
                             size_t size)
{
    g_autofree char *folder = g_path_get_dirname(path);
    g_autofree char *draft = g_build_filename(folder, ".clroof-XXXXXX.part", NULL);
    int descriptor = g_mkstemp_full(draft, O_WRONLY | O_CLOEXEC, old ? 0600 : 0666);
    if (descriptor >= 0 && old)
        fchmod(descriptor, old->st_mode & 0777);
    int cause = write_and_close(descriptor, data, size, true);
    if (!cause && rename(draft, path) != 0)
        cause = errno;
    if (cause)
        unlink(draft);
    return cause;
}

bool file_replace(const char *path, const void *data, size_t size, clroof_error *error)
{
    /* A link is followed, and a pipe or device is written to, so that neither is replaced. */
    g_autofree char *target = realpath(path, NULL);
    struct stat old;
    bool exists = stat(path, &old) == 0;
    int cause = exists && !S_ISREG(old.st_mode)
                    ? write_and_close(open(path, O_WRONLY | O_CLOEXEC), data, size, false)
                    : replace_by_rename(target ? target : path, exists ? &old : NULL, data, size);
    return !cause || fail(error, CLROOF_INPUT, "cannot write %s: %s", path, strerror(cause));
}

int file_scratch(clroof_error *error)
{
    g_autofree char *path = g_build_filename(g_get_tmp_dir(), "clroof-XXXXXX", NULL);
    int descriptor = g_mkstemp_full(path, O_RDWR | O_CLOEXEC, 0600);
    if (descriptor < 0)
        error_set(error, CLROOF_SYSTEM, "cannot create a scratch file in %s: %s; set TMPDIR",
                  g_get_tmp_dir(), strerror(errno));
    else
        unlink(path);
    return descriptor;
}

static int remove_entry(const char *path, const struct stat *facts, int type, struct FTW *place)
{
    (void)facts, (void)type, (void)place;
    remove(path);
    return 0;
}

void folder_remove(const char *path)
{
    nftw(path, remove_entry, 8, FTW_DEPTH | FTW_PHYS);
}

bool folder_create(const char *path, clroof_error *error)
{
    return g_mkdir_with_parents(path, 0777) == 0 ||
           fail(error, CLROOF_INPUT, "cannot create %s: %s", path, strerror(errno));
}

bool path_writable(const char *path, bool is_folder, clroof_error *error)
{
    struct stat facts;
    bool exists = stat(path, &facts) == 0;
    if (!*path)
        return fail(error, CLROOF_INPUT, "a path to write to is empty");
    if (exists && S_ISDIR(facts.st_mode) != is_folder)
        return fail(error, CLROOF_INPUT, "%s is %s folder", path, is_folder ? "not a" : "a");
    if (is_folder && !exists)
        return folder_create(path, error);
    /* A regular file is replaced by one that is written beside it. */
    g_autofree char *target = realpath(path, NULL);
    g_autofree char *parent = g_path_get_dirname(target ? target : path);
    g_autofree char *folder = g_strconcat(parent, "/", NULL);
    bool in_place = exists && !S_ISREG(facts.st_mode);
    return ((!exists || access(path, W_OK) == 0) && (in_place || access(folder, W_OK) == 0)) ||
           fail(error, CLROOF_INPUT, "cannot write %s: %s", path, strerror(errno));
}

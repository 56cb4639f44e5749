#include "base/file.h"

#include <dlfcn.h>
#include <errno.h>
#include <fcntl.h>
#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

#include "base/clock.h"
#include "base/text.h"
#include "config.h"

char *file_read(const char *path, size_t limit, size_t *size, clroof_error *error)
{
    struct text text = { 0 };
    char chunk[1 << 14];
    int descriptor = open(path, O_RDONLY | O_CLOEXEC);
    ssize_t got = descriptor < 0 ? -1 : 1;
    while (got > 0 && text.length <= limit && !text.failed) {
        got = TEMP_FAILURE_RETRY(read(descriptor, chunk, sizeof chunk));
        if (got > 0)
            text_add_bytes(&text, chunk, (size_t)got);
    }
    int cause = errno;
    if (descriptor >= 0)
        close(descriptor);
    size_t length = text.length;
    char *data = text_take(&text);
    if (size)
        *size = length;
    if (got < 0)
        error_set(error, CLROOF_INPUT, "cannot read %s: %s", path, strerror(cause));
    else if (length > limit)
        error_set(error, CLROOF_INPUT, "%s is larger than the limit of %.3g MiB for such a file",
                  path, (double)limit / (1 << 20));
    else if (!data)
        fail_memory(error);
    else
        return data;
    free(data);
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

static int replace_by_rename(const char *path, const struct stat *old, const void *data,
                             size_t size)
{
    /* Machines that share a folder may have equal thread numbers, but hardly equal clocks too. */
    char *draft = string_printf("%.*s.clroof-%ld-%.0f.part", (int)(path_name(path) - path), path,
                                (long)gettid(), clock_now() * 1e9);
    if (!draft)
        return ENOMEM;
    int descriptor = open(draft, O_WRONLY | O_CREAT | O_EXCL | O_CLOEXEC, old ? 0600 : 0666);
    if (descriptor >= 0 && old)
        fchmod(descriptor, old->st_mode & 0777);
    int cause = write_and_close(descriptor, data, size, true);
    if (!cause && rename(draft, path) != 0)
        cause = errno;
    if (cause)
        unlink(draft);
    free(draft);
    return cause;
}

bool file_replace(const char *path, const void *data, size_t size, clroof_error *error)
{
    /* A link is followed, and a pipe or device is written to, so that neither is replaced. */
    char *target = realpath(path, NULL);
    struct stat old;
    bool exists = stat(path, &old) == 0;
    int cause = exists && !S_ISREG(old.st_mode)
                    ? write_and_close(open(path, O_WRONLY | O_CLOEXEC), data, size, false)
                    : replace_by_rename(target ? target : path, exists ? &old : NULL, data, size);
    free(target);
    return !cause || fail(error, CLROOF_INPUT, "cannot write %s: %s", path, strerror(cause));
}

static const char *environment(const char *name)
{
    const char *value = getenv(name);
    return value && *value ? value : NULL;
}

int file_scratch(clroof_error *error)
{
    const char *folder = environment("TMPDIR");
    if (!folder)
        folder = "/tmp";
    char *path = path_join(folder, "clroof-XXXXXX");
    int descriptor = path ? mkostemp(path, O_CLOEXEC) : -1;
    if (descriptor < 0)
        error_set(error, CLROOF_SYSTEM, "cannot create a scratch file in %s: %s; set TMPDIR",
                  folder, strerror(errno));
    else
        unlink(path);
    free(path);
    return descriptor;
}

bool folder_create(const char *path, clroof_error *error)
{
    char *part = string_printf("%s/", path);
    if (!part)
        return fail_memory(error);
    int cause = 0;
    for (char *slash = strchr(part + 1, '/'); slash && !cause; slash = strchr(slash + 1, '/')) {
        *slash = '\0';
        if (mkdir(part, 0777) != 0 && errno != EEXIST)
            cause = errno;
        *slash = '/';
    }
    if (!cause && access(part, F_OK) != 0)
        cause = errno;
    free(part);
    return !cause || fail(error, CLROOF_INPUT, "cannot create %s: %s", path, strerror(cause));
}

char *path_join(const char *folder, const char *name)
{
    if (name[0] == '/' || same(folder, "."))
        return strdup(name);
    return string_printf("%s%s%s", folder, ends_with(folder, "/") ? "" : "/", name);
}

char *path_folder(const char *path)
{
    const char *slash = strrchr(path, '/');
    return slash ? strndup(path, slash == path ? 1 : (size_t)(slash - path)) : strdup(".");
}

const char *path_name(const char *path)
{
    const char *slash = strrchr(path, '/');
    return slash ? slash + 1 : path;
}

/* The file from which `address` is mapped. The loader's name for it may be relative to a folder
 * that the process has since left, so the kernel is asked first. */
static char *path_of_mapping(const void *address)
{
    FILE *maps = fopen("/proc/self/maps", "re");
    char *line = NULL, *path = NULL;
    for (size_t size = 0; maps && !path && getline(&line, &size, maps) > 0;) {
        char *rest;
        uintptr_t start = strtoull(line, &rest, 16), end = strtoull(rest + 1, &rest, 16);
        rest = strchr(rest, '/');
        if (rest && start <= (uintptr_t)address && (uintptr_t)address < end)
            path = strndup(rest, strcspn(rest, "\n"));
    }
    free(line);
    if (maps)
        fclose(maps);
    Dl_info self;
    return path || !dladdr(address, &self) ? path : realpath(self.dli_fname, NULL);
}

char *path_of_helper(const char *name, clroof_error *error)
{
    /* Beside the library in a build folder, and at a fixed relative place once installed. */
    static const char *const places[] = { ".", HELPERS_FROM_LIBRARY };
    char *library = path_of_mapping(places);
    char *folder = library ? path_folder(library) : NULL;
    char *found = NULL;
    for (size_t i = 0; folder && !found && i < COUNT(places); i++) {
        char *path = string_printf("%s/%s/%s", folder, places[i], name);
        found = path ? realpath(path, NULL) : NULL;
        free(path);
    }
    if (!found)
        error_set(error, CLROOF_SYSTEM, "cannot find %s near %s; install clroof again", name,
                  library ? library : "libclroof");
    free(folder);
    free(library);
    return found;
}

char *path_of_cache(clroof_error *error)
{
    const char *own = environment("CLROOF_CACHE"), *shared = environment("XDG_CACHE_HOME");
    const char *home = environment("HOME");
    char *path = own      ? strdup(own)
                 : shared ? path_join(shared, "clroof")
                 : home   ? path_join(home, ".cache/clroof")
                          : NULL;
    if (!path)
        error_set(error, CLROOF_SYSTEM, "no folder for the cache; set CLROOF_CACHE");
    else if (folder_create(path, error))
        return path;
    free(path);
    return NULL;
}

#include "base/path.h"

#include <dlfcn.h>
#include <stdint.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>

#include "base/file.h"
#include "base/text.h"
#include "clroof/report.h"
#include "config.h"

char *path_join(const char *folder, const char *name)
{
    return g_path_is_absolute(name) || text_equal(folder, ".")
               ? g_strdup(name)
               : g_build_filename(folder, name, NULL);
}

bool path_exists_in(const char *folder, const char *name)
{
    g_autofree char *path = path_join(folder, name);
    return g_file_test(path, G_FILE_TEST_EXISTS);
}

const char *path_within(const char *folder, const char *path)
{
    size_t length = text_equal(folder, "/") ? 0 : strlen(folder);
    if (strncmp(folder, path, length) != 0 || (path[length] && path[length] != '/'))
        return NULL;
    return path + length + (path[length] == '/');
}

char *folder_holding(const char *folder, const char *path)
{
    g_autofree char *parent = g_path_get_dirname(folder);
    return path_within(folder, path) ? g_strdup(folder) : folder_holding(parent, path);
}

/* Links in the folder's path are followed. NULL if there is no such folder. */
static char *place_of(const char *path)
{
    g_autofree char *folder = g_path_get_dirname(path), *name = g_path_get_basename(path);
    g_autofree char *real = realpath(folder, NULL);
    return real ? g_build_filename(real, name, NULL) : NULL;
}

bool clroof_same_file(const char *other, const char *path)
{
    struct stat a, b;
    if (stat(path, &b) == 0)
        return S_ISREG(b.st_mode) && stat(other, &a) == 0 && a.st_dev == b.st_dev &&
               a.st_ino == b.st_ino;
    g_autofree char *first = place_of(other), *second = place_of(path);
    return text_equal(first, second);
}

/* The file from which `address` is mapped. The loader's name for it may be relative to a folder
 * that the process has since left, so the kernel is asked first. */
static char *path_of_mapping(const void *address)
{
    g_autofree char *maps = NULL;
    g_file_get_contents("/proc/self/maps", &maps, NULL, NULL);
    for (char *rest = maps, *line; (line = strsep(&rest, "\n")) && *line;) {
        uintptr_t start = strtoull(line, &line, 16), end = strtoull(line + 1, &line, 16);
        if (start <= (uintptr_t)address && (uintptr_t)address < end && strchr(line, '/'))
            return g_strdup(strchr(line, '/'));
    }
    Dl_info self;
    return dladdr(address, &self) ? realpath(self.dli_fname, NULL) : NULL;
}

char *path_of_helper(const char *name, clroof_error *error)
{
    /* Beside the library in a build folder, and at a fixed relative place once installed. */
    static const char *const places[] = { ".", HELPERS_FROM_LIBRARY };
    g_autofree char *library = path_of_mapping(places);
    for (size_t i = 0; library && i < COUNT(places); i++) {
        g_autofree char *folder = g_path_get_dirname(library);
        g_autofree char *path = g_build_filename(folder, places[i], name, NULL);
        char *found = realpath(path, NULL);
        if (found)
            return found;
    }
    error_set(error, CLROOF_SYSTEM, "cannot find %s near %s; install clroof again", name,
              library ? library : "libclroof");
    return NULL;
}

char *path_of_cache(clroof_error *error)
{
    const char *own = g_getenv("CLROOF_CACHE");
    g_autofree char *path =
        own && *own ? g_strdup(own) : g_build_filename(g_get_user_cache_dir(), "clroof", NULL);
    return folder_create(path, error) ? g_steal_pointer(&path) : NULL;
}

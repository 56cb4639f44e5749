#include "device/worker/trouble.h"

#include <dlfcn.h>
#include <errno.h>
#include <unistd.h>

#include "base/file.h"
#include "device/discover.h"

static void try_library(const char *name, const char *origin, string_list *causes,
                        struct arena *arena)
{
    void *library = *name ? dlopen(name, RTLD_LAZY) : NULL;
    if (library)
        dlclose(library);
    else if (*name)
        list_printf(arena, causes, "the driver in %s does not load: %s", origin, dlerror());
}

void trouble_loading(string_list *causes, struct arena *arena)
{
    g_auto(GStrv) named = g_strsplit(or_empty(g_getenv("OCL_ICD_FILENAMES")), ":", -1);
    for (char **name = named; *name; name++)
        try_library(*name, "OCL_ICD_FILENAMES", causes, arena);
    g_auto(GStrv) files = icd_files();
    for (char **file = files; *file; file++) {
        clroof_error error;
        g_autofree char *library = icd_library(*file, &error);
        if (library)
            try_library(library, *file, causes, arena);
        else
            list_printf(arena, causes, "%s", error.message);
    }
}

char *trouble_caching(const char *platform)
{
    if (!g_str_equal(platform, "Portable Computing Language"))
        return NULL;
    const char *given = g_getenv("POCL_CACHE_DIR");
    g_autofree char *folder =
        given ? g_strdup(given) : g_build_filename(g_get_user_cache_dir(), "pocl/kcache", NULL);
    g_autofree char *probe = g_build_filename(folder, "probe-XXXXXX", NULL);
    int file = g_mkdir_with_parents(folder, 0700) == 0 ? g_mkstemp(probe) : -1;
    int cause = file >= 0 && file_write_all(file, "", 1) ? 0 : errno;
    if (file >= 0) {
        close(file);
        unlink(probe);
    }
    return cause ? g_strdup_printf("PoCL cannot write its cache in %s: %s; set POCL_CACHE_DIR to a "
                                   "folder that can be written",
                                   folder, strerror(cause))
                 : NULL;
}

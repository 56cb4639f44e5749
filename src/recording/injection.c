#include "recording/injection.h"

#include <dlfcn.h>
#include <elf.h>
#include <glob.h>
#include <sys/auxv.h>
#include <unistd.h>

#include "base/path.h"
#include "capture/record.h"

/* The libraries that `program` links to, or NULL. The dynamic linker tells without running the
 * program. */
static char *list_libraries(const char *program)
{
    /* $ORIGIN in a program is the folder of the real file. */
    g_autofree char *real = program ? realpath(program, NULL) : NULL;
    char *list = NULL;
    Dl_info linker;
    if (!real || !dladdr((void *)getauxval(AT_BASE), &linker)) /* NOLINT(*-no-int-to-ptr) */
        return NULL;
    char *words[] = { (char *)linker.dli_fname, "--list", real, NULL };
    g_spawn_sync(NULL, words, NULL, G_SPAWN_STDERR_TO_DEV_NULL | G_SPAWN_CLOEXEC_PIPES, NULL, NULL,
                 &list, NULL, NULL, NULL);
    return list;
}

/* The path of the loader in such a list, or NULL. */
static char *linked_loader(const char *list)
{
    static const char lead[] = "\tlibOpenCL.so.1 => ";
    const char *path = list ? strstr(list, lead) : NULL;
    if (!path)
        return NULL;
    path += strlen(lead);
    const char *end = g_strstr_len(path, (gssize)strcspn(path, "\n"), " (0x");
    return end ? g_strndup(path, (size_t)(end - path)) : NULL;
}

struct loader_facts {
    bool takes_layers, takes_filenames;
    uint16_t machine; /* which has one place in the headers of all ELF files */
};

/* No query tells whether it takes layers, but one that reads the variable must hold its name. */
static struct loader_facts inspect_loader(const char *path)
{
    static const char name[] = "OPENCL_LAYERS", filenames[] = "OCL_ICD_FILENAMES";
    g_autofree char *bytes = NULL;
    size_t size;
    if (!g_file_get_contents(path, &bytes, &size, NULL) || !bytes || size < sizeof(Elf32_Ehdr))
        return (struct loader_facts){ 0 };
    return (struct loader_facts){ memmem(bytes, size, name, sizeof name) != NULL,
                                  memmem(bytes, size, filenames, sizeof filenames) != NULL,
                                  ((const Elf32_Ehdr *)bytes)->e_machine };
}

/* An installed loader with layers for that machine, or NULL. */
static char *other_loader(uint16_t machine)
{
    char *found = NULL;
    glob_t paths = { 0 };
    glob("{/usr/lib/*-linux-*,/usr/lib64,/usr/lib,/usr/local/lib}/libOpenCL.so.1", GLOB_BRACE, NULL,
         &paths);
    for (size_t i = 0; !found && i < paths.gl_pathc; i++) {
        struct loader_facts other = inspect_loader(paths.gl_pathv[i]);
        if (other.takes_layers && other.machine == machine)
            found = g_strdup(paths.gl_pathv[i]);
    }
    globfree(&paths);
    return found;
}

/* Puts `value` at the end of the colon-separated list that the variable holds. */
static void extend(struct injection *injection, const char *name, const char *value)
{
    const char *old = or_empty(g_environ_getenv(injection->environment, name));
    g_autofree char *list = g_strconcat(old, *old ? ":" : "", value, NULL);
    injection->environment = g_environ_setenv(injection->environment, name, list, true);
}

/* The lists have no quoting, so a library is named through a link if its path would split. */
static bool add_library(struct injection *injection, const char *variable, const char *name,
                        const char *folder, clroof_error *error)
{
    g_autofree char *path = path_of_helper(name, error);
    g_autofree char *link = g_build_filename(folder, name, NULL);
    if (!path)
        return false;
    bool splits = strpbrk(path, ": ") != NULL;
    if (splits && (strpbrk(link, ": ") || symlink(path, link) != 0))
        return fail(error, CLROOF_SYSTEM,
                    "cannot load %s into a program, as its path has a space or a colon; "
                    "set TMPDIR to a folder without either",
                    path);
    extend(injection, variable, splits ? link : path);
    return true;
}

/* `linked` if the program itself names the loader, and so calls it through the dynamic linker. */
static void get_round_loader(struct injection *injection, const char *loader, bool linked)
{
    struct loader_facts facts = inspect_loader(loader);
    if (facts.takes_layers)
        return;
    injection->loader = g_strdup(loader);
    /* AddressSanitizer otherwise refuses to start behind a preloaded library. */
    extend(injection, "ASAN_OPTIONS", "verify_asan_link_order=0");
    g_autofree char *substitute = linked ? NULL : other_loader(facts.machine);
    /* A substitute that ignores the variable would take the program's drivers away. */
    injection->named_drivers = facts.takes_filenames && *or_empty(g_getenv("OCL_ICD_FILENAMES")) &&
                               !(substitute && inspect_loader(substitute).takes_filenames);
    injection->method = substitute && !injection->named_drivers ? METHOD_LOADER : METHOD_PRELOAD;
    if (injection->method == METHOD_PRELOAD)
        return;
    extend(injection, "LD_PRELOAD", substitute);
    /* ocl-icd would sort the platforms, and so change which one the program gets. */
    injection->environment =
        g_environ_setenv(injection->environment, "OCL_ICD_PLATFORM_SORT", "none", false);
}

bool injection_plan(struct injection *injection, const char *program, const char *folder,
                    clroof_error *error)
{
    *injection = (struct injection){
        .method = METHOD_LAYER,
        .environment = g_environ_setenv(g_get_environ(), CAPTURE_VARIABLE, folder, true),
    };
    g_autofree char *libraries = list_libraries(program), *loader = linked_loader(libraries);
    injection->sycl_setting = strstr(or_empty(libraries), "\tlibsycl")      ? SELECT_IN_DPCPP
                              : strstr(or_empty(libraries), "\tlibacpp-rt") ? SELECT_IN_ADAPTIVECPP
                                                                            : NULL;
    bool linked = loader != NULL;
    if (!linked) {
        /* Whatever opens the loader later is likely to get the one that our own helper gets. */
        g_autofree char *helper = path_of_helper("clroof-device", error);
        g_autofree char *helpers = list_libraries(helper);
        loader = linked_loader(helpers);
    }
    if (loader)
        get_round_loader(injection, loader, linked);
    return injection->method == METHOD_PRELOAD
               ? add_library(injection, "LD_PRELOAD", "libclroof-preload.so", folder, error)
               : add_library(injection, "OPENCL_LAYERS", "libclroof-layer.so", folder, error);
}

void injection_free(struct injection *injection)
{
    g_free(injection->loader);
    g_strfreev(injection->environment);
}

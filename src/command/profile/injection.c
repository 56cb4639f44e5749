/* Choosing how the recorder gets into a program. A layer is best, but the program runs only once,
 * so a loader that would ignore it has to be found out beforehand. */
#include <dlfcn.h>
#include <errno.h>
#include <fcntl.h>
#include <glob.h>
#include <spawn.h>
#include <stdlib.h>
#include <sys/auxv.h>
#include <sys/wait.h>
#include <unistd.h>

#include "base/file.h"
#include "base/text.h"
#include "command/profile/run.h"

/* What the dynamic linker would load for `program`, which it does not run; or NULL. */
static char *list_libraries(const char *program)
{
    clroof_error ignored;
    Dl_info linker;
    void *base = (void *)getauxval(AT_BASE); /* NOLINT(performance-no-int-to-ptr) */
    int output = dladdr(base, &linker) ? file_scratch(&ignored) : -1;
    if (output < 0)
        return NULL;
    /* $ORIGIN in a program is the folder of the real file. */
    char *real = realpath(program, NULL);
    char *const words[] = { (char *)linker.dli_fname, "--list", real, NULL };
    posix_spawn_file_actions_t actions;
    posix_spawn_file_actions_init(&actions);
    posix_spawn_file_actions_adddup2(&actions, output, STDOUT_FILENO);
    posix_spawn_file_actions_addopen(&actions, STDERR_FILENO, "/dev/null", O_WRONLY, 0);
    pid_t child;
    if (real && posix_spawn(&child, words[0], &actions, NULL, words, environ) == 0)
        TEMP_FAILURE_RETRY(waitpid(child, NULL, 0));
    posix_spawn_file_actions_destroy(&actions);
    free(real);
    size_t size = (size_t)lseek(output, 0, SEEK_END);
    char *list = size < (1 << 20) ? calloc(1, size + 1) : NULL;
    if (list && pread(output, list, size, 0) < 0)
        *list = '\0';
    close(output);
    return list;
}

/* The path of the loader that `program` links to, or NULL. */
static char *linked_loader(const char *program)
{
    static const char lead[] = "\tlibOpenCL.so.1 => ";
    char *list = program ? list_libraries(program) : NULL;
    const char *path = list ? strstr(list, lead) : NULL;
    path = path ? path + strlen(lead) : NULL;
    const char *end = path ? memmem(path, strcspn(path, "\n"), " (0x", 4) : NULL;
    char *loader = end ? strndup(path, (size_t)(end - path)) : NULL;
    free(list);
    return loader;
}

/* No query tells, but a loader that reads the variable must hold its name. */
static bool takes_layers(const char *loader)
{
    static const char name[] = "OPENCL_LAYERS";
    clroof_error ignored;
    size_t size = 0;
    char *contents = file_read(loader, 64 << 20, &size, &ignored);
    bool found = contents && memmem(contents, size, name, sizeof name);
    free(contents);
    return found;
}

/* An installed loader with layers, of the same machine type as `refuser`; or NULL. */
static char *other_loader(const char *refuser)
{
    enum { MACHINE_OFFSET = 18, MACHINE_BYTES = 2 }; /* in an ELF header */
    clroof_error ignored;
    size_t size = 0, own_size = 0;
    char *own = file_read(refuser, 64 << 20, &own_size, &ignored), *found = NULL;
    glob_t paths = { 0 };
    glob("{/usr/lib/*-linux-*,/usr/lib64,/usr/lib,/usr/local/lib}/libOpenCL.so.1", GLOB_BRACE, NULL,
         &paths);
    for (size_t i = 0; own && own_size > 64 && !found && i < paths.gl_pathc; i++) {
        char *other = file_read(paths.gl_pathv[i], 64 << 20, &size, &ignored);
        if (other && size > 64 && takes_layers(paths.gl_pathv[i]) &&
            memcmp(own + MACHINE_OFFSET, other + MACHINE_OFFSET, MACHINE_BYTES) == 0)
            found = strdup(paths.gl_pathv[i]);
        free(other);
    }
    globfree(&paths);
    free(own);
    return found;
}

/* Puts `value` at the end of the colon-separated list that the variable holds now. */
static char *extended(const char *name, const char *value)
{
    const char *old = getenv(name);
    return string_printf("%s=%s%s%s", name, old ? old : "", old && *old ? ":" : "", value);
}

/* The lists have no quoting, so a library is named through a link if its path would split. */
static char *helper_for_list(const char *name, const char *folder, clroof_error *error)
{
    char *path = path_of_helper(name, error);
    if (!path || !strpbrk(path, ": "))
        return path;
    char *link = strpbrk(folder, ": ") ? NULL : path_join(folder, name);
    if (!link || symlink(path, link) != 0) {
        error_set(error, CLROOF_SYSTEM,
                  "cannot load %s into a program, as its path has a space or a colon; "
                  "set TMPDIR to a folder without either",
                  path);
        free(link);
        link = NULL;
    }
    free(path);
    return link;
}

static bool write_settings(struct injection *injection, const char *folder, const char *substitute,
                           clroof_error *error)
{
    bool preload = same(injection->method, "preload");
    char *library =
        helper_for_list(preload ? "libclroof-preload.so" : "libclroof-layer.so", folder, error);
    if (!library)
        return false;
    char **setting = injection->settings;
    *setting++ = string_printf("%s=%s", CAPTURE_VARIABLE, folder);
    *setting++ = extended(preload ? "LD_PRELOAD" : "OPENCL_LAYERS", library);
    /* AddressSanitizer otherwise refuses to start behind a preloaded library. */
    if (injection->loader)
        *setting++ = extended("ASAN_OPTIONS", "verify_asan_link_order=0");
    if (substitute)
        *setting++ = extended("LD_PRELOAD", substitute);
    /* ocl-icd would sort the platforms, and so change which one the program gets. */
    if (substitute && !getenv("OCL_ICD_PLATFORM_SORT"))
        *setting++ = strdup("OCL_ICD_PLATFORM_SORT=none");
    free(library);
    while (setting > injection->settings)
        if (!*--setting)
            return fail_memory(error);
    return true;
}

bool injection_plan(struct injection *injection, const char *program, const char *folder,
                    clroof_error *error)
{
    *injection = (struct injection){ .method = "layer" };
    char *loader = linked_loader(program), *substitute = NULL;
    bool linked = loader != NULL;
    if (!linked) {
        /* Whatever opens the loader later is likely to get the one that our own helper gets. */
        char *helper = path_of_helper("clroof-device", error);
        loader = linked_loader(helper);
        free(helper);
    }
    if (loader && !takes_layers(loader)) {
        injection->loader = loader;
        substitute = linked ? NULL : other_loader(loader);
        injection->method = substitute ? "loader" : "preload";
    } else {
        free(loader);
    }
    bool written = write_settings(injection, folder, substitute, error);
    free(substitute);
    return written;
}

void injection_free(struct injection *injection)
{
    free(injection->loader);
    for (size_t i = 0; i < COUNT(injection->settings); i++)
        free(injection->settings[i]);
}

/* Finding the real functions when the hooks are preloaded in front of a loader. */
#include <dlfcn.h>

#include "capture/layer.h"

static cl_icd_dispatch below;

static void resolve(void *library, const char *name, void *entry)
{
    /* A loader that came in with a plug-in, as under Python, is not in the global scope. */
    void *function = dlsym(RTLD_NEXT, name);
    if (!function && library)
        function = dlsym(library, name);
    memcpy(entry, &function, sizeof function);
}

static void resolve_all(void)
{
    void *library = dlopen("libOpenCL.so.1", RTLD_LAZY);
#define RESOLVE(name) resolve(library, #name, &below.name);
    HOOKS(RESOLVE)
    HELPERS(RESOLVE)
    layer_start();
}

/* Not a constructor: most processes that inherit LD_PRELOAD never use OpenCL. */
const cl_icd_dispatch *next(void)
{
    static pthread_once_t once = PTHREAD_ONCE_INIT;
    pthread_once(&once, resolve_all);
    return &below;
}

/* The names of C++ kernels. */
#include "base/demangle.h"
#include "fuzz.h"

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
    g_autofree char *symbol = g_strndup((const char *)data, size);
    g_free(demangle_kernel(symbol));
    return 0;
}

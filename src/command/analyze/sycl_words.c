#include "command/analyze/sycl_words.h"

#include "run/spirv.h"

/* A pattern, and what replaces it. */
static const char *const words[][2] = {
    { "`barrier\\([^)]*\\)`", "`sycl::group_barrier()`" },
    { "declare the pointers `restrict`", "mark the kernel `[[intel::kernel_args_restrict]]`" },
    { "get_global_id\\(0\\)", "the id's last dimension" },
    { "`native_`", "`sycl::native`" },
    { "`native_", "`sycl::native::" },
    { "-cl-fast-relaxed-math", "-ffast-math" },
    { "-cl-denorms-are-zero", "-ftz" },
    { "`vload(\\d+)` and `vstore\\d+`", "`sycl::vec<T, \\1>`" },
};

void reword_for_sycl(struct kernel_result *kernel, const struct run *run, struct arena *arena)
{
    for (size_t i = 0; is_sycl(run) && i < COUNT(words); i++) {
        g_autoptr(GRegex) pattern = g_regex_new(words[i][0], G_REGEX_RAW, 0, NULL);
        LIST_EACH (finding, &kernel->findings)
            if (finding->help)
                finding->help = arena_keep(
                    arena, g_regex_replace(pattern, finding->help, -1, 0, words[i][1], 0, NULL));
    }
}

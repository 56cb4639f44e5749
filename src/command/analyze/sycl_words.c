#include "command/analyze/sycl_words.h"

#include "base/text.h"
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

/* For parallel_for_work_group, DPC++ has every work-item copy the lambda to one place in local
 * memory, padding and all. */
static void drop_compilers_race(finding_list *findings)
{
    size_t kept = 0;
    LIST_EACH (finding, findings)
        if (!text_equal(finding->rule, "race") || !text_equal(finding->object, "__SYCLKernel"))
            findings->items[kept++] = *finding;
    findings->count = kept;
}

void reword_for_sycl(struct kernel_result *kernel, const struct run *run, struct arena *arena)
{
    if (!is_sycl(run))
        return;
    drop_compilers_race(&kernel->findings);
    for (size_t i = 0; i < COUNT(words); i++) {
        g_autoptr(GRegex) pattern = g_regex_new(words[i][0], G_REGEX_RAW, 0, NULL);
        LIST_EACH (finding, &kernel->findings)
            if (finding->help)
                finding->help = arena_keep(
                    arena, g_regex_replace(pattern, finding->help, -1, 0, words[i][1], 0, NULL));
    }
}

#include "target/compilers/compilation.h"

#include <string.h>

#include "base/file.h"
#include "base/text.h"
#include "launch/lines.h"
#include "target/compilers/amd.h"
#include "target/compilers/intel.h"
#include "target/compilers/nvidia.h"

/* That compilation_source() puts before the program's own. */
enum { HEAD_LINES = 1 };

const struct tool clang_tool = {
    "clang",
    "clang-19",
    "CLROOF_TARGET_CLANG",
    { "clang-19", "/usr/bin/clang-2?", "/usr/bin/clang-1[5-8]", "clang" },
};

char *compilation_source(const struct program *program)
{
    g_autofree char *text = lines_unmarked(program->text);
    return g_strdup_printf("#line %d \"" SOURCE_NAME "\"\n%s\n", HEAD_LINES + 1, text);
}

const char *compilation_path(struct compilation *compilation, const char *name)
{
    return arena_keep(&compilation->arena, g_build_filename(compilation->folder, name, NULL));
}

const char *compilation_write(struct compilation *compilation, const char *name, const char *text)
{
    const char *path = compilation_path(compilation, name);
    return file_replace(path, text, strlen(text), &compilation->problem) ? path : NULL;
}

const char *compilation_call(struct compilation *compilation, const char *const *command,
                             const char *const *settings)
{
    return tool_run(command, settings, compilation->cancel, &compilation->arena,
                    &compilation->problem);
}

const char *compilation_version(struct compilation *compilation, const char *name,
                                const char *program)
{
    struct arena *arena = &compilation->arena;
    clroof_error ignored;
    const char *said = tool_run((const char *[]){ program, "--version", NULL }, NULL,
                                compilation->cancel, arena, &ignored);
    const char *version = text_after(said, "(\\d+\\.\\d+\\.\\d+)", arena);
    return version ? arena_printf(arena, "%s %s", name, version) : name;
}

/* A launch file must not reach clang's other options, some of which run programs. */
static void add_user_options(GStrvBuilder *command, const char *const *words)
{
    static const char standard[] =
        "-cl-single-precision-constant -cl-fast-relaxed-math -cl-finite-math-only -cl-mad-enable "
        "-cl-unsafe-math-optimizations -cl-no-signed-zeros -cl-denorms-are-zero -cl-opt-disable "
        "-cl-fp32-correctly-rounded-divide-sqrt -cl-uniform-work-group-size";
    for (; *words; words++) {
        if (text_equal(*words, "-I") && words[1])
            g_strv_builder_add_many(command, "-I", *++words, NULL);
        else if (g_str_has_prefix(*words, "-D") || g_str_has_prefix(*words, "-U") ||
                 g_str_has_prefix(*words, "-cl-std=") || has_word(standard, *words))
            g_strv_builder_add(command, *words);
    }
}

const char *compilation_clang(struct compilation *compilation, const char *clang,
                              const char *const *words)
{
    g_autofree char *text = compilation_source(compilation->program);
    const char *source = compilation_write(compilation, "kernel.cl", text);
    if (!source)
        return NULL;
    g_autoptr(GStrvBuilder) builder = g_strv_builder_new();
    g_strv_builder_add_many(builder, clang, "-x", "cl", source, "-O3", "-S", "-o", "-", "-w",
                            "-fno-crash-diagnostics", NULL);
    g_strv_builder_addv(builder, (const char **)words);
    add_user_options(builder, compilation->program->option_words);
    g_auto(GStrv) command = g_strv_builder_end(builder);
    return compilation_call(compilation, (const char *const *)command, NULL);
}

static void locate_code(struct compilation *compilation)
{
    line_places places = lines_locate(compilation->program->text, &compilation->arena);
    LIST_EACH (op, &compilation->code.ops) {
        int column = op->place.column;
        op->place = line_place(&places, (unsigned long)(op->place.line - HEAD_LINES));
        op->place.column = op->place.line ? column : 0;
    }
}

void compilation_run(struct compilation *compilation)
{
    static void (*const compilers[])(struct compilation *) = {
        [COMPILER_AMDGPU] = amd_compile,
        [COMPILER_OCLOC] = intel_compile,
        [COMPILER_PTXAS] = nvidia_compile,
    };
    compilation->resources = BLANK(resources);
    if (!compilers[compilation->target->compiler] || !compilation->target->compiler_arch)
        return;
    g_autoptr(GError) cause = NULL;
    compilation->folder = arena_keep(&compilation->arena, g_dir_make_tmp("clroof-XXXXXX", &cause));
    if (!compilation->folder) {
        error_set(&compilation->problem, CLROOF_SYSTEM, "%s", cause->message);
        return;
    }
    compilers[compilation->target->compiler](compilation);
    folder_remove(compilation->folder);
    locate_code(compilation);
}

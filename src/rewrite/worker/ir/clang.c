#include "rewrite/worker/ir/clang.h"

#include <llvm-c/BitReader.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>
#include <sys/wait.h>
#include <unistd.h>

#include "base/embedded.h"
#include "base/file.h"
#include "config.h"
#include "rewrite/worker/ir/heading.h"

#define QUOTE(number) #number
#define CLANG_OF(version) "clang-" QUOTE(version)

/* Tried in turn. Vendors' built-ins need the full header, which is slow to read, and some drivers
 * take a later OpenCL C by default, or more of it than they list. */
static const struct attempt {
    bool full_header;
    const char *standard;
    bool overrides; /* the user's standard */
} attempts[] = {
    { false, "-cl-std=CL1.2" },
    { true, "-cl-std=CL1.2" },
    { false, "-cl-std=CL3.0" },
    { true, "-cl-std=CL2.0", true },
};

/* The extensions that the device lists, and any that its compiler proved to have besides. */
static char *offered_by(const json_t *request)
{
    GString *offered = g_string_new(get_string(request, "device.extensions"));
    g_string_append_printf(offered, " %s", get_string(request, "device.features"));
    JSON_EACH_PAIR (name, value, json_at(request, "macros"))
        if (g_str_has_prefix(name, "cl_") && json_is_string(value))
            g_string_append_printf(offered, " %s", name);
    return g_string_free(offered, FALSE);
}

static void add_extensions(GStrvBuilder *command, const json_t *request)
{
    const json_t *device = json_at(request, "device");
    g_autofree char *offered = offered_by(request);
    g_auto(GStrv) names = g_strsplit(offered, " ", 0);
    g_autoptr(GString) list = g_string_new("-cl-ext=-all");
    for (char **name = names; *name; name++) {
        if (**name)
            g_string_append_printf(list, ",+%s", *name);
        /* Most extensions are only a macro to clang, on which their built-ins depend. */
        if (g_str_has_prefix(*name, "cl_"))
            g_strv_builder_add_many(command, "-D", *name, NULL);
    }
    /* clang wants an extension and its feature together, and older devices list only one. */
    if (get_flag(device, "fp64"))
        g_string_append(list, ",+__opencl_c_fp64");
    if (get_flag(device, "images"))
        g_string_append(list, ",+__opencl_c_images");
    if (has_word(offered, "cl_khr_3d_image_writes"))
        g_string_append(list, ",+__opencl_c_3d_image_writes");
    g_strv_builder_add_many(command, "-Xclang", list->str, NULL);
}

/* Options that change the meaning of the source. Vendors' own are left out. */
static void add_user_options(GStrvBuilder *command, const json_t *options)
{
    static const char meaningful[] =
        "-cl-single-precision-constant -cl-fast-relaxed-math -cl-finite-math-only -cl-mad-enable "
        "-cl-unsafe-math-optimizations -cl-no-signed-zeros";
    bool value_follows = false;
    for (size_t i = 0; i < json_array_size(options); i++) {
        const char *word = get_string(json_array_get(options, i), "");
        bool named = word[0] == '-' && word[1] && strchr("DUI", word[1]);
        if (value_follows || named || g_str_has_prefix(word, "-cl-std=") ||
            has_word(meaningful, word))
            g_strv_builder_add(command, word);
        value_follows = !value_follows && named && !word[2];
    }
}

static GStrv command_for(const json_t *request, const struct attempt *attempt)
{
    const char *chosen = getenv("CLROOF_CLANG");
    g_autoptr(GStrvBuilder) command = g_strv_builder_new();
    g_strv_builder_add(command, chosen                          ? chosen
                                : access(CLANG_PATH, X_OK) == 0 ? CLANG_PATH
                                                                : CLANG_OF(LLVM_VERSION_MAJOR));
    g_strv_builder_add_many(command, "-x", "cl", "-O2", "-Xclang", "-disable-llvm-passes", "-g",
                            "-cl-kernel-arg-info", "-emit-llvm", "-c", "-fno-discard-value-names",
                            "-fdebug-compilation-dir=.", "-Wno-everything", "-ferror-limit=1",
                            "-fno-caret-diagnostics", "-target", NULL);
    g_strv_builder_add(command,
                       get_integer(request, "device.address_bits") == 32 ? "spir" : "spir64");
    g_strv_builder_add(command, attempt->standard);
    if (attempt->full_header)
        g_strv_builder_add_many(command, "-cl-no-stdinc", "-Xclang", "-finclude-default-header",
                                NULL);
    add_extensions(command, request);
    add_user_options(command, json_at(request, "options"));
    if (attempt->overrides)
        g_strv_builder_add(command, attempt->standard);
    return g_strv_builder_end(command);
}

bool has_group_copies(const json_t *request)
{
    return strstr(get_string(request, "source"), "async_work_group");
}

static char *text_for(const json_t *request)
{
    GString *text = g_string_new(NULL);
    const char *source = get_string(request, "source"), *name;
    const json_t *value;
    if (has_group_copies(request) && !get_flag(request, "literal"))
        g_string_append(text, embedded_text("variants/prelude.cl"));
    g_string_append(text, heading_prelude(source));
    json_object_foreach (json_at(request, "macros"), name, value) {
        g_string_append_printf(text, "#undef %s\n", name);
        if (json_is_string(value))
            g_string_append_printf(text, "#define %s %s\n", name, json_string_value(value));
    }
    return g_string_free(g_string_append(text, source), FALSE);
}

/* `files` become its standard input, output and error. */
static bool run(GStrv words, const int files[3], clroof_error *error)
{
    g_autoptr(GStrvBuilder) builder = g_strv_builder_new();
    g_strv_builder_addv(builder, (const char **)words);
    g_strv_builder_add_many(builder, "-o", "-", "-", NULL);
    g_auto(GStrv) command = g_strv_builder_end(builder);
    g_autoptr(GError) cause = NULL;
    GPid pid;
    int status = 0;
    lseek(files[0], 0, SEEK_SET);
    if (!g_spawn_async_with_fds(NULL, command, NULL,
                                G_SPAWN_SEARCH_PATH | G_SPAWN_DO_NOT_REAP_CHILD, NULL, NULL, &pid,
                                files[0], files[1], files[2], &cause))
        return fail(error, CLROOF_SYSTEM, "cannot run %s: %s; install it or set CLROOF_CLANG",
                    command[0], cause->message);
    if (waitpid(pid, &status, 0) == pid && status == 0)
        return true;
    char log[500] = "";
    if (pread(files[2], log, sizeof log - 1, 0) > 0)
        log[strcspn(log, "\n")] = '\0';
    return fail(error, CLROOF_UNSUPPORTED, "clang does not take it: %s", log);
}

static LLVMModuleRef read_module(LLVMContextRef context, int file, clroof_error *error)
{
    LLVMModuleRef module = NULL;
    size_t size = (size_t)lseek(file, 0, SEEK_END);
    void *bytes = mmap(NULL, size, PROT_READ, MAP_PRIVATE, file, 0);
    if (bytes != MAP_FAILED) {
        LLVMMemoryBufferRef buffer = LLVMCreateMemoryBufferWithMemoryRange(bytes, size, "", false);
        LLVMParseBitcodeInContext2(context, buffer, &module);
        LLVMDisposeMemoryBuffer(buffer);
        munmap(bytes, size);
    }
    if (!module)
        error_set(error, CLROOF_SYSTEM, "LLVM %d cannot read clang's output", LLVM_VERSION_MAJOR);
    return module;
}

static LLVMModuleRef try_compile(LLVMContextRef context, const json_t *request,
                                 const struct attempt *attempt, json_t *invocation,
                                 clroof_error *error)
{
    int files[3];
    for (int i = 0; i < 3; i++)
        files[i] = memfd_create("clang", MFD_CLOEXEC);
    g_auto(GStrv) command = command_for(request, attempt);
    g_autofree char *text = text_for(request);
    json_put(invocation, "text", json_text(text));
    json_object_del(invocation, "command");
    for (char **word = command; *word; word++)
        json_array_append_new(put_list(invocation, "command"), json_text(*word));
    bool built = file_write_all(files[0], text, strlen(text)) ? run(command, files, error)
                                                              : fail_memory(error);
    LLVMModuleRef module = built ? read_module(context, files[1], error) : NULL;
    for (int i = 0; i < 3; i++)
        close(files[i]);
    return module;
}

LLVMModuleRef compile(LLVMContextRef context, const json_t *request, json_t *invocation,
                      clroof_error *error)
{
    LLVMModuleRef module = try_compile(context, request, &attempts[0], invocation, error);
    clroof_error later;
    for (size_t i = 1; !module && error->status == CLROOF_UNSUPPORTED && i < COUNT(attempts); i++)
        module = try_compile(context, request, &attempts[i], invocation, &later);
    if (module)
        headings_attach(module, get_string(request, "source"));
    return module;
}

/* OpenCL C to LLVM IR, by running clang for SPIR with the device's extensions and macros, so that
 * the code analysed is the code that the device compiles. */
#include <llvm-c/BitReader.h>
#include <spawn.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>
#include <sys/wait.h>
#include <unistd.h>

#include "base/embedded.h"
#include "base/file.h"
#include "config.h"
#include "rewrite/worker/kernel.h"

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

static void add(json_t *command, const char *word)
{
    json_array_append_new(command, json_string(word));
}

static void add_each(json_t *command, const char *words, const char *prefix)
{
    for (size_t length; *(words += strspn(words, " ")); words += length) {
        length = strcspn(words, " ");
        json_array_append_new(command, json_sprintf("%s%.*s", prefix, (int)length, words));
    }
}

static void add_extensions(json_t *command, const json_t *device)
{
    json_t *names = json_array();
    add_each(names, get_string(device, "extensions"), ",+");
    add_each(names, get_string(device, "features"), ",+");
    struct text list = { 0 };
    text_add(&list, "-cl-ext=-all");
    for (size_t i = 0; i < json_array_size(names); i++)
        text_add(&list, json_string_value(json_array_get(names, i)));
    /* clang wants an extension and its feature together, and older devices list only one. */
    if (get_flag(device, "fp64"))
        text_add(&list, ",+__opencl_c_fp64");
    if (get_flag(device, "images"))
        text_add(&list, ",+__opencl_c_images");
    if (has_word(get_string(device, "extensions"), "cl_khr_3d_image_writes"))
        text_add(&list, ",+__opencl_c_3d_image_writes");
    add(command, "-Xclang");
    add(command, text_view(&list));
    text_free(&list);
    json_decref(names);
}

/* Options that change the meaning of the source. Vendors' own are left out. */
static void add_user_options(json_t *command, const json_t *options)
{
    static const char meaningful[] =
        "-cl-single-precision-constant -cl-fast-relaxed-math -cl-finite-math-only -cl-mad-enable "
        "-cl-unsafe-math-optimizations -cl-no-signed-zeros";
    bool value_follows = false;
    for (size_t i = 0; i < json_array_size(options); i++) {
        const char *word = get_string(json_array_get(options, i), "");
        bool named = word[0] == '-' && word[1] && strchr("DUI", word[1]);
        if (value_follows || named || starts_with(word, "-cl-std=") || has_word(meaningful, word))
            add(command, word);
        value_follows = !value_follows && named && !word[2];
    }
}

static json_t *command_for(const json_t *request, const struct attempt *attempt)
{
    const char *chosen = getenv("CLROOF_CLANG");
    json_t *command = json_array();
    add(command, chosen                          ? chosen
                 : access(CLANG_PATH, X_OK) == 0 ? CLANG_PATH
                                                 : CLANG_OF(LLVM_VERSION_MAJOR));
    add_each(command,
             "-x cl -O2 -Xclang -disable-llvm-passes -g -cl-kernel-arg-info -emit-llvm -c -o - "
             "-fno-discard-value-names -fdebug-compilation-dir=. -Wno-everything -ferror-limit=1 "
             "-fno-caret-diagnostics -target",
             "");
    add(command, get_integer(request, "device.address_bits") == 32 ? "spir" : "spir64");
    add(command, attempt->standard);
    if (attempt->full_header)
        add_each(command, "-cl-no-stdinc -Xclang -finclude-default-header", "");
    add_extensions(command, get(request, "device"));
    add_user_options(command, get(request, "options"));
    if (attempt->overrides)
        add(command, attempt->standard);
    add(command, "-");
    return command;
}

static bool write_source(int file, const json_t *request)
{
    struct text text = { 0 };
    const char *source = get_string(request, "source"), *name;
    const json_t *value;
    if (strstr(source, "async_work_group"))
        text_add(&text, embedded_text("variants/prelude.cl"));
    json_object_foreach (get(request, "macros"), name, value) {
        text_printf(&text, "#undef %s\n", name);
        if (json_is_string(value))
            text_printf(&text, "#define %s %s\n", name, json_string_value(value));
    }
    text_add(&text, source);
    bool written = !text.failed && file_write_all(file, text.data, text.length);
    text_free(&text);
    return written;
}

/* `files` become its standard input, output and error. */
static bool run(const json_t *command, const int files[3], clroof_error *error)
{
    size_t count = json_array_size(command);
    char **words = calloc(count + 1, sizeof *words);
    if (!words)
        return fail_memory(error);
    for (size_t i = 0; i < count; i++)
        words[i] = (char *)json_string_value(json_array_get(command, i));
    posix_spawn_file_actions_t actions;
    posix_spawn_file_actions_init(&actions);
    for (int i = 0; i < 3; i++) {
        lseek(files[i], 0, SEEK_SET);
        posix_spawn_file_actions_adddup2(&actions, files[i], i);
    }
    pid_t pid;
    const char *program = get_string(command, "0");
    int status = 0, cause = posix_spawnp(&pid, program, &actions, NULL, words, environ);
    posix_spawn_file_actions_destroy(&actions);
    free(words);
    if (cause)
        return fail(error, CLROOF_SYSTEM, "cannot run %s: %s; install it or set CLROOF_CLANG",
                    program, strerror(cause));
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
                                 const struct attempt *attempt, clroof_error *error)
{
    int files[3];
    for (int i = 0; i < 3; i++)
        files[i] = memfd_create("clang", MFD_CLOEXEC);
    json_t *command = command_for(request, attempt);
    bool built = write_source(files[0], request) ? run(command, files, error) : fail_memory(error);
    LLVMModuleRef module = built ? read_module(context, files[1], error) : NULL;
    json_decref(command);
    for (int i = 0; i < 3; i++)
        close(files[i]);
    return module;
}

LLVMModuleRef compile(LLVMContextRef context, const json_t *request, clroof_error *error)
{
    LLVMModuleRef module = try_compile(context, request, &attempts[0], error);
    clroof_error later;
    for (size_t i = 1; !module && error->status == CLROOF_UNSUPPORTED && i < COUNT(attempts); i++)
        module = try_compile(context, request, &attempts[i], &later);
    return module;
}

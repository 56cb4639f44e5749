/* Each llvm-spirv belongs to one LLVM. An old one stops at what later compilers write, and a new
 * one may write bitcode that our LLVM cannot read, though it can read the same as text. So all that
 * are installed are tried in turn. */
#include "rewrite/worker/spirv/translate.h"

#include <llvm-c/Analysis.h>
#include <llvm-c/IRReader.h>
#include <string.h>
#include <sys/mman.h>
#include <sys/wait.h>
#include <unistd.h>

#include "base/file.h"

enum { OLDEST = 14, NEWEST = 30, OUTPUT_LIMIT = 1 << 30 };

struct translation {
    LLVMContextRef context;
    const char *spirv, *bitcode, *text; /* paths of files in memory */
    const char *failure;                /* of the first translator that ran */
    bool unread;                        /* one succeeded, but its output could not be read */
    struct arena arena;
};

static void add_program(struct arena *arena, string_list *found, const char *name)
{
    const char *path = arena_keep(arena, g_find_program_in_path(name));
    if (path)
        LIST_ADD(arena, found, path);
}

/* Those of our LLVM and later ones, nearest first, and then the one without a version. */
static string_list programs_called(struct arena *arena, const char *name)
{
    string_list found = { 0 };
    for (int version = LLVM_VERSION_MAJOR; version <= NEWEST; version++)
        add_program(arena, &found, arena_printf(arena, "%s-%d", name, version));
    add_program(arena, &found, name);
    return found;
}

static string_list translators(struct arena *arena)
{
    string_list found = { 0 };
    const char *chosen = g_getenv("CLROOF_LLVM_SPIRV");
    if (chosen) {
        add_program(arena, &found, chosen);
        return found;
    }
    found = programs_called(arena, "llvm-spirv");
    for (int version = LLVM_VERSION_MAJOR; version-- > OLDEST;)
        add_program(arena, &found, arena_printf(arena, "llvm-spirv-%d", version));
    /* DPC++ brings one, beside its driver but off the path. */
    g_autofree char *icpx = g_find_program_in_path("icpx");
    g_autofree char *folder = icpx ? g_path_get_dirname(icpx) : NULL;
    if (folder)
        add_program(arena, &found, arena_printf(arena, "%s/compiler/llvm-spirv", folder));
    return found;
}

/* Returns NULL, or else why it failed. */
static const char *run_tool(struct arena *arena, const char *const *command)
{
    g_auto(GStrv) settings =
        g_environ_setenv(g_get_environ(), "LLVM_DISABLE_SYMBOLIZATION", "1", TRUE);
    g_autofree char *log = NULL;
    g_autoptr(GError) cause = NULL;
    int status;
    if (!g_spawn_sync(NULL, (char **)command, settings,
                      G_SPAWN_LEAVE_DESCRIPTORS_OPEN | G_SPAWN_STDOUT_TO_DEV_NULL, NULL, NULL, NULL,
                      &log, &status, &cause))
        return arena_string(arena, cause->message);
    log[strcspn(log, "\n")] = '\0';
    if (!status)
        return NULL;
    return *log && !g_str_has_prefix(log, "PLEASE") ? arena_printf(arena, "%.200s", log)
           : WIFSIGNALED(status)                    ? strsignal(WTERMSIG(status))
                                                    : "it gave no reason";
}

static LLVMModuleRef parse(LLVMContextRef context, const char *bytes, size_t size)
{
    LLVMModuleRef module = NULL;
    char *message = NULL;
    LLVMParseIRInContext(context, LLVMCreateMemoryBufferWithMemoryRangeCopy(bytes, size, ""),
                         &module, &message);
    LLVMDisposeMessage(message);
    if (module && LLVMVerifyModule(module, LLVMReturnStatusAction, NULL))
        g_clear_pointer(&module, LLVMDisposeModule);
    return module;
}

/* Less what later LLVMs have added: records of variables' values, and hints. For g_free(). */
static char *in_older_words(const char *text)
{
    g_autoptr(GRegex) hints =
        g_regex_new("^ +#dbg_.*| captures\\([^)]*\\)|(?<=getelementptr|getelementptr inbounds) nuw|"
                    " memory\\((?!none)[^)]*\\)",
                    G_REGEX_RAW | G_REGEX_MULTILINE, 0, NULL);
    g_autofree char *plain = g_regex_replace_literal(hints, text, -1, 0, "", 0, NULL);
    GString *older = g_string_new(plain);
    g_string_replace(older, " memory(none)", " readnone", 0);
    return g_string_free(older, FALSE);
}

static LLVMModuleRef read_as_text(struct translation *job, const char *disassembler)
{
    clroof_error ignored;
    if (run_tool(&job->arena,
                 (const char *[]){ disassembler, job->bitcode, "-o", job->text, NULL }))
        return NULL;
    g_autofree char *text = file_read(job->text, OUTPUT_LIMIT, NULL, &ignored);
    g_autofree char *older = text ? in_older_words(text) : NULL;
    return older ? parse(job->context, older, strlen(older)) : NULL;
}

/* One that CLROOF_LLVM_SPIRV names may be off the path, and so may its llvm-dis. */
static string_list disassemblers_for(struct arena *arena, const char *translator)
{
    g_autofree char *folder = g_path_get_dirname(translator);
    string_list found = programs_called(arena, arena_printf(arena, "%s/llvm-dis", folder));
    string_list on_path = programs_called(arena, "llvm-dis");
    LIST_EACH (program, &on_path)
        LIST_ADD(arena, &found, *program);
    return found;
}

static LLVMModuleRef try_translator(struct translation *job, const char *program)
{
    struct arena *arena = &job->arena;
    const char *failure =
        run_tool(arena, (const char *[]){ program, "-r", "--spirv-target-env=CL2.0",
                                          "--spirv-gen-kernel-arg-name-md", job->spirv, "-o",
                                          job->bitcode, NULL });
    if (failure) {
        job->failure =
            job->failure ? job->failure : arena_printf(arena, "%s: %s", program, failure);
        return NULL;
    }
    size_t size;
    clroof_error ignored;
    g_autofree char *bitcode = file_read(job->bitcode, OUTPUT_LIMIT, &size, &ignored);
    LLVMModuleRef module = bitcode && size ? parse(job->context, bitcode, size) : NULL;
    string_list disassemblers = module ? (string_list){ 0 } : disassemblers_for(arena, program);
    for (size_t i = 0; !module && i < disassemblers.count; i++)
        module = read_as_text(job, disassemblers.items[i]);
    job->unread = !module;
    return module;
}

static void explain(const struct translation *job, const char *path, clroof_error *error)
{
    static const char packages[] =
        "install llvm-spirv-19 and llvm-19 (on conda-forge, llvm-spirv-19 and llvm-tools-19)";
    if (job->unread)
        error_set(error, CLROOF_UNSUPPORTED,
                  "%s was translated, but LLVM %d cannot read the result. The file is damaged, or "
                  "the translator is newer and needs its llvm-dis: %s",
                  path, LLVM_VERSION_MAJOR, packages);
    else if (job->failure)
        error_set(error, CLROOF_INPUT,
                  "%s cannot be translated (%s).\nEither it is damaged SPIR-V, which `spirv-val` "
                  "shows, or the translator is too old for it, as Debian 12's is for DPC++: %s",
                  path, job->failure, packages);
    else
        error_set(error, CLROOF_UNSUPPORTED,
                  "%s needs llvm-spirv, which was not found; %s, or %s CLROOF_LLVM_SPIRV. Debian "
                  "12's package llvm-spirv-15 serves for what clang 15 compiled",
                  path, packages, g_getenv("CLROOF_LLVM_SPIRV") ? "correct" : "set");
}

LLVMModuleRef translate(LLVMContextRef context, const json_t *request, clroof_error *error)
{
#if LLVM_VERSION_MAJOR < 16
    LLVMContextSetOpaquePointers(context, true);
#endif
    struct translation job = { context };
    const char **paths[] = { &job.spirv, &job.bitcode, &job.text };
    int files[COUNT(paths)];
    for (size_t i = 0; i < COUNT(paths); i++) {
        files[i] = memfd_create("spirv", 0);
        *paths[i] = arena_printf(&job.arena, "/proc/self/fd/%d", files[i]);
    }
    size_t size;
    g_autofree guchar *bytes = g_base64_decode(get_string(request, "spirv"), &size);
    LLVMModuleRef module = NULL;
    if (file_write_all(files[0], bytes, size) || fail_memory(error)) {
        string_list programs = translators(&job.arena);
        for (size_t i = 0; !module && i < programs.count; i++)
            module = try_translator(&job, programs.items[i]);
        if (!module)
            explain(&job, get_string(request, "path"), error);
    }
    for (size_t i = 0; i < COUNT(files); i++)
        close(files[i]);
    arena_free(&job.arena);
    return module;
}

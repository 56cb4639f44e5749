#include "rewrite/worker/spirv/lines.h"

#include <llvm-c/DebugInfo.h>
#include <string.h>

#include "base/path.h"

struct locator {
    struct kernel *kernel;
    const char *module_path;
    GHashTable *paths; /* by DIFile; NULL for a system header */
};

static bool is_system_header(const char *path)
{
    return g_regex_match_simple(
        "^/usr/include/|/include/(sycl|CL|c\\+\\+|[^/]*/c\\+\\+)/|/lib/clang/|/libdevice/", path,
        G_REGEX_RAW, 0);
}

/* A capture that has come from another machine may have its sources beside it. */
static const char *find_file(const struct locator *locator, LLVMMetadataRef file)
{
    struct kernel *kernel = locator->kernel;
    unsigned name_length, folder_length;
    const char *name = LLVMDIFileGetFilename(file, &name_length);
    const char *folder = LLVMDIFileGetDirectory(file, &folder_length);
    g_autofree char *joined =
        path_join(format(kernel, "%.*s", (int)folder_length, folder ? folder : ""),
                  format(kernel, "%.*s", (int)name_length, name ? name : ""));
    g_autofree char *path = g_canonicalize_filename(joined, NULL), *here = g_get_current_dir();
    if (!name_length || is_system_header(path))
        return NULL;
    g_autofree char *base = g_path_get_basename(path);
    g_autofree char *home = g_path_get_dirname(locator->module_path),
                    *beside = path_join(home, base);
    if (!g_file_test(path, G_FILE_TEST_EXISTS) && g_file_test(beside, G_FILE_TEST_EXISTS))
        return format(kernel, "%s", beside);
    return format(kernel, "%s",
                  here[1] && path_within(here, path) ? path_within(here, path) : path);
}

static const char *path_of(const struct locator *locator, LLVMMetadataRef scope)
{
    LLVMMetadataRef file = LLVMDIScopeGetFile(scope);
    if (file && !g_hash_table_contains(locator->paths, file))
        g_hash_table_insert(locator->paths, file, (char *)find_file(locator, file));
    return g_hash_table_lookup(locator->paths, file);
}

/* The innermost of the calls that led to an instruction which is in a file of the user's. */
static struct place user_place(const struct locator *locator, LLVMValueRef instruction)
{
    for (LLVMMetadataRef at = LLVMInstructionGetDebugLoc(instruction); at;
         at = LLVMDILocationGetInlinedAt(at)) {
        const char *path = path_of(locator, LLVMDILocationGetScope(at));
        if (path)
            return (struct place){ path, (int)LLVMDILocationGetLine(at),
                                   (int)LLVMDILocationGetColumn(at) };
    }
    return (struct place){ 0 };
}

/* SYCL wraps some kernels in one of its own, whose place is then the first of the user's lines. */
static struct place kernel_place(const struct locator *locator)
{
    LLVMMetadataRef own = LLVMGetSubprogram(locator->kernel->function);
    if (own && path_of(locator, own))
        return (struct place){ path_of(locator, own), (int)LLVMDISubprogramGetLine(own) };
    FOR_EACH_INSTRUCTION (value, locator->kernel->function) {
        struct place place = user_place(locator, value);
        if (place.line)
            return (struct place){ place.file, place.line };
    }
    return (struct place){ locator->module_path };
}

static LLVMMetadataRef file_called(LLVMDIBuilderRef builder, const char *path)
{
    return LLVMDIBuilderCreateFile(builder, path, strlen(path), "", 0);
}

static void write_places(struct kernel *kernel, GHashTable *places, json_t *files)
{
    LLVMDIBuilderRef builder = LLVMCreateDIBuilder(kernel->module);
    LLVMMetadataRef file = file_called(builder, kernel->place.file);
    unsigned line = (unsigned)kernel->place.line;
    LLVMMetadataRef whole = LLVMDIBuilderCreateFunction(
        builder, file, "", 0, "", 0, file, line, NULL, false, true, line, LLVMDIFlagZero, true);
    LLVMSetSubprogram(kernel->function, whole);
    FOR_EACH_INSTRUCTION (value, kernel->function) {
        const struct place *place = g_hash_table_lookup(places, value);
        LLVMMetadataRef scope = LLVMDIBuilderCreateLexicalBlockFile(
            builder, whole, file_called(builder, place->file), 0);
        LLVMInstructionSetDebugLoc(
            value, LLVMDIBuilderCreateDebugLocation(LLVMGetModuleContext(kernel->module),
                                                    (unsigned)place->line, (unsigned)place->column,
                                                    scope, NULL));
        if (place->line)
            put_flag(files, place->file, true);
    }
    LLVMDIBuilderFinalizeSubprogram(builder, whole);
    LLVMDisposeDIBuilder(builder);
}

void keep_user_lines(struct kernel *kernel, const char *path, json_t *files)
{
    g_autoptr(GHashTable) paths = g_hash_table_new(NULL, NULL);
    g_autoptr(GHashTable) places = g_hash_table_new(NULL, NULL);
    struct locator locator = { kernel, path, paths };
    kernel->place = kernel_place(&locator);
    FOR_EACH_INSTRUCTION (value, kernel->function) {
        struct place place = user_place(&locator, value);
        /* What SYCL does around the user's code, as for a reduction, goes to the kernel's line. */
        if (!place.file)
            place = LLVMInstructionGetDebugLoc(value) ? kernel->place
                                                      : (struct place){ kernel->place.file };
        g_hash_table_insert(places, value, arena_copy(&kernel->arena, &place, 1, sizeof place));
    }
    LLVMStripModuleDebugInfo(kernel->module);
    write_places(kernel, places, files);
}

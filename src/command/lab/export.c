/* Writing the labs' files out, for users to edit. */
#include <string.h>

#include "base/embedded.h"
#include "base/file.h"
#include "clroof/lab.h"
#include "command/lab/catalogue.h"
#include "result/result.h"

static bool in_folder(const char *file, const char *folder)
{
    return folder && g_str_has_prefix(file, folder) && file[strlen(folder)] == '/';
}

static bool export_file(const char *path, const char *text, clroof_result *result,
                        clroof_error *error)
{
    bool kept = g_file_test(path, G_FILE_TEST_EXISTS);
    list_printf(&result->arena, kept ? &result->lab.kept : &result->lab.exported, "%s", path);
    g_autofree char *folder = g_path_get_dirname(path);
    return kept || (folder_create(folder, error) && file_replace(path, text, strlen(text), error));
}

static bool export_files(const struct lab *lab, const char *folder, clroof_result *result,
                         clroof_error *error)
{
    for (const struct embedded_file *file = embedded_files; file->name; file++) {
        if (!in_folder(file->name, "labs"))
            continue;
        const char *name = file->name + strlen("labs/");
        bool needed = !lab || !strchr(name, '/') || in_folder(name, lab->name) ||
                      in_folder(name, lab->borrows);
        g_autofree char *path = g_build_filename(folder, name, NULL);
        if (needed && !export_file(path, file->text, result, error))
            return false;
    }
    return true;
}

clroof_result *clroof_lab_export(const char *name, const char *folder, clroof_error *error)
{
    const struct lab *lab = name ? lab_named(name, error) : NULL;
    if (name && !lab)
        return NULL;
    if (!folder || !*folder) {
        error_set(error, CLROOF_INPUT, "name a folder to export to");
        return NULL;
    }
    clroof_result *result = result_new(MADE_BY_LAB);
    if (export_files(lab, folder, result, error))
        return result;
    clroof_result_free(result);
    /* A folder that cannot be written is the user's to change, and no fault of the device. */
    error->status = CLROOF_INPUT;
    return NULL;
}

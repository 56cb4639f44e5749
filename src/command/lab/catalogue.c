#include "command/lab/catalogue.h"

#include <inttypes.h>
#include <string.h>

#include "base/embedded.h"
#include "base/file.h"
#include "base/headroom.h"
#include "base/text.h"
#include "clroof/lab.h"
#include "result/result.h"

const struct lab *const all_labs[] = { &transpose_lab, &reduce_lab, &scan_lab,     &matmul_lab,
                                       &heat_lab,      &lbm_lab,    &transfer_lab, &sort_lab,
                                       &factor_lab,    NULL };

const struct lab *lab_named(const char *name, clroof_error *error)
{
    g_autoptr(GString) names = g_string_new(NULL);
    for (const struct lab *const *lab = all_labs; *lab; lab++) {
        if (text_equal((*lab)->name, name))
            return *lab;
        g_string_append_printf(names, "%s%s", names->len ? ", " : "", (*lab)->name);
    }
    error_set(error, CLROOF_INPUT, "there is no lab `%s`; there are %s", or_empty(name),
              names->str);
    return NULL;
}

clroof_result *clroof_labs(clroof_error *error)
{
    (void)error;
    clroof_result *result = result_new(MADE_BY_LAB);
    for (const struct lab *const *lab = all_labs; *lab; lab++)
        LIST_ADD(&result->arena, &result->lab.labs, { (*lab)->name, (*lab)->title });
    return result;
}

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

static uint64_t largest_size(const struct lab *lab, const struct device_facts *facts)
{
    /* A step and its analysis hold about eight buffers between them, and kernels index by int. */
    double memory = facts->global_bytes;
    if (facts->type != DEVICE_GPU || facts->unified_memory.yes)
        memory = fmin(memory, host_headroom(""));
    double bytes = fmin(facts->max_buffer_bytes, memory / 8);
    double width = 4;
    for (size_t i = 0; i < lab->step_count; i++)
        if (g_str_has_prefix(lab->steps[i].name, "double/") && facts->fp64)
            width = 8;
    double elements = fmin(bytes / width, 0x1p30) / MAX(lab->numbers, 1);
    return (uint64_t)(lab->square ? sqrt(elements) : elements);
}

static uint64_t default_size(const struct lab *lab, const struct roof *roof)
{
    if (!roof || roof->flops.fp32 < 1e9)
        return lab->sizes.check;
    if (roof->flops.fp32 < 2e10)
        return lab->sizes.small / (lab->square ? 2 : 4);
    return roof->flops.fp32 > 4e12 && roof->type == DEVICE_GPU ? lab->sizes.large
                                                               : lab->sizes.small;
}

uint64_t lab_size(const struct lab *lab, uint64_t wanted, const struct device_facts *facts,
                  const struct roof *roof, clroof_error *error)
{
    uint64_t largest = largest_size(lab, facts), size = wanted ? wanted : default_size(lab, roof);
    while (!wanted && size > largest && size > 1)
        size /= 2;
    if (size <= largest)
        return size;
    error_set(error, CLROOF_INPUT,
              "a size of %" PRIu64 " (%s) is more than the device has memory for; the most is "
              "%" PRIu64,
              size, lab->size_means, largest);
    return 0;
}

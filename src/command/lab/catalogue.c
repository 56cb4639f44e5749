/* Which labs there are, at what sizes they run, and their files. */
#include <inttypes.h>
#include <math.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#include "base/embedded.h"
#include "base/file.h"
#include "base/headroom.h"
#include "command/lab/lab.h"
#include "result/result.h"

const struct lab *const all_labs[] = { &transpose_lab, &reduce_lab, &scan_lab,     &matmul_lab,
                                       &heat_lab,      &lbm_lab,    &transfer_lab, &sort_lab,
                                       &factor_lab,    NULL };

const struct lab *lab_named(const char *name, clroof_error *error)
{
    struct text names = { 0 };
    const struct lab *const *lab = all_labs;
    for (; *lab && !same((*lab)->name, name); lab++)
        text_printf(&names, "%s%s", lab == all_labs ? "" : ", ", (*lab)->name);
    if (!*lab)
        error_set(error, CLROOF_INPUT, "there is no lab `%s`; there are %s", name ? name : "",
                  text_view(&names));
    text_free(&names);
    return *lab;
}

clroof_result *clroof_labs(clroof_error *error)
{
    json_t *root = result_start("lab", NULL);
    for (const struct lab *const *lab = all_labs; *lab; lab++) {
        json_t *entry = append_object(put_list(root, "labs"));
        put_string(entry, "name", (*lab)->name);
        put_string(entry, "title", (*lab)->title);
    }
    return result_wrap(root, error);
}

static uint64_t largest_size(const struct lab *lab, const json_t *facts)
{
    /* A step and its analysis hold about eight buffers between them, and kernels index by int. */
    double memory = get_number(facts, "global_bytes");
    if (!same(get_string(facts, "type"), "gpu") || get_flag(facts, "unified_memory"))
        memory = fmin(memory, host_headroom(""));
    double bytes = fmin(get_number(facts, "max_buffer_bytes"), memory / 8);
    double width = 4;
    for (size_t i = 0; i < lab->rung_count; i++)
        if (same(lab->rungs[i].series, "double") && get_flag(facts, "fp64"))
            width = 8;
    double elements = fmin(bytes / width, 0x1p30) / lab->numbers;
    return (uint64_t)(lab->square ? sqrt(elements) : elements);
}

static uint64_t default_size(const struct lab *lab, const json_t *roof)
{
    double flops = get_number(roof, "flops.fp32");
    if (!roof || flops < 1e9)
        return lab->check_size;
    if (flops < 2e10)
        return lab->small_size / (lab->square ? 2 : 4);
    return flops > 4e12 && same(get_string(roof, "type"), "gpu") ? lab->large_size
                                                                 : lab->small_size;
}

uint64_t lab_size(const struct lab *lab, uint64_t wanted, const json_t *facts, const json_t *roof,
                  clroof_error *error)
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

static bool in_folder(const char *file, const char *folder)
{
    return folder && starts_with(file, folder) && file[strlen(folder)] == '/';
}

static bool export_file(const char *path, const char *text, json_t *root, clroof_error *error)
{
    bool kept = access(path, F_OK) == 0;
    json_array_append_new(put_list(root, kept ? "kept" : "exported"), json_text(path));
    if (kept)
        return true;
    char *folder = path_folder(path);
    bool done = folder
                    ? folder_create(folder, error) && file_replace(path, text, strlen(text), error)
                    : fail_memory(error);
    free(folder);
    return done;
}

static bool export_files(const struct lab *lab, const char *folder, json_t *root,
                         clroof_error *error)
{
    bool done = true;
    for (const struct embedded_file *file = embedded_files; done && file->name; file++) {
        if (!in_folder(file->name, "labs"))
            continue;
        const char *name = file->name + strlen("labs/");
        if (lab && strchr(name, '/') && !in_folder(name, lab->name) &&
            !in_folder(name, lab->borrows))
            continue;
        char *path = path_join(folder, name);
        done = path ? export_file(path, file->text, root, error) : fail_memory(error);
        free(path);
    }
    return done;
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
    json_t *root = result_start("lab", NULL);
    put_list(root, "exported");
    put_list(root, "kept");
    if (export_files(lab, folder, root, error))
        return result_wrap(root, error);
    json_decref(root);
    /* A folder that cannot be written is the user's to change, and no fault of the device. */
    error->status = CLROOF_INPUT;
    return NULL;
}

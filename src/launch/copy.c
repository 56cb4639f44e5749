#include "launch/copy.h"

#include <string.h>

#include "base/file.h"
#include "base/path.h"
#include "base/text.h"
#include "launch/argument.h"
#include "launch/memory.h"
#include "launch/options.h"

/* Files keep their places below `root`, so that their #include lines still hold. */
struct copier {
    const char *root, *folder;
    struct arena arena;
};

static const char *absolute(struct copier *copier, const char *path)
{
    return arena_keep(&copier->arena, g_canonicalize_filename(path, NULL));
}

static void take_in(struct copier *copier, const char *path)
{
    copier->root = arena_keep(&copier->arena, folder_holding(copier->root, absolute(copier, path)));
}

static struct copier copier_for(const struct program *program, const char *folder)
{
    struct copier copier = { .folder = folder };
    g_autofree char *beside = g_path_get_dirname(program->files[0].path);
    copier.root = absolute(&copier, beside);
    for (size_t i = 0; i < program->file_count; i++)
        take_in(&copier, program->files[i].path);
    LIST_EACH (used, &program->used_folders)
        take_in(&copier, *used);
    return copier;
}

static const char *relative(struct copier *copier, const char *path)
{
    const char *name = path_within(copier->root, absolute(copier, path));
    return *name ? name : ".";
}

static const char *in_folder(struct copier *copier, const char *name)
{
    return arena_keep(&copier->arena, g_build_filename(copier->folder, name, NULL));
}

static bool is_free(const char *path, clroof_error *error)
{
    return !g_file_test(path, G_FILE_TEST_EXISTS | G_FILE_TEST_IS_SYMLINK) ||
           fail(error, CLROOF_INPUT, "%s exists, and is never replaced; give another folder", path);
}

static size_t array_count(const clroof_launch *launch)
{
    return launch->memory ? launch->memory->arrays.count : 0;
}

static const char *array_name(struct copier *copier, size_t index)
{
    return arena_printf(&copier->arena, "array-%zu.bin", index);
}

bool launch_can_save(const clroof_launch *launch, const struct program *program, const char *folder,
                     clroof_error *error)
{
    struct copier copier = copier_for(program, folder);
    bool can = path_writable(folder, true, error);
    for (size_t i = 0; can && !program->spirv && i < program->file_count; i++)
        can = is_free(in_folder(&copier, relative(&copier, program->files[i].path)), error);
    for (size_t i = 0; can && i < array_count(launch); i++)
        can = is_free(in_folder(&copier, array_name(&copier, i)), error);
    can = can && is_free(in_folder(&copier, COPIED_LAUNCH), error);
    arena_free(&copier.arena);
    return can;
}

static bool save_file(struct copier *copier, const char *name, const char *text,
                      clroof_error *error)
{
    const char *path = in_folder(copier, name);
    g_autofree char *parent = g_path_get_dirname(path);
    return folder_create(parent, error) && file_replace(path, text, strlen(text), error);
}

/* An argument's earlier value stands under the empty key. */
static void anchor_files(struct copier *copier, json_t *argument)
{
    for (; argument; argument = json_object_get(argument, ""))
        if (*get_string(argument, "file"))
            put_string(argument, "file", absolute(copier, get_string(argument, "file")));
}

static void name_array_file(struct copier *copier, const clroof_launch *launch, json_t *argument)
{
    const json_t *plain;
    json_auto_t *spec = spec_of(argument, &plain);
    const struct host_array *array = launch_array(launch, spec);
    if (!array)
        return;
    json_object_del(spec, "values");
    put_string(spec, "file", array_name(copier, (size_t)(array - launch->memory->arrays.items)));
    json_object_clear(argument);
    json_object_update(argument, spec);
}

/* A header that is left to the driver is not copied, and is looked for where it was. */
static json_t *folders_json(struct copier *copier, const struct program *program,
                            string_list folders)
{
    json_t *list = json_array();
    LIST_ADD(&copier->arena, &folders, ".");
    LIST_EACH (folder, &folders)
        if (list_holds(&program->used_folders, *folder))
            json_array_append_new(list, json_text(relative(copier, *folder)));
    folders.items[folders.count - 1] =
        arena_keep(&copier->arena, g_path_get_dirname(program->files[0].path));
    for (size_t i = 0; program->needs_folders && i < folders.count; i++)
        json_array_append_new(list, json_text(absolute(copier, folders.items[i])));
    return list;
}

static void move_folders(struct copier *copier, const struct program *program, json_t *contents)
{
    clroof_error never; /* the program was loaded with these options */
    struct options options;
    options_read(&options, contents, &copier->arena, &never);
    json_decref(options.macros);
    json_put(contents, "include", folders_json(copier, program, options.folders));
    g_auto(GStrv) words = options_split(get_string(contents, "options"), &never);
    g_autoptr(GString) others = g_string_new(NULL);
    for (char **word = words; *word; word++) {
        if (text_equal(*word, "-I"))
            word++;
        else
            options_quote(*word, others);
    }
    put_string(contents, "options", others->str);
    if (!others->len)
        json_object_del(contents, "options");
    if (!json_array_size(json_at(contents, "include")))
        json_object_del(contents, "include");
}

/* For g_free(). A sweep's settings would name files too, and do not carry over. */
static char *launch_text(struct copier *copier, const clroof_launch *launch,
                         const struct program *program)
{
    json_auto_t *contents = json_deep_copy(launch->contents);
    put_string(contents, "source",
               (program->spirv ? absolute : relative)(copier, program->files[0].path));
    move_folders(copier, program, contents);
    JSON_EACH_PAIR (name, argument, json_at(contents, "args")) {
        anchor_files(copier, argument);
        name_array_file(copier, launch, argument);
    }
    json_object_del(contents, "sweep");
    g_autofree char *text = json_dumps(contents, JSON_INDENT(2));
    return g_strconcat(text, "\n", NULL);
}

bool launch_save(const clroof_launch *launch, const struct program *program,
                 const char *const *texts, const char *folder, clroof_error *error)
{
    struct copier copier = copier_for(program, folder);
    g_autofree char *text = launch_text(&copier, launch, program);
    bool saved = launch_can_save(launch, program, folder, error);
    for (size_t i = 0; saved && !program->spirv && i < program->file_count; i++)
        saved = save_file(&copier, relative(&copier, program->files[i].path), texts[i], error);
    for (size_t i = 0; saved && i < array_count(launch); i++) {
        const struct host_array *array = &launch->memory->arrays.items[i];
        saved = file_replace(in_folder(&copier, array_name(&copier, i)), array->data, array->bytes,
                             error);
    }
    saved = saved && save_file(&copier, COPIED_LAUNCH, text, error);
    arena_free(&copier.arena);
    return saved;
}

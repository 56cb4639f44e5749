#include "recording/modules.h"

#include <glib.h>

#include "base/file.h"
#include "capture/record.h"

enum { MAX_BYTES = 1 << 30 };

/* The strings of one module in a program file. */
enum { MARK, HASH, OPTIONS, CONSTANTS, STRINGS };

/* A constant that was set twice keeps its last value. */
static json_t *constants_json(const char *words)
{
    json_t *constants = *words ? json_object() : NULL;
    g_auto(GStrv) settings = g_strsplit(words, " ", -1);
    for (char **setting = settings; *setting; setting++) {
        g_auto(GStrv) sides = g_strsplit(*setting, "=", 2);
        if (sides[0] && sides[1])
            json_object_set_new(constants, sides[0], json_sprintf("hex:%s", sides[1]));
    }
    return constants;
}

/* Whether the module has an OpEntryPoint of that name. */
static bool has_kernel(const char *module, size_t size, const char *symbol)
{
    enum { HEADER_BYTES = 20, ENTRY_POINT = 15, NAME_AT = 12 };
    size_t length = strlen(symbol) + 1;
    for (size_t at = HEADER_BYTES; at + NAME_AT + length <= size;) {
        uint32_t head;
        memcpy(&head, module + at, sizeof head);
        if ((head & 0xffff) == ENTRY_POINT && memcmp(module + at + NAME_AT, symbol, length) == 0)
            return true;
        at += MAX(head >> 16, 1) * sizeof head;
    }
    return false;
}

char *module_write(const char *program_file, const char *symbol, const char *path,
                   json_t **constants, clroof_error *error)
{
    size_t size = 0, module_size;
    g_autofree char *contents = file_read(program_file, MAX_BYTES, &size, error);
    g_autofree char *folder = g_path_get_dirname(program_file);
    for (size_t at = 0; at < size;) {
        const char *strings[STRINGS];
        for (size_t i = 0; i < STRINGS; i++) {
            strings[i] = at < size ? contents + at : "";
            at += strlen(strings[i]) + 1;
        }
        g_autofree char *stored =
            g_strdup_printf(MODULE_FILE, folder, strtoull(strings[HASH], NULL, 16));
        g_autofree char *module = file_read(stored, MAX_BYTES, &module_size, error);
        /* If none has the kernel, whoever reads the last will say what it is. */
        if (!module || (at < size && !has_kernel(module, module_size, symbol)))
            continue;
        if (!file_replace(path, module, module_size, error))
            return NULL;
        *constants = constants_json(strings[CONSTANTS]);
        return g_strdup(strings[OPTIONS]);
    }
    error_set(error, CLROOF_SYSTEM, "its SPIR-V could not be stored; make room in $TMPDIR");
    return NULL;
}

#include "device/discover.h"

#include <glob.h>
#include <stdlib.h>
#include <string.h>

#include "base/child.h"
#include "base/file.h"
#include "base/headroom.h"

enum { LIST_TIMEOUT_S = 60 };

char **icd_files(void)
{
    const char *given = getenv("OCL_ICD_VENDORS");
    const char *place = given && *given ? given : "/etc/OpenCL/vendors";
    g_autofree char *pattern =
        g_str_has_suffix(place, ".icd") ? g_strdup(place) : g_build_filename(place, "*.icd", NULL);
    glob_t found = { 0 };
    char **files =
        glob(pattern, 0, NULL, &found) == 0 ? g_strdupv(found.gl_pathv) : g_new0(char *, 1);
    globfree(&found);
    return files;
}

char *icd_library(const char *icd, clroof_error *error)
{
    char *library = file_read(icd, 4096, NULL, error);
    if (library)
        library[strcspn(library, "\r\n")] = '\0';
    return library;
}

struct child *worker_start(const char *icd, const clroof_cancel *cancel, clroof_error *error)
{
    if (!icd)
        return child_start("clroof-device", NULL, cancel, error);

    /* ocl-icd takes an .icd file in the first variable, and Khronos's loader a library in the
     * second. */
    g_autofree char *library = icd_library(icd, error);
    if (!library)
        return NULL;
    g_autofree char *vendors = g_strconcat("OCL_ICD_VENDORS=", icd, NULL);
    g_autofree char *names = g_strconcat("OCL_ICD_FILENAMES=", library, NULL);
    return child_start("clroof-device", (const char *[]){ vendors, names, NULL }, cancel, error);
}

static struct device_list *ask(struct child *worker, struct arena *arena, clroof_error *error)
{
    json_auto_t *reply =
        child_call(worker, "list", json_object(), LIST_TIMEOUT_S, "the driver", error);
    return RECORD_READ(arena, device_list, reply);
}

static void add_driver(struct device_list *list, const char *icd, const clroof_cancel *cancel,
                       struct arena *arena)
{
    clroof_error error;
    struct child *worker = worker_start(icd, cancel, &error);
    const struct device_list *found = worker ? ask(worker, arena, &error) : NULL;
    child_stop(worker);
    if (!found) {
        list_printf(arena, &list->causes, "%s: %s", icd, error.message);
        return;
    }
    LIST_EACH (listed, &found->devices)
        LIST_ADD(arena, &list->devices, *listed)->icd = arena_string(arena, icd);
    LIST_EACH (problem, &found->problems)
        LIST_ADD(arena, &list->problems, *problem);
    LIST_EACH (cause, &found->causes)
        if (!strstr(*cause, "OCL_ICD_FILENAMES"))
            LIST_ADD(arena, &list->causes, *cause);
}

static struct device_list *list_one_by_one(const char *cause, const clroof_cancel *cancel,
                                           struct arena *arena)
{
    struct device_list *list = RECORD_NEW(arena, device_list);
    g_auto(GStrv) files = icd_files();
    if (!*files)
        list_printf(arena, &list->causes, "%s", cause);
    for (char **file = files; *file; file++)
        add_driver(list, *file, cancel, arena);
    return list;
}

static void report_none(const struct device_list *list, clroof_error *error)
{
    g_autoptr(GString) why = g_string_new(list->problems.count ? "no OpenCL driver offers a device"
                                                               : "no OpenCL driver is installed");
    const char *vendors = getenv("OCL_ICD_VENDORS");
    if (vendors)
        g_string_append_printf(why, " (OCL_ICD_VENDORS is `%s`)", vendors);
    LIST_EACH (problem, &list->problems)
        g_string_append_printf(why, "\n  %s", *problem);
    const char *limit = memory_limit_advice();
    if (*limit)
        g_string_append_printf(why, "\n%s.", limit + strlen("; "));
    else if (!list->causes.count)
        g_string_append(why, "\nInstall your GPU's OpenCL driver, or PoCL to run on the CPU "
                             "(Debian, Ubuntu: apt install pocl-opencl-icd).");
    error_set(error, CLROOF_NO_DEVICE, "%s", why->str);
}

struct device_list *device_discover(struct arena *arena, struct child **worker,
                                    const clroof_cancel *cancel, clroof_error *error)
{
    struct child *asked = worker_start(NULL, cancel, error);
    if (!asked)
        return NULL;
    struct device_list *list = ask(asked, arena, error);
    if (list && worker)
        *worker = asked;
    else
        child_stop(asked);
    if (!list)
        list = list_one_by_one(error->message, cancel, arena);
    LIST_EACH (cause, &list->causes)
        LIST_ADD(arena, &list->problems, *cause);
    for (size_t i = 0; i < list->devices.count; i++)
        list->devices.items[i].facts.index = (double)i;
    if (list->devices.count > 0)
        return list;
    if (!cancelled(cancel, error))
        report_none(list, error);
    return NULL;
}

static bool matches(const struct device_facts *facts, const char *wanted,
                    enum device_type preferred)
{
    if (!wanted)
        return facts->type == preferred && !device_cuts_loops(facts);
    if (wanted[strspn(wanted, "0123456789")] == '\0' && strlen(wanted) < 3)
        return facts->index == strtod(wanted, NULL);
    return strcasestr(or_empty(facts->name), wanted) || strcasestr(facts->platform, wanted) ||
           strcasestr(or_empty(facts->version), wanted) ||
           strcasecmp(WORD(device_type, facts->type), wanted) == 0;
}

const struct listed_device *device_choose(const struct device_list *list, const char *wanted,
                                          enum device_type preferred, clroof_error *error)
{
    g_autoptr(GString) others = g_string_new(NULL);
    LIST_EACH (listed, &list->devices) {
        const struct device_facts *facts = &listed->facts;
        if (matches(facts, wanted, preferred))
            return listed;
        g_string_append_printf(others, "\n  %.0f  %s (%s)", facts->index, or_empty(facts->name),
                               facts->platform);
    }
    if (!wanted) {
        if (preferred == DEVICE_GPU)
            list->devices.items->facts.instead_of = list->causes;
        return list->devices.items;
    }
    LIST_EACH (cause, &list->causes)
        g_string_append_printf(others, "\nAlso, %s", *cause);
    error_set(error, CLROOF_NO_DEVICE, "no device matches `%s`; give an index or part of a name:%s",
              wanted, others->str);
    return NULL;
}

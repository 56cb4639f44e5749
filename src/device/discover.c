#include "device/discover.h"

#include <glob.h>
#include <stdlib.h>
#include <string.h>

#include "base/child.h"
#include "base/file.h"

enum { LIST_TIMEOUT_S = 60 };

struct child *worker_start(const char *icd, const clroof_cancel *cancel, clroof_error *error)
{
    if (!icd)
        return child_start("clroof-device", NULL, cancel, error);

    /* ocl-icd takes an .icd file in the first variable, and Khronos's loader a library in the
     * second. */
    g_autofree char *library = file_read(icd, 4096, NULL, error);
    if (!library)
        return NULL;
    library[strcspn(library, "\r\n")] = '\0';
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
        list_printf(arena, &list->problems, "%s: %s", icd, error.message);
        return;
    }
    LIST_EACH (listed, &found->devices)
        LIST_ADD(arena, &list->devices, *listed)->icd = arena_string(arena, icd);
    LIST_EACH (problem, &found->problems)
        LIST_ADD(arena, &list->problems, *problem);
}

static struct device_list *list_one_by_one(const char *cause, const clroof_cancel *cancel,
                                           struct arena *arena)
{
    struct device_list *list = RECORD_NEW(arena, device_list);
    const char *folder = getenv("OCL_ICD_VENDORS");
    g_autofree char *pattern =
        g_build_filename(folder && *folder ? folder : "/etc/OpenCL/vendors", "*.icd", NULL);
    glob_t files = { 0 };
    if (glob(pattern, 0, NULL, &files) != 0)
        list_printf(arena, &list->problems, "%s", cause);
    for (size_t i = 0; i < files.gl_pathc; i++)
        add_driver(list, files.gl_pathv[i], cancel, arena);
    globfree(&files);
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
    error_set(error, CLROOF_NO_DEVICE,
              "%s\nInstall your GPU's OpenCL driver, or PoCL to run on the CPU "
              "(Debian, Ubuntu: apt install pocl-opencl-icd).",
              why->str);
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
    if (!wanted)
        return list->devices.items;
    error_set(error, CLROOF_NO_DEVICE, "no device matches `%s`; give an index or part of a name:%s",
              wanted, others->str);
    return NULL;
}

/* Finding devices. One broken driver takes the whole ICD loader down with it, so when listing
 * crashes, each driver is asked again in a process of its own. */
#include <glob.h>
#include <stdlib.h>
#include <string.h>

#include "base/file.h"
#include "base/text.h"
#include "device/private.h"

enum { LIST_TIMEOUT_S = 60 };

struct child *worker_start(const json_t *facts, clroof_error *error)
{
    const char *icd = get_string(facts, "icd");
    if (!*icd)
        return child_start("clroof-device", NULL, error);

    /* ocl-icd takes an .icd file in the first variable, and Khronos's loader a library in the
     * second. */
    char *library = file_read(icd, 4096, NULL, error);
    if (!library)
        return NULL;
    library[strcspn(library, "\r\n")] = '\0';
    char *vendors = string_printf("OCL_ICD_VENDORS=%s", icd);
    char *names = string_printf("OCL_ICD_FILENAMES=%s", library);
    struct child *worker =
        child_start("clroof-device", (const char *[]){ vendors, names, NULL }, error);
    free(names);
    free(vendors);
    free(library);
    return worker;
}

static json_t *ask(struct child *worker, clroof_error *error)
{
    return child_call(worker, "list", json_object(), LIST_TIMEOUT_S, "the driver", error);
}

static void add_driver(json_t *list, const char *icd)
{
    clroof_error error;
    json_t *driver = json_pack("{so}", "icd", json_text(icd));
    struct child *worker = worker_start(driver, &error);
    json_t *found = worker ? ask(worker, &error) : NULL;
    size_t i;
    json_t *facts;
    json_array_foreach (get(found, "devices"), i, facts)
        json_object_update(facts, driver);
    json_array_extend(get(list, "devices"), get(found, "devices"));
    json_array_extend(get(list, "problems"), get(found, "problems"));
    if (!found) {
        error_set(&error, error.status, "%s: %s", icd, error.message);
        json_array_append_new(get(list, "problems"), json_text(error.message));
    }
    json_decref(found);
    json_decref(driver);
    child_stop(worker);
}

static json_t *list_one_by_one(const char *cause)
{
    json_t *list = json_pack("{s[] s[]}", "devices", "problems");
    const char *folder = getenv("OCL_ICD_VENDORS");
    char *pattern = path_join(folder && *folder ? folder : "/etc/OpenCL/vendors", "*.icd");
    glob_t files = { 0 };
    if (pattern && glob(pattern, 0, NULL, &files) == 0)
        for (size_t i = 0; i < files.gl_pathc; i++)
            add_driver(list, files.gl_pathv[i]);
    else
        json_array_append_new(get(list, "problems"), json_text(cause));
    globfree(&files);
    free(pattern);
    return list;
}

static void report_none(const json_t *list, clroof_error *error)
{
    struct text text = { 0 };
    const json_t *problems = get(list, "problems");
    const char *vendors = getenv("OCL_ICD_VENDORS");
    text_add(&text, json_array_size(problems) ? "no OpenCL driver offers a device"
                                              : "no OpenCL driver is installed");
    if (vendors)
        text_printf(&text, " (OCL_ICD_VENDORS is `%s`)", vendors);
    for (size_t i = 0; i < json_array_size(problems); i++)
        text_printf(&text, "\n  %s", get_string(json_array_get(problems, i), ""));
    error_set(error, CLROOF_NO_DEVICE,
              "%s\nInstall your GPU's OpenCL driver, or PoCL to run on the CPU "
              "(Debian, Ubuntu: apt install pocl-opencl-icd).",
              text_view(&text));
    text_free(&text);
}

json_t *discover(struct child **worker, clroof_error *error)
{
    *worker = worker_start(NULL, error);
    if (!*worker)
        return NULL;
    json_t *list = ask(*worker, error);
    if (!list) {
        child_stop(*worker);
        *worker = NULL;
        list = list_one_by_one(error->message);
    }
    size_t i;
    json_t *facts;
    json_array_foreach (get(list, "devices"), i, facts)
        put_integer(facts, "index", (int64_t)i);
    if (json_array_size(get(list, "devices")) > 0)
        return list;
    report_none(list, error);
    json_decref(list);
    return NULL;
}

json_t *device_list(clroof_error *error)
{
    struct child *worker = NULL;
    json_t *list = discover(&worker, error);
    child_stop(worker);
    return list;
}

static bool matches(const json_t *facts, const char *wanted)
{
    if (!wanted)
        return same(get_string(facts, "type"), "gpu");
    if (wanted[strspn(wanted, "0123456789")] == '\0' && strlen(wanted) < 3)
        return get_integer(facts, "index") == strtol(wanted, NULL, 10);
    return strcasestr(get_string(facts, "name"), wanted) ||
           strcasestr(get_string(facts, "platform"), wanted) ||
           strcasestr(get_string(facts, "version"), wanted) ||
           strcasecmp(get_string(facts, "type"), wanted) == 0;
}

json_t *discover_choose(const json_t *list, const char *wanted, clroof_error *error)
{
    size_t i;
    json_t *facts;
    json_array_foreach (get(list, "devices"), i, facts)
        if (matches(facts, wanted))
            return facts;
    if (!wanted)
        return get(list, "devices.0");
    struct text text = { 0 };
    json_array_foreach (get(list, "devices"), i, facts)
        text_printf(&text, "\n  %zu  %s (%s)", i, get_string(facts, "name"),
                    get_string(facts, "platform"));
    error_set(error, CLROOF_NO_DEVICE, "no device matches `%s`; give an index or part of a name:%s",
              wanted, text_view(&text));
    text_free(&text);
    return NULL;
}

#include "result/result.h"

#include <string.h>

#include "base/cancel.h"
#include "base/file.h"
#include "base/json.h"
#include "clroof/analyze.h"
#include "config.h"
#include "result/table.h"

enum { RESULT_FORMAT = 1, LARGEST_FILE = 512 << 20 };

ENUM_SCHEMA(made_by, [MADE_BY_ANALYZE] = "analyze", [MADE_BY_CHECK] = "check",
            [MADE_BY_COMPARE] = "compare", [MADE_BY_DEVICES] = "devices", [MADE_BY_FIX] = "fix",
            [MADE_BY_LAB] = "lab", [MADE_BY_PROFILE] = "profile", [MADE_BY_REPORT] = "report",
            [MADE_BY_ROOF] = "roof", [MADE_BY_SWEEP] = "sweep", [MADE_BY_TARGETS] = "targets",
            [MADE_BY_VERIFY] = "verify", [MADE_BY_SELFTEST] = "selftest");

static const struct member check_summary_members[] = {
    MEMBER(struct check_summary, passed),
    MEMBER(struct check_summary, errors),
    MEMBER(struct check_summary, command, OMITTED),
    MEMBER(struct check_summary, exit_status, WHOLE, OMITTED),
    MEMBER(struct check_summary, unchecked),
};
RECORD_SCHEMA(check_summary);

static bool stands_alone(const void *record)
{
    return !((const clroof_result *)record)->label;
}

static bool keeps_notes(const void *record)
{
    const clroof_result *result = record;
    return result->compare || result->sweep || result->verify || result->check;
}

static const struct member clroof_result_members[] = {
    MEMBER(clroof_result, format),
    MEMBER(clroof_result, clroof),
    ENUM_MEMBER(clroof_result, command, made_by),
    RECORD_MEMBER(clroof_result, device, device_facts),
    RECORD_MEMBER(clroof_result, roof, roof),
    LIST_MEMBER(clroof_result, targets, target, OMITTED),
    LIST_MEMBER(clroof_result, kernels, kernel_result, OMITTED_UNLESS(stands_alone)),
    RECORD_MEMBER(clroof_result, list, device_list, FLAT),
    RECORD_MEMBER(clroof_result, lab, lab_result, FLAT),
    RECORD_MEMBER(clroof_result, sweep, sweep_summary, OMITTED),
    RECORD_MEMBER(clroof_result, verify, verify_summary, OMITTED),
    RECORD_MEMBER(clroof_result, check, check_summary, OMITTED),
    RECORD_MEMBER(clroof_result, compare, compare_summary, OMITTED),
    RECORD_MEMBER(clroof_result, selftest, selftest_summary, OMITTED),
    LIST_MEMBER(clroof_result, results, clroof_result, OMITTED),
    RECORD_MEMBER(clroof_result, application, application, OMITTED),
    MEMBER(clroof_result, label, OMITTED),
    MEMBER(clroof_result, notes, OMITTED_UNLESS(keeps_notes)),
};
OPEN_SCHEMA(clroof_result);

const char *clroof_version(void)
{
    return VERSION;
}

clroof_result *result_new(enum made_by command)
{
    clroof_result *result = g_new(clroof_result, 1);
    *result = BLANK(clroof_result);
    result->format = RESULT_FORMAT;
    result->clroof = VERSION;
    result->command = command;
    return result;
}

clroof_result *result_from_json(const json_t *root)
{
    struct arena arena = { 0 };
    const clroof_result *record = RECORD_READ(&arena, clroof_result, root);
    clroof_result *result = g_new(clroof_result, 1);
    *result = record ? *record : BLANK(clroof_result);
    result->arena = arena;
    return result;
}

clroof_result *result_unless_cancelled(clroof_result *result, const clroof_options *options,
                                       clroof_error *error)
{
    if (cancelled(cancel_of(options), error))
        g_clear_pointer(&result, clroof_result_free);
    return result;
}

clroof_result *result_copy(const clroof_result *result)
{
    json_auto_t *root = RECORD_WRITE(clroof_result, result);
    return result_from_json(root);
}

const char *result_device_name(const clroof_result *result)
{
    return result->device ? or_empty(result->device->name) : "";
}

static clroof_result *parse(const char *text, size_t size, const char *path, clroof_error *error)
{
    json_error_t problem;
    json_auto_t *root = json_loadb(text, size, 0, &problem);
    clroof_result *result = result_from_json(root);
    if (!root)
        error_set(error, CLROOF_INPUT, "%s:%d: not JSON: %s", path, problem.line, problem.text);
    else if (result->format > RESULT_FORMAT)
        error_set(error, CLROOF_INPUT, "%s has format %lld and needs a newer clroof", path,
                  (long long)result->format);
    else if (result->format < 1 || !json_is_array(json_object_get(root, "kernels")))
        error_set(error, CLROOF_INPUT, "%s is not a clroof result; save one with -o FILE.json",
                  path);
    else
        return result;
    clroof_result_free(result);
    return NULL;
}

clroof_result *clroof_result_load(const char *path, clroof_error *error)
{
    size_t size;
    g_autofree char *text = file_read(path, LARGEST_FILE, &size, error);
    return text ? parse(text, size, path, error) : NULL;
}

clroof_result *clroof_result_parse(const char *text, clroof_error *error)
{
    return parse(text, strlen(text), "the text", error);
}

void clroof_result_free(clroof_result *result)
{
    if (!result)
        return;
    json_decref(result->document);
    arena_free(&result->arena);
    g_free(result);
}

/* A result no longer changes once a caller has it, so its document is made once and kept. */
static const json_t *look_up(const clroof_result *result, const char *path)
{
    if (!result->document)
        ((clroof_result *)result)->document = RECORD_WRITE(clroof_result, result);
    return json_at(result->document, path);
}

bool clroof_result_number(const clroof_result *result, const char *path, double *value)
{
    const json_t *found = look_up(result, path);
    if (!json_is_number(found) && !json_is_boolean(found))
        return false;
    *value = json_is_true(found) ? 1 : json_number_value(found);
    return true;
}

const char *clroof_result_string(const clroof_result *result, const char *path)
{
    return json_string_value(look_up(result, path));
}

size_t clroof_result_count(const clroof_result *result, const char *path)
{
    return json_array_size(look_up(result, path));
}

#include "result/result.h"

#include <stdlib.h>

#include "base/file.h"
#include "clroof/analyze.h"
#include "config.h"

const char *clroof_version(void)
{
    return VERSION;
}

json_t *result_start(const char *command, const json_t *facts)
{
    json_t *device = json_deep_copy(facts);
    json_object_del(device, "place");
    json_object_del(device, "icd");
    return json_pack("{si ss ss so? sn s[]}", "format", RESULT_FORMAT, "clroof", VERSION, "command",
                     command, "device", device, "roof", "kernels");
}

clroof_result *result_wrap(json_t *root, clroof_error *error)
{
    clroof_result *result = root ? malloc(sizeof *result) : NULL;
    if (result) {
        result->root = root;
    } else if (root) {
        json_decref(root);
        fail_memory(error);
    }
    return result;
}

json_t *result_kernel(const char *name)
{
    json_t *kernel = json_pack("{so ss}", "name", json_text(name), "status", "ok");
    put(kernel, "time", json_pack("{sn sn sn}", "median_s", "samples", "clock"));
    put(kernel, "work",
        json_pack("{sn sn sn sn sn sn sn sn sn sn}", "fp16", "fp32", "fp64", "int", "special",
                  "global_load_bytes", "global_store_bytes", "local_load_bytes",
                  "local_store_bytes", "footprint_bytes"));
    put(kernel, "variants",
        json_pack("{s{sn sn} s{sn} s{sn} s{sn} s{sn}}", "control", "matches", "median_s", "memory",
                  "median_s", "global", "median_s", "math", "median_s", "empty", "median_s"));
    put(kernel, "access",
        json_pack("{sn sn sn sn sn sn}", "model", "global_load_sectors", "global_store_sectors",
                  "local_load_conflicts", "local_store_conflicts", "active_lanes"));
    put(kernel, "verdict", json_pack("{ss}", "bound", "unknown"));
    put_list(kernel, "lines");
    put_list(kernel, "findings");
    put_list(kernel, "notes");
    return kernel;
}

void result_set_failure(json_t *kernel, const clroof_error *error)
{
    put_string(kernel, "status",
               error->status == CLROOF_COMPILE   ? "compile"
               : error->status == CLROOF_TIMEOUT ? "timeout"
                                                 : "runtime");
    put_string(kernel, "error", error->message);
}

clroof_result *clroof_result_load(const char *path, clroof_error *error)
{
    size_t size;
    char *text = file_read(path, (size_t)512 << 20, &size, error);
    if (!text)
        return NULL;
    json_error_t problem;
    json_t *root = json_loadb(text, size, 0, &problem);
    free(text);
    if (!root)
        error_set(error, CLROOF_INPUT, "%s:%d: not JSON: %s", path, problem.line, problem.text);
    else if (get_integer(root, "format") > RESULT_FORMAT)
        error_set(error, CLROOF_INPUT, "%s has format %lld and needs a newer clroof", path,
                  (long long)get_integer(root, "format"));
    else if (get_integer(root, "format") < 1 || !json_is_array(get(root, "kernels")))
        error_set(error, CLROOF_INPUT, "%s is not a clroof result; save one with -o FILE.json",
                  path);
    else
        return result_wrap(root, error);
    json_decref(root);
    return NULL;
}

void clroof_result_free(clroof_result *result)
{
    if (result)
        json_decref(result->root);
    free(result);
}

bool clroof_result_number(const clroof_result *result, const char *path, double *value)
{
    const json_t *found = get(result->root, path);
    if (!json_is_number(found) && !json_is_boolean(found))
        return false;
    *value = json_is_true(found) ? 1 : json_number_value(found);
    return true;
}

const char *clroof_result_string(const clroof_result *result, const char *path)
{
    return json_string_value(get(result->root, path));
}

size_t clroof_result_count(const clroof_result *result, const char *path)
{
    return json_array_size(get(result->root, path));
}

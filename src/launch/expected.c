#include "launch/expected.h"

#include <errno.h>
#include <inttypes.h>
#include <unistd.h>

#include "launch/refusal.h"

json_t *expected_read(const char *const *items, clroof_error *error)
{
    json_auto_t *expect = json_object();
    for (const char *const *item = items; item && *item; item++) {
        const char *sign = strchr(*item, '=');
        if (!sign || sign == *item || !sign[1]) {
            error_set(error, CLROOF_INPUT, "--expect takes NAME=FILE, not `%s`", *item);
            return NULL;
        }
        if (access(sign + 1, R_OK) != 0) {
            error_set(error, CLROOF_INPUT, "cannot read %s: %s", sign + 1, strerror(errno));
            return NULL;
        }
        json_object_setn_new(expect, *item, (size_t)(sign - *item),
                             json_pack("{so}", "file", json_text(sign + 1)));
    }
    return json_incref(expect);
}

/* The expected contents take their size and type from the buffer, unless they have their own. */
static bool expect_in(clroof_launch *launch, const struct plan_arg *arg, const json_t *contents,
                      clroof_error *error)
{
    json_auto_t *spelling = json_copy((json_t *)contents);
    if (arg->param->kind != PARAM_IMAGE && !json_at(spelling, "file") &&
        !json_at(spelling, "values"))
        put_integer(spelling, "bytes", (int64_t)arg->bytes);
    if (arg->param->kind != PARAM_IMAGE && !json_at(spelling, "type") &&
        arg->layout.field_count == 1)
        put_string(spelling, "type", scalar_name(arg->layout.fields[0].scalar));
    return launch_set_argument(launch, arg->param->name, spelling, error);
}

bool expected_plan(const json_t *expect, const clroof_launch *launch,
                   const struct signature *signature, const struct plan *own, struct plan *expected,
                   bool *wanted, clroof_error *error)
{
    g_autoptr(clroof_launch) filled = launch_copy(launch);
    JSON_EACH_PAIR (name, contents, expect) {
        const struct param *param = signature_param(signature, name);
        const struct plan_arg *arg = param ? &own->args[param - signature->params] : NULL;
        if (!arg || !owns_memory(arg))
            return refuse(error, "the kernel has no buffer `%s` to check", name);
        wanted[arg - own->args] = true;
        if (!expect_in(filled, arg, contents, error))
            return false;
    }
    if (!plan_make(expected, filled, signature, error))
        return false;
    for (size_t i = 0; i < own->arg_count; i++)
        if (wanted[i] && own->args[i].sized && expected->args[i].bytes != own->args[i].bytes)
            return refuse(error,
                          "the expected `%s` has %" PRIu64 " bytes, and the buffer has %" PRIu64,
                          own->args[i].param->name, expected->args[i].bytes, own->args[i].bytes);
    return true;
}

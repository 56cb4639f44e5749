#include "launch/range.h"

#include <inttypes.h>
#include <string.h>

#include "base/text.h"
#include "launch/refusal.h"

struct sizes {
    char s[64];
};

static struct sizes show_sizes(const uint64_t sizes[3], unsigned count)
{
    struct sizes out = { "" };
    for (unsigned i = 0; i < count; i++)
        snprintf(out.s + strlen(out.s), sizeof out.s - strlen(out.s), "%s%" PRIu64, i ? "x" : "",
                 sizes[i]);
    return out;
}

/* Sizes that are not given are `least`. */
static bool read_sizes(struct scope *scope, const char *key, uint64_t least, uint64_t sizes[3])
{
    const json_t *list = json_at(scope->contents, key);
    for (size_t i = 0; i < 3; i++) {
        sizes[i] = least;
        if (i < json_array_size(list) &&
            !within(scope_size(scope, json_array_get(list, i), least, &sizes[i]), "", key,
                    scope->error))
            return false;
    }
    return true;
}

static bool allows_ragged_groups(const struct scope *scope)
{
    bool allows = false, uniform = false;
    for (size_t i = 0; i < scope->options.others->len; i++) {
        const char *word = scope->options.others->pdata[i];
        if (g_str_has_prefix(word, "-cl-std="))
            allows = !g_str_has_prefix(word, "-cl-std=CL1");
        uniform |= text_equal(word, "-cl-uniform-work-group-size");
    }
    return allows && !uniform;
}

static bool check_division(const struct range *range, const struct scope *scope)
{
    for (unsigned i = 0; i < range->dimensions && !allows_ragged_groups(scope); i++) {
        uint64_t global = range->global[i], local = range->local[i];
        if (local && global % local)
            return fail(scope->error, CLROOF_INPUT,
                        "the local size %s does not divide the global size %s; choose another, or "
                        "round %" PRIu64 " up to %" PRIu64 " if the kernel checks its bounds",
                        show_sizes(range->local, range->dimensions).s,
                        show_sizes(range->global, range->dimensions).s, global,
                        (global / local + 1) * local);
    }
    return true;
}

static unsigned used_dimensions(const uint64_t sizes[3], uint64_t unused)
{
    return sizes[2] > unused ? 3 : sizes[1] > unused ? 2 : 1;
}

static bool read_local(struct range *range, struct scope *scope)
{
    const uint64_t *required = scope->signature->required_local;
    size_t given = json_array_size(json_at(scope->contents, "local"));
    if (!given && !required[0])
        return true;
    if (!read_sizes(scope, "local", 1, range->local))
        return false;
    for (unsigned i = 0; !given && i < 3; i++)
        range->local[i] = required[i] ? required[i] : 1;
    unsigned used = used_dimensions(range->local, 1);
    if (given && required[0] && memcmp(range->local, required, sizeof range->local) != 0)
        return fail(scope->error, CLROOF_INPUT,
                    "the local size is %s, but the kernel's reqd_work_group_size is %s; leave "
                    "--local out",
                    show_sizes(range->local, (unsigned)given).s, show_sizes(required, 3).s);
    if (used > range->dimensions || (given && given < used_dimensions(range->global, 1)))
        return fail(scope->error, CLROOF_INPUT,
                    "the local size %s and the global size %s differ in dimensions",
                    show_sizes(range->local, given ? (unsigned)given : used).s,
                    show_sizes(range->global, range->dimensions).s);
    return check_division(range, scope);
}

bool range_read(struct range *range, struct scope *scope)
{
    range->dimensions = (unsigned)json_array_size(json_at(scope->contents, "global"));
    if (range->dimensions == 0)
        return fail(scope->error, CLROOF_INPUT,
                    "the launch has no global size; give one, as in --global 1024,1024");
    if (!read_sizes(scope, "global", 1, range->global) ||
        !read_sizes(scope, "offset", 0, range->offset))
        return false;
    if ((double)range->global[0] * (double)range->global[1] * (double)range->global[2] > SIZE_LIMIT)
        return fail(scope->error, CLROOF_INPUT,
                    "the global size %s has more than the limit of 2^48 work-items",
                    show_sizes(range->global, range->dimensions).s);
    if (used_dimensions(range->offset, 0) > range->dimensions)
        return fail(scope->error, CLROOF_INPUT,
                    "the offset has more dimensions than the global size");
    return read_local(range, scope);
}

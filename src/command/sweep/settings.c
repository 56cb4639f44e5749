#include "command/sweep/settings.h"

#include "base/text.h"

static bool check_file_settings(const json_t *object, clroof_error *error)
{
    static const char numbers[] = "limit fraction time_limit_s atol rtol ulps";
    const char *key;
    json_t *value;
    if (object && !json_is_object(object))
        return fail(error, CLROOF_INPUT, "the launch's \"sweep\" must be an object");
    json_object_foreach ((json_t *)object, key, value) {
        bool number = has_word(numbers, key), string = has_word("search reference problem", key);
        if (!number && !string && !text_equal(key, "expect"))
            return fail(error, CLROOF_INPUT,
                        "the launch's \"sweep\" has no key `%s`; it takes: search reference "
                        "problem expect %s",
                        key, numbers);
        double figure = get_number(value, "");
        if (number   ? !(figure > 0 && figure < 1e18)
            : string ? !json_is_string(value)
                     : !json_is_object(value))
            return fail(error, CLROOF_INPUT, "`%s` in the launch's \"sweep\" must be %s", key,
                        number   ? "a positive number"
                        : string ? "a string"
                                 : "an object");
    }
    return true;
}

static const char *string_or(const char *given, const json_t *file, const char *key)
{
    return given ? given : json_string_value(json_at(file, key));
}

static bool read_strategy(struct settings *settings, const json_t *file, clroof_error *error)
{
    clroof_sweep_options *given = &settings->given;
    if (!given->limit && !(given->time_limit_s > 0)) {
        given->limit = (uint64_t)get_integer(file, "limit");
        given->time_limit_s = fmax(0, get_number(file, "time_limit_s"));
        settings->fraction = fmax(0, get_number(file, "fraction"));
    }
    given->search = string_or(given->search, file, "search");
    if (!given->search)
        given->search = "all";
    if (!has_word("all random local", given->search))
        return fail(error, CLROOF_INPUT, "there is no search `%s`; choose all, random or local",
                    given->search);
    settings->strategy = text_equal(given->search, "all")      ? SEARCH_ALL
                         : text_equal(given->search, "random") ? SEARCH_RANDOM
                                                               : SEARCH_LOCAL;
    bool bounded = given->limit || given->time_limit_s > 0 || settings->fraction > 0;
    if (settings->strategy != SEARCH_ALL && !bounded)
        given->limit = 100;
    if (!given->shard && !given->shard_count)
        given->shard = given->shard_count = 1;
    if (given->shard < 1 || given->shard > given->shard_count)
        return fail(error, CLROOF_INPUT, "there is no shard %u/%u; shards count from 1",
                    given->shard, given->shard_count);
    return settings->strategy != SEARCH_LOCAL || given->shard_count == 1 ||
           fail(error, CLROOF_INPUT,
                "a local search follows its own times and cannot be split; shard --search random");
}

bool settings_name_reference(const struct settings *settings)
{
    return settings->given.reference || json_object_size(settings->expect);
}

static bool read_reference(struct settings *settings, const json_t *file, clroof_error *error)
{
    clroof_sweep_options *given = &settings->given;
    settings->expect = json_object();
    for (const char *const *item = given->expect; item && *item; item++) {
        const char *sign = strchr(*item, '=');
        if (!sign || sign == *item || !sign[1])
            return fail(error, CLROOF_INPUT, "--expect takes NAME=FILE, not `%s`", *item);
        json_object_setn_new(settings->expect, *item, (size_t)(sign - *item),
                             json_pack("{so}", "file", json_text(sign + 1)));
    }
    if (!settings_name_reference(settings) && !given->no_check) {
        given->reference = string_or(NULL, file, "reference");
        json_object_update(settings->expect, json_at(file, "expect"));
    }
    if (!!given->reference + !!json_object_size(settings->expect) + given->no_check > 1)
        return fail(error, CLROOF_INPUT, "give only one of --reference, --expect and --no-check");
    struct tolerance tolerance = tolerance_from(&given->tolerance);
    if (tolerance.absolute == 0 && tolerance.relative == 0 && tolerance.ulps == 0)
        tolerance = (struct tolerance){ fmax(0, get_number(file, "atol")),
                                        fmax(0, get_number(file, "rtol")),
                                        fmax(0, get_number(file, "ulps")) };
    settings->tolerance = tolerance;
    return true;
}

bool settings_read(struct settings *settings, const clroof_sweep_options *given,
                   const json_t *contents, clroof_error *error)
{
    const json_t *file = json_at(contents, "sweep");
    *settings = (struct settings){ .given = given ? *given : (clroof_sweep_options){ 0 } };
    settings->given.problem = string_or(settings->given.problem, file, "problem");
    return check_file_settings(file, error) && read_strategy(settings, file, error) &&
           read_reference(settings, file, error);
}

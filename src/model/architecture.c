/* Reading and checking one model. */
#include "model/architecture.h"

#include <stdio.h>
#include <string.h>

#include "base/text.h"

enum { MODEL_FORMAT = 1, NO_GROUP = 255 };

static const char *const keys[] = {
    "format",      "name",         "lanes",           "granule_bytes", "banks",
    "bank_bytes",  "load_groups",  "store_groups",    "request_bytes", "paired_loads",
    "lockstep",    "lane_choices", "stores_conflict", "match",         "constant_serialises",
    "unconfirmed",
};

static bool keys_are_known(const json_t *contents, clroof_error *error)
{
    const char *key;
    const json_t *value;
    json_object_foreach ((json_t *)contents, key, value) {
        bool known = false;
        for (size_t i = 0; i < COUNT(keys); i++)
            known |= same(key, keys[i]);
        if (known)
            continue;
        const char *near = nearest_word(key, keys, COUNT(keys));
        return near ? fail(error, CLROOF_INPUT, "unknown key `%s`; did you mean `%s`?", key, near)
                    : fail(error, CLROOF_INPUT, "unknown key `%s`", key);
    }
    return true;
}

/* `*value` holds the default, or 0 if the key is required. */
static bool read_count(const json_t *contents, const char *key, unsigned most, unsigned *value,
                       clroof_error *error)
{
    const json_t *given = json_object_get(contents, key);
    if (!given && *value)
        return true;
    json_int_t number = json_integer_value(given);
    if (number < 1 || number > most)
        return fail(error, CLROOF_INPUT, "`%s` must be a whole number from 1 to %u", key, most);
    *value = (unsigned)number;
    return true;
}

static bool read_size(const json_t *contents, const char *key, unsigned most, unsigned *value,
                      clroof_error *error)
{
    if (!read_count(contents, key, most, value, error))
        return false;
    return (*value & (*value - 1)) == 0 ||
           fail(error, CLROOF_INPUT, "`%s` must be a power of two, not %u", key, *value);
}

static bool read_flag(const json_t *contents, const char *key, bool *value, clroof_error *error)
{
    const json_t *given = json_object_get(contents, key);
    if (given && !json_is_boolean(given))
        return fail(error, CLROOF_INPUT, "`%s` must be true or false", key);
    if (given)
        *value = json_is_true(given);
    return true;
}

static bool read_banks(struct architecture *model, const json_t *contents, clroof_error *error)
{
    const json_t *given = json_object_get(contents, "banks");
    json_int_t banks = json_integer_value(given);
    if (!given || json_is_null(given))
        banks = UNKNOWN_BANKS;
    else if (!json_is_integer(given) || banks < 0 || banks > MAX_BANKS)
        return fail(error, CLROOF_INPUT, "`banks` must be null or a whole number from 0 to %d",
                    MAX_BANKS);
    model->banks = (int)banks;
    return true;
}

/* Lists that name each of the first lanes once, and repeat across the others. */
static bool read_lane_lists(uint8_t group[MAX_LANES], const json_t *lists)
{
    size_t period = 0, i, j;
    const json_t *list, *item;
    memset(group, NO_GROUP, MAX_LANES);
    json_array_foreach (lists, i, list) {
        if (json_array_size(list) == 0)
            return false;
        json_array_foreach (list, j, item) {
            json_int_t lane = json_is_integer(item) ? json_integer_value(item) : -1;
            if (lane < 0 || lane >= MAX_LANES || group[lane] != NO_GROUP)
                return false;
            group[lane] = (uint8_t)i;
            period++;
        }
    }
    if (period == 0 || memchr(group, NO_GROUP, period))
        return false;
    for (size_t lane = period; lane < MAX_LANES; lane++)
        group[lane] = (uint8_t)(group[lane - period] + json_array_size(lists));
    return true;
}

static bool read_width(uint8_t group[MAX_LANES], const json_t *given, json_int_t together)
{
    if (json_is_array(given))
        return read_lane_lists(group, given);
    if (given)
        together = json_integer_value(given);
    for (int lane = 0; together > 0 && lane < MAX_LANES; lane++)
        group[lane] = (uint8_t)(lane / together);
    return together > 0;
}

static bool read_groups(struct architecture *model, const json_t *contents, bool stores,
                        clroof_error *error)
{
    static const char *const widths[WIDTH_CLASSES] = { "4", "8", "16" };
    const char *key = stores ? "store_groups" : "load_groups";
    const json_t *groups = json_object_get(contents, key);
    size_t used = 0;
    for (int i = 0; i < WIDTH_CLASSES; i++) {
        const json_t *given = json_object_get(groups, widths[i]);
        int filling = model->banks * (int)model->bank_bytes / (4 << i);
        used += given != NULL;
        if (!read_width(model->group[stores][i], given, filling > 0 ? filling : 1))
            return fail(error, CLROOF_INPUT,
                        "`%s.%s` must be a number of lanes, or lists that name each of the first "
                        "lanes once",
                        key, widths[i]);
    }
    if (groups && (!json_is_object(groups) || used != json_object_size(groups)))
        return fail(error, CLROOF_INPUT, "`%s` must be an object with keys \"4\", \"8\" or \"16\"",
                    key);
    return true;
}

static bool read_words(struct architecture *model, const json_t *contents, clroof_error *error)
{
    if (!*get_string(contents, "name"))
        return fail(error, CLROOF_INPUT, "the model needs a `name`");
    snprintf(model->name, sizeof model->name, "%s", get_string(contents, "name"));
    size_t i;
    const json_t *word;
    json_array_foreach (get(contents, "unconfirmed"), i, word)
        if (json_is_string(word) && model->unconfirmed_count < COUNT(model->unconfirmed))
            snprintf(model->unconfirmed[model->unconfirmed_count++], sizeof *model->unconfirmed,
                     "%s", json_string_value(word));
    return true;
}

static bool read_model(struct architecture *model, const json_t *contents, clroof_error *error)
{
    if (!json_is_object(contents))
        return fail(error, CLROOF_INPUT, "a model is a JSON object");
    if (get_integer(contents, "format") > MODEL_FORMAT)
        return fail(error, CLROOF_INPUT, "its format needs a newer clroof");
    return keys_are_known(contents, error) && read_words(model, contents, error) &&
           read_count(contents, "lanes", MAX_LANES, &model->lanes, error) &&
           read_size(contents, "granule_bytes", 4096, &model->granule, error) &&
           read_size(contents, "request_bytes", 128, &model->request_bytes, error) &&
           read_size(contents, "bank_bytes", 64, &model->bank_bytes, error) &&
           read_banks(model, contents, error) && read_groups(model, contents, false, error) &&
           read_groups(model, contents, true, error) &&
           read_flag(contents, "paired_loads", &model->paired_loads, error) &&
           read_flag(contents, "stores_conflict", &model->stores_conflict, error) &&
           read_flag(contents, "constant_serialises", &model->constant_serialises, error) &&
           read_flag(contents, "lockstep", &model->lockstep, error);
}

bool architecture_read(struct architecture *model, const json_t *contents, const char *origin,
                       clroof_error *error)
{
    *model = (struct architecture){ .request_bytes = 16, .bank_bytes = 4, .lockstep = true };
    return read_model(model, contents, error) ||
           fail(error, CLROOF_INPUT, "%s: %s", origin, error->message);
}

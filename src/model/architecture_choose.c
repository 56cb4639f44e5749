/* Finding the models that a run asks for. */
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#include "base/embedded.h"
#include "base/file.h"
#include "base/text.h"
#include "model/architecture.h"

static json_t *built_in_models(void)
{
    json_t *models = json_array();
    for (const struct embedded_file *file = embedded_files; file->name; file++)
        if (starts_with(file->name, "models/"))
            json_array_append_new(models, json_loads(file->text, 0, NULL));
    return models;
}

static json_t *model_named(const json_t *models, const char *name)
{
    size_t i;
    json_t *model;
    json_array_foreach (models, i, model)
        if (same(get_string(model, "name"), name))
            return model;
    return NULL;
}

/* The longest match wins, so that "gfx94" beats "gfx". */
static json_t *model_matching(const json_t *models, const char *words)
{
    size_t longest = 0, i, j;
    json_t *best = NULL, *model, *part;
    json_array_foreach (models, i, model) {
        json_array_foreach (get(model, "match"), j, part) {
            if (json_string_length(part) > longest && strcasestr(words, get_string(part, ""))) {
                longest = json_string_length(part);
                best = model;
            }
        }
    }
    return best;
}

static bool adopt(json_t *model, const char *key, double value, unsigned most, bool power_of_two)
{
    unsigned whole = value >= 1 && value <= most ? (unsigned)value : 0;
    if (!whole || (power_of_two && (whole & (whole - 1))))
        return false;
    put_integer(model, key, whole);
    return true;
}

static json_t *generic_model(const struct hardware *hardware)
{
    const json_t *measured = hardware->geometry;
    json_t *model = json_pack("{ss si si}", "name", "generic", "lanes", 32, "granule_bytes", 64);
    json_t *doubts = put_list(model, "unconfirmed");
    if (!adopt(model, "lanes", get_number(measured, "lanes"), MAX_LANES, false)) {
        adopt(model, "lanes", hardware->group_multiple, MAX_LANES, false);
        json_array_append_new(doubts, json_string("lanes"));
    }
    if (!adopt(model, "granule_bytes", get_number(measured, "granule_bytes"), 4096, true)) {
        adopt(model, "granule_bytes", get_number(hardware->facts, "cache_line_bytes"), 4096, true);
        json_array_append_new(doubts, json_string("granule"));
    }
    adopt(model, "bank_bytes", get_number(measured, "bank_bytes"), 64, true);
    if (adopt(model, "banks", get_number(measured, "banks"), MAX_BANKS, false))
        json_array_append_new(doubts, json_string("lane groups"));
    return model;
}

/* The device's own model, which is fitted to it and, if need be, added to `models`. */
static json_t *native_model(json_t *models, const struct hardware *hardware)
{
    const json_t *facts = hardware->facts;
    if (same(get_string(facts, "type"), "cpu")) {
        json_t *cpu = model_named(models, "cpu");
        /* Some drivers report a width of 1, though every processor has at least 4. */
        if (get_number(facts, "float_width") >= 4)
            adopt(cpu, "lanes", get_number(facts, "float_width"), MAX_LANES, false);
        adopt(cpu, "granule_bytes", get_number(facts, "cache_line_bytes"), 4096, true);
        return cpu;
    }
    json_t *model = model_matching(models, get_string(facts, "name"));
    if (!model)
        model = model_matching(models, get_string(facts, "vendor"));
    if (!model) {
        json_array_append_new(models, generic_model(hardware));
        return model_named(models, "generic");
    }
    size_t i;
    const json_t *choice;
    json_array_foreach (get(model, "lane_choices"), i, choice)
        if (json_integer_value(choice) == hardware->group_multiple)
            put_integer(model, "lanes", hardware->group_multiple);
    return model;
}

static bool read_file(struct architecture *model, const char *path, clroof_error *error)
{
    size_t size;
    char *text = file_read(path, 1 << 20, &size, error);
    if (!text)
        return false;
    json_error_t problem;
    json_t *contents = json_loadb(text, size, JSON_REJECT_DUPLICATES, &problem);
    free(text);
    if (!contents)
        return fail(error, CLROOF_INPUT, "%s:%d: not JSON: %s", path, problem.line, problem.text);
    bool read = architecture_read(model, contents, path, error);
    json_decref(contents);
    return read;
}

static bool fail_unknown(const json_t *models, const char *wanted, clroof_error *error)
{
    struct text names = { 0 };
    size_t i;
    const json_t *model;
    json_array_foreach (models, i, model)
        text_printf(&names, "%s, ", get_string(model, "name"));
    error_set(error, CLROOF_INPUT,
              "there is no model `%s`; choose from %sall, or give a .json file", wanted,
              text_view(&names));
    text_free(&names);
    return false;
}

static size_t read_all(struct architecture *chosen, const json_t *models, const json_t *native,
                       clroof_error *error)
{
    size_t count = 1, i;
    const json_t *model;
    json_array_foreach (models, i, model)
        if (model != native && count < MAX_MODELS &&
            !architecture_read(&chosen[count++], model, get_string(model, "name"), error))
            return 0;
    return count;
}

size_t architecture_choose(struct architecture models[MAX_MODELS], const char *wanted,
                           const struct hardware *hardware, clroof_error *error)
{
    json_t *known = built_in_models();
    const json_t *native = native_model(known, hardware);
    bool own = !wanted || !*wanted, all = same(wanted, "all");
    const json_t *first = own || all ? native : model_named(known, wanted);
    size_t count;
    if (first)
        count = architecture_read(models, first, get_string(first, "name"), error);
    else if (own || all)
        count = fail_memory(error);
    else if (ends_with(wanted, ".json") || strchr(wanted, '/') || access(wanted, F_OK) == 0)
        count = read_file(models, wanted, error);
    else
        count = fail_unknown(known, wanted, error);
    if (count)
        models->native = first && first == native;
    if (count && all)
        count = read_all(models, known, native, error);
    json_decref(known);
    return count;
}

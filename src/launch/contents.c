#include "launch/contents.h"

#include <inttypes.h>
#include <string.h>

#include "base/random.h"
#include "base/text.h"
#include "launch/memory.h"
#include "launch/refusal.h"
#include "launch/spelling.h"

/* One argument's description being read. */
struct reading {
    struct plan_arg *arg;
    struct contents *contents;
    struct scope *scope;
    const json_t *spec;
    struct arena *arena;
    clroof_error *error;
};

static bool read_word(struct scope *scope, const json_t *given, enum scalar scalar,
                      union word *word)
{
    struct number number;
    if (!scope_number(scope, given, &number))
        return false;
    word->real = number_value(number);
    return scalar_is_float(scalar) || number_whole(number, &word->integer) ||
           refuse(scope->error, "%.15g is not a whole number", number_value(number));
}

static bool fits(enum scalar scalar, union word word, clroof_error *error)
{
    union word ignored;
    return scalar_store(scalar, (struct number){ scalar_is_float(scalar), word }, &ignored, error);
}

static bool read_range(const struct reading *reading, struct fill_rule *rule)
{
    const json_t *range = json_at(reading->spec, "range");
    enum scalar scalar = rule->field.scalar;
    bool real = scalar_is_float(scalar);
    union word high;
    rule->kind = RULE_RANDOM;
    rule->step = real ? (union word){ .real = 1 }
                      : (union word){ .integer = scalar == SCALAR_CHAR ? 128 : 256 };
    if (!range)
        return true;
    if (json_array_size(range) != 2)
        return refuse(reading->error, "write [low, high], or low:high in a flag");
    if (!read_word(reading->scope, json_at(range, "0"), scalar, &rule->first) ||
        !read_word(reading->scope, json_at(range, "1"), scalar, &high))
        return false;
    if (real ? !(high.real > rule->first.real) || !isfinite(high.real - rule->first.real)
             : high.integer <= rule->first.integer)
        return refuse(reading->error,
                      "its end, which is left out, must be finite and above its start");
    /* Stopping one step of the type short keeps values from rounding up to the end. */
    double margin =
        real ? ldexp(fmax(fabs(rule->first.real), fabs(high.real)), 1 - scalar_digits(scalar)) : 0;
    if (real)
        rule->step.real = fmax(0, high.real - rule->first.real - margin);
    else
        rule->step.integer = (int64_t)((uint64_t)high.integer-- - (uint64_t)rule->first.integer);
    return fits(scalar, rule->first, reading->error) && fits(scalar, high, reading->error);
}

static bool read_rule(const struct reading *reading, const json_t *fill, struct fill_rule *rule)
{
    const char *text = json_string_value(fill);
    *rule = (struct fill_rule){ .field = rule->field };
    if (!fill || text_equal(text, "random"))
        return within(read_range(reading, rule), "", "range", reading->error);
    if (text) {
        rule->kind = RULE_EXPRESSION;
        rule->expr = expr_compile(text, &reading->scope->names, reading->arena, reading->error);
        if (!rule->expr || rule->expr->uses_index)
            return rule->expr != NULL;
    }
    union word stored;
    rule->kind = RULE_RAMP;
    if (!scope_store(reading->scope, fill, rule->field.scalar, &stored))
        return false;
    rule->first = scalar_load(rule->field.scalar, &stored).as;
    return true;
}

static bool fill_lanes(const struct reading *reading, const json_t *fill)
{
    const struct layout *layout = &reading->arg->layout;
    struct contents *contents = reading->contents;
    if (json_array_size(fill) != layout_scalars(layout))
        return refuse(
            reading->error,
            "the list has %zu entries for the %zu scalars of an element; \"values\" lists "
            "a whole buffer",
            json_array_size(fill), layout_scalars(layout));
    for (const struct field *field = layout->fields; field < layout->fields + layout->field_count;
         field++) {
        for (size_t lane = 0; lane < field->count; lane++) {
            struct fill_rule *rule = &contents->rules[contents->rule_count];
            rule->field = (struct field){ field->name, field->scalar,
                                          field->offset + lane * scalar_size(field->scalar), 1 };
            if (!read_rule(reading, json_array_get(fill, contents->rule_count++), rule))
                return false;
        }
    }
    return true;
}

static bool fill_members(const struct reading *reading, const json_t *fill, const char *name)
{
    const struct layout *layout = &reading->arg->layout;
    struct layout member = layout_member(layout, name);
    bool ok = member.field_count > 0 || refuse_member(layout, name, reading->error);
    for (size_t i = 0; ok && !json_is_object(fill) && i < member.field_count; i++)
        ok =
            read_rule(reading, fill, &reading->contents->rules[member.fields + i - layout->fields]);
    JSON_EACH_PAIR (key, inner, fill) {
        g_autofree char *path = g_strconcat(name, *name ? "." : "", key, NULL);
        ok = ok && fill_members(reading, inner, path);
    }
    return ok;
}

/* Oclgrind's ranges also give their last value, which must agree with the size. */
static bool check_last(const struct reading *reading, const struct fill_rule *rule,
                       const json_t *given)
{
    struct number last;
    enum scalar scalar = rule->field.scalar;
    if (!given || !reading->arg->sized)
        return true;
    if (!scope_number(reading->scope, given, &last))
        return false;
    double first = number_value((struct number){ scalar_is_float(scalar), rule->first });
    double step = number_value((struct number){ scalar_is_float(scalar), rule->step });
    double count = step == 0 ? 1 : floor((number_value(last) - first) / step + 1e-3) + 1;
    uint64_t room = reading->arg->bytes / scalar_size(scalar);
    return count == (double)room ||
           refuse(reading->error, "it gives %.0f values, but the size holds %" PRIu64, count, room);
}

static bool read_ramp(const struct reading *reading, const json_t *ramp)
{
    struct fill_rule *rules = reading->contents->rules;
    if (json_array_size(ramp) < 2 || json_array_size(ramp) > 3)
        return refuse(reading->error, "write [first, step], or first:step in a flag");
    if (!layout_is_uniform(&reading->arg->layout))
        return refuse(reading->error, "the struct mixes types; give a `type`");
    for (struct fill_rule *rule = rules; rule < rules + reading->contents->rule_count; rule++) {
        rule->kind = RULE_RAMP;
        if (!read_word(reading->scope, json_at(ramp, "0"), rule->field.scalar, &rule->first) ||
            !read_word(reading->scope, json_at(ramp, "1"), rule->field.scalar, &rule->step) ||
            !fits(rule->field.scalar, rule->first, reading->error))
            return false;
    }
    return check_last(reading, rules, json_at(ramp, "2"));
}

static bool read_rules(const struct reading *reading)
{
    const struct layout *layout = &reading->arg->layout;
    struct contents *contents = reading->contents;
    const json_t *fill = json_at(reading->spec, "fill"), *ramp = json_at(reading->spec, "ramp");
    contents->rules = arena_array(reading->arena, layout->field_count + json_array_size(fill),
                                  sizeof *contents->rules);
    if (json_is_array(fill))
        return within(fill_lanes(reading, fill), "", "fill", reading->error);
    for (size_t i = 0; i < layout->field_count; i++) {
        struct fill_rule *rule = &contents->rules[contents->rule_count++];
        rule->field = layout->fields[i];
        if (!read_rule(reading, NULL, rule))
            return false;
    }
    if (ramp)
        return within(read_ramp(reading, ramp), "", "ramp", reading->error);
    return !fill || within(fill_members(reading, fill, ""), "", "fill", reading->error);
}

static bool store_values(const struct reading *reading, const json_t *values)
{
    struct layout layout = reading->arg->layout;
    size_t count = json_array_size(values), next = 0;
    /* A list that fills a given size exactly has the padding in it too, as in a simulation. */
    struct field scalar = { "", layout.fields[0].scalar, 0, 1 };
    if (layout_is_uniform(&layout) && count * scalar_size(scalar.scalar) == reading->arg->bytes)
        layout = (struct layout){ scalar_size(scalar.scalar), &scalar, 1 };
    size_t each = layout_scalars(&layout);
    if (count == 0 || count % each)
        return refuse(reading->error, "%zu values make no whole elements of %zu each", count, each);
    unsigned char *data =
        arena_try_array(reading->arena, count / each, layout.size, reading->error);
    if (!data)
        return false;
    reading->contents->data = data;
    reading->contents->bytes = count / each * layout.size;
    for (; next < count; data += layout.size)
        for (const struct field *field = layout.fields; field < layout.fields + layout.field_count;
             field++)
            for (size_t lane = 0; lane < field->count; lane++)
                if (!scope_store(reading->scope, json_array_get(values, next++), field->scalar,
                                 data + field->offset + lane * scalar_size(field->scalar)))
                    return false;
    return true;
}

static bool read_hex(const struct reading *reading, const char *digits)
{
    size_t length = strspn(digits, DIGITS "abcdefABCDEF");
    if (digits[length] || length == 0 || length % 2)
        return refuse(reading->error, "after hex: come two hexadecimal digits for each byte");
    unsigned char *bytes = arena_array(reading->arena, length / 2, 1);
    for (size_t i = 0; i < length; i++)
        bytes[i / 2] = bytes[i / 2] << 4 | g_ascii_xdigit_value(digits[i]);
    reading->contents->data = bytes;
    reading->contents->bytes = length / 2;
    return true;
}

static bool read_values(const struct reading *reading, const json_t *given, bool adopt_type)
{
    const struct host_array *array = launch_array(reading->scope->launch, reading->spec);
    if (array) {
        reading->contents->data = array->data;
        reading->contents->bytes = array->bytes;
        return array_suits(array, reading->arg, adopt_type, reading->arena, reading->error);
    }
    if (g_str_has_prefix(get_string(given, ""), "hex:"))
        return read_hex(reading, json_string_value(given) + strlen("hex:"));
    json_auto_t *values = spelling_flatten(given);
    return store_values(reading, values);
}

/* How many of an array's scalars make one element. */
static bool match_array(const struct reading *reading, const struct datafile *file)
{
    const struct layout *layout = &reading->arg->layout;
    size_t lanes = layout->size / scalar_size(layout->fields[0].scalar);
    uint64_t last = file->is_complex ? 2 : file->axes ? file->shape[file->axes - 1] : 1;
    if (!layout_is_uniform(layout))
        return (file->scalar == SCALAR_UCHAR && !file->fortran) ||
               refuse(reading->error,
                      "%s holds plain numbers, but the struct mixes types; give a `type`, or save "
                      "the records with tofile",
                      file->path);
    if (layout->field_count == 1 && last == layout->fields[0].count)
        lanes = (size_t)last;
    else if (layout_scalars(layout) < lanes && last != lanes)
        return refuse(reading->error,
                      "an element has padding, so the last axis of %s must be %zu long", file->path,
                      lanes);
    if (file->count % lanes)
        return refuse(reading->error,
                      "the %" PRIu64 " numbers in %s make no whole elements of %zu each",
                      file->count, file->path, lanes);
    reading->contents->file_lanes = lanes;
    reading->contents->bytes = file->count / lanes * layout->size;
    return true;
}

static bool read_file(const struct reading *reading, const json_t *given, bool adopt_type)
{
    struct datafile *file = arena_array(reading->arena, 1, sizeof *file);
    const char *path = arena_string(reading->arena, get_string(given, ""));
    if (!*path)
        return refuse(reading->error, "`file` must be a path");
    if (!datafile_open(file, path, reading->error))
        return false;
    reading->contents->file = file;
    reading->contents->bytes = file->count;
    if (!file->is_array)
        return true;
    if (adopt_type)
        reading->arg->layout = layout_of((struct field){ "", file->scalar, 0, 1 }, reading->arena);
    return match_array(reading, file);
}

/* Part of a file may be used, but a list that disagrees with its size is a slip. */
static bool take_size(struct plan_arg *arg, clroof_error *error)
{
    const struct contents *contents = arg->contents;
    if (arg->sized &&
        (contents->file ? contents->bytes < arg->bytes : contents->bytes != arg->bytes))
        return refuse(error, "%s %" PRIu64 " bytes, but its size is %" PRIu64 " bytes",
                      contents->file ? "its file gives" : "its values make", contents->bytes,
                      arg->bytes);
    arg->bytes = arg->sized ? arg->bytes : contents->bytes;
    arg->sized = true;
    return true;
}

static uint64_t seed_of(const char *name)
{
    uint64_t seed = 0;
    for (; *name; name++)
        seed = random_at(seed, (unsigned char)*name);
    return seed;
}

bool contents_read(struct plan_arg *arg, struct scope *scope, const json_t *spec, bool adopt_type)
{
    const json_t *file = json_at(spec, "file"), *values = json_at(spec, "values");
    clroof_error *error = scope->error;
    if (!!file + !!values + !!json_at(spec, "fill") + !!json_at(spec, "ramp") > 1)
        return refuse(error, "give only one of `fill`, `ramp`, `values` and `file`");
    arg->contents = arena_array(scope->arena, 1, sizeof *arg->contents);
    arg->contents->seed = seed_of(arg->param->name);
    struct reading reading = { arg, arg->contents, scope, spec, scope->arena, error };
    bool ok = file     ? read_file(&reading, file, adopt_type) && take_size(arg, error)
              : values ? read_values(&reading, values, adopt_type) && take_size(arg, error)
                       : read_rules(&reading);
    for (size_t i = 0; ok && i < arg->contents->rule_count; i++)
        arg->random |= arg->contents->rules[i].kind == RULE_RANDOM;
    return ok && (arg->random || !json_at(spec, "range") ||
                  refuse(error, "`range` bounds random data, and these are not random"));
}

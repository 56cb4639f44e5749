#include "command/sweep/space.h"

#include "base/expr.h"
#include "base/random.h"
#include "base/text.h"

uint64_t space_digit(const struct axis *axis, uint64_t index)
{
    return index / axis->stride % axis->length;
}

const json_t *space_value(const struct axis *axis, uint64_t index)
{
    return json_array_get(axis->values, (size_t)space_digit(axis, index));
}

json_t *space_params(const struct search_space *space, uint64_t index)
{
    json_t *params = json_object();
    for (size_t i = 0; i < space->axis_count; i++)
        json_put(params, space->axes[i].name, json_deep_copy(space_value(&space->axes[i], index)));
    return params;
}

struct point {
    const struct search_space *space;
    uint64_t index;
    uint64_t stride; /* the least among the parameters read so far */
    unsigned depth;
    bool misnamed;
};

/* Parameters, then scalar arguments, then macros, as everywhere in a launch. */
static const json_t *meaning(struct point *point, const char *name)
{
    const struct search_space *space = point->space;
    for (const struct axis *axis = space->axes; axis < space->axes + space->axis_count; axis++)
        if (text_equal(axis->name, name)) {
            point->stride = axis->stride < point->stride ? axis->stride : point->stride;
            return space_value(axis, point->index);
        }
    const json_t *argument = json_object_get(json_at(space->contents, "args"), name);
    return argument ? argument : json_object_get(json_at(space->contents, "define"), name);
}

static bool evaluate(struct point *point, const json_t *expression, struct number *value,
                     clroof_error *error);

static bool lookup(void *context, const char *name, struct number *value, clroof_error *error)
{
    struct point *point = context;
    const json_t *found = meaning(point, name);
    if ((json_is_number(found) || json_is_string(found)) && point->depth < 8)
        return evaluate(point, found, value, error);
    point->misnamed = true;
    return fail(error, CLROOF_INPUT, "`%s` is no parameter, scalar argument or -D with a number",
                name);
}

static bool evaluate(struct point *point, const json_t *expression, struct number *value,
                     clroof_error *error)
{
    if (!json_is_string(expression)) {
        *value = json_is_real(expression) ? number_real(json_real_value(expression))
                                          : number_integer(json_integer_value(expression));
        return true;
    }
    struct expr_names names = { .lookup = lookup, .context = point };
    point->depth++;
    bool known = expr_evaluate(json_string_value(expression), &names, value, error);
    point->depth--;
    return known;
}

/* 0 if the combination is allowed. Otherwise no change to a parameter with a smaller stride than
 * this can help, which lets a walk leap over most of a tightly bound space. */
static uint64_t obstacle(const struct search_space *space, uint64_t index)
{
    const json_t *conditions = json_at(space->contents, "where");
    for (size_t i = 0; i < json_array_size(conditions); i++) {
        struct number value;
        clroof_error ignored;
        struct point point = { space, index, space->size };
        if (!evaluate(&point, json_array_get(conditions, i), &value, &ignored) ||
            number_value(value) == 0)
            return point.stride;
    }
    return 0;
}

bool space_allows(const struct search_space *space, uint64_t index)
{
    return !obstacle(space, index);
}

/* A division by zero may spoil some combinations; a slip of the pen spoils all. */
static bool check_condition(const struct search_space *space, const json_t *condition,
                            clroof_error *error)
{
    struct point point = { .space = space };
    for (uint64_t tries = 0; tries < 1000 && !point.misnamed; tries++) {
        struct number value;
        point.index = random_at(0, tries) % space->size;
        if (evaluate(&point, condition, &value, error))
            return true;
    }
    return fail(error, CLROOF_INPUT, "in a condition: %s", error->message);
}

bool space_init(struct search_space *space, const json_t *contents, clroof_error *error)
{
    *space = (struct search_space){ .size = 1, .contents = contents };
    json_t *params = json_at(contents, "params"), *values;
    if (json_object_size(params) == 0)
        return fail(error, CLROOF_INPUT,
                    "there is nothing to sweep; give a parameter, as in --param BLOCK=8,16,32");
    if (json_object_size(params) > MAX_AXES)
        return fail(error, CLROOF_INPUT, "a sweep takes at most %d parameters", MAX_AXES);
    const char *name;
    json_object_foreach (params, name, values)
        space->axes[space->axis_count++] =
            (struct axis){ .name = name, .values = values, .length = json_array_size(values) };
    for (size_t i = space->axis_count; i-- > 0;) {
        struct axis *axis = &space->axes[i];
        if (axis->length == 0)
            return fail(error, CLROOF_INPUT, "parameter `%s` has no values", axis->name);
        if (space->size > (UINT64_C(1) << 62) / axis->length)
            return fail(error, CLROOF_INPUT, "the space has over 2^62 combinations; give fewer");
        axis->stride = space->size;
        space->size *= axis->length;
    }
    for (size_t i = 0; i < json_array_size(json_at(contents, "where")); i++)
        if (!check_condition(space, json_array_get(json_at(contents, "where"), i), error))
            return false;
    return true;
}

uint64_t space_problem(const struct search_space *space, uint64_t index)
{
    uint64_t first = 0;
    for (size_t i = 0; i < space->axis_count; i++)
        if (space->axes[i].sets_problem)
            first += space_digit(&space->axes[i], index) * space->axes[i].stride;
    return first;
}

static uint64_t advance(const struct search_space *space, uint64_t index, bool alike,
                        uint64_t stride)
{
    for (size_t i = space->axis_count; i-- > 0;) {
        const struct axis *axis = &space->axes[i];
        uint64_t digit = space_digit(axis, index);
        if (alike && axis->sets_problem)
            continue;
        if (axis->stride >= stride && digit + 1 < axis->length)
            return index + axis->stride;
        index -= digit * axis->stride;
    }
    return space->size;
}

uint64_t space_seek(const struct search_space *space, uint64_t index, bool alike)
{
    for (uint64_t stride; index < space->size && (stride = obstacle(space, index));)
        index = advance(space, index, alike, stride);
    return index;
}

uint64_t space_next(const struct search_space *space, uint64_t index, bool alike)
{
    return space_seek(space, advance(space, index, alike, 1), alike);
}

#include "launch/space.h"

#include "base/random.h"
#include "base/text.h"
#include "launch/mention.h"
#include "launch/plan.h"
#include "launch/refusal.h"
#include "launch/scope.h"

/* A launch that is moved from one combination to the next, to evaluate conditions in. */
struct cursor {
    clroof_launch *launch;
    struct scope scope;
    json_t *all[PARAM_LIMIT],
        *chosen[PARAM_LIMIT]; /* lists of an axis's values, and of this launch's */
    string_list terms;        /* that must all hold */
    clroof_error error;
};

uint64_t space_digit(const struct axis *axis, uint64_t index)
{
    return index / axis->stride % axis->values.count;
}

static json_t *value_at(const struct search_space *space, size_t axis, uint64_t index)
{
    return json_array_get(space->cursor->all[axis], space_digit(&space->axes[axis], index));
}

static void pin(const struct search_space *space, size_t axis, uint64_t index,
                clroof_launch *launch)
{
    json_put(put_object(launch->contents, "params"), space->axes[axis].name,
             json_pack("[O]", value_at(space, axis, index)));
}

clroof_launch *space_launch(const struct search_space *space, uint64_t index)
{
    clroof_launch *launch = launch_copy(space->launch);
    for (size_t i = 0; i < space->axis_count; i++)
        pin(space, i, index, launch);
    return launch;
}

void space_pose_problem(const struct search_space *space, uint64_t index, clroof_launch *other)
{
    for (size_t i = 0; i < space->axis_count; i++)
        if (space->axes[i].sets_problem)
            pin(space, i, index, other);
}

static void move_cursor(const struct search_space *space, uint64_t index)
{
    for (size_t i = 0; i < space->axis_count; i++)
        json_array_set(space->cursor->chosen[i], 0, value_at(space, i, index));
}

/* Afterwards the scope knows just the names that the condition read. */
static bool evaluate(const struct search_space *space, const char *term, struct number *value)
{
    struct scope *scope = &space->cursor->scope;
    g_hash_table_remove_all(scope->known);
    return expr_evaluate(term, &scope->names, value, scope->error);
}

static uint64_t least_stride_read(const struct search_space *space)
{
    for (size_t i = space->axis_count; i-- > 0;)
        if (g_hash_table_contains(space->cursor->scope.known, space->axes[i].name))
            return space->axes[i].stride;
    return space->size;
}

/* 0 if the combination is allowed. Otherwise no change to a parameter with a smaller stride than
 * this can help, which lets a walk leap over most of a tightly bound space. */
static uint64_t obstacle(const struct search_space *space, uint64_t index)
{
    struct number value;
    move_cursor(space, index);
    LIST_EACH (term, &space->cursor->terms)
        if (!evaluate(space, *term, &value) || number_value(value) == 0)
            return least_stride_read(space);
    return 0;
}

bool space_allows(const struct search_space *space, uint64_t index)
{
    return !obstacle(space, index);
}

/* A division by zero may spoil some combinations; a slip of the pen spoils all. */
static bool check_condition(const struct search_space *space, size_t condition, clroof_error *error)
{
    struct number value;
    for (uint64_t tries = 0; tries < 1000; tries++) {
        move_cursor(space, random_at(0, tries) % space->size);
        if (evaluate(space, space->conditions.items[condition].text, &value))
            return true;
    }
    return refuse(error, "in a condition: %s", space->cursor->error.message);
}

/* Each side of an outermost && stands alone, so that a walk can leap by the few names in it. */
static void add_terms(string_list *terms, const char *condition, struct arena *arena)
{
    size_t earlier = terms->count;
    const char *start = condition;
    int depth = 0;
    for (const char *at = condition; *at; at++) {
        depth += (*at == '(') - (*at == ')');
        if (depth == 0 && (*at == '?' || g_str_has_prefix(at, "||"))) {
            terms->count = earlier;
            start = condition;
            break;
        }
        if (depth == 0 && g_str_has_prefix(at, "&&")) {
            LIST_ADD(arena, terms, arena_keep(arena, g_strndup(start, (size_t)(at - start))));
            start = at + strlen("&&");
        }
    }
    LIST_ADD(arena, terms, start);
}

static literal_list literals_of(struct arena *arena, const json_t *values)
{
    literal_list list = { 0 };
    for (size_t i = 0; i < json_array_size(values); i++)
        LIST_ADD(arena, &list, literal_of(arena, json_array_get(values, i)));
    return list;
}

static bool mentions(const struct search_space *space, const char *key, const char *name)
{
    return json_mentions(json_at(space->launch->contents, key), name);
}

/* A launch has no more than PARAM_LIMIT parameters, and none without a value. */
static bool read_axes(struct search_space *space, struct arena *arena, clroof_error *error)
{
    JSON_EACH_PAIR (name, values, json_at(space->launch->contents, "params")) {
        space->cursor->all[space->axis_count] = values;
        space->axes[space->axis_count++] = (struct axis){
            .name = arena_string(arena, name),
            .values = literals_of(arena, values),
            .in_launch = mentions(space, "global", name) || mentions(space, "local", name) ||
                         mentions(space, "offset", name) || mentions(space, "args", name) ||
                         mentions(space, "constants", name),
        };
    }
    for (size_t i = space->axis_count; i-- > 0;) {
        struct axis *axis = &space->axes[i];
        axis->stride = space->size;
        if (!g_uint64_checked_mul(&space->size, axis->stride, axis->values.count) ||
            space->size > UINT64_C(1) << 62)
            return refuse(error, "the space has over 2^62 combinations; give fewer");
    }
    return space->axis_count ||
           refuse(error,
                  "there is nothing to sweep; give a parameter, as in --param BLOCK=8,16,32");
}

bool space_init(struct search_space *space, const clroof_launch *launch, struct arena *arena,
                clroof_error *error)
{
    struct cursor *cursor = g_new0(struct cursor, 1);
    *space = (struct search_space){ .size = 1, .launch = launch, .cursor = cursor };
    if (!read_axes(space, arena, error))
        return false;
    space->conditions = literals_of(arena, json_at(launch->contents, "where"));
    cursor->launch = space_launch(space, 0);
    for (size_t i = 0; i < space->axis_count; i++)
        cursor->chosen[i] =
            json_at(json_at(cursor->launch->contents, "params"), space->axes[i].name);
    if (!scope_open(&cursor->scope, cursor->launch, NULL, arena, error))
        return false;
    cursor->scope.error = &cursor->error;
    for (size_t i = 0; i < space->conditions.count; i++) {
        if (!check_condition(space, i, error))
            return false;
        add_terms(&cursor->terms, space->conditions.items[i].text, arena);
    }
    return true;
}

void space_free(struct search_space *space)
{
    if (space->cursor && space->cursor->launch) {
        scope_close(&space->cursor->scope);
        clroof_launch_free(space->cursor->launch);
    }
    g_free(space->cursor);
}

static bool data_names(const clroof_launch *launch, const struct signature *signature,
                       const char *name)
{
    const struct param *param = signature_param(signature, name);
    if (param && param->kind == PARAM_VALUE)
        return true;
    JSON_EACH_PAIR (key, given, json_at(launch->contents, "args")) {
        param = signature_param(signature, key);
        if (param && param->kind != PARAM_LOCAL && json_mentions(given, name))
            return true;
    }
    return false;
}

/* The number of work-items, or NAN if there is no plan or the launch sizes a buffer. */
static double items_if_unsized(const struct search_space *space, const struct signature *signature,
                               uint64_t index)
{
    clroof_error ignored;
    struct plan plan = { 0 };
    g_autoptr(clroof_launch) launch = space_launch(space, index);
    bool made = plan_make(&plan, launch, signature, &ignored);
    double items = made ? (double)range_product(&plan.range, plan.range.global) : NAN;
    for (size_t i = 0; made && i < plan.arg_count; i++)
        if (owns_memory(&plan.args[i]) && plan.args[i].sized)
            items = NAN;
    plan_free(&plan);
    return items;
}

static bool sets_problem(const struct search_space *space, const struct axis *axis,
                         const struct signature *signature)
{
    size_t last = axis->values.count - 1;
    if (last == 0 || mentions(space, "local", axis->name))
        return false;
    if (!signature)
        return mentions(space, "args", axis->name);
    if (data_names(space->launch, signature, axis->name))
        return true;
    double rise = axis->values.items[last].number - axis->values.items[0].number;
    double growth = items_if_unsized(space, signature, last * axis->stride) -
                    items_if_unsized(space, signature, 0);
    return rise * growth > 0;
}

bool space_find_problem(struct search_space *space, const char *names,
                        const struct signature *signature, clroof_error *error)
{
    g_auto(GStrv) list = g_strsplit(!names || text_equal(names, "none") ? "" : names, ",", -1);
    for (char **name = list; *name; name++)
        if (**name && !launch_param(space->launch, *name))
            return refuse(error, "--problem names `%s`, which is not a parameter", *name);
    for (struct axis *axis = space->axes; axis < space->axes + space->axis_count; axis++)
        axis->sets_problem = names ? g_strv_contains((const char **)list, axis->name)
                                   : sets_problem(space, axis, signature);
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
        if (axis->stride >= stride && digit + 1 < axis->values.count)
            return index + axis->stride;
        index -= digit * axis->stride;
    }
    return space->size;
}

uint64_t space_seek(const struct search_space *space, uint64_t index, bool alike)
{
    uint64_t stride;
    for (int left = SEEK_STEPS; left && index < space->size && (stride = obstacle(space, index));
         left--)
        index = advance(space, index, alike, stride);
    return index;
}

uint64_t space_next(const struct search_space *space, uint64_t index, bool alike)
{
    return space_seek(space, advance(space, index, alike, 1), alike);
}

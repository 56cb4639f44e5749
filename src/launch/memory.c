#include "launch/memory.h"

#include <string.h>

#include "base/text.h"
#include "launch/refusal.h"
#include "launch/saved.h"
#include "result/schema.h"

static void clear_memory(void *memory)
{
    arena_free(&((struct launch_memory *)memory)->arena);
}

void launch_memory_release(struct launch_memory *memory)
{
    if (memory)
        g_atomic_rc_box_release_full(memory, clear_memory);
}

static struct launch_memory *memory_of(clroof_launch *launch)
{
    if (!launch->memory)
        launch->memory = g_atomic_rc_box_new0(struct launch_memory);
    return launch->memory;
}

clroof_launch *clroof_launch_from_source(const char *name, const char *text, clroof_error *error)
{
    json_auto_t *contents = json_pack("{so}", "source", json_text(name));
    g_autofree char *source = saved_text(text, strlen(text), name, error);
    clroof_launch *launch = source ? launch_from_json(contents, ".", error) : NULL;
    if (launch) {
        struct launch_memory *memory = memory_of(launch);
        memory->source = arena_keep(&memory->arena, g_steal_pointer(&source));
        launch->path = g_strdup(name);
    }
    return launch;
}

static bool read_layout(struct layout *layout, const clroof_array *array, struct arena *arena,
                        clroof_error *error)
{
    size_t size = array->element_bytes;
    if (!array->data || !array->bytes)
        return refuse(error, "its array is empty, and OpenCL has no empty buffers");
    if (array->field_count && (!size || array->bytes % size))
        return refuse(error, "%zu bytes make no whole elements of %zu", array->bytes, size);
    struct field *fields = arena_array(arena, array->field_count, sizeof *fields);
    for (size_t i = 0; i < array->field_count; i++) {
        const clroof_field *given = &array->fields[i];
        if (!check_word(or_empty(given->type), SCALAR_NAMES, "type", error))
            return false;
        builtin_type(given->type, &fields[i]);
        fields[i] = (struct field){ arena_string(arena, or_empty(given->name)), fields[i].scalar,
                                    given->offset, MAX(given->count, 1) };
        if (given->offset > size ||
            fields[i].count > (size - given->offset) / scalar_size(fields[i].scalar))
            return refuse(error, "a field lies outside its element of %zu bytes", size);
    }
    *layout = (struct layout){ size, fields, array->field_count };
    return true;
}

bool clroof_launch_set_array(clroof_launch *launch, const char *name, const clroof_array *array,
                             clroof_error *error)
{
    struct launch_memory *memory = memory_of(launch);
    struct host_array kept = { array->data, array->bytes };
    if (!within(read_layout(&kept.layout, array, &memory->arena, error), "argument", name, error))
        return false;
    json_auto_t *spec = json_pack("{s{sI}}", "values", "array", (json_int_t)memory->arrays.count);
    LIST_ADD(&memory->arena, &memory->arrays, kept);
    return launch_set_argument(launch, name, spec, error);
}

const struct host_array *launch_array(const clroof_launch *launch, const json_t *spec)
{
    const json_t *number = json_at(spec, "values.array");
    size_t index = (size_t)json_integer_value(number);
    return number && launch->memory && index < launch->memory->arrays.count
               ? &launch->memory->arrays.items[index]
               : NULL;
}

/* The field of `layout` with a scalar that starts at this byte of an array of it, or NULL. */
static const struct field *field_at(const struct layout *layout, size_t offset)
{
    offset %= layout->size;
    for (const struct field *field = layout->fields; field < layout->fields + layout->field_count;
         field++) {
        size_t size = scalar_size(field->scalar), into = offset - field->offset;
        if (offset >= field->offset && into % size == 0 && into / size < field->count)
            return field;
    }
    return NULL;
}

/* Programs mix signed and unsigned integers freely, and the bits are the same. */
static bool is_alike(enum scalar one, enum scalar other)
{
    return scalar_size(one) == scalar_size(other) && scalar_is_float(one) == scalar_is_float(other);
}

static bool has_moved(const struct field *wanted, const struct layout *given)
{
    for (size_t i = 0; *wanted->name && i < given->field_count; i++)
        if (text_equal(given->fields[i].name, wanted->name))
            return given->fields[i].offset != wanted->offset;
    return false;
}

static bool has_each_scalar(const struct layout *given, const struct layout *wanted)
{
    for (const struct field *field = wanted->fields; field < wanted->fields + wanted->field_count;
         field++)
        for (size_t lane = 0; lane < field->count; lane++) {
            const struct field *found =
                field_at(given, field->offset + lane * scalar_size(field->scalar));
            if (!found || !is_alike(found->scalar, field->scalar) || has_moved(field, given))
                return false;
        }
    return true;
}

static bool is_record(const struct layout *layout)
{
    return layout->field_count > 1 || *layout->fields[0].name;
}

/* Records must be the kernel's own, unless it reads them as a run of scalars. Rows of three numbers
 * are meant as elements, and lack the padding of a float3. */
static bool sizes_agree(const struct layout *given, const struct layout *wanted)
{
    if (given->size == wanted->size)
        return true;
    if (!is_record(given))
        return layout_scalars(wanted) == 1 || layout_scalars(given) != layout_scalars(wanted);
    return layout_scalars(wanted) == 1 && layout_is_uniform(given) &&
           layout_scalars(given) * wanted->size == given->size;
}

/* For g_free(). */
static char *describe(const struct layout *layout)
{
    enum { MOST_SHOWN = 12 };
    if (!is_record(layout))
        return g_strdup(scalar_name(layout->fields[0].scalar));
    GString *text = g_string_new(NULL);
    g_string_printf(text, "records of %zu bytes (", layout->size);
    for (size_t i = 0; i < MIN(layout->field_count, MOST_SHOWN); i++) {
        const struct field *field = &layout->fields[i];
        g_string_append_printf(text, "%s%s", i ? ", " : "", scalar_name(field->scalar));
        if (field->count > 1)
            g_string_append_printf(text, "[%zu]", field->count);
        g_string_append_printf(text, " %s at %zu", field->name, field->offset);
    }
    g_string_append(text, layout->field_count > MOST_SHOWN ? ", ...)" : ")");
    return g_string_free(text, FALSE);
}

static bool check_layout(const struct layout *given, const struct plan_arg *arg,
                         clroof_error *error)
{
    const struct layout *wanted = &arg->layout;
    bool same_scalars = has_each_scalar(given, wanted);
    if (same_scalars && sizes_agree(given, wanted))
        return true;
    g_autofree char *has = describe(given), *needs = describe(wanted);
    if (same_scalars && !is_record(wanted) && wanted->fields[0].count > 1)
        return refuse(error, "a `%s` takes %zu bytes, but the array has %s of %zu bytes",
                      arg->param->type, wanted->size, is_record(given) ? "records" : "rows",
                      given->size);
    return refuse(error, "the array holds %s, but the kernel's `%s` needs %s", has,
                  arg->param->type, needs);
}

bool array_suits(const struct host_array *array, struct plan_arg *arg, bool adopt_type,
                 struct arena *arena, clroof_error *error)
{
    const struct layout *given = &array->layout;
    if (adopt_type && layout_is_uniform(given))
        arg->layout = layout_of((struct field){ "", given->fields[0].scalar, 0, 1 }, arena);
    if (adopt_type || !given->field_count)
        return true;
    return check_layout(given, arg, error) &&
           (array->bytes % arg->layout.size == 0 ||
            refuse(error, "the array's %zu bytes make no whole number of `%s`, which takes %zu",
                   array->bytes, arg->param->type, arg->layout.size));
}

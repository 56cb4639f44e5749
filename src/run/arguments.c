#include "run/arguments.h"

#include "base/headroom.h"
#include "base/units.h"
#include "launch/fill.h"

static size_t owner_of(const struct plan *plan, size_t index)
{
    return plan->args[index].same_as >= 0 ? (size_t)plan->args[index].same_as : index;
}

/* Whether the kernel may change an argument's memory, through it or through one that shares it. */
static bool may_change(const struct plan *plan, const bool *written, size_t index)
{
    for (size_t i = index; i < plan->arg_count; i++) {
        const struct param *param = plan->args[i].param;
        bool writes = written ? written[i] : !param->read_only && param->kind != PARAM_CONSTANT;
        if (writes && owner_of(plan, i) == index)
            return true;
    }
    return false;
}

double arguments_bytes(const struct plan *plan, const bool *written)
{
    double total = 0;
    for (size_t i = 0; i < plan->arg_count; i++)
        if (owns_memory(&plan->args[i]))
            total += (double)plan->args[i].bytes * (may_change(plan, written, i) ? 2 : 1);
    return total;
}

static bool check_fit(const struct device *device, const struct plan *plan, const bool *written,
                      clroof_error *error)
{
    const struct device_facts *facts = device_facts(device);
    double total = arguments_bytes(plan, written), most = facts->max_buffer_bytes;
    for (size_t i = 0; i < plan->arg_count; i++) {
        const struct plan_arg *arg = &plan->args[i];
        if (owns_memory(arg) && (double)arg->bytes > most)
            return fail(error, CLROOF_INPUT,
                        "argument `%s` takes %s, and the device's largest buffer is %s; use a "
                        "smaller size",
                        arg->param->name, show_scaled((double)arg->bytes, "B").s,
                        show_scaled(most, "B").s);
    }
    double room = facts->global_bytes;
    const char *limit = "the device has";
    if (!(total > room) && (device_is(device, DEVICE_CPU) || facts->unified_memory.yes)) {
        room = host_headroom("");
        limit = "the device uses the host's memory, which has room for";
    }
    return !(total > room) ||
           fail(error, CLROOF_INPUT,
                "the arguments take %s with a spare copy of each that the kernel changes, and %s "
                "%s; use a smaller size",
                show_scaled(total, "B").s, limit, show_scaled(room, "B").s);
}

static bool produce(void *context, uint64_t offset, void *data, size_t size, clroof_error *error)
{
    return plan_fill(context, offset, data, size, error);
}

static bool create_memory(const struct arguments *arguments, const struct plan_arg *arg,
                          bool changes, struct argument *out, clroof_error *error)
{
    struct device *device = arguments->device;
    bool image = arg->param->kind == PARAM_IMAGE;
    out->object = image                        ? device_image(device, &arg->image, error)
                  : arguments->plan->addressed ? device_addressed_buffer(device, arg->bytes, error)
                                               : device_buffer(device, arg->bytes, error);
    if (!out->object)
        return false;
    if (!image && !changes)
        return device_upload(device, out->object, 0, arg->bytes, produce, (void *)arg, error);
    out->pristine = device_buffer(device, arg->bytes, error);
    if (!out->pristine ||
        !device_upload(device, out->pristine, 0, arg->bytes, produce, (void *)arg, error) ||
        !device_copy(device, (struct copy){ out->pristine, out->object }, error))
        return false;
    if (!changes) {
        device_release(device, out->pristine);
        out->pristine = 0;
    }
    return true;
}

bool arguments_create(struct arguments *arguments, struct device *device, const struct plan *plan,
                      const bool *written, clroof_error *error)
{
    *arguments = (struct arguments){ .device = device, .plan = plan };
    if (!check_fit(device, plan, written, error))
        return false;
    arguments->each = g_new0(struct argument, plan->arg_count + 1);
    bool created = true;
    for (size_t i = 0; created && i < plan->arg_count; i++) {
        const struct plan_arg *arg = &plan->args[i];
        struct argument *out = &arguments->each[i];
        if (arg->param->kind == PARAM_SAMPLER)
            created = (out->object = device_sampler(device, &arg->sampler, error)) != 0;
        else if (owns_memory(arg))
            created = create_memory(arguments, arg, may_change(plan, written, i), out, error);
    }
    if (!created)
        arguments_free(arguments);
    return created;
}

void arguments_free(struct arguments *arguments)
{
    for (size_t i = 0; arguments->each && i < arguments->plan->arg_count; i++) {
        device_release(arguments->device, arguments->each[i].object);
        device_release(arguments->device, arguments->each[i].pristine);
    }
    g_clear_pointer(&arguments->each, g_free);
}

handle arguments_object(const struct arguments *arguments, size_t index)
{
    return arguments->each[owner_of(arguments->plan, index)].object;
}

static struct call_arg call_arg_of(const struct arguments *arguments, size_t index)
{
    const struct plan_arg *arg = &arguments->plan->args[index];
    if (arg->param->kind == PARAM_VALUE)
        return (struct call_arg){ .value = arg->value, .size = (size_t)arg->bytes };
    if (arg->param->kind == PARAM_LOCAL) /* drivers refuse a size of 0 */
        return ARG_LOCAL(arg->bytes ? (size_t)arg->bytes : 1);
    return ARG_OBJECT(arguments_object(arguments, index));
}

handle arguments_bind(const struct arguments *arguments, handle program, const char *kernel,
                      const struct range *range, const struct call_arg *extra, size_t extra_count,
                      clroof_error *error)
{
    size_t own = arguments->plan->arg_count;
    g_autofree struct call_arg *args = g_new(struct call_arg, own + extra_count);
    for (size_t i = 0; i < own + extra_count; i++)
        args[i] = i < own ? call_arg_of(arguments, i) : extra[i - own];
    struct call call = { program, kernel, range ? *range : arguments->plan->range, args,
                         own + extra_count };
    return device_bind(arguments->device, &call, error);
}

bool arguments_restore(const struct arguments *arguments, clroof_error *error)
{
    for (size_t i = 0; i < arguments->plan->arg_count; i++) {
        struct copy copy = { arguments->each[i].pristine, arguments->each[i].object };
        if (copy.from && !device_copy(arguments->device, copy, error))
            return false;
    }
    return true;
}

size_t arguments_copies(const struct arguments *arguments, struct copy *copies)
{
    size_t count = 0;
    for (size_t i = 0; i < arguments->plan->arg_count; i++)
        if (arguments->each[i].pristine)
            copies[count++] =
                (struct copy){ arguments->each[i].pristine, arguments->each[i].object };
    return count;
}

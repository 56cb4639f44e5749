#include "launch/image.h"

#include <string.h>

#include "base/text.h"
#include "launch/argument.h"
#include "launch/contents.h"
#include "launch/memory.h"
#include "launch/refusal.h"
#include "launch/spelling.h"

#define ORDERS "r a intensity luminance rg ra rgba bgra argb"
#define CHANNELS                                                                                   \
    "float half_float unorm_int8 unorm_int16 snorm_int8 snorm_int16 signed_int8 signed_int16 "     \
    "signed_int32 unsigned_int8 unsigned_int16 unsigned_int32"
#define ADDRESSINGS "none clamp clamp_to_edge repeat mirrored_repeat"

static const char *const extents[] = { "width", "height", "depth" };

/* OpenCL's own spelling, CL_RGBA, is taken too. */
static const char *tidy_name(const char *name, struct arena *arena)
{
    const char *copy = arena_keep(arena, g_ascii_strdown(name, -1));
    static const char *const prefixes[] = { "cl_", "clk_", "address_", "filter_" };
    for (size_t i = 0; i < COUNT(prefixes); i++)
        copy += g_str_has_prefix(copy, prefixes[i]) ? strlen(prefixes[i]) : 0;
    return copy;
}

/* Leaves `*name` alone if the key is absent. */
static bool read_name(struct scope *scope, const json_t *spec, const char *key, const char *known,
                      const char **name)
{
    if (json_at(spec, key))
        *name = tidy_name(scope_word(scope, get_string(spec, key)), scope->arena);
    return check_word(*name, known, key, scope->error);
}

static unsigned dimensions_of(const char *type)
{
    if (has_word("image1d_t image1d_buffer_t", type))
        return 1;
    if (has_word("image2d_t image1d_array_t", type))
        return 2;
    return has_word("image3d_t image2d_array_t", type) ? 3 : 0;
}

static struct field pixel_of(const struct image_shape *image)
{
    const char *channel = image->channel;
    struct field pixel = { "", text_equal(channel, "float") ? SCALAR_FLOAT : SCALAR_HALF, 0, 4 };
    if (!g_str_has_suffix(channel, "float"))
        pixel.scalar = (g_str_has_suffix(channel, "8")    ? SCALAR_CHAR
                        : g_str_has_suffix(channel, "16") ? SCALAR_SHORT
                                                          : SCALAR_INT) +
                       (*channel == 'u');
    if (!has_word("rgba bgra argb", image->order))
        pixel.count = has_word("rg ra", image->order) ? 2 : 1;
    return pixel;
}

/* An array's axes are the layers, the rows, the columns and then perhaps the channels. */
static bool shape_from_file(struct image_shape *image, uint64_t sizes[3], const json_t *spec,
                            clroof_error *error)
{
    struct datafile file;
    unsigned dimensions = dimensions_of(image->type);
    if (!*get_string(spec, "file"))
        return true;
    if (!datafile_open(&file, get_string(spec, "file"), error))
        return false;
    if (!file.is_array || file.axes < dimensions || file.axes > dimensions + 1)
        return true;
    for (unsigned i = 0; i < dimensions; i++)
        sizes[i] = file.shape[dimensions - 1 - i];
    uint64_t lanes = file.axes > dimensions ? file.shape[dimensions] : 1;
    if (lanes == 3)
        return refuse(error, "%s has 3 channels, and images have 1, 2 or 4", file.path);
    image->order = lanes == 1 ? "r" : lanes == 2 ? "rg" : "rgba";
    return true;
}

static bool read_extents(struct plan_arg *arg, struct scope *scope, const json_t *spec,
                         const struct range *range)
{
    unsigned dimensions = dimensions_of(arg->image.type);
    uint64_t sizes[3] = { 1, 1, 1 };
    memcpy(sizes, range->global, dimensions * sizeof *sizes);
    if (!shape_from_file(&arg->image, sizes, spec, scope->error))
        return false;
    for (unsigned i = 0; i < 3; i++) {
        const json_t *given = json_at(spec, extents[i]);
        if (given && !within(scope_size(scope, given, 1, &sizes[i]), "", extents[i], scope->error))
            return false;
        if (i >= dimensions && sizes[i] > 1)
            return refuse(scope->error, "an %s has no %s", arg->image.type, extents[i]);
    }
    if ((double)sizes[0] * (double)sizes[1] * (double)sizes[2] > SIZE_LIMIT)
        return refuse(scope->error, "it has more than the limit of 2^48 pixels");
    arg->image.width = sizes[0];
    arg->image.height = sizes[1];
    arg->image.depth = sizes[2];
    return true;
}

static bool read_image(struct plan_arg *arg, struct scope *scope, const json_t *spec,
                       const struct range *range)
{
    struct image_shape *image = &arg->image;
    clroof_error *error = scope->error;
    *image = (struct image_shape){ .type = arg->param->type, .order = "rgba", .channel = "float" };
    if (!dimensions_of(image->type))
        return fail(error, CLROOF_UNSUPPORTED, "clroof cannot create an %s", image->type);
    if (launch_array(scope->launch, spec) && !json_at(spec, "width"))
        return refuse(error, "it is an image, so its array needs a `width` and its other sizes");
    if (!check_keys(spec, "width height depth order channel " DATA_KEYS, error) ||
        !read_extents(arg, scope, spec, range) ||
        !read_name(scope, spec, "order", ORDERS, &image->order) ||
        !read_name(scope, spec, "channel", CHANNELS, &image->channel))
        return false;
    arg->layout = layout_of(pixel_of(image), scope->arena);
    arg->bytes = image->width * image->height * image->depth * arg->layout.size;
    arg->sized = true;
    if (!contents_read(arg, scope, spec, false))
        return false;
    return !arg->contents->file || arg->contents->bytes == arg->bytes ||
           refuse(error, "its file holds more than the image; check its size and format");
}

/* The plain form is a list, or a string to be split. */
static json_t *words_of(const json_t *plain, json_t *(*split)(const char *))
{
    return json_is_string(plain) ? split(json_string_value(plain))
           : plain               ? spelling_flatten(plain)
                                 : json_array();
}

bool image_read(struct plan_arg *arg, struct scope *scope, const json_t *given,
                const struct range *range)
{
    const json_t *plain;
    json_auto_t *spec = spec_of(given, &plain);
    json_auto_t *sizes = words_of(plain, spelling_sizes);
    size_t count = json_array_size(sizes);
    if (count > COUNT(extents))
        return refuse(scope->error, "an image has at most three sizes");
    for (size_t i = 0; i < count; i++)
        if (!json_at(spec, extents[i]))
            json_object_set(spec, extents[i], json_array_get(sizes, i));
    return read_image(arg, scope, spec, range);
}

static json_t *split_flags(const char *text)
{
    return spelling_split(text, '|');
}

static bool read_flag(struct sampler_shape *sampler, const char *word, clroof_error *error)
{
    if (!check_word(word,
                    "nearest linear normalized unnormalized normalized_coords_true "
                    "normalized_coords_false " ADDRESSINGS,
                    "setting", error))
        return false;
    if (has_word("nearest linear", word))
        sampler->linear = text_equal(word, "linear");
    else if (has_word(ADDRESSINGS, word))
        sampler->addressing = word;
    else
        sampler->normalized = has_word("normalized normalized_coords_true", word);
    return true;
}

static bool read_sampler(struct sampler_shape *sampler, struct scope *scope, const json_t *spec)
{
    clroof_error *error = scope->error;
    const char *filter = sampler->linear ? "linear" : "nearest";
    struct number normalized = number_integer(sampler->normalized);
    if (!check_keys(spec, "normalized addressing filter", error) ||
        !read_name(scope, spec, "addressing", ADDRESSINGS, &sampler->addressing) ||
        !read_name(scope, spec, "filter", "nearest linear", &filter) ||
        (json_at(spec, "normalized") &&
         !scope_number(scope, json_at(spec, "normalized"), &normalized)))
        return false;
    sampler->linear = text_equal(filter, "linear");
    sampler->normalized = number_value(normalized) != 0;
    return sampler->normalized || !g_str_has_suffix(sampler->addressing, "repeat") ||
           refuse(error, "`%s` needs `normalized` coordinates", sampler->addressing);
}

bool sampler_read(struct plan_arg *arg, struct scope *scope, const json_t *given)
{
    const json_t *plain;
    json_auto_t *spec = spec_of(given, &plain);
    json_auto_t *words = words_of(plain, split_flags);
    arg->sampler.addressing = "clamp_to_edge";
    arg->sized = true;
    for (size_t i = 0; i < json_array_size(words); i++) {
        const char *word = tidy_name(get_string(json_array_get(words, i), ""), scope->arena);
        if (!read_flag(&arg->sampler, word, scope->error))
            return false;
    }
    return read_sampler(&arg->sampler, scope, spec);
}

#include "checker/stage.h"

#include "base/units.h"
#include "run/counting.h"

/* For a fraction of a second. One lane of a GPU is slow, and its driver may have a watchdog, so its
 * slice is only the first, and later ones go by the clock. */
enum { CPU_SLICE = 1 << 27, GPU_SLICE = 1 << 12 };

static uint64_t rounded_up(uint64_t bytes, uint64_t unit)
{
    return (bytes + unit - 1) / unit * unit;
}

/* Returns the offset. */
static uint64_t take(struct stage *stage, uint64_t bytes)
{
    uint64_t at = rounded_up(stage->bytes, CHECK_WIDEST);
    stage->bytes = at + bytes;
    return at;
}

static uint64_t group_items(const struct inspection *inspection)
{
    return range_product(&inspection->plan.range, inspection->plan.range.local);
}

static bool describe_range(struct check_state *state, const struct inspection *inspection,
                           clroof_error *error)
{
    enum { FEWEST_TICK_BITS = 4 };
    const struct range *range = &inspection->plan.range;
    state->dimensions = range->dimensions;
    state->group_count = 1;
    for (unsigned i = 0; i < COUNT(state->extent); i++) {
        bool used = i < range->dimensions;
        state->extent[i] = used ? range->global[i] : 1;
        state->full_size[i] = used ? range->local[i] : 1;
        state->offset[i] = used ? range->offset[i] : 0;
        state->groups[i] = (state->extent[i] - 1) / state->full_size[i] + 1;
        state->group_count *= state->groups[i];
    }
    state->size[3] = 1;
    state->lanes = inspection->lanes;
    state->item_bits = g_bit_storage(group_items(inspection));
    unsigned named = state->item_bits + g_bit_storage(state->group_count);
    state->tick_bits = CHECK_STAMP_BITS - named;
    return named + FEWEST_TICK_BITS <= CHECK_STAMP_BITS ||
           fail(error, CLROOF_UNSUPPORTED, "it has too many work-items to tell apart");
}

/* The region of the first object that has the same memory. */
static uint32_t owning_region(const struct inspection *inspection, size_t number)
{
    const struct object *objects = inspection->map.objects.items;
    const struct plan_arg *owner = argument_of(inspection, &objects[number]);
    uint32_t first = 0;
    while (first < number && (!owner || argument_of(inspection, &objects[first]) != owner))
        first++;
    return first + 1;
}

/* An object, with all that is done to its memory under other names. */
static struct object with_sharers(const struct inspection *inspection, size_t number)
{
    struct object all = inspection->map.objects.items[number];
    for (size_t i = number + 1; i < inspection->map.objects.count; i++) {
        const struct object *other = &inspection->map.objects.items[i];
        if (owning_region(inspection, i) != number + 1)
            continue;
        all.granule = MIN(all.granule, other->granule);
        all.read |= other->read;
        all.written |= other->written;
        all.space = other->space == SPACE_GLOBAL ? SPACE_GLOBAL : all.space;
    }
    return all;
}

static void place_array(struct stage *stage, struct check_region *region, uint64_t copies)
{
    uint64_t aligned = MIN(UINT64_C(1) << g_bit_storage(MAX(region->bytes, 1) - 1), CHECK_WIDEST);
    uint64_t stride = rounded_up(region->bytes, aligned);
    region->stride = region->fence == CHECK_LOCAL ? 0 : stride;
    region->data = take(stage, copies * stride);
    region->marks = take(stage, copies * stride * sizeof(uint16_t));
}

static void place_image(struct stage *stage, struct check_region *region,
                        const struct image_shape *image, bool written)
{
    region->pixels[0] = (uint32_t)image->width;
    region->pixels[1] = (uint32_t)image->height;
    region->pixels[2] = (uint32_t)image->depth;
    region->bytes = written ? sizeof(uint32_t) * image->width * image->height * image->depth : 0;
    region->data = take(stage, region->bytes);
}

/* An index beyond 31 bits has more likely wrapped round, unless the range is nearly as large. */
static uint64_t growth_limit(const struct inspection *inspection, const struct object *object)
{
    const struct device_facts *facts = device_facts(inspection->run->device);
    const struct range *range = &inspection->plan.range;
    double elements = fmax(INT32_MAX, 16 * (double)range_product(range, range->global));
    return (uint64_t)fmin(elements * (double)MAX(object->element_bytes, 1),
                          object->space == SPACE_LOCAL ? facts->local_bytes
                                                       : facts->max_buffer_bytes);
}

static void place_object(struct stage *stage, const struct inspection *inspection, size_t number,
                         bool growing)
{
    struct object object = with_sharers(inspection, number);
    const struct plan_arg *arg = argument_of(inspection, &object);
    struct check_region *region = &stage->regions[number + 1];
    uint32_t owner = owning_region(inspection, number);
    region->fence = fence_of(&object);
    region->address = arg && arg->null ? 0 : CHECK_ADDRESS(owner);
    if (owner != number + 1) {
        stage->regions[owner].quick_bytes = 0;
        return;
    }
    region->bytes = bytes_held(inspection, &object);
    region->unwritable = object.space == SPACE_CONSTANT || (arg && arg->read_only);
    region->quick_bytes = region->unwritable && object.written ? 0 : region->bytes;
    region->granule_bits = g_bit_storage(object.granule) - 1;
    region->cell_words = cell_words_of(&object);
    region->limit = growing && size_is_inferred(arg) ? growth_limit(inspection, &object) : 0;

    if (object.space == SPACE_LOCAL || object.space == SPACE_PRIVATE)
        place_array(stage, region, object.space == SPACE_LOCAL ? 1 : group_items(inspection));
    else if (!arg)
        region->data = take(stage, region->bytes);
    else if (object.space == SPACE_IMAGE)
        place_image(stage, region, &arg->image, object.written);
}

bool stage_lay_out(struct stage *stage, struct inspection *inspection, bool growing,
                   clroof_error *error)
{
    const struct check_map *map = &inspection->map;
    struct check_state *state = &stage->state;
    *stage = (struct stage){ .bytes = sizeof *state };
    if (!describe_range(state, inspection, error))
        return false;
    state->slice = device_is(inspection->run->device, DEVICE_CPU) ? CPU_SLICE : GPU_SLICE;
    state->region_count = (uint32_t)map->objects.count + 1;
    state->record_bytes = rounded_up(map->record_bytes, CHECK_WIDEST);
    stage->bytes += state->region_count * sizeof *stage->regions;
    state->shapes = take(stage, map->points.count * sizeof(struct check_shape));
    state->reports = take(stage, CHECK_REPORTS * sizeof(struct check_report));
    state->records = take(stage, (group_items(inspection) + 1) * state->record_bytes);
    state->signals = map->signals ? take(stage, CHECK_SIGNALS * sizeof(struct check_signal)) : 0;
    stage->regions = arena_array(&inspection->arena, state->region_count, sizeof *stage->regions);
    stage->regions[0].fence = CHECK_FENCES;
    for (size_t i = 0; i < map->objects.count; i++)
        place_object(stage, inspection, i, growing);
    return !((double)stage->bytes > device_facts(inspection->run->device)->max_buffer_bytes) ||
           fail(error, CLROOF_UNSUPPORTED,
                "following one group's arrays takes %s, more than the device's largest buffer",
                show_scaled((double)stage->bytes, "B").s);
}

bool stage_watch_next(struct stage *stage, uint64_t room)
{
    uint64_t words = 0;
    for (uint32_t i = 0; i < stage->state.region_count; i++) {
        struct check_region *region = &stage->regions[i];
        if (!region->cell_words)
            continue;
        uint64_t granules = region->bytes >> region->granule_bits;
        region->first += region->watched;
        region->watched =
            MIN(granules - region->first, (room / sizeof(uint64_t) - words) / region->cell_words);
        region->cells = words;
        words += region->watched * region->cell_words;
    }
    stage->cell_bytes = MAX(words, 1) * sizeof(uint64_t);
    return words > 0;
}

static bool write_tables(const struct stage *stage, const struct inspection *inspection,
                         handle buffer, clroof_error *error)
{
    for (size_t i = 0; i < inspection->map.contents.count; i++) {
        size_t size;
        g_autofree guchar *contents = g_base64_decode(inspection->map.contents.items[i], &size);
        if (size && !device_write(inspection->run->device, buffer, stage->regions[i + 1].data,
                                  contents, size, error))
            return false;
    }
    return true;
}

bool stage_write(const struct stage *stage, const struct inspection *inspection, handle buffer,
                 clroof_error *error)
{
    struct device *device = inspection->run->device;
    const struct check_state *state = &stage->state;
    size_t count = inspection->map.points.count;
    g_autofree struct check_shape *shapes = g_new(struct check_shape, count);
    for (size_t i = 0; i < count; i++)
        shapes[i] = inspection->map.points.items[i].shape;
    return device_write(device, buffer, 0, state, sizeof *state, error) &&
           device_write(device, buffer, sizeof *state, stage->regions,
                        state->region_count * sizeof *stage->regions, error) &&
           device_write(device, buffer, state->shapes, shapes, count * sizeof *shapes, error) &&
           write_tables(stage, inspection, buffer, error);
}

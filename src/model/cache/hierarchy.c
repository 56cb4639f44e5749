#include "model/cache/hierarchy.h"

#include <math.h>

/* What a GPU's compute unit is taken to hold where nothing tells. */
enum { USUAL_WAVES = 32 };

/* A cache with more ways than this has no conflicts to speak of. One of a compute unit with more
 * lines is too large to simulate. */
enum { MOST_WAYS = 64, MOST_NEAR_LINES = 1 << 20 };

static bool is_power_of_two(double value)
{
    return value >= 1 && value == exp2(ilogb(value));
}

static bool adopt_level(struct cache_level *level, const struct cache_level *given,
                        double usual_units)
{
    *level = *given;
    level->sector_bytes = isnan(given->sector_bytes) ? given->line_bytes : given->sector_bytes;
    level->ways = given->ways <= MOST_WAYS ? given->ways : NAN;
    level->units = given->units >= 1 ? given->units : usual_units;
    return is_power_of_two(level->line_bytes) && is_power_of_two(level->sector_bytes) &&
           level->sector_bytes <= level->line_bytes &&
           level->line_bytes <= 32 * level->sector_bytes && level->bytes >= level->line_bytes;
}

static double resident_groups(const struct hierarchy *hierarchy, const struct target *target)
{
    const struct architecture *model = hierarchy->traffic->model;
    if (!model->lockstep)
        return 1;
    if (hierarchy->resources.resident_groups >= 1)
        return hierarchy->resources.resident_groups;
    double waves = isnan(target->residency.waves) ? USUAL_WAVES : target->residency.waves;
    double groups = floor(waves / ceil((double)hierarchy->items / model->lanes));
    return fmax(1, fmin(groups, target->residency.groups));
}

/* A processor's driver makes vectors of neighbouring work-items, unless each runs a loop alone. */
static unsigned lanes_together(const struct hierarchy *hierarchy)
{
    const struct architecture *model = hierarchy->traffic->model;
    const struct outline *outline = hierarchy->traffic->outline;
    if (model->lockstep)
        return model->lanes;
    for (int i = 0; i < (int)outline->blocks.count; i++)
        if (outline->blocks.items[i].loop == i && !has_barrier(outline, i) &&
            !gets_barrier(outline, i))
            return 1;
    return (unsigned)fmax(1, fmin(model->lanes, hierarchy->resources.vector_width));
}

static void place_groups(struct hierarchy *hierarchy, const struct target *target)
{
    double groups = (double)hierarchy->traffic->groups, sharers = hierarchy->levels[0].units;
    double instances = fmin(groups, fmax(1, round(target->compute_units / sharers)));
    hierarchy->instances = (uint64_t)instances;
    hierarchy->own = (uint64_t)ceil(groups / instances);
    hierarchy->together =
        (uint64_t)fmin((double)hierarchy->own, sharers * resident_groups(hierarchy, target));
}

double room_left(double bytes, double taken)
{
    return bytes - fmin(fmax(taken, 0), bytes * 7 / 8);
}

bool hierarchy_start(struct hierarchy *hierarchy, const struct target *target,
                     const struct traffic *traffic, const struct resources *resources, bool cold)
{
    *hierarchy = (struct hierarchy){
        traffic,   resources ? *resources : BLANK(resources),
        cold,      .count = MIN(target->caches.count, MOST_CACHES),
        .near = 1, .items = traffic->local[0] * traffic->local[1] * traffic->local[2],
    };
    struct cache_level *levels = hierarchy->levels;
    for (size_t i = 0; i < hierarchy->count; i++)
        if (!adopt_level(&levels[i], &target->caches.items[i], i ? target->compute_units : 1))
            return false;
    if (hierarchy->count < 2 || isnan(target->compute_units))
        return false;
    while (hierarchy->near + 1 < hierarchy->count &&
           levels[hierarchy->near].units == levels[0].units)
        hierarchy->near++;
    for (size_t i = 0; i < hierarchy->near; i++)
        if (levels[i].bytes > MOST_NEAR_LINES * levels[i].line_bytes)
            return false;
    place_groups(hierarchy, target);
    hierarchy->lanes = lanes_together(hierarchy);

    double local_bytes = (double)hierarchy->together * (hierarchy->resources.local_bytes +
                                                        fmax(0, target->residency.local_reserve));
    for (size_t i = 0; i < hierarchy->count; i++) {
        if (i >= hierarchy->near)
            levels[i].bytes *= fmax(1, round(target->compute_units / levels[i].units));
        if (levels[i].holds_local)
            levels[i].bytes = room_left(levels[i].bytes, local_bytes);
    }
    return true;
}

bool is_cached(const struct hierarchy *hierarchy, const struct site *site)
{
    const struct traffic *traffic = hierarchy->traffic;
    /* Where constant memory serves one address at a time, it has a cache of its own. */
    if (site->space == SPACE_CONSTANT)
        return !traffic->model->constant_serialises;
    return site->space != SPACE_LOCAL && site->bytes && !in_registers(traffic->outline, site);
}

double object_footprint(const struct outline *outline, size_t object, enum direction direction)
{
    const struct object *facts = &outline->objects.items[object];
    if (facts->space != SPACE_IMAGE)
        return (double)(direction == READ ? facts->read_line_bytes : facts->written_line_bytes);
    double bytes = 0;
    LIST_EACH (site, &outline->sites)
        if (site->object == (int)object && (site->kind == ACCESS_LOAD) == (direction == READ))
            bytes += site_runs(outline, site) * site->bytes;
    return fmin(bytes, (double)facts->bytes);
}

double least_moved(const struct hierarchy *hierarchy, size_t object, enum direction direction)
{
    const struct outline *outline = hierarchy->traffic->outline;
    bool fetches = direction == READ && !hierarchy->traffic->model->lockstep;
    return fmax(object_footprint(outline, object, direction),
                fetches ? (double)outline->objects.items[object].resident_bytes : 0);
}

double launch_footprint(const struct outline *outline)
{
    double bytes = 0;
    for (size_t i = 0; i < outline->objects.count; i++)
        bytes += outline->objects.items[i].space == SPACE_IMAGE
                     ? fmax(object_footprint(outline, i, READ), object_footprint(outline, i, WRITE))
                     : (double)outline->objects.items[i].resident_bytes;
    return bytes;
}

double private_footprint(const struct hierarchy *hierarchy, size_t level)
{
    const struct traffic *traffic = hierarchy->traffic;
    double arrays = 0;
    LIST_EACH (object, &traffic->outline->objects)
        arrays += object->in_memory ? (double)object->bytes : 0;
    bool all_live = traffic->model->lockstep || has_barrier(traffic->outline, NO_LOOP);
    return fmax(arrays, hierarchy->resources.private_bytes) *
           (double)((all_live ? hierarchy->items : 1) * hierarchy->together *
                    (level < hierarchy->near ? 1 : hierarchy->instances));
}

/* The target that a device is. */
#include <string.h>

#include "target/compilers/live.h"
#include "target/processor.h"
#include "target/target.h"

enum { USUAL_LINE_BYTES = 64 };

static const struct target *matching(const target_list *known, const char *name)
{
    LIST_EACH (target, known)
        LIST_EACH (part, &target->match)
            if (strcasestr(or_empty(name), *part))
                return target;
    return NULL;
}

/* The probes find the sizes of the caches, and nothing of their sets. The nearest is taken to be a
 * compute unit's own, and the others to be shared by all. */
static cache_level_list measured_caches(const struct target *target, struct arena *arena)
{
    const struct roof *roof = target->roof;
    double line = target->device->cache_line_bytes;
    if (!(line > 0))
        line = fmax(USUAL_LINE_BYTES, roof->geometry.granule_bytes);
    cache_level_list caches = { 0 };
    LIST_EACH (cache, &roof->caches) {
        bool own = !caches.count && roof->caches.count > 1;
        LIST_ADD(arena, &caches,
                 { cache->bytes, line, fmin(line, roof->geometry.granule_bytes), NAN,
                   own ? 1 : target->compute_units,
                   .write_through = own && target->device->type != DEVICE_CPU });
    }
    return caches;
}

struct target *target_of_device(const struct device_facts *facts, const struct roof *roof,
                                bool present, struct arena *arena)
{
    struct target *target = RECORD_NEW(arena, target);
    target->name = target->title = facts->name;
    target->present = present;
    target->compute_units = device_units(facts);
    target->clock_mhz = facts->clock_mhz;
    target->device = facts;
    target->roof = roof;

    target_list known = facts->type == DEVICE_CPU ? (target_list){ 0 } : targets_built_in(arena);
    const struct target *kind = matching(&known, facts->name);
    if (kind) {
        target->macros = kind->macros;
        target->compiler = kind->compiler;
        target->compiler_arch = kind->compiler_arch;
        target->residency = kind->residency;
        target->caches = kind->caches;
        LIST_EACH (cache, &target->caches)
            if (cache->units == kind->compute_units)
                cache->units = target->compute_units;
    } else if (present && facts->type == DEVICE_CPU) {
        target->caches = processor_caches(PROCESSOR_CACHES, arena);
    } else {
        compiler_of_device(target, arena);
    }
    if (!target->caches.count && roof)
        target->caches = measured_caches(target, arena);
    return target;
}

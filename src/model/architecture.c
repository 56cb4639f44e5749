#include "model/architecture.h"

#include <string.h>

enum { USUAL_GROUP = 256 };

const struct architecture architecture_defaults = {
    .request_bytes = 16,
    .banks = UNKNOWN_BANKS,
    .bank_bytes = 4,
    .largest_group = USUAL_GROUP,
    .compute_units = 1,
    .cache_bytes = 32768,
    .lockstep = true,
};

void architecture_group_lanes(struct architecture *model, bool stores, int width, int64_t together)
{
    if (!together)
        together = MAX(1, model->banks * (int)model->bank_bytes / (4 << width));
    for (int lane = 0; lane < MAX_LANES; lane++)
        model->group[stores][width][lane] = (uint8_t)(lane / together);
}

/* 0 if none is a multiple of `unit`. */
static uint64_t largest_divisor(uint64_t size, double most, unsigned unit)
{
    uint64_t divisor = (uint64_t)most / unit * unit;
    while (divisor && size % divisor)
        divisor -= unit;
    return divisor;
}

/* The first dimension gets whole sets of lanes if it can, and else all that it can. */
void architecture_group_shape(const struct architecture *model, const struct device_facts *facts,
                              const uint64_t global[3], uint64_t local[3])
{
    double most = fmin(model->largest_group, facts->max_group), room = fmin(most, USUAL_GROUP);
    most = fmin(most, device_max_local(facts, 0));
    local[0] = largest_divisor(global[0], fmin(most, room), model->lanes);
    if (!local[0])
        local[0] = largest_divisor(global[0], most, 1);
    for (unsigned i = 1; i < 3; i++) {
        room = fmax(1, room / (double)local[i - 1]);
        local[i] = largest_divisor(global[i], fmin(room, device_max_local(facts, i)), 1);
    }
}

struct architecture *architecture_named(const architecture_list *models, const char *name)
{
    LIST_EACH (model, models)
        if (g_strcmp0(model->name, name) == 0)
            return model;
    return NULL;
}

/* The longest match wins, so that "gfx94" beats "gfx". */
static struct architecture *matching(const architecture_list *models, const char *words)
{
    size_t longest = 0;
    struct architecture *best = NULL;
    LIST_EACH (model, models) {
        LIST_EACH (part, &model->match) {
            if (strlen(*part) > longest && strcasestr(or_empty(words), *part)) {
                longest = strlen(*part);
                best = model;
            }
        }
    }
    return best;
}

static bool adopt_count(unsigned *figure, double value, unsigned most)
{
    if (!(value >= 1 && value <= most))
        return false;
    *figure = (unsigned)value;
    return true;
}

static bool adopt_size(unsigned *figure, double value, unsigned most)
{
    return value == exp2(round(log2(value))) && adopt_count(figure, value, most);
}

static struct architecture generic_model(const struct hardware *hardware, struct arena *arena)
{
    const struct roof *roof = hardware->roof ? hardware->roof : RECORD_NEW(arena, roof);
    struct architecture model = architecture_defaults;
    model.name = "generic";
    model.lanes = 32;
    model.granule = 64;
    if (!adopt_count(&model.lanes, roof->geometry.lanes, MAX_LANES)) {
        adopt_count(&model.lanes, hardware->lanes, MAX_LANES);
        LIST_ADD(arena, &model.unconfirmed, "lanes");
    }
    if (!adopt_size(&model.granule, roof->geometry.granule_bytes, MAX_GRANULE)) {
        adopt_size(&model.granule, hardware->facts->cache_line_bytes, MAX_GRANULE);
        LIST_ADD(arena, &model.unconfirmed, "granule");
    }
    adopt_size(&model.bank_bytes, roof->geometry.bank_bytes, MAX_BANK_BYTES);
    unsigned banks;
    if (adopt_count(&banks, roof->geometry.banks, MAX_BANKS)) {
        model.banks = (int)banks;
        LIST_ADD(arena, &model.unconfirmed, "lane groups");
    }
    for (int width = 0; width < WIDTH_CLASSES; width++) {
        architecture_group_lanes(&model, false, width, 0);
        architecture_group_lanes(&model, true, width, 0);
    }
    return model;
}

static struct architecture *fit_cpu(struct architecture *cpu, const struct device_facts *facts)
{
    /* Some drivers report a width of 1, though every processor has at least 4. */
    if (facts->float_width >= 4)
        adopt_count(&cpu->lanes, facts->float_width, MAX_LANES);
    adopt_size(&cpu->granule, facts->cache_line_bytes, MAX_GRANULE);
    return cpu;
}

void architecture_choose_lanes(struct architecture *model, double lanes)
{
    LIST_EACH (choice, &model->lane_choices)
        if ((double)*choice == lanes)
            adopt_count(&model->lanes, lanes, MAX_LANES);
}

struct architecture *architecture_native(architecture_list *models, const struct hardware *hardware,
                                         struct arena *arena)
{
    const struct device_facts *facts = hardware->facts;
    struct architecture *model = facts->type == DEVICE_CPU
                                     ? fit_cpu(architecture_named(models, "cpu"), facts)
                                     : matching(models, facts->name);
    if (!model)
        model = matching(models, facts->vendor);
    if (!model)
        model = LIST_ADD(arena, models, generic_model(hardware, arena));
    architecture_choose_lanes(model, hardware->lanes);
    model->native = true;
    return model;
}

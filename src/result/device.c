#include "result/device.h"

#include "result/table.h"

ENUM_SCHEMA(
    device_type, [DEVICE_CPU] = "cpu", [DEVICE_GPU] = "gpu", [DEVICE_ACCELERATOR] = "accelerator");

static const struct member device_facts_members[] = {
    MEMBER(struct device_facts, name),
    MEMBER(struct device_facts, vendor),
    MEMBER(struct device_facts, driver),
    MEMBER(struct device_facts, version),
    MEMBER(struct device_facts, c_version),
    MEMBER(struct device_facts, extensions),
    MEMBER(struct device_facts, features),
    MEMBER(struct device_facts, compute_units, WHOLE),
    MEMBER(struct device_facts, clock_mhz, WHOLE),
    MEMBER(struct device_facts, address_bits, WHOLE),
    MEMBER(struct device_facts, max_group, WHOLE),
    MEMBER(struct device_facts, max_local, WHOLE, BLANK_AS("null")),
    MEMBER(struct device_facts, global_bytes, WHOLE),
    MEMBER(struct device_facts, max_buffer_bytes, WHOLE),
    MEMBER(struct device_facts, local_bytes, WHOLE),
    MEMBER(struct device_facts, constant_bytes, WHOLE),
    MEMBER(struct device_facts, cache_bytes, WHOLE),
    MEMBER(struct device_facts, cache_line_bytes, WHOLE),
    MEMBER(struct device_facts, float_width, WHOLE),
    MEMBER(struct device_facts, unified_memory),
    MEMBER(struct device_facts, images),
    MEMBER(struct device_facts, max_image_width, WHOLE),
    MEMBER(struct device_facts, max_image_height, WHOLE),
    MEMBER(struct device_facts, svm, WHOLE),
    MEMBER(struct device_facts, timer_resolution_ns, WHOLE),
    ENUM_MEMBER(struct device_facts, type, device_type),
    MEMBER(struct device_facts, dedicated_local),
    MEMBER(struct device_facts, fp16),
    MEMBER(struct device_facts, fp64),
    MEMBER(struct device_facts, board, OMITTED),
    MEMBER(struct device_facts, max_required_group, WHOLE, OMITTED),
    MEMBER(struct device_facts, capability_major, WHOLE, OMITTED),
    MEMBER(struct device_facts, capability_minor, WHOLE, OMITTED),
    MEMBER(struct device_facts, units_per_subslice, WHOLE, OMITTED),
    MEMBER(struct device_facts, threads_per_unit, WHOLE, OMITTED),
    MEMBER(struct device_facts, platform),
    MEMBER(struct device_facts, index, WHOLE),
    MEMBER(struct device_facts, instead_of, OMITTED),
};
OPEN_SCHEMA(device_facts);

static const struct member listed_device_members[] = {
    RECORD_MEMBER(struct listed_device, facts, device_facts, FLAT),
    MEMBER(struct listed_device, place),
    MEMBER(struct listed_device, icd, OMITTED),
};
OPEN_SCHEMA(listed_device);

static const struct member device_list_members[] = {
    LIST_MEMBER(struct device_list, devices, listed_device),
    MEMBER(struct device_list, problems),
    MEMBER(struct device_list, causes, OMITTED),
};
RECORD_SCHEMA(device_list);

double device_max_local(const struct device_facts *facts, unsigned dimension)
{
    return dimension < facts->max_local.count ? facts->max_local.items[dimension] : NAN;
}

double device_units(const struct device_facts *facts)
{
    /* Vulkan has no such figure, so the drivers on top of it say 1. Freedreno says 9999. */
    enum { MADE_UP = 9999 };
    bool over_vulkan =
        g_strcmp0(facts->platform, "clvk") == 0 || g_str_has_prefix(or_empty(facts->name), "zink");
    if (facts->compute_units >= MADE_UP || (over_vulkan && facts->compute_units == 1))
        return NAN;
    /* Intel's driver counts vector engines, but a group and an L1 belong to an Xe-core. */
    return ceil(facts->compute_units / fmax(1, facts->units_per_subslice));
}

bool device_cuts_loops(const struct device_facts *facts)
{
    return facts->name && g_str_has_prefix(facts->name, "llvmpipe");
}

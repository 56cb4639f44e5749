/* The sector and bank models against references that look at every byte. */
#include <string.h>

#include "base/json.h"
#include "base/random.h"
#include "base/text.h"
#include "command/analyze/model_file.h"
#include "model/request.h"
#include "unit.h"

enum { SPAN = 1 << 14, TRIALS = 400 };

/* Each test is a process of its own. */
static struct arena arena;

static architecture_list models_for(const char *name, const struct hardware *hardware)
{
    architecture_list models;
    clroof_error error;
    ck_assert_msg(models_choose(&models, name, hardware, &arena, &error), "%s", error.message);
    return models;
}

static struct architecture model_called(const char *name)
{
    return models_for(name, &(struct hardware){ &BLANK(device_facts) }).items[0];
}

static const char *const names[] = { "nvidia", "amd-gcn", "amd-cdna3", "amd-cdna4", "amd-rdna",
                                     "intel",  "mali",    "adreno",    "apple",     "cpu" };

/* Strided, paired or scattered, with some lanes idle. */
static struct request random_request(uint64_t *seed, uint64_t address[MAX_LANES])
{
    unsigned bytes = 1U << random_next(seed) % 5;
    uint64_t shape = random_next(seed) % 4, stride = random_next(seed) % 34;
    uint64_t base = random_next(seed) % 64, idle = random_next(seed) % 4;
    for (unsigned lane = 0; lane < MAX_LANES; lane++) {
        uint64_t element = shape == 0   ? random_next(seed) % 256
                           : shape == 1 ? base + lane / 2 * stride
                           : shape == 2 ? base + (lane & ~2U) * stride
                                        : base + lane * stride;
        address[lane] = random_next(seed) % 4 < idle ? IDLE_LANE : element * bytes % SPAN;
    }
    return (struct request){ random_next(seed) % 2 ? ACCESS_LOAD : ACCESS_STORE, bytes, address };
}

static bool active(const struct request *request, unsigned lane)
{
    return request->address[lane] != IDLE_LANE;
}

START_TEST(sectors_match_a_map_of_bytes)
{
    struct architecture model = model_called(names[_i]);
    uint64_t seed = 1000003ULL * _i, address[MAX_LANES];
    for (int trial = 0; trial < TRIALS; trial++) {
        struct request request = random_request(&seed, address);
        unsigned shift = trial % 3, used = 0, sectors = 0;
        bool bytes[SPAN + 32] = { 0 }, granules[SPAN] = { 0 };
        for (unsigned lane = 0; lane < model.lanes; lane++) {
            address[lane] += active(&request, lane) ? shift : 0;
            for (unsigned i = 0; active(&request, lane) && i < request.bytes; i++) {
                uint64_t at = address[lane] + i;
                used += !bytes[at];
                sectors += !granules[at / model.granule];
                bytes[at] = granules[at / model.granule] = true;
            }
        }
        struct cost cost = global_sectors(&model, &request);
        ck_assert_uint_eq(cost.taken, sectors);
        ck_assert_uint_eq(cost.used_bytes, used);
        ck_assert_uint_le(cost.ideal, cost.taken);
    }
}
END_TEST

static bool pairs_up(const struct request *request, unsigned distance)
{
    unsigned differing = 0;
    for (unsigned lane = 0; lane < 32; lane++)
        differing += active(request, lane) && active(request, lane ^ distance) &&
                     request->address[lane] != request->address[lane ^ distance];
    return differing == 0;
}

/* Written from the vendors' rules, not from the models' files. */
static unsigned group_of(const char *name, const struct request *request, unsigned lane)
{
    static const unsigned cdna3[8] = { 0, 1, 2, 3, 1, 0, 3, 2 },
                          cdna4[8] = { 0, 1, 1, 0, 1, 0, 0, 1 };
    unsigned width = request->bytes < 4 ? 4 : request->bytes;
    bool load = request->kind == ACCESS_LOAD;
    if (text_equal(name, "amd-cdna3") && load && width == 16)
        return cdna3[lane % 32 / 4] + lane / 32 * 4;
    if (text_equal(name, "amd-cdna4") && load)
        return width < 16 ? lane / (256 / width) : cdna4[lane % 32 / 4] + lane / 32 * 2;
    if (text_equal(name, "nvidia") && load && width > 4 &&
        (pairs_up(request, 1) || pairs_up(request, 2)))
        width /= 2;
    return lane / ((text_equal(name, "intel") ? 64 : 128) / width);
}

/* Plays the banks pass by pass, until no lane waits for a word. */
static unsigned passes_played(const struct architecture *model, const struct request *request,
                              unsigned group)
{
    uint64_t wanted[4 * MAX_LANES];
    size_t waiting = 0;
    for (unsigned lane = 0; lane < model->lanes; lane++)
        if (active(request, lane) && group_of(model->name, request, lane) == group)
            for (unsigned i = 0; i < request->bytes; i += 4)
                wanted[waiting++] = (request->address[lane] + i) / 4;
    bool shared = request->kind == ACCESS_LOAD || !text_equal(model->name, "intel");
    unsigned passes = 0;
    for (; waiting > 0; passes++) {
        uint64_t serving[MAX_BANKS];
        memset(serving, 0xff, sizeof serving);
        size_t left = 0;
        for (size_t i = 0; i < waiting; i++) {
            uint64_t *bank = &serving[wanted[i] % model->banks];
            if (*bank == UINT64_MAX)
                *bank = wanted[i];
            else if (!shared || *bank != wanted[i])
                wanted[left++] = wanted[i];
        }
        waiting = left;
    }
    return passes;
}

START_TEST(passes_match_banks_played_by_hand)
{
    struct architecture model = model_called(names[_i]);
    uint64_t seed = 7000003ULL * _i, address[MAX_LANES];
    for (int trial = 0; trial < TRIALS; trial++) {
        struct request request = random_request(&seed, address);
        unsigned passes = 0, groups = 0;
        for (unsigned group = 0; group < 8; group++) {
            unsigned played = passes_played(&model, &request, group);
            passes += played;
            groups += played > 0;
        }
        struct cost cost = bank_passes(&model, &request);
        ck_assert_uint_eq(cost.taken, passes);
        ck_assert_uint_eq(cost.ideal, groups);
    }
}
END_TEST

START_TEST(constants_and_atomics_match_counting)
{
    struct architecture model = model_called("nvidia");
    uint64_t seed = 5, address[MAX_LANES];
    for (int trial = 0; trial < TRIALS; trial++) {
        struct request request = random_request(&seed, address);
        address[0] = 0;
        unsigned char hits[SPAN] = { 0 };
        unsigned distinct = 0, most = 0;
        for (unsigned lane = 0; lane < model.lanes; lane++) {
            if (!active(&request, lane))
                continue;
            distinct += hits[address[lane]]++ == 0;
            most = hits[address[lane]] > most ? hits[address[lane]] : most;
        }
        ck_assert_uint_eq(constant_passes(&model, &request).taken, distinct);
        ck_assert_uint_eq(atomic_passes(&model, &request).taken, most);
    }
}
END_TEST

START_TEST(wide_and_loosely_aligned_accesses_split)
{
    struct architecture model = model_called("nvidia");
    uint64_t address[MAX_LANES];
    for (unsigned lane = 0; lane < MAX_LANES; lane++)
        address[lane] = 32 * lane;
    struct site site = { .space = SPACE_GLOBAL, .bytes = 32, .alignment = 32 };
    ck_assert_uint_eq(access_cost(&model, &site, address).taken, 64);
    site.alignment = 4;
    ck_assert_uint_eq(access_cost(&model, &site, address).taken, 256);
}
END_TEST

START_TEST(idle_lanes_leave_neighbours_adjacent)
{
    struct architecture model = model_called("nvidia");
    uint64_t address[MAX_LANES];
    for (unsigned lane = 0; lane < MAX_LANES; lane++)
        address[lane] = lane % 3 ? IDLE_LANE : 4 * lane;
    struct spacing spacing = lane_spacing(&model, &(struct request){ ACCESS_LOAD, 4, address });
    ck_assert_uint_eq(spacing.apart, 0);
    ck_assert_int_eq(spacing.stride, 4);
    ck_assert_uint_eq(spacing.aligned, 4);
}
END_TEST

static const struct {
    const char *name, *vendor, *model;
    unsigned lanes;
} devices[] = {
    { "NVIDIA H200", "NVIDIA Corporation", "nvidia", 32 },
    { "gfx90a:sramecc+:xnack-", "Advanced Micro Devices, Inc.", "amd-gcn", 64 },
    { "gfx942", "Advanced Micro Devices, Inc.", "amd-cdna3", 64 },
    { "AMD Radeon RX 6800 (navi21, LLVM 15.0.6)", "AMD", "amd-rdna", 32 },
    { "gfx950:sramecc+:xnack-", "Advanced Micro Devices, Inc.", "amd-cdna4", 64 },
    { "AMD Radeon 780M (radeonsi, phoenix, LLVM 19.1.7)", "AMD", "amd-rdna", 32 },
    { "AMD Radeon Graphics (radeonsi, rembrandt, ACO)", "AMD", "amd-rdna", 32 },
    { "AMD Custom GPU 0405 (radeonsi, vangogh, ACO)", "AMD", "amd-rdna", 32 },
    { "AMD Radeon Graphics (radeonsi, renoir, ACO)", "AMD", "amd-gcn", 64 },
    { "Ellesmere", "Advanced Micro Devices, Inc.", "amd-gcn", 64 },
    { "Intel(R) UHD Graphics 620", "Intel(R) Corporation", "intel", 8 },
    { "Mali-G52", "ARM", "mali", 8 },
    { "Unheard Of", "Nobody", "generic", 24 },
};

START_TEST(a_device_gets_its_own_model)
{
    struct device_facts facts = { devices[_i].name, devices[_i].vendor, .type = DEVICE_GPU };
    struct roof roof = { .geometry = { .lanes = 24, .granule_bytes = 16, .banks = 8 } };
    architecture_list all = models_for("all", &(struct hardware){ &facts, &roof, 8 });
    const struct architecture *models = all.items;
    bool generic = text_equal(devices[_i].model, "generic");
    ck_assert_uint_eq(all.count, COUNT(names) + generic);
    ck_assert_str_eq(models[0].name, devices[_i].model);
    ck_assert_uint_eq(models[0].lanes, devices[_i].lanes);
    ck_assert(!generic || (models[0].granule == 16 && models[0].banks == 8));
}
END_TEST

static const char *const slips[][2] = {
    { "{\"lanes\": 0}", "`lanes` must be" },
    { "{\"lanes\": 129}", "`lanes` must be" },
    { "{\"granule_bytes\": 48}", "power of two" },
    { "{\"bank\": 32}", "did you mean `banks`" },
    { "{\"banks\": \"many\"}", "`banks` must be" },
    { "{\"load_groups\": {\"8\": [[0, 2]]}}", "`load_groups.8`" },
    { "{\"store_groups\": {\"2\": 8}}", "`store_groups` must be" },
    { "{\"lockstep\": 1}", "true or false" },
    { "{\"format\": 2}", "newer clroof" },
};

START_TEST(a_wrong_model_is_explained)
{
    json_t *contents = json_pack("{ss si si}", "name", "mine", "lanes", 16, "granule_bytes", 64);
    json_object_update_new(contents, json_loads(slips[_i][0], 0, NULL));
    struct architecture model;
    clroof_error error;
    g_autofree char *text = json_dumps(contents, 0);
    ck_assert(!model_parse(&model, text, "mine.json", &arena, &error));
    ck_assert_msg(g_str_has_prefix(error.message, "mine.json: ") &&
                      strstr(error.message, slips[_i][1]),
                  "%s", error.message);
    json_decref(contents);
}
END_TEST

void add_tests(TCase *tests)
{
    enum { MODELS_WITH_BANKS = 5 };
    tcase_add_loop_test(tests, sectors_match_a_map_of_bytes, 0, COUNT(names));
    tcase_add_loop_test(tests, passes_match_banks_played_by_hand, 0, MODELS_WITH_BANKS);
    tcase_add_test(tests, constants_and_atomics_match_counting);
    tcase_add_test(tests, wide_and_loosely_aligned_accesses_split);
    tcase_add_test(tests, idle_lanes_leave_neighbours_adjacent);
    tcase_add_loop_test(tests, a_device_gets_its_own_model, 0, COUNT(devices));
    tcase_add_loop_test(tests, a_wrong_model_is_explained, 0, COUNT(slips));
}

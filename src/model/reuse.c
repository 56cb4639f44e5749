#include "model/reuse.h"

#include "base/random.h"

/* An open-addressed set that can never fill; a slot holds its address plus one. */
struct address_set {
    uint64_t *slots;
    size_t mask;
};

static bool add_new(struct address_set *set, uint64_t address)
{
    size_t at = random_at(0, address) & set->mask;
    while (set->slots[at] && set->slots[at] != address + 1)
        at = (at + 1) & set->mask;
    bool added = !set->slots[at];
    set->slots[at] = address + 1;
    return added;
}

static int object_loaded(const struct outline *outline, uint64_t record)
{
    if (is_block_record(record) || record_site(record) >= outline->sites.count)
        return -1;
    const struct site *site = &outline->sites.items[record_site(record)];
    bool counted = site->space == SPACE_GLOBAL && site->object >= 0 &&
                   !outline->objects.items[site->object].written;
    return counted ? site->object : -1;
}

void reuse_add_group(struct reuse *reuse, const struct outline *outline,
                     const struct group_trace *trace)
{
    size_t size = 2;
    while (size <= trace->items * trace->capacity)
        size *= 2;
    g_autofree uint64_t *slots = g_new0(uint64_t, size);
    struct address_set set = { slots, size - 1 };
    for (size_t item = 0; item < trace->items; item++) {
        const uint64_t *log = trace->words + item * trace->capacity;
        for (size_t i = 1; i <= log[0] && i < trace->capacity; i++) {
            int object = object_loaded(outline, log[i]);
            if (object < 0)
                continue;
            reuse[object].loads++;
            reuse[object].distinct += add_new(&set, record_address(log[i]));
        }
    }
}

/* Changing bytes at random rarely leaves JSON valid, so half of the changes to a JSON input are
 * made to its tree instead. */
#include <stdlib.h>

#include "base/random.h"
#include "fuzz.h"

size_t LLVMFuzzerMutate(uint8_t *data, size_t size, size_t room);
size_t LLVMFuzzerCustomMutator(uint8_t *data, size_t size, size_t room, unsigned seed);

static json_t *odd_value(const json_t *old, uint64_t *state)
{
    json_t *odd = json_loads("[null, true, 0, -1, 1, 3, 1e-300, 1e300, -1e300, 0.5, 4294967296,"
                             " 9223372036854775807, \"\", \"%s<&\\n\", [], {}, [[]], [0, {}]]",
                             0, NULL);
    size_t choice = random_next(state) % (json_array_size(odd) + 1);
    json_t *value = choice < json_array_size(odd)
                        ? json_incref(json_array_get(odd, choice))
                        : json_pack("[oo]", json_deep_copy(old), json_deep_copy(old));
    json_decref(odd);
    return value;
}

static void change_one(json_t *parent, uint64_t *state)
{
    size_t count = json_array_size(parent) + json_object_size(parent);
    if (count == 0)
        return;
    size_t index = random_next(state) % count;
    void *member = json_object_iter(parent);
    for (size_t i = 0; member && i < index; i++)
        member = json_object_iter_next(parent, member);
    json_t *child = member ? json_object_iter_value(member) : json_array_get(parent, index);
    if ((json_is_object(child) || json_is_array(child)) && random_next(state) % 8)
        change_one(child, state);
    else if (member)
        json_object_iter_set_new(parent, member, odd_value(child, state));
    else
        json_array_set_new(parent, index, odd_value(child, state));
}

size_t LLVMFuzzerCustomMutator(uint8_t *data, size_t size, size_t room, unsigned seed)
{
    uint64_t state = seed;
    json_t *root = seed % 2 ? json_loadb((const char *)data, size, 0, NULL) : NULL;
    if (!root)
        return LLVMFuzzerMutate(data, size, room);
    for (uint64_t changes = 1 + random_next(&state) % 8; changes > 0; changes--)
        change_one(root, &state);
    size_t needed = json_dumpb(root, NULL, 0, JSON_COMPACT);
    if (needed <= room)
        size = json_dumpb(root, (char *)data, room, JSON_COMPACT);
    json_decref(root);
    return size;
}

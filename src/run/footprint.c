#include "run/footprint.h"

#include "rewrite/count_layout.h"

struct tallying {
    uint64_t start; /* of the object's marks, in bytes */
    unsigned line;  /* granules in a cache line */
    uint64_t touched, read_lines, written_lines, resident_lines;
    uint64_t reach; /* granules up to the last one touched */
};

static unsigned lines_in(uint64_t bits, unsigned line)
{
    for (unsigned shift = 1; shift < line; shift *= 2)
        bits |= bits >> shift;
    uint64_t first_of_each = line == 64 ? 1 : UINT64_MAX / ((UINT64_C(1) << line) - 1);
    return (unsigned)__builtin_popcountll(bits & first_of_each);
}

static bool tally_chunk(void *context, uint64_t offset, void *data, size_t size,
                        clroof_error *error)
{
    (void)error;
    struct tallying *tally = context;
    const uint32_t *words = data;
    for (size_t i = 0; i < size / sizeof *words; i += 4) {
        uint64_t read = words[i] | (uint64_t)words[i + 2] << 32;
        uint64_t written = words[i + 1] | (uint64_t)words[i + 3] << 32, any = read | written;
        if (!any)
            continue;
        tally->touched += (uint64_t)__builtin_popcountll(any);
        tally->read_lines += lines_in(read, tally->line);
        tally->written_lines += lines_in(written, tally->line);
        tally->resident_lines += lines_in(any, tally->line);
        tally->reach = (offset - tally->start) * 4 + i * 16 + 64 - (uint64_t)__builtin_clzll(any);
    }
    return true;
}

/* GPUs fetch sectors of a line; the query gives the whole line. */
static unsigned line_bytes(const struct run *run)
{
    return device_is(run->device, DEVICE_CPU) ? 64 : 32;
}

bool footprint_read(struct run *run, handle marks, const uint64_t *words, clroof_error *error)
{
    unsigned line = line_bytes(run);
    for (size_t i = 0; i < run->outline.object_count; i++) {
        struct object *object = &run->outline.objects[i];
        if (!has_marks(object) ||
            (object->param >= 0 && run->plan.args[object->param].same_as >= 0))
            continue;
        struct tallying tally = { words[i] * sizeof(uint32_t), line / object->granule };
        if (!device_download(run->device, marks, tally.start, mark_words(object) * sizeof(uint32_t),
                             tally_chunk, &tally, error))
            return false;
        object->touched_bytes = tally.touched * object->granule;
        object->read_line_bytes = tally.read_lines * line;
        object->written_line_bytes = tally.written_lines * line;
        object->resident_bytes = tally.resident_lines * line;
        object->reach_bytes = tally.reach * object->granule;
    }
    return true;
}

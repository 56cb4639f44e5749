/* Rules about how lanes address memory. */
#include <math.h>
#include <stdio.h>
#include <stdlib.h>

#include "base/units.h"
#include "model/rules.h"

static const char *kinds(const struct fault *fault)
{
    return !fault->stores ? "loads" : fault->loads ? "loads and stores" : "stores";
}

static bool is_plain(const struct site_facts *facts, enum space space)
{
    return facts->site->space == space && facts->site->kind != ACCESS_ATOMIC;
}

/* Sectors lost because neighbouring lanes are far from each other. */
static double scattered(const struct site_facts *facts)
{
    const struct site_sums *sums = &facts->sums;
    long long stride = llabs(facts->stride);
    /* Pairs and quadruples that are read whole become one wide access, or hit in the cache. */
    bool read_whole = stride && stride <= 16 && facts->partner_bytes >= stride;
    /* Where work-items run in turn, a row for each is the best layout. */
    bool streams = !facts->model->lockstep && facts->walks;
    if (!is_plain(facts, SPACE_GLOBAL) || facts->site->chained || read_whole || streams ||
        sums->apart * 3 < sums->pairs || sums->apart == 0 ||
        sums->whole_taken < 1.75 * sums->whole_ideal)
        return 0;
    return sums->whole_taken - sums->whole_ideal;
}

static bool strides_structs(const struct site_facts *facts)
{
    return facts->object->is_struct &&
           (uint64_t)llabs(facts->stride) == facts->object->element_bytes;
}

static double uncoalesced(const struct site_facts *facts)
{
    return strides_structs(facts) ? 0 : scattered(facts);
}

static void say_sectors(const struct fault *fault, const char *adjective, struct finding *out)
{
    SAY(out->message, "%s %s of `%s` take ~%.3g sectors, not %.3g", adjective, kinds(fault),
        fault->worst.object->name, fault->sums.whole_taken / fault->sums.runs,
        fault->sums.whole_ideal / fault->sums.runs);
}

bool wants_tile(const struct site_facts *facts)
{
    return llabs(facts->stride) > 128 && !facts->indirect && !facts->walks &&
           !strides_structs(facts);
}

static void describe_uncoalesced(const struct fault *fault, struct finding *out)
{
    const struct site_facts *worst = &fault->worst;
    const char *name = worst->object->name;
    long long stride = llabs(worst->stride);
    say_sectors(fault, "uncoalesced", out);
    if (stride)
        SAY(out->note, "neighbouring work-items are %lld bytes apart and use %u each", stride,
            worst->site->bytes);
    else
        SAY(out->note, "neighbouring work-items are at irregular distances");
    if (worst->indirect)
        SAY(out->help, "sort the indices, or reorder `%s` so that neighbours want nearby elements",
            name);
    else if (worst->walks)
        SAY(out->help, "store `%s` transposed, or let a work-group share each row", name);
    else if (stride && !wants_tile(worst))
        SAY(out->help, "pack the elements of `%s` that are used into a buffer of their own", name);
    else
        SAY(out->help,
            "index `%s` so that get_global_id(0) moves one element at a time, through a local "
            "tile if another buffer needs the opposite order",
            name);
}

static double array_of_structs(const struct site_facts *facts)
{
    return strides_structs(facts) ? scattered(facts) : 0;
}

static void describe_array_of_structs(const struct fault *fault, struct finding *out)
{
    const struct object *object = fault->worst.object;
    say_sectors(fault, "member", out);
    SAY(out->note, "each access uses %u bytes of a struct of %llu", fault->worst.site->bytes,
        (unsigned long long)object->element_bytes);
    SAY(out->help, "split `%s` into one array for each member", object->name);
}

static double misaligned(const struct site_facts *facts)
{
    const struct site_sums *sums = &facts->sums;
    /* A stencil reads each element at several shifts, which cannot all be aligned. */
    if (!is_plain(facts, SPACE_GLOBAL) || !facts->model->lockstep || facts->launch_reuse > 1.5 ||
        sums->apart * 3 >= sums->pairs || sums->whole_taken < 1.15 * sums->aligned)
        return 0;
    return sums->whole_taken - sums->aligned;
}

static void describe_misaligned(const struct fault *fault, struct finding *out)
{
    unsigned granule = fault->worst.model->granule;
    say_sectors(fault, "misaligned", out);
    SAY(out->note, "neighbouring work-items are adjacent, but start inside a sector");
    SAY(out->help, "make the offset and the row length of `%s` multiples of %u bytes",
        fault->worst.object->name, granule);
}

static double bank_conflict(const struct site_facts *facts)
{
    const struct site_sums *sums = &facts->sums;
    return is_plain(facts, SPACE_LOCAL) && sums->taken > 1.1 * sums->ideal
               ? sums->taken - sums->ideal
               : 0;
}

static void propose_padding(const struct fault *fault, struct finding *out)
{
    const struct object *array = fault->worst.object;
    struct padding padding = fault->padding;
    unsigned long long element = array->element_bytes ? array->element_bytes : 1;
    unsigned long long row = padding.row_bytes / element, pad = padding.pad_bytes / element;
    char outcome[64] = "no conflict";
    if (padding.left > 0)
        SAY(outcome, "%s of the conflicts", show_percent(padding.left).s);
    if (padding.row_bytes % element || padding.pad_bytes % element)
        SAY(out->help, "add %llu bytes after every %llu of `%s`; the model then finds %s",
            (unsigned long long)padding.pad_bytes, (unsigned long long)padding.row_bytes,
            array->name, outcome);
    else if (padding.row_bytes == declared_row_bytes(array))
        SAY(out->help, "pad each row of `%s` from %llu to %llu elements; the model then finds %s",
            array->name, row, row + pad, outcome);
    else if (pad == 1)
        SAY(out->help, "pad `%s`: put element i at i + i / %llu; the model then finds %s",
            array->name, row, outcome);
    else
        SAY(out->help, "pad `%s`: put element i at i + i / %llu * %llu; the model then finds %s",
            array->name, row, pad, outcome);
}

static void describe_bank_conflict(const struct fault *fault, struct finding *out)
{
    const struct site_facts *worst = &fault->worst;
    long long stride = llabs(worst->stride);
    long long all_banks = (long long)worst->model->banks * worst->model->bank_bytes;
    SAY(out->message, "~%.*g-way bank conflict on %s of `%s`",
        fault->sums.taken < 99 * fault->sums.ideal ? 2 : 3, fault->sums.taken / fault->sums.ideal,
        kinds(fault), worst->object->name);
    if (stride)
        SAY(out->note, "neighbouring work-items are %lld bytes apart%s", stride,
            stride % all_banks == 0 ? ", all in one bank" : "");
    if (fault->padding.pad_bytes)
        propose_padding(fault, out);
    else
        SAY(out->help,
            "no padding cures it; let neighbouring work-items use neighbouring elements of `%s`",
            worst->object->name);
}

/* Passes beyond the first, once requests average `least`. */
static double serialised(const struct site_facts *facts, double least)
{
    const struct site_sums *sums = &facts->sums;
    return sums->taken >= least * sums->ideal ? sums->taken - sums->ideal : 0;
}

static double divergent_constant(const struct site_facts *facts)
{
    return is_plain(facts, SPACE_CONSTANT) ? serialised(facts, 2.5) : 0;
}

static void describe_divergent_constant(const struct fault *fault, struct finding *out)
{
    const char *name = fault->worst.object->name;
    SAY(out->message, "loads of constant `%s` take ~%.3g passes, not 1", name,
        fault->sums.taken / fault->sums.ideal);
    SAY(out->note, "constant memory serves one address at a time");
    SAY(out->help, "pass `%s` as `global const`, or copy it to local memory", name);
}

static double contended_atomic(const struct site_facts *facts)
{
    return facts->site->kind == ACCESS_ATOMIC ? serialised(facts, 4) : 0;
}

static void describe_contended_atomic(const struct fault *fault, struct finding *out)
{
    const char *name = fault->worst.object->name;
    SAY(out->message, "~%.3g lanes update one element of `%s` at once",
        fault->sums.taken / fault->sums.ideal, name);
    SAY(out->note, "they take turns, unless the compiler combines them");
    if (fault->worst.site->space == SPACE_LOCAL)
        SAY(out->help, "combine the values first, or keep several copies of `%s`", name);
    else
        SAY(out->help, "combine the values in local memory, and update `%s` once for each group",
            name);
}

static double private_array(const struct site_facts *facts)
{
    /* A short loop's counter becomes a constant when the vendor's compiler unrolls it. */
    bool by_counter = facts->sums.uniform >= facts->sums.runs && facts->walks;
    bool indexed = facts->site->space == SPACE_PRIVATE && facts->site->indexed;
    return indexed && facts->model->lockstep && !by_counter ? facts->sums.taken : 0;
}

static void describe_private_array(const struct fault *fault, struct finding *out)
{
    const char *name = fault->worst.object->name;
    SAY(out->message, "private array `%s` is indexed at run time", name);
    SAY(out->note, "registers have no addresses, so compilers mostly put it in slow memory");
    SAY(out->help, "index `%s` by constants only, in unrolled loops, or move it to local memory",
        name);
}

static double rereads(const struct site_facts *facts)
{
    /* A cache serves one address to all lanes as fast as local memory would. */
    bool broadcast = facts->sums.uniform > 0.5 * facts->sums.runs;
    if (!is_plain(facts, SPACE_GLOBAL) || !facts->model->lockstep || facts->model->banks == 0 ||
        broadcast || facts->group_reuse < 7.5 || facts->runs_per_item < 16)
        return 0;
    return facts->sums.taken * (1 - 1 / facts->group_reuse);
}

static void describe_rereads(const struct fault *fault, struct finding *out)
{
    const char *name = fault->worst.object->name;
    SAY(out->message, "each work-group loads the same data of `%s` ~%.0f times", name,
        fault->worst.group_reuse);
    SAY(out->note, "the cache serves the repeats, but each is still a request");
    SAY(out->help, "load a tile of `%s` into local memory once, and read it there", name);
}

const struct access_rule access_rules[] = {
    { "uncoalesced", REMEDY_COALESCE, 0.05, uncoalesced, describe_uncoalesced },
    { "array-of-structs", REMEDY_COALESCE, 0.05, array_of_structs, describe_array_of_structs },
    { "misaligned", REMEDY_COALESCE, 0.05, misaligned, describe_misaligned },
    { "bank-conflict", REMEDY_UNCONFLICT, 0, bank_conflict, describe_bank_conflict },
    { "divergent-constant", REMEDY_NONE, 0.1, divergent_constant, describe_divergent_constant },
    { "contended-atomic", REMEDY_NONE, 0.1, contended_atomic, describe_contended_atomic },
    { "private-array", REMEDY_NONE, 0.05, private_array, describe_private_array },
    { "rereads", REMEDY_NONE, 0.25, rereads, describe_rereads },
    { 0 },
};

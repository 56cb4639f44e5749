#include "model/rules.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

#include "base/units.h"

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

static double uncoalesced(const struct site_facts *facts)
{
    return strides_structs(facts) ? 0 : scattered(facts);
}

static void say_sectors(const struct fault *fault, const char *adjective, struct diagnosis *out)
{
    out->message = g_strdup_printf(
        "%s %s of %s take ~%.3g sectors, not %.3g", adjective, kinds(fault), fault->names,
        fault->sums.whole_taken / fault->sums.runs, fault->sums.whole_ideal / fault->sums.runs);
}

static void describe_uncoalesced(const struct fault *fault, struct diagnosis *out)
{
    const struct site_facts *worst = &fault->worst;
    long long stride = llabs(worst->stride);
    say_sectors(fault, "uncoalesced", out);
    if (worst->jumps)
        out->note = g_strdup_printf("a processor runs each work-item's loop whole, and this one "
                                    "leaps %lld bytes at a time to use %u",
                                    stride, worst->site->bytes);
    else if (stride)
        out->note = g_strdup_printf("neighbouring work-items are %lld bytes apart and use %u each",
                                    stride, worst->site->bytes);
    else
        out->note = g_strdup("neighbouring work-items are at irregular distances");
    if (worst->jumps)
        out->help = g_strdup_printf("let the loop go through consecutive elements of %s: give each "
                                    "work-item a chunk, or store it transposed",
                                    fault->names);
    else if (worst->indirect)
        out->help = g_strdup_printf(
            "sort the indices, or reorder %s so that neighbours want nearby elements",
            fault->names);
    else if (worst->walks)
        out->help = g_strdup_printf("store %s transposed, or let a work-group share each row",
                                    fault->names);
    else if (stride && worst->partner_bytes >= stride)
        out->help = g_strdup_printf(
            "lay %s out so that the k-th values of all work-items lie side by side", fault->names);
    else if (stride && !wants_tile(worst))
        out->help = g_strdup_printf(
            "pack the elements of %s that are used into a buffer of their own", fault->names);
    else
        out->help = g_strdup_printf(
            "index %s so that get_global_id(0) moves one element at a time, through a local "
            "tile if another buffer needs the opposite order",
            fault->names);
}

static double array_of_structs(const struct site_facts *facts)
{
    return strides_structs(facts) ? scattered(facts) : 0;
}

static void describe_array_of_structs(const struct fault *fault, struct diagnosis *out)
{
    const struct object *object = fault->worst.object;
    say_sectors(fault, "member", out);
    out->note =
        g_strdup_printf("each access uses %u bytes of a struct of %llu", fault->worst.site->bytes,
                        (unsigned long long)object->element_bytes);
    out->help = g_strdup_printf("split %s into one array for each member", fault->names);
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

static void describe_misaligned(const struct fault *fault, struct diagnosis *out)
{
    unsigned granule = fault->worst.model->granule;
    say_sectors(fault, "misaligned", out);
    out->note = g_strdup("neighbouring work-items are adjacent, but start inside a sector");
    out->help = g_strdup_printf("make the offset and the row length of %s multiples of %u bytes",
                                fault->names, granule);
}

static double bank_conflict(const struct site_facts *facts)
{
    const struct site_sums *sums = &facts->sums;
    return is_plain(facts, SPACE_LOCAL) && sums->taken > 1.1 * sums->ideal
               ? sums->taken - sums->ideal
               : 0;
}

static void propose_padding(const struct fault *fault, struct diagnosis *out)
{
    const struct object *array = fault->worst.object;
    struct padding padding = fault->padding;
    unsigned long long element = array->element_bytes ? array->element_bytes : 1;
    unsigned long long row = padding.row_bytes / element, pad = padding.pad_bytes / element;
    g_autofree char *outcome =
        padding.left > 0 ? g_strdup_printf("%s of the conflicts", show_percent(padding.left).s)
                         : g_strdup("no conflict");
    if (padding.row_bytes % element || padding.pad_bytes % element)
        out->help =
            g_strdup_printf("add %llu bytes after every %llu of %s; the model then finds %s",
                            (unsigned long long)padding.pad_bytes,
                            (unsigned long long)padding.row_bytes, fault->names, outcome);
    else if (padding.row_bytes == declared_row_bytes(array))
        out->help = g_strdup_printf(
            "pad each row of %s from %llu to %llu elements; the model then finds %s", fault->names,
            row, row + pad, outcome);
    else if (pad == 1)
        out->help =
            g_strdup_printf("pad %s: put element i at i + i / %llu; the model then finds %s",
                            fault->names, row, outcome);
    else
        out->help =
            g_strdup_printf("pad %s: put element i at i + i / %llu * %llu; the model then finds %s",
                            fault->names, row, pad, outcome);
}

static void describe_bank_conflict(const struct fault *fault, struct diagnosis *out)
{
    const struct site_facts *worst = &fault->worst;
    long long stride = llabs(worst->stride);
    long long all_banks = (long long)worst->model->banks * worst->model->bank_bytes;
    out->message = g_strdup_printf(
        "~%.*g-way bank conflict on %s of %s", fault->sums.taken < 99 * fault->sums.ideal ? 2 : 3,
        fault->sums.taken / fault->sums.ideal, kinds(fault), fault->names);
    if (stride)
        out->note = g_strdup_printf("neighbouring work-items are %lld bytes apart%s", stride,
                                    stride % all_banks == 0 ? ", all in one bank" : "");
    if (fault->padding.pad_bytes)
        propose_padding(fault, out);
    else
        out->help = g_strdup_printf(
            "no padding cures it; let neighbouring work-items use neighbouring elements of %s",
            fault->names);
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

static void describe_divergent_constant(const struct fault *fault, struct diagnosis *out)
{
    out->message = g_strdup_printf("loads of constant %s take ~%.3g passes, not 1", fault->names,
                                   fault->sums.taken / fault->sums.ideal);
    out->note = g_strdup("constant memory serves one address at a time");
    out->help =
        g_strdup_printf("pass %s as `global const`, or copy it to local memory", fault->names);
}

static double contended_atomic(const struct site_facts *facts)
{
    return facts->site->kind == ACCESS_ATOMIC ? serialised(facts, 4) : 0;
}

static void describe_contended_atomic(const struct fault *fault, struct diagnosis *out)
{
    out->message = g_strdup_printf("~%.3g lanes update one element of %s at once",
                                   fault->sums.taken / fault->sums.ideal, fault->names);
    out->note = g_strdup("they take turns, unless the compiler combines them");
    if (fault->worst.site->space == SPACE_LOCAL)
        out->help =
            g_strdup_printf("combine the values first, or keep several copies of %s", fault->names);
    else
        out->help = g_strdup_printf(
            "combine the values in local memory, and update %s once for each group", fault->names);
}

static double private_array(const struct site_facts *facts)
{
    bool in_memory = facts->site->space == SPACE_PRIVATE && !facts->in_registers;
    return in_memory && facts->model->lockstep ? facts->sums.taken : 0;
}

static void describe_private_array(const struct fault *fault, struct diagnosis *out)
{
    out->message = g_strdup_printf("private array %s is indexed at run time", fault->names);
    out->note = g_strdup_printf("registers have no addresses, so its %s of loads and stores go to "
                                "slow memory",
                                show_scaled(fault->sums.used_bytes, "B").s);
    out->help = g_strdup_printf(
        "index %s by constants only, in unrolled loops, or move it to local memory", fault->names);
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

static void describe_rereads(const struct fault *fault, struct diagnosis *out)
{
    out->message = g_strdup_printf("each work-group loads the same data of %s ~%.0f times",
                                   fault->names, fault->worst.group_reuse);
    out->note = g_strdup("the cache serves the repeats, but each is still a request");
    out->help = g_strdup_printf("load a tile of %s into local memory once, and read it there",
                                fault->names);
}

static bool few_groups(const struct launch_facts *facts, struct diagnosis *out)
{
    /* More groups cannot help a launch that is over as soon as it starts. */
    if (!(facts->groups < facts->compute_units) || facts->times.full < 2 * facts->launch_s)
        return false;
    *out = (struct diagnosis){ facts->place, 1 - facts->groups / facts->compute_units };
    out->message = g_strdup_printf("%.0f work-group%s for %.0f compute units", facts->groups,
                                   facts->groups == 1 ? "" : "s", facts->compute_units);
    out->note = g_strdup_printf("a group runs on one unit, so %.0f stay%s idle",
                                facts->compute_units - facts->groups,
                                facts->compute_units - facts->groups == 1 ? "s" : "");
    out->help = g_strdup_printf(
        "split the work into %.0f groups or more, by %s", facts->compute_units,
        facts->groups * facts->group_items >= facts->compute_units * facts->model->lanes
            ? "a smaller local size"
            : "giving each work-item less of it");
    return true;
}

static bool wasted_lanes(const struct launch_facts *facts, struct diagnosis *out)
{
    double lanes = facts->model->lanes, filled = ceil(facts->group_items / lanes) * lanes;
    double empty = (filled - facts->group_items) / filled;
    if (!facts->model->lockstep || empty < 0.2 || facts->groups * facts->group_items < filled)
        return false;
    *out = (struct diagnosis){ facts->place, empty };
    out->message = g_strdup_printf("groups of %.0f leave ~%s of the lanes empty",
                                   facts->group_items, show_percent(empty).s);
    out->note =
        g_strdup_printf("work-items run %.0f at a time, and groups do not share lanes", lanes);
    out->help =
        g_strdup_printf("use a local size that is a multiple of %.0f, such as %.0f", lanes, filled);
    return true;
}

static bool little_work(const struct launch_facts *facts, struct diagnosis *out)
{
    double items = facts->groups * facts->group_items,
           floor = facts->times.empty / facts->times.full;
    bool timed = isfinite(floor);
    bool dispatch_bound = floor >= 0.75 && facts->times.empty > 4 * facts->launch_s &&
                          facts->groups >= 16 * facts->compute_units;
    bool tiny = facts->model->lockstep && !facts->loops && items >= 1e6 &&
                facts->item_load_bytes < 4 && facts->item_store_bytes < 4 &&
                facts->item_load_bytes + facts->item_store_bytes >= 1;
    if (timed ? !dispatch_bound : !tiny)
        return false;
    *out = (struct diagnosis){ facts->place, timed ? fmin(floor, 1) : 0.5 };
    out->message =
        g_strdup_printf("too little work for each of %s work-items", show_count(items).s);
    if (timed)
        out->note = g_strdup_printf("an empty kernel of this shape takes %s of the time",
                                    show_percent(out->share).s);
    else
        out->note = g_strdup_printf("each loads %.3g and stores %.3g bytes", facts->item_load_bytes,
                                    facts->item_store_bytes);
    out->help = g_strdup(facts->group_items < 128
                             ? "use larger groups, and give each work-item several elements"
                             : "give each work-item several elements, as a vector or in a loop");
    return true;
}

static bool unoptimised(const struct launch_facts *facts, struct diagnosis *out)
{
    /* Two builds of one kernel do not differ this much by chance. */
    static const double much_faster = 1.25;
    struct head_start start = facts->head_start;
    if (!(start.speedup >= much_faster))
        return false;
    *out = (struct diagnosis){ facts->place, .speedup = start.speedup };
    out->message = g_strdup_printf("a rewritten copy with the same output is %sx faster",
                                   show_number(start.speedup).s);
    if (start.cause.division.line) {
        out->place = start.cause.division;
        out->note = g_strdup("in the copy, LLVM has done away with this division");
        out->help = g_strdup("where the divisor is a power of two, write `x & (n - 1)` for `x % "
                             "n`, and a shift for `x / n`");
    } else if (start.cause.loop.line) {
        out->place = start.cause.loop;
        out->note = g_strdup("in the copy, LLVM has unrolled this loop");
        out->help = g_strdup("try `#pragma unroll` on it, and on the kernel's other short loops");
    } else {
        out->note = g_strdup(
            "the copy's loops and addresses have another shape, and no one change stands out");
        out->help = g_strdup("`--emit DIR` saves the copy as KERNEL.control.cl");
    }
    return true;
}

static bool divergence(const struct branch_facts *facts, struct diagnosis *out)
{
    /* Compilers turn a short branch into predicated instructions, which cost little. */
    bool brief = !facts->ends_loop && facts->idle < 16 * facts->divergent * facts->model->lanes;
    if (!facts->model->lockstep || brief || !(facts->idle_share >= 0.25))
        return false;
    *out = (struct diagnosis){ facts->place, facts->idle_share };
    out->message =
        g_strdup_printf("divergent %s idles ~%s of the lanes", facts->ends_loop ? "loop" : "branch",
                        show_percent(facts->idle_share).s);
    double often = facts->divergent / facts->runs;
    out->note =
        often < 0.001
            ? g_strdup("lanes seldom part here, but then most wait long for a few")
            : g_strdup_printf("lanes part here %s of the time, and then wait for each other",
                              show_percent(often).s);
    out->help = g_strdup_printf("arrange the work so that each %u neighbouring work-items %s",
                                facts->model->lanes,
                                facts->ends_loop ? "loop about as often" : "take the same side");
    return true;
}

static bool in_word(char character)
{
    return g_ascii_isalnum(character) || character == '_' || character == '.';
}

/* The first floating-point literal without a suffix in `length` bytes, or NULL. */
static const char *double_literal(const char *text, size_t length, int *literal_length)
{
    for (size_t at = 0; at < length; at++) {
        const char *start = text + at;
        if (!in_word(*start) || (at > 0 && in_word(start[-1])))
            continue;
        size_t size = strspn(start, "0123456789.");
        if (strcspn(start, "0123456789") >= size)
            continue;
        if (start[size] == 'e' || start[size] == 'E') {
            size += 1 + (start[size + 1] == '-' || start[size + 1] == '+');
            size += strspn(start + size, "0123456789");
        }
        if (!in_word(start[size]) && strcspn(start, ".eE") < size) {
            *literal_length = (int)size;
            return start;
        }
    }
    return NULL;
}

static bool accidental_double(const struct line_facts *facts, struct diagnosis *out)
{
    size_t length = strcspn(facts->text, "\n");
    const char *comment = memmem(facts->text, length, "//", 2);
    length = comment ? (size_t)(comment - facts->text) : length;
    if (facts->widened == 0 || facts->narrowed == 0 || facts->double_operations == 0 ||
        facts->deliberate || memmem(facts->text, length, "double", 6))
        return false;
    int size = 0;
    const char *literal = double_literal(facts->text, length, &size);
    *out = (struct diagnosis){ facts->place, facts->double_operations / facts->all_operations };
    out->message = g_strdup("float code computes in double");
    out->note = g_strdup_printf("%s double operations, and %s conversions to and fro",
                                show_count(facts->double_operations).s,
                                show_count(facts->widened + facts->narrowed).s);
    if (literal) {
        out->place.column = (int)(literal - facts->text) + 1;
        out->help = g_strdup_printf("write `%.*sf` for `%.*s`", size, literal, size, literal);
    } else {
        out->help =
            g_strdup("make every constant and variable on this line a float: `0.5f`, `M_PI_F`");
    }
    return true;
}

const struct rule rules[] = {
    { "uncoalesced", .access = { uncoalesced, describe_uncoalesced, 0.05, REMEDY_MOVE } },
    { "array-of-structs",
      .access = { array_of_structs, describe_array_of_structs, 0.05, REMEDY_MOVE } },
    { "misaligned", .access = { misaligned, describe_misaligned, 0.05, REMEDY_MOVE } },
    { "bank-conflict", .access = { bank_conflict, describe_bank_conflict, 0, REMEDY_PAD } },
    { "divergent-constant", .access = { divergent_constant, describe_divergent_constant, 0.1 } },
    { "contended-atomic", .access = { contended_atomic, describe_contended_atomic, 0.1 } },
    { "private-array", .access = { private_array, describe_private_array, 0.05 } },
    { "rereads", .access = { rereads, describe_rereads, 0.25 } },
    { "divergence", .branch = divergence },
    { "few-groups", .launch = few_groups },
    { "wasted-lanes", .launch = wasted_lanes },
    { "little-work", .launch = little_work },
    { "unoptimised", .launch = unoptimised },
    { "accidental-double", .line = accidental_double },
    { 0 },
};

#include "model/rules.h"

#include <math.h>
#include <string.h>

#include "base/units.h"
#include "model/access_rules.h"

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
    out->message = g_strdup_printf("a copy that LLVM has optimised is %sx faster",
                                   show_number(start.speedup).s);
    if (start.cause.division.line) {
        out->place = start.cause.division;
        out->note = g_strdup("in the copy, LLVM has done away with this division");
        out->help = g_strdup("where the divisor is a power of two, write `x & (n - 1)` for `x % "
                             "n`, and a shift for `x / n`");
    } else if (start.cause.loop.line) {
        out->place = start.cause.loop;
        out->note =
            g_strdup(start.cause.unrolled ? "in the copy, LLVM has unrolled this loop"
                                          : "the copy leaves the driver free to unroll this loop");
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

/* The first floating-point literal without a suffix in `length` bytes, for g_free(); or NULL. */
static char *double_literal(const char *text, size_t length, int *start)
{
    g_autoptr(GRegex) regex = g_regex_new(
        "(?<![\\w.])(?:(?:\\d+\\.\\d*|\\.\\d+)(?:e[-+]?\\d+)?|\\d+e[-+]?\\d+)(?![\\w.])",
        G_REGEX_RAW | G_REGEX_CASELESS, 0, NULL);
    g_autoptr(GMatchInfo) match = NULL;
    if (!g_regex_match_full(regex, text, (gssize)length, 0, 0, &match, NULL))
        return NULL;
    g_match_info_fetch_pos(match, 0, start, NULL);
    return g_match_info_fetch(match, 0);
}

static bool accidental_double(const struct line_facts *facts, struct diagnosis *out)
{
    size_t length = strcspn(facts->text, "\n");
    const char *comment = memmem(facts->text, length, "//", 2);
    length = comment ? (size_t)(comment - facts->text) : length;
    if (facts->widened == 0 || facts->narrowed == 0 || facts->double_operations == 0 ||
        facts->deliberate || memmem(facts->text, length, "double", 6))
        return false;
    int start = 0;
    g_autofree char *literal = double_literal(facts->text, length, &start);
    *out = (struct diagnosis){ facts->place, facts->double_operations / facts->all_operations };
    out->message = g_strdup("float code computes in double");
    out->note = g_strdup_printf("%s double operations, and %s conversions to and fro",
                                show_count(facts->double_operations).s,
                                show_count(facts->widened + facts->narrowed).s);
    if (literal) {
        out->place.column = start + 1;
        out->help = g_strdup_printf("write `%sf` for `%s`", literal, literal);
    } else {
        out->help =
            g_strdup("make every constant and variable on this line a float: `0.5f`, `M_PI_F`");
    }
    return true;
}

const struct rule rules[] = {
    { "uncoalesced", .access = &uncoalesced_rule },
    { "array-of-structs", .access = &array_of_structs_rule },
    { "misaligned", .access = &misaligned_rule },
    { "bank-conflict", .access = &bank_conflict_rule },
    { "divergent-constant", .access = &divergent_constant_rule },
    { "contended-atomic", .access = &contended_atomic_rule },
    { "private-array", .access = &private_array_rule },
    { "rereads", .access = &rereads_rule },
    { "divergence", .branch = divergence },
    { "few-groups", .launch = few_groups },
    { "wasted-lanes", .launch = wasted_lanes },
    { "little-work", .launch = little_work },
    { "unoptimised", .launch = unoptimised },
    { "accidental-double", .line = accidental_double },
    { 0 },
};

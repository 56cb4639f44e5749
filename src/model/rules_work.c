/* Rules about the launch's shape, its branches and its arithmetic. */
#include <ctype.h>
#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "base/units.h"
#include "model/rules.h"

bool few_groups(const struct launch_facts *facts, struct finding *out)
{
    /* More groups cannot help a launch that is over as soon as it starts. */
    if (!(facts->groups < facts->compute_units) || facts->time_s < 2 * facts->launch_s)
        return false;
    *out = (struct finding){ facts->place, 1 - facts->groups / facts->compute_units };
    SAY(out->message, "%.0f work-group%s for %.0f compute units", facts->groups,
        facts->groups == 1 ? "" : "s", facts->compute_units);
    SAY(out->note, "a group runs on one unit, so %.0f stay%s idle",
        facts->compute_units - facts->groups, facts->compute_units - facts->groups == 1 ? "s" : "");
    SAY(out->help, "split the work into %.0f groups or more, by %s", facts->compute_units,
        facts->groups * facts->group_items >= facts->compute_units * facts->model->lanes
            ? "a smaller local size"
            : "giving each work-item less of it");
    return true;
}

bool wasted_lanes(const struct launch_facts *facts, struct finding *out)
{
    double lanes = facts->model->lanes, filled = ceil(facts->group_items / lanes) * lanes;
    double empty = (filled - facts->group_items) / filled;
    if (!facts->model->lockstep || empty < 0.2 || facts->groups * facts->group_items < filled)
        return false;
    *out = (struct finding){ facts->place, empty };
    SAY(out->message, "groups of %.0f leave ~%s of the lanes empty", facts->group_items,
        show_percent(empty).s);
    SAY(out->note, "work-items run %.0f at a time, and groups do not share lanes", lanes);
    SAY(out->help, "use a local size that is a multiple of %.0f, such as %.0f", lanes, filled);
    return true;
}

bool little_work(const struct launch_facts *facts, struct finding *out)
{
    double items = facts->groups * facts->group_items, floor = facts->empty_s / facts->time_s;
    bool timed = isfinite(floor);
    bool dispatch_bound = floor >= 0.75 && facts->empty_s > 4 * facts->launch_s &&
                          facts->groups >= 16 * facts->compute_units;
    bool tiny = facts->model->lockstep && !facts->loops && items >= 1e6 &&
                facts->item_load_bytes < 4 && facts->item_store_bytes < 4 &&
                facts->item_load_bytes + facts->item_store_bytes >= 1;
    if (timed ? !dispatch_bound : !tiny)
        return false;
    *out = (struct finding){ facts->place, timed ? fmin(floor, 1) : 0.5 };
    SAY(out->message, "too little work for each of %s work-items", show_count(items).s);
    if (timed)
        SAY(out->note, "an empty kernel of this shape takes %s of the time",
            show_percent(out->share).s);
    else
        SAY(out->note, "each loads %.3g and stores %.3g bytes", facts->item_load_bytes,
            facts->item_store_bytes);
    SAY(out->help, "%s",
        facts->group_items < 128
            ? "use larger groups, and give each work-item several elements"
            : "give each work-item several elements, as a vector or in a loop");
    return true;
}

bool divergence(const struct branch_facts *facts, struct finding *out)
{
    /* Compilers turn a short branch into predicated instructions, which cost little. */
    bool brief = !facts->ends_loop && facts->idle < 16 * facts->divergent * facts->model->lanes;
    if (!facts->model->lockstep || brief || !(facts->idle_share >= 0.25))
        return false;
    *out = (struct finding){ facts->place, facts->idle_share };
    SAY(out->message, "divergent %s idles ~%s of the lanes", facts->ends_loop ? "loop" : "branch",
        show_percent(facts->idle_share).s);
    SAY(out->note, "lanes part here %s of the time, and then wait for each other",
        show_percent(facts->divergent / facts->runs).s);
    SAY(out->help, "arrange the work so that each %u neighbouring work-items %s",
        facts->model->lanes, facts->ends_loop ? "loop about as often" : "take the same side");
    return true;
}

static bool in_word(char character)
{
    return isalnum((unsigned char)character) || character == '_' || character == '.';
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

bool accidental_double(const struct line_facts *facts, struct finding *out)
{
    size_t length = strcspn(facts->text, "\n");
    const char *comment = memmem(facts->text, length, "//", 2);
    length = comment ? (size_t)(comment - facts->text) : length;
    if (facts->widened == 0 || facts->narrowed == 0 || facts->double_operations == 0 ||
        memmem(facts->text, length, "double", 6))
        return false;
    int size = 0;
    const char *literal = double_literal(facts->text, length, &size);
    *out = (struct finding){ facts->place, facts->double_operations / facts->all_operations };
    SAY(out->message, "float code computes in double");
    SAY(out->note, "%s double operations, and %s conversions to and fro",
        show_count(facts->double_operations).s, show_count(facts->widened + facts->narrowed).s);
    if (literal) {
        out->place.column = (int)(literal - facts->text) + 1;
        SAY(out->help, "write `%.*sf` for `%.*s`", size, literal, size, literal);
    } else {
        SAY(out->help, "make every constant and variable on this line a float: `0.5f`, `M_PI_F`");
    }
    return true;
}

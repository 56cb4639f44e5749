/* The diagnoses. Each is a small function of facts; findings.c gathers the facts. */
#ifndef MODEL_RULES_H
#define MODEL_RULES_H

#include "model/padding.h"
#include "model/traffic.h"

/* How a what-if variant takes the fault away. */
enum remedy { REMEDY_NONE, REMEDY_COALESCE, REMEDY_UNCONFLICT };

struct finding {
    struct place place;
    double share; /* of the kernel's traffic or work that is lost; ranks what is not measured */
    char message[160], note[240], help[320];
};

#define SAY(field, ...) snprintf(field, sizeof(field), __VA_ARGS__)

/* One memory instruction, over the whole launch. */
struct site_facts {
    const struct architecture *model;
    const struct site *site;
    const struct object *object; /* never NULL: a stand-in when the object varies */
    struct site_sums sums;
    int64_t stride;         /* bytes from lane to lane, or 0 if irregular */
    unsigned partner_bytes; /* its own, and those of like accesses within a stride of it */
    bool walks;             /* in a loop, each work-item goes on where it left off */
    bool indirect;          /* scattered, after a load that steers: a gather */
    double runs_per_item;   /* of all the accesses to its object */
    double launch_reuse;    /* bytes asked of the object for each distinct one */
    double group_reuse;     /* the same within a work-group */
};

/* The accesses to one object that break one rule. */
struct fault {
    struct site_facts worst;
    struct site_sums sums; /* of them all */
    bool loads, stores;
    struct padding padding;
};

/* Whether the remedy for an uncoalesced access is a tile, as in a transpose. */
bool wants_tile(const struct site_facts *facts);

struct access_rule {
    const char *name;
    enum remedy remedy;
    double least_share; /* of the sectors or passes in its space, below which it stays silent */
    /* The sectors or passes lost to the fault; 0 if the access does not have it. */
    double (*excess)(const struct site_facts *facts);
    void (*describe)(const struct fault *fault, struct finding *out);
};

/* Ends with a NULL name. */
extern const struct access_rule access_rules[];

struct launch_facts {
    const struct architecture *model;
    struct place place;
    double groups, group_items, compute_units;
    double item_load_bytes, item_store_bytes; /* global, for each work-item */
    bool loops;
    double time_s, empty_s, launch_s; /* NAN when not timed */
};

bool few_groups(const struct launch_facts *facts, struct finding *out);
bool wasted_lanes(const struct launch_facts *facts, struct finding *out);
bool little_work(const struct launch_facts *facts, struct finding *out);

struct branch_facts {
    const struct architecture *model;
    struct place place;
    bool ends_loop;
    double runs, divergent;
    double idle;       /* instructions that lanes sat out */
    double idle_share; /* of all the kernel's lane time */
};

bool divergence(const struct branch_facts *facts, struct finding *out);

struct line_facts {
    struct place place;
    const char *text; /* of the source line, up to a newline */
    double widened, narrowed, double_operations, all_operations;
};

bool accidental_double(const struct line_facts *facts, struct finding *out);

#endif

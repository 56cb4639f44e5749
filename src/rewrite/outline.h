/* A kernel as the rewriter sees it after optimisation: its basic blocks, the work in each, and the
 * memory that they touch. The counts are those of one whole launch, from the count variant. */
#pragma once

#include "result/access.h"
#include "result/instructions.h"

/* What an address or a branch depends on, as a set. None means that a compiler knows it, if need be
 * by unrolling loops. */
enum value_origin {
    FROM_LAUNCH = 1, /* arguments, sizes, ids or memory */
    FROM_ITEM = 2,   /* which work-item it is */
    FROM_ATOMIC = 4, /* the result of an atomic, and so the order in which work-items run */
};

/* Each counts once for each vector lane. */
enum operation {
    OP_FP16, /* add, subtract or multiply */
    OP_FP16_FMA,
    OP_FP16_DIVIDE,
    OP_FP32,
    OP_FP32_FMA,
    OP_FP32_DIVIDE,
    OP_FP64,
    OP_FP64_FMA,
    OP_FP64_DIVIDE,
    OP_INT32, /* and narrower */
    OP_INT64,
    OP_INT_DIVIDE,
    OP_SQRT,
    OP_TRANSCENDENTAL,
    OP_NATIVE, /* native_ and half_ functions */
    OP_WIDEN,  /* float to double */
    OP_NARROW, /* double to float or to an integer */
    OP_BARRIER,
    OP_OTHER, /* comparisons, selects, conversions, minimum and maximum */
    OPERATION_COUNT
};

/* A buffer, image or array. */
struct object {
    const char *name; /* the user's */
    enum space space;
    int param;              /* its parameter, or -1 for an array declared in the source */
    uint64_t bytes;         /* for a parameter, 0 until the launch is planned */
    uint64_t element_bytes; /* of the innermost element or the pointee; a struct counts whole */
    bool is_struct;
    uint64_t extents[4]; /* of a declared array, outermost first, up to a 0 */
    struct place place;  /* of its declaration, for a local or constant array */
    unsigned granule;    /* every access is a whole number of these bytes, aligned to them */
    bool read, written;
    bool steers;    /* its contents reach an address or a branch */
    bool in_memory; /* a private array that cannot live in registers */
    /* Counted, for global and constant parameters: distinct bytes, and the bytes of the distinct
     * cache lines or sectors that hold them. */
    uint64_t touched_bytes, read_line_bytes, written_line_bytes, resident_bytes;
    uint64_t reach_bytes; /* up to the last one touched; counted for local arrays too */
};

/* One memory instruction. Sites are numbered block by block, in the order in which they run. */
struct site {
    int block;
    enum access_kind kind;
    enum space space;
    unsigned bytes, alignment;
    int object;        /* -1 when it varies at run time */
    size_list reached; /* the objects that it may be */
    struct place place;
    unsigned origins; /* of its address */
    bool steers;      /* a load whose value reaches an address or a branch */
    bool decides;     /* a branch depends on it, so every variant keeps it */
    bool chained;     /* a load whose address comes from its own earlier value: a pointer chase */
    bool answers;     /* an atomic whose result is used, and depends on the order of work-items */
    bool swaps;       /* an atomic exchange, which may have to be tried again */
    bool stays;       /* it has one address throughout its loop, so a register could serve it */
    bool repeats;     /* it loads what its block has in hand, or stores what that overwrites */
    bool by_pixel;    /* it moves one, so its bytes are unknown until the launch is planned */
    double item_step; /* bytes from get_global_id(0) to the next, or NAN */
    /* Where the target's compiler merged it with others, or kept its value in a register: the bytes
     * of the instruction that does its work, and how many of those run for each time that it does.
     * Both are 0 where it is as written, or nothing is known. */
    unsigned machine_bytes;
    double machine_runs;
};

/* The operations of one source line within one block. */
struct tally {
    int block;
    struct place place;
    uint64_t operations[OPERATION_COUNT];
    bool double_literal;   /* one of them has a constant double for an operand */
    bool variable_divisor; /* one divides integers by what is not a constant */
};

/* Likewise the instructions, by estimate. */
struct stretch {
    int block; /* that issues them, which for a masked branch is the one before */
    struct place place;
    struct instructions instructions;
};

enum { NO_LOOP = -1 };
typedef LIST(int) number_list;

/* Blocks are numbered in reverse post-order. A loop goes by the number of its header. */
struct block {
    number_list successors;
    int loop;       /* the innermost that it is in, or NO_LOOP */
    int loop_depth; /* 0 outside loops */
    /* Every edge but those back to a header goes to a later position, and the blocks of a loop are
     * side by side. In this order lanes that parted meet again soonest. */
    int position;
    int outer_loop;           /* for a header, the loop around its own, or NO_LOOP */
    int loop_end;             /* for a header, the position where lanes wait to go round again */
    bool heads_unhinted_loop; /* one that has no pragma on unrolling */
    unsigned side_by_side;    /* turns of its loop, once a vendor's compiler has unrolled that */
    unsigned instructions;    /* a rough weight */
    double steering_effort;   /* behind branches and addresses, plain indices apart */
    double data_effort;       /* behind neither */
    struct place branch;      /* of its last instruction */
    unsigned origins;         /* of that branch */
    int counter;    /* in the count variant, or -1 if its count follows from the others' */
    uint64_t count; /* how often work-items ran it */
    int from, to;   /* the junctions that it joins, for working counts out */
};

struct outline {
    LIST(struct block) blocks; /* the first is the entry */
    LIST(struct object) objects;
    LIST(struct site) sites;
    LIST(struct tally) tallies;
    LIST(struct stretch) stretches;
    unsigned counter_count;
    struct place place; /* of the kernel */
    bool cooperates;    /* its work-items meet, share local memory, or know their sub-groups */
    bool knows_groups;  /* it asks about its work-group, or shares memory with it */
    /* Counted: linear global ids of work-items that looped far more than most, heaviest first. */
    size_list heavy_items;
    bool met_subnormal; /* on a CPU, a product or quotient had or gave such a number */
    bool loops_cut;     /* the driver ended a loop before its condition did */
    struct arena arena;
};

/* These operations in simple ones, a division or a special function as several. */
double effort_of(const uint64_t operations[OPERATION_COUNT]);

/* How often work-items ran it. */
static inline double site_runs(const struct outline *outline, const struct site *site)
{
    return (double)outline->blocks.items[site->block].count;
}

/* A guess at how often a work-item will run the block, for before the kernel is counted. */
double likely_runs(const struct block *block);

/* Whether what one work-group writes may steer another. */
bool groups_talk(const struct outline *outline);

/* Whether the site is in a private array that a compiler can keep out of memory. */
bool in_registers(const struct outline *outline, const struct site *site);

/* Fills every block's count, and finds the heavy work-items, from the count variant's counters
 * (count_layout.h) and the number of work-items. */
bool outline_set_counts(struct outline *outline, const uint64_t *counters, uint64_t items,
                        clroof_error *error);

/* Accepts a zeroed outline. */
void outline_free(struct outline *outline);

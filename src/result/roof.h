/* A device's ceilings; docs/roof.md says what each figure means. Units are seconds, bytes,
 * operations, and those for each second. */
#pragma once

#include "result/device.h"
#include "result/time.h"

/* Of one type. A multiply-add counts once, save in `mixed`. */
struct operation_rates {
    double multiply_add, accumulate, add, bits, mixed, divide, sqrt, exp, sin;
    double native_divide, native_sqrt, native_exp, native_sin;
    double latency_s;
};

struct roof_dram {
    double read, write, triad, copy, update;
    double bytes; /* of the working set */
};

struct roof_cache {
    const char *name;
    double bytes, bandwidth, read, latency_s;
    /* Of a GPU's last cache. */
    double write;
    double scattered_reads, scattered_writes; /* of one word in each line, for each second */
};

struct bandwidth_point {
    double bytes, bandwidth;
};
typedef LIST(struct bandwidth_point) bandwidth_curve;

struct roof_atomics {
    double global, global_contended, local, local_contended;
};

struct transfer_cost {
    double fixed_s, rate;
    bool zero_copy; /* size makes no difference, and there is no rate */
};

/* Blank for a method that was not measured. */
struct transfer_costs {
    struct transfer_cost to_device, from_device;
};

struct roof_transfers {
    struct transfer_costs pageable, pinned, map, host_ptr, svm_coarse, svm_fine, usm;
};

struct intensity_point {
    double intensity, rate, attainable;
};

struct roof {
    const char *device;
    enum device_type type;
    bool projected, full, busy;
    enum timed_by clock;
    double measured_s;

    struct {
        double fp16, fp32, fp64;
    } flops;
    struct {
        double int32, int64;
    } int_ops;
    struct {
        struct operation_rates fp16, fp32, fp64, int32, int64;
    } operations;
    struct {
        double dram, local, constant, constant_scattered, image;
    } bandwidth;
    struct roof_dram dram;
    LIST(struct roof_cache) caches; /* smallest first */
    bandwidth_curve working_sets;
    struct {
        double dram_s, local_s, barrier_s;
    } latency;
    struct roof_atomics atomics;
    double launch_s;
    struct {
        double waited_s, queued_s, back_to_back_s, groups_per_s;
    } launch;
    struct roof_transfers transfers;
    struct {
        double granule_bytes, banks, bank_bytes, lanes;
        bandwidth_curve strides, offsets, local_strides;
    } geometry;
    LIST(struct intensity_point) intensity;

    string_map skipped; /* from a figure's dotted path, or a group's, to why it is unknown */
    string_list notes;
    const struct leftovers *leftovers;
};

extern const struct schema roof_schema, roof_dram_schema, roof_cache_schema;

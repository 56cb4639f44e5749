#include "result/roof.h"

#include "result/table.h"

static const struct member operation_rates_members[] = {
    MEMBER(struct operation_rates, multiply_add),
    MEMBER(struct operation_rates, accumulate, OMITTED),
    MEMBER(struct operation_rates, add, OMITTED),
    MEMBER(struct operation_rates, bits, OMITTED),
    MEMBER(struct operation_rates, mixed, OMITTED),
    MEMBER(struct operation_rates, divide, OMITTED),
    MEMBER(struct operation_rates, sqrt, OMITTED),
    MEMBER(struct operation_rates, exp, OMITTED),
    MEMBER(struct operation_rates, sin, OMITTED),
    MEMBER(struct operation_rates, native_divide, OMITTED),
    MEMBER(struct operation_rates, native_sqrt, OMITTED),
    MEMBER(struct operation_rates, native_exp, OMITTED),
    MEMBER(struct operation_rates, native_sin, OMITTED),
    MEMBER(struct operation_rates, latency_s, OMITTED),
};
RECORD_SCHEMA(operation_rates);

static const struct member roof_dram_members[] = {
    MEMBER(struct roof_dram, read),   MEMBER(struct roof_dram, write),
    MEMBER(struct roof_dram, triad),  MEMBER(struct roof_dram, copy),
    MEMBER(struct roof_dram, update), MEMBER(struct roof_dram, bytes),
};
RECORD_SCHEMA(roof_dram);

static const struct member roof_cache_members[] = {
    MEMBER(struct roof_cache, name),
    MEMBER(struct roof_cache, bytes, WHOLE),
    MEMBER(struct roof_cache, bandwidth),
    MEMBER(struct roof_cache, read),
    MEMBER(struct roof_cache, latency_s, OMITTED),
    MEMBER(struct roof_cache, write, OMITTED),
    MEMBER(struct roof_cache, scattered_reads, OMITTED),
    MEMBER(struct roof_cache, scattered_writes, OMITTED),
};
RECORD_SCHEMA(roof_cache);

static const struct member bandwidth_point_members[] = {
    MEMBER(struct bandwidth_point, bytes),
    MEMBER(struct bandwidth_point, bandwidth),
};
RECORD_SCHEMA(bandwidth_point);

static const struct member roof_atomics_members[] = {
    MEMBER(struct roof_atomics, global),
    MEMBER(struct roof_atomics, global_contended),
    MEMBER(struct roof_atomics, local),
    MEMBER(struct roof_atomics, local_contended),
};
RECORD_SCHEMA(roof_atomics);

static const struct member transfer_cost_members[] = {
    MEMBER(struct transfer_cost, fixed_s),
    MEMBER(struct transfer_cost, rate),
    MEMBER(struct transfer_cost, zero_copy),
};
RECORD_SCHEMA(transfer_cost);

static const struct member transfer_costs_members[] = {
    RECORD_MEMBER(struct transfer_costs, to_device, transfer_cost),
    RECORD_MEMBER(struct transfer_costs, from_device, transfer_cost),
};
RECORD_SCHEMA(transfer_costs);

static const struct member roof_transfers_members[] = {
    RECORD_MEMBER(struct roof_transfers, pageable, transfer_costs, OMITTED),
    RECORD_MEMBER(struct roof_transfers, pinned, transfer_costs, OMITTED),
    RECORD_MEMBER(struct roof_transfers, map, transfer_costs, OMITTED),
    RECORD_MEMBER(struct roof_transfers, host_ptr, transfer_costs, OMITTED),
    RECORD_MEMBER(struct roof_transfers, svm_coarse, transfer_costs, OMITTED),
    RECORD_MEMBER(struct roof_transfers, svm_fine, transfer_costs, OMITTED),
    RECORD_MEMBER(struct roof_transfers, usm, transfer_costs, OMITTED),
};
RECORD_SCHEMA(roof_transfers);

static const struct member intensity_point_members[] = {
    MEMBER(struct intensity_point, intensity),
    MEMBER(struct intensity_point, rate),
    MEMBER(struct intensity_point, attainable),
};
RECORD_SCHEMA(intensity_point);

static const struct member roof_members[] = {
    MEMBER(struct roof, device),
    ENUM_MEMBER(struct roof, type, device_type),
    MEMBER(struct roof, projected),
    MEMBER(struct roof, full),
    MEMBER(struct roof, flops.fp16),
    MEMBER(struct roof, flops.fp32),
    MEMBER(struct roof, flops.fp64),
    MEMBER(struct roof, int_ops.int32),
    MEMBER(struct roof, int_ops.int64),
    MEMBER(struct roof, bandwidth.dram),
    MEMBER(struct roof, bandwidth.local),
    MEMBER(struct roof, bandwidth.constant),
    MEMBER(struct roof, bandwidth.image),
    MEMBER(struct roof, bandwidth.constant_scattered, OMITTED),
    LIST_MEMBER(struct roof, caches, roof_cache),
    MEMBER(struct roof, launch_s),
    MEMBER(struct roof, latency.dram_s),
    MEMBER(struct roof, latency.local_s, OMITTED),
    MEMBER(struct roof, latency.barrier_s, OMITTED),
    MEMBER(struct roof, geometry.granule_bytes),
    MEMBER(struct roof, geometry.banks),
    MEMBER(struct roof, geometry.bank_bytes),
    MEMBER(struct roof, geometry.lanes),
    LIST_MEMBER(struct roof, geometry.strides, bandwidth_point, OMITTED),
    LIST_MEMBER(struct roof, geometry.offsets, bandwidth_point, OMITTED),
    LIST_MEMBER(struct roof, geometry.local_strides, bandwidth_point, OMITTED),
    MAP_MEMBER(struct roof, skipped),
    MEMBER(struct roof, notes),
    RECORD_MEMBER(struct roof, operations.fp16, operation_rates, OMITTED),
    RECORD_MEMBER(struct roof, operations.fp32, operation_rates, OMITTED),
    RECORD_MEMBER(struct roof, operations.fp64, operation_rates, OMITTED),
    RECORD_MEMBER(struct roof, operations.int32, operation_rates, OMITTED),
    RECORD_MEMBER(struct roof, operations.int64, operation_rates, OMITTED),
    RECORD_MEMBER(struct roof, dram, roof_dram, OMITTED),
    LIST_MEMBER(struct roof, working_sets, bandwidth_point, OMITTED),
    LIST_MEMBER(struct roof, intensity, intensity_point, OMITTED),
    MEMBER(struct roof, launch.waited_s),
    MEMBER(struct roof, launch.queued_s, OMITTED),
    MEMBER(struct roof, launch.back_to_back_s),
    MEMBER(struct roof, launch.groups_per_s),
    RECORD_MEMBER(struct roof, transfers, roof_transfers, OMITTED),
    RECORD_MEMBER(struct roof, atomics, roof_atomics, OMITTED),
    MEMBER(struct roof, busy),
    ENUM_MEMBER(struct roof, clock, timed_by),
    MEMBER(struct roof, measured_s),
};
OPEN_SCHEMA(roof);

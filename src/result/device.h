/* What a driver says of a device, and the list of devices. */
#pragma once

#include "result/schema.h"

enum device_type { DEVICE_UNKNOWN, DEVICE_CPU, DEVICE_GPU, DEVICE_ACCELERATOR };

/* A query that the driver refused leaves its fact blank. */
struct device_facts {
    const char *name, *vendor, *platform, *driver, *version, *c_version;
    const char *extensions, *features; /* words between spaces */
    enum device_type type;
    double index; /* in the list */
    double compute_units, clock_mhz, address_bits, float_width, timer_resolution_ns;
    double max_group;
    figure_list max_local;
    double global_bytes, max_buffer_bytes, local_bytes, constant_bytes;
    double cache_bytes, cache_line_bytes;
    double max_image_width, max_image_height;
    double svm; /* the bits of CL_DEVICE_SVM_CAPABILITIES */
    struct maybe unified_memory, images;
    bool dedicated_local, fp16, fp64;
    /* From vendors' extensions. */
    const char *board;                           /* AMD, whose `name` is the instruction set */
    double max_required_group;                   /* AMD, for a kernel that declares its group */
    double capability_major, capability_minor;   /* NVIDIA */
    double units_per_subslice, threads_per_unit; /* Intel, whose compute units are vector engines */
    string_list instead_of; /* the drivers that do not work, if it was taken for want of a GPU */
    const struct leftovers *leftovers;
};

/* The most work-items that a group may have along one dimension, or NAN. */
double device_max_local(const struct device_facts *facts, unsigned dimension);

/* The units that each hold whole groups; NAN if the driver does not know. */
double device_units(const struct device_facts *facts);

/* Whether its driver ends a work-item's loops after so many turns, as llvmpipe does. */
bool device_cuts_loops(const struct device_facts *facts);

struct listed_device {
    struct device_facts facts;
    size_list place; /* of its platform among the loader's, and of it among the platform's */
    const char *icd; /* the file that names its driver, if that has to be loaded alone */
    const struct leftovers *leftovers;
};

struct device_list {
    LIST(struct listed_device) devices;
    string_list problems;
    string_list causes; /* why installed drivers do not work; they are among the problems too */
};

extern const struct schema device_type_schema, device_facts_schema, listed_device_schema,
    device_list_schema;

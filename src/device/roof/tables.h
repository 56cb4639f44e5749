/* Reads of a small table in local or constant memory, by cl/probes/table.cl. */
#ifndef DEVICE_ROOF_TABLES_H
#define DEVICE_ROOF_TABLES_H

#include "device/roof/bench.h"

struct table {
    bool local;
    unsigned width; /* words in an element */
    unsigned size;  /* elements */
    unsigned group;
    handle program, data;
};

/* Builds the probe for a table of about `bytes`, or less if the device has less. */
struct table table_open(struct bench *bench, bool local, unsigned width, unsigned bytes);

/* Bytes for each second, with neighbouring work-items `stride` elements apart. */
double table_bandwidth(struct bench *bench, const struct table *table, uint32_t stride);
void table_close(struct bench *bench, struct table *table);

#endif

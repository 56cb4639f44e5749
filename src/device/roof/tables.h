/* Local, constant and image memory, by reading a small table again and again. */
#pragma once

#include "device/roof/probe.h"

void measure_tables(struct prober *prober);

/* A probe of cl/probes/table.cl. */
struct small_table {
    unsigned width; /* words in an element */
    unsigned size;  /* elements */
    handle program, data;
};

/* Builds the probe for a table of about `bytes`, or less if the device has less. */
struct small_table table_open(struct prober *prober, bool local, unsigned width, unsigned bytes);

/* Bytes for each second, with neighbouring work-items `stride` elements apart. */
double table_bandwidth(struct prober *prober, const struct small_table *table, uint32_t stride);

/* Local, constant and image memory, by reading a small table again and again. */
#pragma once

#include "device/roof/probe.h"

void measure_tables(struct prober *prober);

/* The text of what that builds on a CPU. Free it with g_free(). */
char *tables_source(const struct prober *prober);

/* A probe of cl/probes/table.cl. */
struct small_table {
    const char *kernel;
    unsigned width; /* words in an element */
    unsigned size;  /* elements */
    handle program, data;
};

/* A uniform table is in constant memory, and takes no stride. AMD's scalar cache serves only
 * addresses that the compiler knows to be the same for all work-items. */
enum table_kind { TABLE_LOCAL, TABLE_CONSTANT, TABLE_UNIFORM };

/* Builds the probe for a table of about `bytes`, or less if the device has less. */
struct small_table table_open(struct prober *prober, enum table_kind kind, unsigned width,
                              unsigned bytes);

/* Bytes for each second, with neighbouring work-items `stride` elements apart. */
double table_bandwidth(struct prober *prober, const struct small_table *table, uint32_t stride);

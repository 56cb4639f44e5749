/* How much memory and how many processors the host can still give. */
#pragma once

/* Bytes: the least of what the system has available and what each enclosing control group allows.
 * INFINITY when neither is known. `root` is the folder that holds proc and sys: "" but in tests. */
double host_headroom(const char *root);

/* A clause to end a message with, if each process is held to so little memory that drivers fail in
 * odd ways; else "". */
const char *memory_limit_advice(void);

/* The processors that this process may use. */
int host_cores(void);

/* How many threads besides this one want a processor now; 0 if the system does not say. */
long host_others_running(void);

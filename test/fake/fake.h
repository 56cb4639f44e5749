/* A test driver: PoCL, misbehaving as $CLROOF_FAKE asks. README.md lists the faults. */
#pragma once

#define CL_TARGET_OPENCL_VERSION 300
#define CL_USE_DEPRECATED_OPENCL_1_2_APIS
#include <CL/cl_icd.h>
#include <stdbool.h>

/* PoCL's own entry points. OpenCL passes no context to a driver, so its state is global. */
extern cl_icd_dispatch real;

bool fault(const char *name);

/* The value of `name=VALUE`; 0 if the fault was not asked for. */
double fault_number(const char *name);

/* Copies the value of `name=VALUE`; false if the fault was not asked for. */
bool fault_text(const char *name, char *text, size_t size);

/* Answers a query as the clGet...Info functions do. */
cl_int answer(const void *value, size_t length, size_t size, void *out, size_t *size_out);

cl_program program_of(cl_kernel kernel);

/* Adds the source to the file that `save-sources` names. */
void save_source(cl_program program);

/* How often `word` stands in the source of the kernel's program. */
int source_count(cl_kernel kernel, const char *word);

/* Whether that source holds the value of the fault `name`. */
bool source_holds(cl_kernel kernel, const char *name);

/* CL_SUCCESS if the kernel may run in groups of so many items. */
cl_int kernel_refusal(cl_kernel kernel, size_t group);

/* The local size for a launch that gives none; false leaves the choice to PoCL. */
bool choose_group(cl_kernel kernel, cl_uint dimensions, const size_t *global, size_t *local);

void patch_extensions(cl_icd_dispatch *patched);
void patch_facts(cl_icd_dispatch *table);
void patch_kernels(cl_icd_dispatch *table);
void patch_launches(cl_icd_dispatch *table);

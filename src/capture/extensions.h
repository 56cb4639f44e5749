/* Functions that an application gets by name from a driver, and so calls past the loader. It is
 * given these in their place. Each is defined beside the core functions that it resembles. */
#pragma once

#include "capture/layer.h"

#define WAITING cl_uint wait_count, const cl_event *waits, cl_event *event

cl_command_queue khr_create_queue(cl_context context, cl_device_id device,
                                  const cl_queue_properties *properties, cl_int *code);
cl_program khr_create_program(cl_context context, const void *il, size_t length, cl_int *code);
cl_mem intel_create_buffer(cl_context context, const cl_mem_properties *properties,
                           cl_mem_flags flags, size_t size, void *host, cl_int *code);
cl_mem intel_create_image(cl_context context, const cl_mem_properties *properties,
                          cl_mem_flags flags, const cl_image_format *format,
                          const cl_image_desc *shape, void *host, cl_int *code);
cl_mem nvidia_create_buffer(cl_context context, cl_mem_flags flags, cl_bitfield more_flags,
                            size_t size, void *host, cl_int *code);
cl_mem arm_import_memory(cl_context context, cl_mem_flags flags, const intptr_t *properties,
                         void *memory, size_t size, cl_int *code);

/* cl_intel_unified_shared_memory */
void *usm_allocate_host(cl_context context, const cl_mem_properties *properties, size_t size,
                        cl_uint alignment, cl_int *code);
void *usm_allocate_device(cl_context context, cl_device_id device,
                          const cl_mem_properties *properties, size_t size, cl_uint alignment,
                          cl_int *code);
void *usm_allocate_shared(cl_context context, cl_device_id device,
                          const cl_mem_properties *properties, size_t size, cl_uint alignment,
                          cl_int *code);
cl_int usm_free(cl_context context, void *pointer);
cl_int usm_free_blocking(cl_context context, void *pointer);
cl_int usm_set_argument(cl_kernel handle, cl_uint index, const void *pointer);
cl_int usm_copy(cl_command_queue queue, cl_bool blocking, void *to, const void *from, size_t size,
                WAITING);
cl_int usm_fill(cl_command_queue queue, void *to, const void *pattern, size_t pattern_size,
                size_t size, WAITING);
cl_int usm_set(cl_command_queue queue, void *to, cl_int value, size_t size, WAITING);
cl_int usm_migrate(cl_command_queue queue, const void *pointer, size_t size,
                   cl_mem_migration_flags flags, WAITING);

/* An object that tells whose driver is meant: one of these. */
struct owner {
    cl_context context;
    cl_command_queue queue;
    cl_kernel kernel;
};

/* NULL only if the application never got `hook` and the driver lacks its function. */
void *extension_behind(void *hook, struct owner owner);

/* The driver's function that `hook` stands for, as in BEHIND(usm_free, .context = context). */
#define BEHIND(hook, ...)                                                                          \
    ((__typeof__(&(hook)))extension_behind((void *)(hook), (struct owner){ __VA_ARGS__ }))

/* Whether the driver says that `pointer` is none of its USM. */
bool is_plain_memory(cl_command_queue queue, const void *pointer);

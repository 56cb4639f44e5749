#include "capture/programs.h"

#include <errno.h>
#include <stdio.h>
#include <sys/mman.h>
#include <unistd.h>

#include "capture/extensions.h"
#include "capture/log.h"

/* Takes over `program.parts`. Entries are replaced when their address is used again. */
static void remember(cl_program handle, struct program program)
{
    lock();
    struct program *entry = table_get(&layer.now.programs, KEY(handle));
    if (!entry)
        entry = enter(&layer.now.programs, KEY(handle), sizeof *entry);
    free(entry ? entry->parts : program.parts);
    if (entry)
        *entry = program;
    unlock();
}

/* One that is not there is a binary, known by that key. */
static struct program look_up(const struct table *table, uint64_t key)
{
    lock();
    const struct program *entry = table_get(table, key);
    struct program program = entry ? *entry : (struct program){ ORIGIN_BINARY, key };
    unlock();
    return program;
}

struct program program_of(cl_program handle)
{
    return look_up(&layer.now.programs, KEY(handle));
}

static void log_build(const struct program *program, uint64_t hash, uint64_t entered, uint64_t left)
{
    struct command_record record = {
        .kind = COMMAND_BUILD, .program = hash, .entered = entered, .left = left
    };
    record.flags = program->origin != ORIGIN_BINARY && !program->reloaded ? FLAG_COMPILED : 0;
    lock();
    log_append(RECORD_COMMAND, &record, sizeof record);
    unlock();
}

static cl_program created(cl_program handle, struct program program, uint64_t entered)
{
    log_build(&program, 0, entered, host_ns());
    if (!handle)
        return NULL;
    remember(handle, program);
    lock();
    free(table_take(&layer.now.constants, KEY(handle)));
    unlock();
    return handle;
}

/* Only if launches will be copied. A failure shows when the file is missed. */
static void store(const char *path, const void *contents, size_t size)
{
    void *file = layer.control && layer.control->top ? map_file(path, 0, size) : NULL;
    if (file) {
        memcpy(file, contents, size);
        munmap(file, size);
    }
}

static cl_program created_from_il(cl_program handle, const void *il, size_t size, uint64_t entered)
{
    uint64_t hash = handle ? hash_bytes(0, il, size) : 0;
    char path[PATH_MAX];
    snprintf(path, sizeof path, MODULE_FILE, layer.folder, (unsigned long long)hash);
    if (created(handle, (struct program){ ORIGIN_IL, hash, .module = hash }, entered))
        store(path, il, size);
    return handle;
}

cl_program clCreateProgramWithSource(cl_context context, cl_uint count, const char **strings,
                                     const size_t *lengths, cl_int *code)
{
    uint64_t entered = host_ns();
    cl_program handle = next()->clCreateProgramWithSource(context, count, strings, lengths, code);
    return created(handle, (struct program){ ORIGIN_SOURCE }, entered);
}

cl_program clCreateProgramWithBinary(cl_context context, cl_uint count, const cl_device_id *devices,
                                     const size_t *lengths, const unsigned char **binaries,
                                     cl_int *statuses, cl_int *code)
{
    uint64_t entered = host_ns();
    cl_program handle = next()->clCreateProgramWithBinary(context, count, devices, lengths,
                                                          binaries, statuses, code);
    /* Intel's drivers take SPIR-V as a binary too. */
    const uint32_t spirv = 0x07230203;
    if (handle && lengths[0] > sizeof spirv && memcmp(binaries[0], &spirv, sizeof spirv) == 0)
        return created_from_il(handle, binaries[0], lengths[0], entered);
    uint64_t hash = handle ? hash_bytes(0, binaries[0], lengths[0]) : 0;
    return created(handle, look_up(&layer.now.binaries, hash), entered);
}

static void remember_binary(cl_program handle, const struct program *from,
                            const unsigned char *first)
{
    size_t sizes[64] = { 0 };
    next()->clGetProgramInfo(handle, CL_PROGRAM_BINARY_SIZES, sizeof sizes, sizes, NULL);
    if (!first || !sizes[0])
        return;
    uint64_t key = hash_bytes(0, first, sizes[0]);
    lock();
    struct table *binaries = &layer.now.binaries;
    struct program *entry = table_get(binaries, key) ? NULL : enter(binaries, key, sizeof *entry);
    if (entry)
        *entry = (struct program){ from->origin, from->hash, .reloaded = true };
    unlock();
}

/* Some drivers compile only when asked for the binary. And libraries that keep binaries for their
 * other contexts need not lose the source by it. */
cl_int clGetProgramInfo(cl_program handle, cl_program_info name, size_t size, void *value,
                        size_t *size_out)
{
    uint64_t entered = host_ns();
    cl_int code = next()->clGetProgramInfo(handle, name, size, value, size_out);
    if (code != CL_SUCCESS || (name != CL_PROGRAM_BINARY_SIZES && name != CL_PROGRAM_BINARIES))
        return code;
    struct program program = program_of(handle);
    log_build(&program, 0, entered, host_ns());
    if (name == CL_PROGRAM_BINARIES && value && program.origin != ORIGIN_BINARY)
        remember_binary(handle, &program, *(unsigned char **)value);
    return code;
}

cl_program clCreateProgramWithIL(cl_context context, const void *il, size_t length, cl_int *code)
{
    uint64_t entered = host_ns();
    cl_program handle = next()->clCreateProgramWithIL(context, il, length, code);
    return created_from_il(handle, il, length, entered);
}

cl_program khr_create_program(cl_context context, const void *il, size_t length, cl_int *code)
{
    uint64_t entered = host_ns();
    cl_program handle = BEHIND(khr_create_program, context)(context, il, length, code);
    return created_from_il(handle, il, length, entered);
}

cl_int clSetProgramSpecializationConstant(cl_program handle, cl_uint id, size_t size,
                                          const void *value)
{
    cl_int code = next()->clSetProgramSpecializationConstant(handle, id, size, value);
    if (code != CL_SUCCESS)
        return code;
    char *words = NULL;
    size_t length;
    FILE *out = open_memstream(&words, &length);
    lock();
    char *earlier = table_take(&layer.now.constants, KEY(handle));
    if (out) {
        fprintf(out, "%s %u=", earlier ? earlier : "", id);
        for (size_t i = 0; i < size; i++)
            fprintf(out, "%02x", ((const unsigned char *)value)[i]);
    }
    /* The defaults must not be taken in silence. */
    if (!out || fclose(out) != 0 || !table_put(&layer.now.constants, KEY(handle), words))
        log_fail(ENOMEM);
    unlock();
    free(earlier);
    return code;
}

static void add_string(FILE *parts, const char *string)
{
    fputs(string ? string : "", parts);
    fputc('\0', parts);
}

/* False if the driver has no source for the program. */
static bool add_source(FILE *parts, cl_program handle)
{
    size_t size = 0;
    next()->clGetProgramInfo(handle, CL_PROGRAM_SOURCE, 0, NULL, &size);
    char *source = size > 1 ? calloc(1, size + 1) : NULL;
    bool found = source && next()->clGetProgramInfo(handle, CL_PROGRAM_SOURCE, size, source,
                                                    NULL) == CL_SUCCESS;
    add_string(parts, source);
    free(source);
    return found;
}

static void add_module(FILE *parts, cl_program handle, uint64_t module, const char *options)
{
    add_string(parts, MODULE_MARK);
    fprintf(parts, "%llx%c", (unsigned long long)module, '\0');
    add_string(parts, options);
    lock();
    add_string(parts, table_get(&layer.now.constants, KEY(handle)));
    unlock();
}

static struct program describe(cl_program handle, const char *options, cl_uint header_count,
                               const cl_program *headers, const char **names)
{
    struct program program = program_of(handle);
    program.parts = NULL;
    if ((program.origin != ORIGIN_SOURCE && !program.module) || program.reloaded)
        return program;
    FILE *parts = open_memstream(&program.parts, &program.part_bytes);
    if (!parts)
        return program;
    if (program.module) {
        add_module(parts, handle, program.module, options);
        fclose(parts);
        return program;
    }
    for (cl_uint i = 0; i < header_count; i++) {
        add_string(parts, HEADER_MARK);
        add_string(parts, names[i]);
        add_source(parts, headers[i]);
    }
    char folder[PATH_MAX];
    add_string(parts, UNIT_MARK);
    add_string(parts, getcwd(folder, sizeof folder));
    add_string(parts, options);
    /* The entry may be a stale one, if an extension created this program at the same address. */
    if (!add_source(parts, handle))
        program.origin = ORIGIN_BINARY;
    fclose(parts);
    return program;
}

/* Writes the program file, and keeps the parts in memory only if they may be linked. */
static uint64_t publish(cl_program handle, struct program program, bool linkable)
{
    if (program.origin != ORIGIN_BINARY && program.parts) {
        char path[PATH_MAX];
        program.hash = hash_bytes(0, program.parts, program.part_bytes);
        snprintf(path, sizeof path, PROGRAM_FILE, layer.folder, (unsigned long long)program.hash);
        store(path, program.parts, program.part_bytes);
    }
    if (!linkable) {
        free(program.parts);
        program.parts = NULL;
    }
    remember(handle, program);
    return program.hash;
}

cl_int clBuildProgram(cl_program handle, cl_uint count, const cl_device_id *devices,
                      const char *options, void(CL_CALLBACK *notify)(cl_program, void *),
                      void *context)
{
    /* Described first, because `notify` may create kernels before the build returns. */
    struct program before = program_of(handle);
    struct program program = handle ? describe(handle, options, 0, NULL, NULL) : before;
    uint64_t hash = handle ? publish(handle, program, false) : 0;
    uint64_t entered = host_ns();
    cl_int code = next()->clBuildProgram(handle, count, devices, options, notify, context);
    log_build(&program, hash, entered, host_ns());
    /* A program that already has kernels refuses, and stays what it was. */
    if (handle && code == CL_INVALID_OPERATION)
        publish(handle,
                (struct program){ before.origin, before.hash, .reloaded = before.reloaded,
                                  .module = before.module },
                false);
    return code;
}

cl_int clCompileProgram(cl_program handle, cl_uint count, const cl_device_id *devices,
                        const char *options, cl_uint header_count, const cl_program *headers,
                        const char **names, void(CL_CALLBACK *notify)(cl_program, void *),
                        void *context)
{
    uint64_t entered = host_ns();
    cl_int code = next()->clCompileProgram(handle, count, devices, options, header_count, headers,
                                           names, notify, context);
    uint64_t left = host_ns();
    if (code == CL_SUCCESS) {
        struct program program = describe(handle, options, header_count, headers, names);
        log_build(&program, publish(handle, program, true), entered, left);
    }
    return code;
}

static struct program join(cl_uint count, const cl_program *inputs)
{
    struct program linked = { count ? program_of(*inputs).origin : ORIGIN_BINARY };
    FILE *parts = open_memstream(&linked.parts, &linked.part_bytes);
    if (!parts)
        return linked;
    for (cl_uint i = 0; i < count; i++) {
        struct program input = program_of(inputs[i]);
        linked.hash = random_at(linked.hash, input.hash);
        if (input.origin == linked.origin && input.parts)
            fwrite(input.parts, 1, input.part_bytes, parts);
        else
            linked.origin = ORIGIN_BINARY;
    }
    fclose(parts);
    return linked;
}

cl_program clLinkProgram(cl_context context, cl_uint count, const cl_device_id *devices,
                         const char *options, cl_uint input_count, const cl_program *inputs,
                         void(CL_CALLBACK *notify)(cl_program, void *), void *user, cl_int *code)
{
    uint64_t entered = host_ns();
    cl_program handle = next()->clLinkProgram(context, count, devices, options, input_count, inputs,
                                              notify, user, code);
    uint64_t left = host_ns();
    if (handle) {
        struct program program = join(input_count, inputs);
        bool library = options && strstr(options, "-create-library");
        log_build(&program, publish(handle, program, library), entered, left);
    }
    return handle;
}

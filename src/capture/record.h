/* What the layer leaves for src/recording to read. Both come from one build, so this is no
 * saved format. Everything lies flat in the folder that $CLROOF_CAPTURE names:
 *
 *   control            struct control, shared by clroof and every process of the application
 *   log-XXXXXX         one process's records
 *   log-XXXXXX.C.A     the data of argument A in that process's snapshot C
 *   HASH.program       what a program was built from (see UNIT_MARK)
 *   HASH.spv           a module of SPIR-V
 *
 * A log is written through shared mappings, so it survives any end of its process. Times are
 * nanoseconds, on CLOCK_MONOTONIC unless they are the device's. Ids count from 1 in each log. */
#pragma once

#include <fnmatch.h>
#include <stdatomic.h>
#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>
#include <string.h>

#include "base/random.h"

#define CAPTURE_VARIABLE "CLROOF_CAPTURE"
#define PROGRAM_FILE "%s/%016llx.program"
#define MODULE_FILE "%s/%016llx.spv"
#define DATA_FILE "%s.%u.%u"

/* A program file is a run of terminated strings: UNIT_MARK, the working folder, the options and
 * the source, after any number of HEADER_MARK, a name and a text that were given with it. For
 * each module of IL it is MODULE_MARK, the module's hash, the options, and its specialisation
 * constants as words of ID=HEX. */
#define UNIT_MARK "unit"
#define MODULE_MARK "module"
#define HEADER_MARK "header"

/* No record crosses a chunk; a size of 0 ends one. The fuzzer would spend its time on clearing
 * large chunks, and never reach a second. */
#ifdef FUZZING_BUILD_MODE_UNSAFE_FOR_PRODUCTION
enum { CHUNK_BYTES = 1 << 11 };
#else
enum { CHUNK_BYTES = 1 << 20 };
#endif
enum { NAME_BYTES = 256, CONSTANT_NAME_BYTES = 24 };

/* What a kernel's copied launches are to be. */
enum copy_aim { AIM_TYPICAL, AIM_VARIED, AIM_ALL };

struct control {
    uint64_t disk_limit;
    uint64_t launch; /* the only launch of each kernel to copy, or 0 */
    uint32_t top;    /* 0 copies nothing */
    uint32_t aim;
    char pattern[1024];
    _Atomic uint64_t disk_used;
    _Atomic uint32_t loaded; /* processes in which the layer started */
    _Atomic int failure;     /* the errno that ended a log */
};

enum record_type {
    RECORD_UNFINISHED,
    RECORD_QUEUE,
    RECORD_KERNEL,
    RECORD_SHAPE,
    RECORD_COMMAND,
    RECORD_SNAPSHOT,
    RECORD_MEMORY,
    RECORD_USE
};

struct record {
    uint32_t size, type;
};

struct queue_record {
    struct record head;
    uint32_t id;
    char device[NAME_BYTES], platform[NAME_BYTES];
};

enum program_origin { ORIGIN_BINARY, ORIGIN_IL, ORIGIN_SOURCE };

struct kernel_record {
    struct record head;
    uint64_t program;
    uint32_t id, origin;
    char name[]; /* the user's, and behind its terminator the driver's */
};

/* Where an allocation lies. DEVICE, SHARED and HOST are the kinds of USM. */
enum store {
    STORE_BUFFER,
    STORE_HOST_BUFFER,
    STORE_IMAGE,
    STORE_SVM,
    STORE_DEVICE,
    STORE_SHARED,
    STORE_HOST,
    STORE_SYSTEM, /* all that no OpenCL call allocated */
    STORES
};

/* One allocation. */
struct memory_record {
    struct record head;
    uint32_t id, store;
    uint64_t bytes;
};

/* A launch of that shape was given that allocation. Most repeats are left out. */
struct use_record {
    struct record head;
    uint32_t shape, memory;
};

/* No dimensions stands for all shapes beyond a kernel's first MAX_SHAPES. */
enum { MAX_SHAPES = 4096 };

struct shape_record {
    struct record head;
    uint32_t id, kernel, dimensions;
    uint32_t short_run; /* how many timed launches in a row were short; for the layer alone */
    uint64_t global[3], local[3];
};

enum command_kind {
    COMMAND_KERNEL,
    COMMAND_WRITE,
    COMMAND_READ,
    COMMAND_COPY,
    COMMAND_FILL,
    COMMAND_MAP,
    COMMAND_UNMAP,
    COMMAND_MIGRATE,
    COMMAND_CREATE,
    COMMAND_CAPTURE, /* the layer's own */
    COMMAND_BUILD,
    COMMAND_WAIT,
    COMMAND_KINDS
};

enum command_flag {
    FLAG_ENDED = 1,
    FLAG_FAILED = 2,
    FLAG_BLOCKING = 4,
    FLAG_SAME_DATA = 8,  /* an upload of what the buffer was last sent */
    FLAG_UNCHANGED = 16, /* and nothing can have written to it since */
    FLAG_GATED = 32,     /* it may have been held back by a user event */
    FLAG_SKIPPED = 64,   /* a launch without an event, taken to be like the last of its shape */
    FLAG_COMPILED = 128  /* a build from source or IL */
};

/* Without a queue the work was the host's, from `entered` to `left`. */
struct command_record {
    struct record head;
    uint8_t kind, flags;
    uint16_t queue;
    union {
        uint32_t shape;  /* of a launch */
        uint32_t memory; /* of a transfer: its destination, or what is read; 0 if unknown */
    };
    union {
        uint64_t bytes;
        uint64_t program; /* of a build: its hash, or 0 for a step that only loads it */
    };
    uint64_t entered, left;
    uint64_t queued, start, end; /* the device's clock; 0 if unknown */
};

enum snapshot_state {
    SNAPSHOT_PENDING,
    SNAPSHOT_READY,
    SNAPSHOT_OVER_LIMIT,
    SNAPSHOT_FAILED,
    SNAPSHOT_FOREIGN, /* an argument was set in a way that the layer does not see */
    SNAPSHOT_INDIRECT /* the kernel follows SVM pointers that are not arguments */
};

/* ARG_BLANK had a size and no value: local memory, or a null pointer. */
enum arg_kind { ARG_UNSET, ARG_BYTES, ARG_BLANK, ARG_BUFFER, ARG_IMAGE, ARG_SAMPLER, ARG_ALIAS };

struct arg_record {
    uint32_t kind;
    uint32_t alias;    /* ARG_ALIAS: the earlier argument with the same memory */
    uint32_t overlaps; /* it shares a part of its memory with an earlier argument */
    uint32_t read_only, normalized, linear;
    uint32_t store;
    uint32_t holder, at; /* of an inner pointer: the argument whose value holds it, and where */
    uint64_t bytes;
    uint64_t offset; /* of a pointer into the copied bytes */
    uint64_t extent[3];
    char order[CONSTANT_NAME_BYTES], channel[CONSTANT_NAME_BYTES], addressing[CONSTANT_NAME_BYTES];
};

/* The last `inner_count` of `args` are no arguments, but pointers within the values of others. The
 * values of the ARG_BYTES arguments follow `args`, end to end. */
struct snapshot_record {
    struct record head;
    uint32_t id, shape, state, dimensions, arg_count, inner_count;
    uint64_t launch, bytes, duration;
    uint64_t global[3], local[3], offset[3];
    struct arg_record args[];
};

static inline bool is_chosen(const char *pattern, const char *name, const char *symbol)
{
    return fnmatch(pattern, name, 0) == 0 || strcmp(pattern, symbol) == 0;
}

/* Four independent lanes, so that hashing an upload keeps up with memory. */
static inline uint64_t hash_bytes(uint64_t seed, const void *data, size_t size)
{
    const unsigned char *bytes = data;
    uint64_t lanes[4] = { 1, 2, 3, 4 }, hash = random_at(seed, size);
    for (; size >= sizeof lanes; bytes += sizeof lanes, size -= sizeof lanes) {
        for (size_t i = 0; i < 4; i++) {
            uint64_t word;
            memcpy(&word, bytes + i * sizeof word, sizeof word);
            word = (lanes[i] ^ word) * 0x9e3779b97f4a7c15U;
            lanes[i] = word ^ (word >> 29);
        }
    }
    uint64_t tail[4] = { 0 };
    memcpy(tail, bytes, size);
    for (size_t i = 0; i < 4; i++)
        hash = random_at(random_at(hash, lanes[i]), tail[i]);
    return hash | 1;
}

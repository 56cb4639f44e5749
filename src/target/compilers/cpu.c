#include "target/compilers/cpu.h"

#include <math.h>
#include <string.h>

#include "target/compilers/machine_code.h"
#include "target/compilers/tool.h"

enum { WIDEST = 16, UNROLLED = 4 };

/* What a loop is taken to turn, so that the innermost decide. */
static const double turns = 32;

static const struct tool objdump = { "objdump", "binutils", "CLROOF_OBJDUMP", { "objdump" } };

double cpu_width_in_log(const char *log, const char *kernel)
{
    g_autofree char *name = g_regex_escape_string(kernel, -1);
    g_autofree char *did =
        g_strdup_printf("Kernel [\"<]%s[\">] was successfully vectorized \\((\\d+)\\)", name);
    g_autofree char *did_not = g_strdup_printf("Kernel [\"<]%s[\">] was not vectorized", name);
    return g_regex_match_simple(did_not, log, 0, 0) ? 1 : figure_after(log, did);
}

/* The width is the floats that fit the instruction's vectors. */
static void measure(struct machine_op *op, const char *line, G_GNUC_UNUSED const void *context)
{
    op->width = op->amount ? op->amount : strstr(line, "%zmm") ? 16 : strstr(line, "%ymm") ? 8 : 4;
}

static struct machine_code read_code(const char *listing, struct arena *arena)
{
    /* Arithmetic on floats, and then accesses that are neither to the stack nor to constants. */
    static const struct opcode opcodes[] = {
        { "\tv?(add|sub|mul|div|sqrt|fn?m(add|sub)\\d+)p[sd] ", EFFECT_FP32 },
        { "\tv?(add|sub|mul|div|sqrt|fn?m(add|sub)\\d+)s[sd] ", EFFECT_FP32, .amount = 1 },
        { "\t(lea|nop|cs nop|data16|prefetch)|\\(%(rsp|rip)|\\(%rbp\\)", EFFECT_OTHER },
        { "\tv?(p?insr|insertps|p?extr(act)?(ps|[bwdq])|p?broadcast|mov[dq] |\\w+s[sd] ).*\\(",
          EFFECT_LOAD, .amount = 1 },
        { "\\(.*%[xyz]mm|%[xyz]mm.*\\(", EFFECT_LOAD },
        { "\\(%", EFFECT_LOAD, .amount = 1 },
        { 0 },
    };
    static const struct dialect x86 = {
        .label = "^ *([0-9a-f]+):$",
        .instruction = "^\t([^#]+)",
        .jump = "\tj\\w+ +([0-9a-f]+) ",
        .opcodes = opcodes,
        measure,
    };
    g_autoptr(GRegex) address = g_regex_new(":\t", G_REGEX_RAW, 0, NULL);
    g_autofree char *labelled = g_regex_replace_literal(address, listing, -1, 0, ":\n\t", 0, NULL);
    return machine_code_read(labelled, &x86, NULL, arena);
}

/* That in which most elements are dealt with. A vector loop comes with a scalar copy, for its
 * remainder or for buffers that overlap, and outweighs it, unless the copy was unrolled: so scalars
 * must be well ahead to count as the kernel's work. */
static double busiest_width(const struct machine_code *code, enum effect effect)
{
    double elements[WIDEST + 1] = { 0 };
    LIST_EACH (op, &code->ops)
        if (op->effect == effect)
            elements[(int)op->width] += op->width * pow(turns, code->depths.items[op->block]);
    elements[1] /= UNROLLED;
    int busiest = 0;
    for (int width = 1; width <= WIDEST; width++)
        busiest = elements[width] > 0 && elements[width] >= elements[busiest] ? width : busiest;
    return busiest ? (double)busiest : NAN;
}

double cpu_width_of_listing(const char *listing)
{
    if (!strstr(listing, "file format elf64-x86-64"))
        return NAN;
    struct arena arena = { 0 };
    struct machine_code code = read_code(listing, &arena);
    double width = busiest_width(&code, EFFECT_FP32);
    if (isnan(width))
        width = busiest_width(&code, EFFECT_LOAD);
    arena_free(&arena);
    return width;
}

static const char *disassemble(const char *path, const char *function, const clroof_cancel *cancel,
                               struct arena *arena, clroof_error *error)
{
    const char *command[] = { tool_find(&objdump, arena, error), "--no-show-raw-insn",
                              arena_printf(arena, "--disassemble=%s", function), path, NULL };
    return command[0] ? tool_run(command, NULL, cancel, arena, error) : NULL;
}

double cpu_width_of_library(const char *path, const char *kernel, const clroof_cancel *cancel,
                            clroof_error *error)
{
    struct arena arena = { 0 };
    const char *body = arena_printf(&arena, "_pocl_kernel_%s", kernel);
    const char *listing =
        disassemble(path, arena_printf(&arena, "%s_workgroup", body), cancel, &arena, error);
    /* PoCL may leave the kernel as a function, which each work-item calls. */
    if (listing && strstr(listing, arena_printf(&arena, "<%s@plt>", body)))
        listing = disassemble(path, body, cancel, &arena, error);
    double width = listing ? cpu_width_of_listing(listing) : NAN;
    arena_free(&arena);
    return width;
}

#include "command/analyze/resources.h"

#include "base/progress.h"
#include "device/builders.h"
#include "device/report.h"
#include "model/compiled.h"
#include "target/compilers/amd.h"
#include "target/compilers/cpu.h"
#include "target/compilers/nvidia.h"
#include "target/occupancy.h"

struct compiler_job {
    struct resources driver; /* what the live driver says */
    struct compilation offline;
    GThread *thread;
};

static const char *driver_name(struct analysis *analysis)
{
    const struct device_facts *facts = device_facts(analysis->run.device);
    return arena_printf(analysis->kept, "%s %s", or_empty(facts->platform),
                        or_empty(facts->driver));
}

/* A build that comes from the driver's cache has no log. So the program gets a kernel that it has
 * never had, which changes its PTX as well as its source. */
void foresee_compiler(struct analysis *analysis)
{
    struct run *run = &analysis->run;
    analysis->telling = (struct telling_source){ 0 };
    if (!analysis->target->present || analysis->target->compiler != COMPILER_PTXAS ||
        device_is(run->device, DEVICE_CPU))
        return;
    g_autofree char *own = compilation_source(&run->program);
    analysis->telling = (struct telling_source){
        arena_printf(&analysis->arena, "%skernel void clroof_%08x_%08x(void) {}\n", own,
                     g_random_int(), g_random_int()),
        arena_printf(&analysis->arena, "%s " NVIDIA_TELLING_OPTIONS, run->program.options)
    };
    builders_add(device_builders(run->device), analysis->telling.text, analysis->telling.options,
                 &(struct call){ .kernel = run->signature.kernel });
}

static handle build_telling(struct analysis *analysis, clroof_error *error)
{
    struct run *run = &analysis->run;
    struct telling_source source = analysis->telling;
    return source.text ? run_own(run, device_build(run->device, run->program.files[0].path,
                                                   source.text, source.options, error))
                       : 0;
}

static void ask_gpu_driver(struct analysis *analysis, struct compiler_job *job)
{
    struct run *run = &analysis->run;
    enum vendor_compiler vendor = analysis->target->compiler;
    const char *kernel = run->signature.kernel;
    clroof_error ignored;
    handle telling = build_telling(analysis, &ignored);
    struct build_report report;
    struct report_request request = { telling ? telling : run->original, kernel, run->local,
                                      .binary = telling || vendor == COMPILER_AMDGPU };
    if (!device_report(run->device, &request, &report, &analysis->arena, &ignored))
        return;
    struct resources *told = &job->driver;
    const char *log = builders_log(device_builders(run->device));
    if (telling && nvidia_read_log(told, log ? log : report.log, kernel)) {
        job->offline.ptx = report.binary;
    } else {
        told->lanes = report.lanes;
        told->spill_bytes = report.wave_spill_bytes / report.lanes;
        bool speaks = amd_read_binary(told, report.binary, report.binary_size, kernel) ||
                      !isnan(told->spill_bytes) || report.private_bytes > 0;
        told->local_bytes = report.local_bytes > 0 ? report.local_bytes : NAN;
        if (!speaks)
            return;
        told->private_bytes = report.private_bytes;
    }
    told->compiler = driver_name(analysis);
}

/* PoCL compiles for a launch, so it can be asked only after one. */
static void ask_cpu_driver(struct analysis *analysis, struct resources *told)
{
    const struct run *run = &analysis->run;
    struct report_request request = { run->original,
                                      run->spirv.stand_in ? run->signature.kernel
                                                          : run->signature.symbol,
                                      run->local, run->call };
    struct build_report report;
    clroof_error problem = { 0 };
    if (!device_report(run->device, &request, &report, &analysis->arena, &problem))
        return;
    told->vector_width = report.library ? cpu_width_of_library(report.library, request.kernel,
                                                               analysis->options->cancel, &problem)
                                        : cpu_width_in_log(report.log, request.kernel);
    if (problem.status == CLROOF_UNSUPPORTED)
        ANALYSIS_NOTE(analysis, "Whether the kernel was vectorised is unknown: %s.",
                      problem.message);
    if (!isnan(told->vector_width))
        told->compiler = driver_name(analysis);
}

static void *compile(void *compilation)
{
    compilation_run(compilation);
    return NULL;
}

static void wait_for(struct compiler_job *job)
{
    if (job->thread)
        g_thread_join(g_steal_pointer(&job->thread));
}

bool start_compiler(struct analysis *analysis, clroof_error *error)
{
    const struct run *run = &analysis->run;
    bool on_cpu = device_is(run->device, DEVICE_CPU);
    struct compiler_job *job = analysis->compiler = arena_array(&analysis->arena, 1, sizeof *job);
    job->driver = BLANK(resources);
    job->offline = (struct compilation){
        arena_copy(&analysis->arena, analysis->target, 1, sizeof *analysis->target), &run->program,
        run->signature.kernel, .cancel = analysis->options->cancel, .resources = BLANK(resources)
    };
    if (analysis->target->present && !on_cpu)
        ask_gpu_driver(analysis, job);
    if (analysis->target->compiler) {
        progress(analysis->options, "compiling for %s", or_empty(analysis->target->compiler_arch));
        job->thread = g_thread_new("compiler", compile, &job->offline);
    }
    return analysis_recover(analysis, error);
}

void quieten_compiler(struct analysis *analysis)
{
    if (device_is(analysis->run.device, DEVICE_CPU))
        wait_for(analysis->compiler);
}

void stop_compiler(struct analysis *analysis)
{
    struct compiler_job *job = g_steal_pointer(&analysis->compiler);
    if (!job)
        return;
    wait_for(job);
    arena_free(&job->offline.arena);
}

static double either(double first, double second)
{
    return isnan(first) ? second : first;
}

static double declared_local_bytes(const struct run *run)
{
    double bytes = run->rewriter ? 0 : NAN;
    LIST_EACH (object, &run->outline.objects)
        bytes += object->space == SPACE_LOCAL && object->param < 0 ? (double)object->bytes : 0;
    return bytes;
}

static double local_argument_bytes(const struct plan *plan)
{
    double bytes = 0;
    for (const struct plan_arg *arg = plan->args; arg < plan->args + plan->arg_count; arg++)
        bytes += arg->param->kind == PARAM_LOCAL ? (double)arg->bytes : 0;
    return bytes;
}

/* The driver's word comes first. */
static struct resources *gather(struct analysis *analysis, const struct compiler_job *job)
{
    const struct resources *offline = &job->offline.resources;
    struct resources *all = RECORD_COPY(analysis->kept, resources, &job->driver);
    if (!all->compiler)
        all->compiler = arena_string(analysis->kept, offline->compiler);
    if (isnan(all->registers)) {
        all->registers = offline->registers;
        all->accumulators = offline->accumulators;
    }
    if (job->offline.code.ops.count)
        all->code_compiler = arena_string(
            analysis->kept, job->offline.code.before_spills ? "PTX" : offline->compiler);
    all->spill_bytes = either(all->spill_bytes, offline->spill_bytes);
    all->private_bytes = either(all->private_bytes, offline->private_bytes);
    all->lanes = either(all->lanes, offline->lanes);
    all->local_bytes = either(all->local_bytes,
                              either(offline->local_bytes, declared_local_bytes(&analysis->run))) +
                       local_argument_bytes(&analysis->run.plan);
    return all;
}

static void explain_gaps(struct analysis *analysis, const struct compilation *offline)
{
    struct resources *resources = analysis->kernel->resources;
    if (!offline->problem.status)
        return;
    if (isnan(resources->registers))
        ANALYSIS_NOTE(analysis, "Registers%s are unknown, so the occupancy is an upper bound: %s.",
                      isnan(resources->spill_bytes) ? " and spills" : "", offline->problem.message);
    else
        resources->code_missing = arena_string(analysis->kept, offline->problem.message);
}

/* clang stands in for NVIDIA's front end, which unrolls by other rules. */
static bool is_genuine(const struct analysis *analysis)
{
    return analysis->target->compiler != COMPILER_PTXAS || analysis->compiler->offline.ptx;
}

static void follow_compiler(struct analysis *analysis, const struct machine_code *code)
{
    struct resources *resources = analysis->kernel->resources;
    struct outline *outline = &analysis->run.outline;
    bool counted = analysis->run.rewriter != NULL;
    const double *counts =
        counted && code->ops.count ? execution_counts(code, outline, &analysis->arena) : NULL;
    compiled_list(resources, code, counts, analysis->kept);
    if (counted && (!counts || code->before_spills))
        compiled_guess_spills(resources, outline);
    /* Every model shares the outline, and another vendor's compiler may do otherwise. */
    if (!counted || (analysis->target->present && analysis->options->model))
        return;
    compiled_place_arrays(outline, resources, is_genuine(analysis) ? code : NULL);
    if (counts)
        compiled_merge_sites(outline, code, counts);
}

void find_resources(struct analysis *analysis)
{
    struct compiler_job *job = analysis->compiler;
    if (analysis->target->present && device_is(analysis->run.device, DEVICE_CPU))
        ask_cpu_driver(analysis, &job->driver);
    wait_for(job);
    analysis->kernel->resources = gather(analysis, job);
    explain_gaps(analysis, &job->offline);
    follow_compiler(analysis, &job->offline.code);
    find_occupancy(analysis, analysis->run.local, analysis->kernel->resources->lanes);
}

void find_occupancy(struct analysis *analysis, const uint64_t local[3], double lanes)
{
    struct resources *resources = analysis->kernel->resources;
    double items = (double)(local[0] * local[1] * local[2]);
    struct occupancy occupancy = occupancy_of(resources, &analysis->target->residency, items,
                                              either(resources->lanes, lanes));
    /* A driver that is left to choose takes groups that fit. */
    if (occupancy.groups == 0 && !analysis->run.plan.range.local[0])
        occupancy = (struct occupancy){ NAN, NAN };
    resources->resident_groups = occupancy.groups;
    bool known = !isnan(resources->registers);
    *(known ? &resources->occupancy : &resources->occupancy_at_most) = occupancy.share;
    resources->occupancy_limiter =
        known || occupancy.limiter != OCCUPANCY_FULL ? occupancy.limiter : OCCUPANCY_UNKNOWN;
}

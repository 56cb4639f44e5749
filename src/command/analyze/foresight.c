#include "command/analyze/foresight.h"

#include "command/analyze/excerpt.h"
#include "command/analyze/lineup.h"
#include "command/analyze/resources.h"
#include "run/foresee.h"

static void foresee_lineup(struct run *run, struct timed_form form)
{
    for (enum entrant entrant = ENTRANT_OPTIMISED; entrant < ENTRANT_COUNT; entrant++)
        foresee_entrant(run, form, entrant);
}

/* In the order of the steps. A GPU's builders have time for what may never be asked for. */
static void foresee_on_gpu(struct analysis *analysis, bool timed)
{
    struct run *run = &analysis->run;
    struct timed_form form = first_form(run, true);
    foresee_compiler(analysis);
    if (timed)
        foresee_lineup(run, form);
    if (run->rewriter && run->local[0]) {
        foresee_trace(run);
        foresee_census(run);
    }
    if (timed)
        foresee_lineup(run, (struct timed_form){ LOWERING_PLAIN, form.private_traffic });
}

/* There may be one builder only, and neither it nor the device should wait for the other. The
 * device counts and then compiles the kernel, which leaves time for the control. After that the
 * builder works back from the last step. */
static void foresee_on_cpu(struct run *run, bool timed)
{
    bool both_controls = !is_dear_to_compile(run);
    bool from_source = !run->program.spirv || run->spirv.stand_in;
    struct timed_form form = first_form(run, both_controls);
    if (timed)
        foresee_entrant(run, form, ENTRANT_OPTIMISED);
    else if (from_source)
        run_foresee(run);
    if (run->rewriter && run->local[0])
        foresee_trace(run);
    if (!timed)
        return;
    for (enum entrant entrant = ENTRANT_EMPTY; entrant >= ENTRANT_PLAIN; entrant--)
        if (entrant != ENTRANT_PLAIN || both_controls)
            foresee_entrant(run, form, entrant);
    if (from_source)
        run_foresee(run);
}

void foresee_builds(struct analysis *analysis, bool timed)
{
    timed = timed && analysis->run.rewriter;
    if (device_is(analysis->run.device, DEVICE_CPU))
        foresee_on_cpu(&analysis->run, timed);
    else
        foresee_on_gpu(analysis, timed);
}

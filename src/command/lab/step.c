/* A step's life and what it owns. */
#include "command/lab/step.h"

#include <math.h>
#include <stdlib.h>

void step_start(struct step *step, struct session *session, const struct rung *rung)
{
    *step = (struct step){ .session = session,
                           .device = session->device,
                           .rung = rung,
                           .type = same(rung->series, "double") ? SCALAR_DOUBLE
                                   : same(rung->series, "int")  ? SCALAR_INT
                                                                : session->lab->type,
                           .n = session->size,
                           .distance = NAN };
    if (step->type != session->lab->type)
        step->defines[step->define_count++] = step->type == SCALAR_INT ? "REAL=int" : "REAL=double";
    if (rung->define)
        step->defines[step->define_count++] = rung->define;
    if (step->type == SCALAR_DOUBLE && !get_flag(device_facts_json(step->device), "fp64"))
        step_skip(step, "the device has no double precision");
}

void step_free(struct step *step)
{
    for (size_t i = step->objects.count; i > 0; i--)
        device_release(step->device, step->objects.each[i - 1]);
    free(step->objects.each);
    free(step->calls.each);
    for (size_t i = 0; i < MAX_PARTS; i++)
        free(step->parts[i].calls.each);
    clroof_launch_free(step->main);
    json_decref(step->time);
    json_decref(step->part_times);
    arena_free(&step->arena);
}

bool step_require(struct step *step, bool succeeded)
{
    step->failed = step->failed || !succeeded;
    return !step->failed;
}

void step_skip(struct step *step, const char *reason)
{
    if (step->failed)
        return;
    error_set(&step->error, CLROOF_UNSUPPORTED, "%s", reason);
    step->failed = step->skipped = true;
}

void step_append(struct step *step, struct handles *list, handle object)
{
    if (list->count == list->capacity) {
        size_t capacity = 2 * list->capacity + 16;
        handle *each = realloc(list->each, capacity * sizeof *each);
        if (!each) {
            step_require(step, fail_memory(&step->error));
            return;
        }
        list->each = each;
        list->capacity = capacity;
    }
    list->each[list->count++] = object;
}

handle step_keep(struct step *step, handle object)
{
    if (step_require(step, object != 0))
        step_append(step, &step->objects, object);
    return object;
}

void *step_memory(struct step *step, size_t count, size_t size)
{
    void *memory = step->failed ? NULL : arena_array(&step->arena, count, size);
    if (!memory && !step->failed)
        step_require(step, fail_memory(&step->error));
    return memory;
}

void *step_reference(struct step *step, size_t count, size_t size, bool *fresh)
{
    struct session *session = step->session;
    *fresh = false;
    if (step->failed)
        return NULL;
    if (!session->reference) {
        session->reference = calloc(count, size);
        *fresh = step_require(step, session->reference || fail_memory(&step->error));
    }
    return session->reference;
}

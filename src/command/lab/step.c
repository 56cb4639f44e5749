#include "command/lab/step.h"

#include <string.h>

#include "base/text.h"

void step_start(struct step *step, struct lab_session *session, const struct step_spec *spec)
{
    struct arena *kept = &session->result->arena;
    struct lab_step *about = RECORD_NEW(kept, lab_step);
    const char *slash = strchr(spec->name, '/');
    about->series = slash ? arena_keep(kept, g_strndup(spec->name, slash - spec->name)) : NULL;
    about->kind = LAB_STEP_KERNEL;
    about->launch_file = spec->file;
    about->change = spec->change;
    about->tolerance = 0;
    *step = (struct step){ .session = session,
                           .device = session->device,
                           .spec = spec,
                           .type = session->lab->words ? SCALAR_UINT : SCALAR_FLOAT,
                           .n = session->size,
                           .about = about,
                           .time = BLANK(timing) };
    if (text_equal(about->series, "double") || text_equal(about->series, "int")) {
        step->type = text_equal(about->series, "int") ? SCALAR_INT : SCALAR_DOUBLE;
        list_printf(&step->arena, &step->defines, "REAL=%s", about->series);
    }
    if (spec->define)
        LIST_ADD(&step->arena, &step->defines, spec->define);
    if (step->type == SCALAR_DOUBLE && !device_facts(step->device)->fp64)
        step_skip(step, "the device has no double precision");
    if (spec->runs_on == CPUS_ONLY && !device_is(step->device, DEVICE_CPU))
        step_skip(step, "it is written for CPUs, with one work-item in a group");
    if (spec->runs_on == NO_CPUS && device_is(step->device, DEVICE_CPU))
        step_skip(step, "it is written for GPUs, with most of its data in registers");
    if (session->settings.folder && spec->file) {
        g_autofree char *path = g_build_filename(session->settings.folder, spec->file, NULL);
        if (!g_file_test(path, G_FILE_TEST_EXISTS))
            step_skip(step, arena_printf(&step->arena, "there is no %s; --export adds it", path));
    }
}

void step_free(struct step *step)
{
    for (size_t i = step->objects.count; i > 0; i--)
        device_release(step->device, step->objects.items[i - 1]);
    LIST_EACH (file, &step->files)
        run_close(file->run);
    clroof_launch_free(step->main);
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

handle step_keep(struct step *step, handle object)
{
    if (step_require(step, object != 0))
        LIST_ADD(&step->arena, &step->objects, object);
    return object;
}

void *step_memory(struct step *step, size_t count, size_t size)
{
    void *memory = step->failed ? NULL : arena_try_array(&step->arena, count, size, &step->error);
    step_require(step, memory != NULL);
    return memory;
}

void *step_reference(struct step *step, size_t count, size_t size, bool *fresh)
{
    struct lab_session *session = step->session;
    *fresh = false;
    if (step->failed)
        return NULL;
    if (!session->reference) {
        session->reference = arena_try_array(&session->arena, count, size, &step->error);
        *fresh = step_require(step, session->reference != NULL);
    }
    return session->reference;
}

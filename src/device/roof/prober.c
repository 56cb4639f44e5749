#include "device/roof/prober.h"

void prober_record(struct prober *prober, double *figure, const char *path, double value)
{
    *figure = isfinite(value) ? value : NAN;
    if (isfinite(value))
        return;
    prober_skip(prober, path, prober->error.message);
    *prober->roof = *RECORD_WITH_NULL(prober->arena, roof, prober->roof, path);
}

static const char **reason_for(const struct roof *roof, const char *path)
{
    LIST_EACH (skipped, &roof->skipped)
        if (g_str_equal(skipped->name, path))
            return &skipped->value;
    return NULL;
}

void prober_skip(struct prober *prober, const char *path, const char *reason)
{
    if (!reason_for(prober->roof, path))
        LIST_ADD(prober->arena, &prober->roof->skipped, { arena_string(prober->arena, path) });
    *reason_for(prober->roof, path) = arena_string(prober->arena, reason);
}

const char *prober_reason(const struct prober *prober, const char *path)
{
    const char **reason = reason_for(prober->roof, path);
    return reason ? *reason : "";
}

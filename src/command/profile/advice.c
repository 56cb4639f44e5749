#include "command/profile/advice.h"

#include "base/units.h"

struct totals {
    const struct tally *tally;
    const struct application *application;
    const double *part_s;
    struct arena *arena;
};

/* Returns the message of a finding, or NULL. Sets the most that its fix could save, if known. */
typedef const char *diagnosis(const struct totals *totals, double *saved_s);

static bool matters(const struct totals *totals, double seconds, double share)
{
    return seconds >= share * totals->application->wall_s;
}

/* A transfer that runs beside a kernel costs nothing. */
static double exposed(const struct totals *totals, double seconds)
{
    return seconds > totals->part_s[PART_TRANSFERS] ? totals->part_s[PART_TRANSFERS] : seconds;
}

static const char *describe_uploads(struct arena *arena, const struct amount *uploads,
                                    const char *ending)
{
    return arena_printf(arena,
                        "%s upload%s sent a buffer the bytes that it was last sent (%s, %s)%s",
                        show_count((double)uploads->count).s, uploads->count == 1 ? "" : "s",
                        show_scaled((double)uploads->bytes, "B").s,
                        show_time(uploads->timed_bytes ? uploads->seconds : NAN).s, ending);
}

static const char *unchanged_upload(const struct totals *totals, double *saved_s)
{
    const struct amount *uploads = &totals->tally->unchanged;
    if (!uploads->count ||
        (uploads->bytes < SMALL_TRANSFER_BYTES && !matters(totals, uploads->seconds, 0.01)))
        return NULL;
    *saved_s = uploads->timed_bytes ? exposed(totals, uploads->seconds) : NAN;
    return describe_uploads(totals->arena, uploads, ", though nothing had changed it");
}

static const char *resent_upload(const struct totals *totals, double *saved_s)
{
    const struct amount *uploads = &totals->tally->resent;
    if (uploads->bytes < SMALL_TRANSFER_BYTES)
        return NULL;
    *saved_s = NAN;
    return describe_uploads(totals->arena, uploads, "; a kernel may have written to it in between");
}

static const char *small_transfers(const struct totals *totals, double *saved_s)
{
    const struct amount *small = &totals->tally->small;
    if (small->count < 100 || !matters(totals, small->seconds, 0.02))
        return NULL;
    *saved_s = fmin(small->seconds, totals->part_s[PART_TRANSFERS] + totals->part_s[PART_LAUNCHES]);
    return arena_printf(totals->arena, "%s transfers move %s each on average, and take %s",
                        show_count((double)small->count).s,
                        show_scaled((double)small->bytes / (double)small->count, "B").s,
                        show_time(small->seconds).s);
}

static const char *slow_transfers(const struct totals *totals, double *saved_s)
{
    double bytes = 0, seconds = 0, least = 0;
    LIST_EACH (transfer, &totals->application->transfers) {
        const struct amount *large = &totals->tally->large[transfer->kind];
        double ideal = (double)large->timed_bytes / transfer->peak;
        if (large->seconds > 2 * ideal) {
            bytes += (double)large->timed_bytes;
            seconds += large->seconds;
            least += ideal;
        }
    }
    *saved_s = exposed(totals, seconds - least);
    if (bytes == 0 || !matters(totals, *saved_s, 0.02))
        return NULL;
    return arena_printf(totals->arena, "large transfers reach %s, where the device can do %s",
                        show_scaled(bytes / seconds, "B/s").s, show_scaled(bytes / least, "B/s").s);
}

static const char *short_kernels(const struct totals *totals, double *saved_s)
{
    const struct amount *launches = &totals->tally->kinds[EVENT_KERNEL];
    double count = (double)launches->count, lost = totals->part_s[PART_LAUNCHES];
    if (count < 100 || !(lost > totals->part_s[PART_KERNELS]) || !matters(totals, lost, 0.05))
        return NULL;
    *saved_s = lost;
    return arena_printf(
        totals->arena, "%s launches run for %s each, and lose %s each to the driver",
        show_count(count).s, show_time(launches->seconds / count).s, show_time(lost / count).s);
}

static const char *frequent_waits(const struct totals *totals, double *saved_s)
{
    const struct amount *kinds = totals->tally->kinds;
    double count = (double)kinds[EVENT_KERNEL].count, waits = (double)kinds[EVENT_WAIT].count;
    *saved_s = totals->part_s[PART_LAUNCHES];
    if (count < 50 || waits < count / 2 || !matters(totals, *saved_s, 0.05))
        return NULL;
    return arena_printf(
        totals->arena,
        "the host waits %s times for %s launches, and the device idles for %s in the driver",
        show_count(waits).s, show_count(count).s, show_time(*saved_s).s);
}

static const char *repeated_build(const struct totals *totals, double *saved_s)
{
    const struct amount *rebuilt = &totals->tally->rebuilt;
    if (!rebuilt->count || !matters(totals, rebuilt->seconds, 0.01))
        return NULL;
    *saved_s = fmin(rebuilt->seconds, totals->part_s[PART_BUILDS]);
    return arena_printf(totals->arena,
                        "%s build%s repeated an earlier one's source and options (%s)",
                        show_count((double)rebuilt->count).s, rebuilt->count == 1 ? "" : "s",
                        show_time(rebuilt->seconds).s);
}

static const char *slow_builds(const struct totals *totals, double *saved_s)
{
    *saved_s = totals->part_s[PART_BUILDS];
    if (!matters(totals, *saved_s, 0.25))
        return NULL;
    return arena_printf(totals->arena, "building programs takes %s", show_time(*saved_s).s);
}

static const struct {
    const char *rule;
    diagnosis *diagnose;
    const char *help;
} diagnoses[] = {
    { "repeated-upload", unchanged_upload, "upload it once, and keep the buffer" },
    { "repeated-upload", resent_upload,
      "if kernels only read it, upload it once; if they overwrite it, restore it on the device "
      "with a copy or a fill" },
    { "small-transfers", small_transfers,
      "gather them into fewer, larger ones, or pass small values as kernel arguments" },
    { "slow-transfers", slow_transfers,
      "transfer through pinned memory (a mapped CL_MEM_ALLOC_HOST_PTR buffer), and reuse buffers, "
      "since a first use is slow" },
    { "short-kernels", short_kernels,
      "give each launch more work: fuse kernels, or move the loop into one" },
    { "frequent-waits", frequent_waits,
      "an in-order queue keeps the order by itself; wait only when the host needs a result" },
    { "repeated-build", repeated_build, "build each program once, and keep it" },
    { "slow-builds", slow_builds,
      "a second run may find them in the driver's cache; if not, keep the binaries "
      "(CL_PROGRAM_BINARIES; SYCL_CACHE_PERSISTENT=1 in DPC++)" },
};

static void give_verdict(const struct tally *tally, struct application *application,
                         struct arena *arena)
{
    static const char *const subjects[] = {
        [PART_KERNELS] = "kernels run",
        [PART_TRANSFERS] = "data is being moved",
        [PART_BUILDS] = "programs are being built",
        [PART_LAUNCHES] = "the device waits on the driver's handling of commands",
        [PART_HOST] = "the host works on its own, with the device idle,",
    };
    const double *part_s = application->time.part_s;
    enum time_part most = PART_KERNELS;
    for (enum time_part part = most; part < PART_COUNT; part++)
        most = judged_part(application, part) > judged_part(application, most) ? part : most;
    uint64_t launches = tally->kinds[EVENT_KERNEL].count;
    double share = judged_part(application, most) / judged_whole(application);
    bool moved = part_s[PART_TRANSFERS] > 0;
    const char *doubt = tally->incomplete     ? "recording stopped early"
                        : !launches && !moved ? "no kernel launch was recorded"
                        : isnan(share)        ? "the driver's event times are missing or wrong"
                        : 2 * tally->unfinished > launches ? "most launches were not seen to end"
                                                           : NULL;
    application->verdict.bound = doubt ? PART_UNKNOWN : most;
    application->verdict.share = doubt ? NAN : share;
    application->verdict.reason =
        doubt ? doubt
              : arena_printf(
                    arena, "%s for %s of the run%s", subjects[most], show_percent(share).s,
                    application->startup_s > 0
                        ? ", apart from the host's work before the first launch and after the last"
                        : "");
}

/* One without a gain goes last. */
static void insert_by_gain(struct arena *arena, finding_list *findings, struct finding finding)
{
    struct finding *place = LIST_ADD(arena, findings, finding);
    for (; place > findings->items && finding.speedup > fmax(place[-1].speedup, 0); place--)
        place[0] = place[-1];
    *place = finding;
}

void advise(const struct tally *tally, struct application *application, struct arena *arena)
{
    give_verdict(tally, application, arena);
    const struct totals totals = { tally, application, application->time.part_s, arena };
    for (size_t i = 0; i < COUNT(diagnoses); i++) {
        double saved_s = NAN;
        struct finding finding = BLANK(finding);
        finding.message = diagnoses[i].diagnose(&totals, &saved_s);
        finding.speedup = application->wall_s / (application->wall_s - saved_s);
        finding.rule = diagnoses[i].rule;
        finding.help = diagnoses[i].help;
        if (finding.message)
            insert_by_gain(arena, &application->findings, finding);
    }
}

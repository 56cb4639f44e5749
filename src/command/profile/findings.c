/* The application's verdict and findings, as functions of its tally. */
#include <math.h>

#include "base/text.h"
#include "base/units.h"
#include "command/profile/summary.h"

struct finding {
    const char *rule, *help;
    double saved_s; /* at most; NAN if it cannot be told */
    struct text message;
};

typedef bool diagnosis(const struct tally *tally, struct finding *out);

static bool matters(const struct tally *tally, double seconds, double share)
{
    return seconds >= share * tally->wall_s;
}

/* A transfer that runs beside a kernel costs nothing. */
static double exposed(const struct tally *tally, double seconds)
{
    return seconds > tally->parts[PART_TRANSFERS] ? tally->parts[PART_TRANSFERS] : seconds;
}

static void describe_uploads(const struct amount *uploads, struct text *message)
{
    text_printf(message, "%s upload%s sent a buffer the bytes that it was last sent (%s, %s)",
                show_count((double)uploads->count).s, uploads->count == 1 ? "" : "s",
                show_scaled((double)uploads->bytes, "B").s,
                show_time(uploads->timed_bytes ? uploads->seconds : NAN).s);
}

static bool unchanged_upload(const struct tally *tally, struct finding *out)
{
    const struct amount *uploads = &tally->unchanged;
    if (!uploads->count ||
        (uploads->bytes < SMALL_TRANSFER_BYTES && !matters(tally, uploads->seconds, 0.01)))
        return false;
    *out = (struct finding){ "repeated-upload", "upload it once, and keep the buffer",
                             uploads->timed_bytes ? exposed(tally, uploads->seconds) : NAN };
    describe_uploads(uploads, &out->message);
    text_add(&out->message, ", though nothing had changed it");
    return true;
}

static bool resent_upload(const struct tally *tally, struct finding *out)
{
    if (tally->resent.bytes < SMALL_TRANSFER_BYTES)
        return false;
    *out = (struct finding){ "repeated-upload",
                             "if kernels only read it, upload it once; if they overwrite it, "
                             "restore it on the device with a copy or a fill",
                             NAN };
    describe_uploads(&tally->resent, &out->message);
    text_add(&out->message, "; a kernel may have written to it in between");
    return true;
}

static bool small_transfers(const struct tally *tally, struct finding *out)
{
    const struct amount *small = &tally->small;
    if (small->count < 100 || !matters(tally, small->seconds, 0.02))
        return false;
    *out = (struct finding){ "small-transfers",
                             "gather them into fewer, larger ones, or pass small values as "
                             "kernel arguments",
                             fmin(small->seconds,
                                  tally->parts[PART_TRANSFERS] + tally->parts[PART_LAUNCHES]) };
    text_printf(&out->message, "%s transfers move %s each on average, and take %s",
                show_count((double)small->count).s,
                show_scaled((double)small->bytes / (double)small->count, "B").s,
                show_time(small->seconds).s);
    return true;
}

static bool slow_transfers(const struct tally *tally, struct finding *out)
{
    double bytes = 0, seconds = 0, least = 0;
    for (size_t i = 0; i < 2; i++) {
        const struct amount *large = &tally->large[i];
        double ideal = (double)large->timed_bytes / tally->peaks[i];
        if (large->seconds > 2 * ideal) {
            bytes += (double)large->timed_bytes;
            seconds += large->seconds;
            least += ideal;
        }
    }
    if (bytes == 0 || !matters(tally, exposed(tally, seconds - least), 0.02))
        return false;
    *out = (struct finding){ "slow-transfers",
                             "transfer through pinned memory (a mapped CL_MEM_ALLOC_HOST_PTR "
                             "buffer), and reuse buffers, since a first use is slow",
                             exposed(tally, seconds - least) };
    text_printf(&out->message, "large transfers reach %s, where the device can do %s",
                show_scaled(bytes / seconds, "B/s").s, show_scaled(bytes / least, "B/s").s);
    return true;
}

static bool short_kernels(const struct tally *tally, struct finding *out)
{
    double count = (double)tally->kinds[COMMAND_KERNEL].count, lost = tally->parts[PART_LAUNCHES];
    if (count < 100 || !(lost > tally->parts[PART_KERNELS]) || !matters(tally, lost, 0.05))
        return false;
    *out = (struct finding){ "short-kernels",
                             "give each launch more work: fuse kernels, or move the loop into one",
                             lost };
    text_printf(&out->message, "%s launches run for %s each, and lose %s each to the driver",
                show_count(count).s, show_time(tally->kinds[COMMAND_KERNEL].seconds / count).s,
                show_time(lost / count).s);
    return true;
}

static bool frequent_waits(const struct tally *tally, struct finding *out)
{
    double count = (double)tally->kinds[COMMAND_KERNEL].count, lost = tally->parts[PART_LAUNCHES];
    double waits = (double)tally->kinds[EVENT_WAIT].count;
    if (count < 50 || waits < count / 2 || !matters(tally, lost, 0.05))
        return false;
    *out = (struct finding){ "frequent-waits",
                             "an in-order queue keeps the order by itself; wait only when the "
                             "host needs a result",
                             lost };
    text_printf(&out->message,
                "the host waits %s times for %s launches, and the device idles for %s in the "
                "driver",
                show_count(waits).s, show_count(count).s, show_time(lost).s);
    return true;
}

static bool repeated_build(const struct tally *tally, struct finding *out)
{
    const struct amount *rebuilt = &tally->rebuilt;
    if (!rebuilt->count || !matters(tally, rebuilt->seconds, 0.01))
        return false;
    *out = (struct finding){ "repeated-build", "build each program once, and keep it",
                             fmin(rebuilt->seconds, tally->parts[PART_BUILDS]) };
    text_printf(&out->message, "%s build%s repeated an earlier one's source and options (%s)",
                show_count((double)rebuilt->count).s, rebuilt->count == 1 ? "" : "s",
                show_time(rebuilt->seconds).s);
    return true;
}

static bool slow_builds(const struct tally *tally, struct finding *out)
{
    double seconds = tally->parts[PART_BUILDS];
    if (!matters(tally, seconds, 0.25))
        return false;
    *out = (struct finding){ "slow-builds",
                             "a second run may find them in the driver's cache; if not, keep "
                             "the binaries (CL_PROGRAM_BINARIES)",
                             seconds };
    text_printf(&out->message, "building programs takes %s", show_time(seconds).s);
    return true;
}

static void put_verdict(json_t *verdict, const struct tally *tally)
{
    static const char *const subjects[] = {
        "kernels run",
        "data is being moved",
        "programs are being built",
        "the device waits on the driver's handling of commands",
        "the host works on its own or starts up, with the device idle,",
    };
    enum part most = PART_KERNELS;
    for (enum part part = most; part < PART_COUNT; part++)
        most = tally->parts[part] > tally->parts[most] ? part : most;
    uint64_t launches = tally->kinds[COMMAND_KERNEL].count;
    double share = tally->parts[most] / tally->wall_s;
    bool moved = tally->parts[PART_TRANSFERS] > 0;
    const char *doubt = tally->incomplete     ? "recording stopped early"
                        : !launches && !moved ? "no kernel launch was recorded"
                        : isnan(share)        ? "the driver's event times are missing or wrong"
                        : 2 * tally->unfinished > launches ? "most launches were not seen to end"
                                                           : NULL;
    put_string(verdict, "bound", doubt ? "unknown" : part_name(most));
    put_number(verdict, "share", doubt ? NAN : share);
    char *reason = string_printf("%s for %s of the run", subjects[most], show_percent(share).s);
    put_string(verdict, "reason", doubt ? doubt : reason);
    free(reason);
}

static void insert_by_gain(json_t *findings, const struct finding *finding, double wall_s)
{
    double speedup = wall_s / (wall_s - finding->saved_s);
    size_t place = 0;
    while (place < json_array_size(findings) &&
           (isnan(speedup) || get_number(json_array_get(findings, place), "speedup") >= speedup))
        place++;
    json_array_insert_new(
        findings, place,
        json_pack("{ss so so ss}", "rule", finding->rule, "speedup", json_figure(speedup),
                  "message", json_text(text_view(&finding->message)), "help", finding->help));
}

void judge_application(const struct tally *tally, json_t *application)
{
    static diagnosis *const diagnoses[] = { unchanged_upload, resent_upload, small_transfers,
                                            slow_transfers,   short_kernels, frequent_waits,
                                            repeated_build,   slow_builds };
    put_verdict(put_object(application, "verdict"), tally);
    json_t *findings = put_list(application, "findings");
    for (size_t i = 0; i < COUNT(diagnoses); i++) {
        struct finding finding = { 0 };
        if (diagnoses[i](tally, &finding))
            insert_by_gain(findings, &finding, tally->wall_s);
        text_free(&finding.message);
    }
}

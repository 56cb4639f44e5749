/* Relating a queue's event clock to the host's. A command is stamped as queued during the call
 * that enqueues it, so every command bounds the offset between the clocks, and the first and last
 * together bound their relative speed. */
#include "command/profile/recording.h"

void clock_observe(struct track *track, const struct command_record *command)
{
    if (!command->start && !command->end)
        return;
    bool stamped = command->queued && command->queued <= command->start;
    int64_t offset = (int64_t)(command->entered - (stamped ? command->queued : command->start));
    if (!track->timed++ || offset > track->offset)
        track->offset = offset;
    track->backwards += command->end < command->start;
    track->instant += command->end - command->start == 1;
    if (stamped && !track->first.queued)
        track->first = *command;
    if (stamped)
        track->last = *command;
}

static bool keeps_pace(const struct command_record *first, const struct command_record *last)
{
    const double slack_ns = 5e6;
    double device = (double)(int64_t)(last->queued - first->queued);
    double least = (double)(int64_t)(last->entered - first->left);
    double most = (double)(int64_t)(last->left - first->entered);
    return device > least / 2 - slack_ns && device < most * 2 + slack_ns;
}

void clock_judge(struct track *track)
{
    track->untrusted = 2 * (track->backwards + track->instant) > track->timed ||
                       !keeps_pace(&track->first, &track->last);
}

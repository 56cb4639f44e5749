/* Goes before the user's source when it is lowered.
 *
 * An asynchronous copy becomes a loop that the work-group shares, and waiting becomes a barrier.
 * Every variant then sees ordinary loads and stores, on the line of the call. Without the
 * assumption, a copy of one element keeps a loop that all items would leave together, inside a
 * branch that only one takes. PoCL gives such a loop barriers, and then crashes. */
#define clroof_group_copy(to, from, count, to_stride, from_stride, event)                         \
    ({                                                                                            \
        __typeof__(&*(to)) clroof_to = (to);                                                      \
        __typeof__(&*(from)) clroof_from = (from);                                                \
        size_t clroof_count = (count), clroof_out = (to_stride), clroof_in = (from_stride);       \
        event_t clroof_event = (event);                                                           \
        size_t clroof_step = get_local_size(0) * get_local_size(1) * get_local_size(2);           \
        __builtin_assume(clroof_step > 0);                                                        \
        size_t clroof_at = get_local_id(1) + get_local_size(1) * get_local_id(2);                 \
        clroof_at = get_local_id(0) + get_local_size(0) * clroof_at;                              \
        for (; clroof_at < clroof_count; clroof_at += clroof_step)                                \
            clroof_to[clroof_at * clroof_out] = clroof_from[clroof_at * clroof_in];               \
        clroof_event;                                                                             \
    })

/* The stride applies to whichever side is global. */
static inline __attribute__((overloadable, nodebug)) size_t clroof_stride(const global void *side,
                                                                          size_t stride)
{
    return stride;
}

static inline __attribute__((overloadable, nodebug)) size_t clroof_stride(const local void *side,
                                                                          size_t stride)
{
    return 1;
}

#define async_work_group_copy(to, from, count, event)                                             \
    clroof_group_copy(to, from, count, 1, 1, event)
#define async_work_group_strided_copy(to, from, count, stride, event)                             \
    clroof_group_copy(to, from, count, clroof_stride(clroof_to, stride),                          \
                      clroof_stride(clroof_from, stride), event)
#define wait_group_events(count, events) barrier(CLK_LOCAL_MEM_FENCE | CLK_GLOBAL_MEM_FENCE)

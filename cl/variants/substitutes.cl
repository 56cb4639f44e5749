/* Atomics, group functions and sub-groups in OpenCL C 1.2, for kernels from SPIR-V. CLROOF_LANES is
 * the size of a sub-group, and CLROOF_MOST_ITEMS the largest work-group. */
#if defined(__NV_CL_C_VERSION) || defined(__NVPTX__)
#define CLROOF_PTX
#endif

#define clroof_get_local_linear_id() clroof_local_id()
#define clroof_place_in(d) (get_global_id(d) - get_global_offset(d))
#define clroof_get_global_linear_id()                                                             \
    (clroof_place_in(0) +                                                                         \
     get_global_size(0) * (clroof_place_in(1) + get_global_size(1) * clroof_place_in(2)))
#define clroof_get_sub_group_id() ((uint)clroof_local_id() / CLROOF_LANES)
#define clroof_get_sub_group_local_id() ((uint)clroof_local_id() % CLROOF_LANES)
#define clroof_get_max_sub_group_size() CLROOF_LANES
#define clroof_get_sub_group_size()                                                               \
    min((uint)CLROOF_LANES, (uint)clroof_local_size() - clroof_get_sub_group_id() * CLROOF_LANES)
#define clroof_get_num_sub_groups() (((uint)clroof_local_size() + CLROOF_LANES - 1) / CLROOF_LANES)
#define clroof_get_enqueued_num_sub_groups() clroof_get_num_sub_groups()

#define CLROOF_HELPER static inline __attribute__((always_inline, unused))

/* For the whole device, which mem_fence() need not be. */
CLROOF_HELPER void clroof_far_fence(void)
{
#ifdef CLROOF_PTX
    __asm__ volatile("membar.gl;" ::: "memory");
#else
    mem_fence(CLK_LOCAL_MEM_FENCE | CLK_GLOBAL_MEM_FENCE);
#endif
}

#define CLROOF_ATOMIC(NAME, SPACE, T, ORDERED, STEP)                                              \
    CLROOF_HELPER T NAME(volatile SPACE T *p, T x)                                                \
    {                                                                                             \
        T old;                                                                                    \
        if (ORDERED)                                                                              \
            clroof_far_fence();                                                                   \
        STEP;                                                                                     \
        if (ORDERED)                                                                              \
            clroof_far_fence();                                                                   \
        return old;                                                                               \
    }

#define CLROOF_SWAP(NAME, SPACE, T, ORDERED, HOME, CMPXCHG)                                       \
    CLROOF_HELPER bool NAME(volatile SPACE T *p, HOME T *expected, T x)                           \
    {                                                                                             \
        if (ORDERED)                                                                              \
            clroof_far_fence();                                                                   \
        T wanted = *expected;                                                                     \
        *expected = CMPXCHG(p, wanted, x);                                                        \
        if (ORDERED)                                                                              \
            clroof_far_fence();                                                                   \
        return *expected == wanted;                                                               \
    }

/* Floating point goes by way of the bits, as U. */
#define CLROOF_UPDATE(SPACE, T, U, CMPXCHG, NEW)                                                  \
    U wanted, seen = as_##U(*p);                                                                  \
    do {                                                                                          \
        old = as_##T(wanted = seen);                                                              \
        seen = CMPXCHG((volatile SPACE U *)p, wanted, as_##U(NEW));                               \
    } while (seen != wanted)

#ifdef CLROOF_PTX
#define CLROOF_ADD_float "atom.global.add.f32 %0, [%1], %2;" : "=f"(old) : "l"(p), "f"(x)
#define CLROOF_ADD_double "atom.global.add.f64 %0, [%1], %2;" : "=d"(old) : "l"(p), "d"(x)
#define CLROOF_ADD(SPACE, T, U, CMPXCHG, NEW) __asm__ volatile(CLROOF_ADD_##T : "memory")
#else
#define CLROOF_ADD CLROOF_UPDATE
#endif

/* A target's compiler must not see a CPU's large groups. */
#if defined(CLROOF_PTX) || defined(__AMDGCN__)
#define CLROOF_WORK_MAIL 1024
#else
#define CLROOF_WORK_MAIL CLROOF_MOST_ITEMS
#endif

/* A team is "work" or "sub". Its _take gives each item the word of the item of that rank. */
#define clroof_work_rank() ((uint)clroof_local_id())
#define clroof_work_size() ((uint)clroof_local_size())
#define clroof_work_most() clroof_work_size()
#define clroof_sub_rank() clroof_get_sub_group_local_id()
#define clroof_sub_size() clroof_get_sub_group_size()
#define clroof_sub_most() CLROOF_LANES

CLROOF_HELPER uint clroof_by_mail(local uint *mail, uint word, uint own, uint source)
{
    mail[own] = word;
    barrier(CLK_LOCAL_MEM_FENCE);
    word = mail[source];
    barrier(CLK_LOCAL_MEM_FENCE);
    return word;
}

#define clroof_work_take(mail, word, source) clroof_by_mail(mail, word, clroof_work_rank(), source)

#if CLROOF_LANES == 1
#define CLROOF_SUB_MAIL 1
#define clroof_sub_take(mail, word, source) (word)
#define clroof_sub_barrier mem_fence
#elif defined(CLROOF_PTX) && CLROOF_LANES <= 32
#define CLROOF_SUB_MAIL 1
#define clroof_first_lane() (clroof_work_rank() % 32 - clroof_sub_rank())
#define clroof_lane_mask() (~0U >> (32 - clroof_sub_size()) << clroof_first_lane())

CLROOF_HELPER uint clroof_shuffle(uint word, uint lane, uint mask)
{
    __asm__ volatile("shfl.sync.idx.b32 %0, %0, %1, 31, %2;" : "+r"(word) : "r"(lane), "r"(mask));
    return word;
}

CLROOF_HELPER void clroof_meet_lanes(uint mask)
{
    __asm__ volatile("bar.warp.sync %0;" ::"r"(mask) : "memory");
}

#define clroof_sub_take(mail, word, source)                                                       \
    clroof_shuffle(word, clroof_first_lane() + (source), clroof_lane_mask())
#define clroof_sub_barrier(flags) clroof_meet_lanes(clroof_lane_mask())
#else
#define CLROOF_SUB_MAIL CLROOF_WORK_MAIL
#define clroof_sub_take(mail, word, source)                                                       \
    clroof_work_take(mail, word, clroof_work_rank() - clroof_sub_rank() + (source))
#define clroof_sub_barrier barrier
#endif

/* See emit/collectives.h. A scan doubles the distance over which it has combined in each step. */
#define CLROOF_COLLECTIVE(NAME, TEAM, T, SCANS, COMBINATION, SOURCE, IDENTITY)                    \
    CLROOF_HELPER T NAME##_take(local uint *mail, T value, uint source)                           \
    {                                                                                             \
        union {                                                                                   \
            T whole;                                                                              \
            uint words[(sizeof(T) + 3) / 4];                                                      \
        } parts = { value };                                                                      \
        _Pragma("unroll") for (uint i = 0; i < (sizeof(T) + 3) / 4; i++)                          \
            parts.words[i] = clroof_##TEAM##_take(mail, parts.words[i], source);                  \
        return parts.whole;                                                                       \
    }                                                                                             \
    CLROOF_HELPER T NAME(local uint *mail, T b, uint index)                                       \
    {                                                                                             \
        uint rank = clroof_##TEAM##_rank(), size = clroof_##TEAM##_size(), source = SOURCE;       \
        for (uint step = 1; SCANS && step < clroof_##TEAM##_most(); step *= 2) {                  \
            T a = NAME##_take(mail, b, rank >= step ? rank - step : rank);                        \
            b = rank >= step ? (T)(COMBINATION) : b;                                              \
        }                                                                                         \
        b = NAME##_take(mail, b, source < size ? source : rank);                                  \
        return source < size ? b : (T)(IDENTITY);                                                 \
    }

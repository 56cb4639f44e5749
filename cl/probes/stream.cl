/* Global memory. The host defines WIDTH, the words in a vector, and LOADS, 4 or 8.
 *
 * In each turn a work-item handles LOADS vectors that lie `apart`, then moves on by `advance`, and
 * goes back to its start after `blocks` turns. Groups start `span` apart; with a span of 0 they
 * share one range and start at different blocks. src/roof/stream.c follows the same walk. */
#ifndef WIDTH
#define WIDTH 4
#define LOADS 4
#endif

#define PASTE(a, b) a##b
#define JOIN(a, b) PASTE(a, b)
#define WORDS JOIN(uint, WIDTH)
#define FLOATS JOIN(float, WIDTH)

#define LOADS_4(do) do(0) do(1) do(2) do(3)
#define LOADS_8(do) LOADS_4(do) do(4) do(5) do(6) do(7)
#define EACH_LOAD JOIN(LOADS_, LOADS)

#define SHAPE uint turns, uint advance, uint apart, uint span, uint blocks
#define WALK(body)                                                                                 \
    size_t first = get_group_id(0) * span + get_local_id(0);                                       \
    uint block = span ? 0 : (uint)get_group_id(0) * turns % blocks;                                \
    for (uint turn = 0; turn < turns; turn++) {                                                    \
        global WORDS *at = data + first + block * advance;                                         \
        body;                                                                                      \
        block = block + 1 == blocks ? 0 : block + 1;                                               \
    }
#define AT(k) at[(size_t)k * apart]

constant uint lane_numbers[16] = { 0, 1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11, 12, 13, 14, 15 };

/* Some memory systems compress zeros and ramps. */
WORDS scrambled(uint vector)
{
    WORDS bits = (vector * WIDTH + JOIN(vload, WIDTH)(0, lane_numbers)) * 0x9e3779b1u;
    bits = (bits ^ (bits >> 15)) * 0x85ebca6bu;
    return bits ^ (bits >> 16);
}

/* The first and last work-items report. The rest must be ready to, so their loads stay. */
void report(global uint *out, WORDS sums)
{
    union {
        WORDS whole;
        uint words[WIDTH];
    } parts = { sums };
    uint sum = 0;
    for (int i = 0; i < WIDTH; i++)
        sum += parts.words[i];
    size_t item = get_global_id(0);
    if (item == 0)
        out[0] = sum;
    if (item == get_global_size(0) - 1)
        out[1] = sum;
    if (sum == 0x600df00du)
        out[2] = sum;
}

#define DECLARE(k) WORDS sum##k = 0;
#define READ(k) sum##k += AT(k);
#define PLUS(k) +sum##k

kernel void stream_read(global uint *out, global WORDS *data, SHAPE)
{
    EACH_LOAD(DECLARE)
    WALK(EACH_LOAD(READ))
    report(out, EACH_LOAD(PLUS));
}

#define WRITE(k) AT(k) = scrambled((uint)(at - data) + k * apart);

kernel void stream_write(global uint *out, global WORDS *data, SHAPE)
{
    WALK(EACH_LOAD(WRITE))
}

/* All loads come before any store, since the compiler must assume that they overlap. */
#define LOAD(k) WORDS value##k = AT(k);
#define LOAD_TWO(k) WORDS value##k = AT(k) + 3 * (&AT(k))[part];
#define MARK(k) AT(k) = value##k | mark;
#define STORE(k) (&AT(k))[target] = value##k;

kernel void stream_update(global uint *out, global WORDS *data, SHAPE, uint mark)
{
    WALK(EACH_LOAD(LOAD) EACH_LOAD(MARK))
}

kernel void stream_copy(global uint *out, global WORDS *data, SHAPE, uint part)
{
    size_t target = part;
    WALK(EACH_LOAD(LOAD) EACH_LOAD(STORE))
}

kernel void stream_triad(global uint *out, global WORDS *data, SHAPE, uint part)
{
    size_t target = 2 * (size_t)part;
    WALK(EACH_LOAD(LOAD_TWO) EACH_LOAD(STORE))
}

/* From 2^23 on, adding 1 to a float adds 1 to its bits, so the host can check this exactly. */
#define TO_FLOAT(k) FLOATS x##k = JOIN(as_float, WIDTH)(AT(k) >> 24 | 0x4b000000u);
#define MULTIPLY_ADD(k) x##k = x##k * one + one;
#define KEEP(k) sum##k += JOIN(as_uint, WIDTH)(x##k);

kernel void stream_compute(global uint *out, global WORDS *data, SHAPE, uint steps)
{
    const float one = min(steps, 1u);
    EACH_LOAD(DECLARE)
    WALK(EACH_LOAD(TO_FLOAT) for (uint step = 0; step < steps; step++){ EACH_LOAD(MULTIPLY_ADD) }
         EACH_LOAD(KEEP))
    report(out, EACH_LOAD(PLUS));
}

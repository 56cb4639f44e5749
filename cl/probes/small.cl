/* Probes that need no tuning: latency, launches, atomics, transfers and geometry. */

kernel void empty(global uint *out, global uint *data, uint turns)
{
}

/* Joins nodes of 32 words in one scrambled cycle. Their number is a power of two. */
kernel void link_nodes(global uint *out, global uint *next, uint turns)
{
    uint node = get_global_id(0), last = get_global_size(0) - 1;
    next[node * 32] = ((node * 1664525u + 1013904223u) & last) * 32;
}

/* Goes on from where the last launch stopped, so that it does not meet what that one cached. */
kernel void chase(global uint *out, global const uint *next, uint turns)
{
    uint at = out[0];
    for (uint turn = 0; turn < turns; turn++)
        at = next[next[next[next[at]]]];
    out[0] = at;
}

kernel void chase_local(global uint *out, global uint *data, uint turns, uint step)
{
    local uint next[256];
    for (uint i = 0; i < 256; i++)
        next[i] = (i + step) % 256;
    uint at = 0;
    for (uint turn = 0; turn < turns; turn++)
        at = next[next[next[next[at]]]];
    out[0] = at;
}

/* Each work-item hands a count to its neighbour, with two barriers to a turn. */
kernel void barriers(global uint *out, global uint *data, uint turns)
{
    local uint counts[256];
    uint item = get_local_id(0), neighbour = (item + 1) % get_local_size(0), count = 0;
    for (uint turn = 0; turn < turns; turn++) {
        counts[item] = count;
        barrier(CLK_LOCAL_MEM_FENCE);
        count = counts[neighbour] + 1;
        barrier(CLK_LOCAL_MEM_FENCE);
    }
    out[item] = count;
}

/* A stride of 0 sends every work-item to one word. */
kernel void count_global(global uint *out, global uint *data, uint turns, uint stride)
{
    for (uint turn = 0; turn < turns; turn++)
        atomic_inc(&out[get_global_id(0) * stride % 65536]);
}

kernel void count_local(global uint *out, global uint *data, uint turns, uint stride)
{
    local uint counts[256];
    uint item = get_local_id(0);
    counts[item] = 0;
    barrier(CLK_LOCAL_MEM_FENCE);
    for (uint turn = 0; turn < turns; turn++)
        atomic_inc(&counts[item * stride]);
    barrier(CLK_LOCAL_MEM_FENCE);
    out[item] = counts[item];
}

kernel void pass(global const uint4 *in, global uint4 *out)
{
    out[get_global_id(0)] = in[get_global_id(0)];
}

/* Reads runs of 2^run_bits words that lie `stride` apart. Each run starts at a scrambled place, so
 * that no prefetcher can help. */
kernel void strided(global uint *out, global const uint *data, uint turns, uint stride,
                    uint run_bits, uint offset, uint mask)
{
    uint size = get_local_size(0), sum = 0;
    uint first = (uint)get_group_id(0) * turns * 8 * size + get_local_id(0);
    for (uint turn = 0; turn < turns; turn++) {
#pragma unroll
        for (uint k = 0; k < 8; k++) {
            uint access = first + (turn * 8 + k) * size;
            uint run = (access >> run_bits) * 0x9e3779b1u >> 8;
            sum += data[(((run << run_bits | (access & ((1u << run_bits) - 1))) * stride) & mask) +
                        offset];
        }
    }
    if (get_global_id(0) == 0 || sum == 0x600df00du)
        out[get_global_id(0) != 0] = sum;
}

/* The same for groups of one work-item and runs of 8. Volatile keeps the loads from becoming a
 * gather, which costs more than the misses that are to be seen. */
kernel void strided_alone(global uint *out, global volatile uint *data, uint turns, uint stride,
                          uint run_bits, uint offset, uint mask)
{
    uint sum = 0;
    size_t apart = stride;
    for (uint turn = 0; turn < turns; turn++) {
        uint run = ((uint)get_group_id(0) * turns + turn) * 0x9e3779b1u >> 8;
        global volatile uint *at = data + (run * 8 * stride & mask) + offset;
        sum += at[0] + at[5 * apart] + at[2 * apart] + at[7 * apart] + at[4 * apart] + at[apart] +
               at[6 * apart] + at[3 * apart];
    }
    if (get_global_id(0) == 0)
        out[0] = sum;
}

/* Up to the number of work-items that run in lockstep, a larger group takes no more time. */
kernel void lockstep(global uint *out, global uint *data, uint turns)
{
    uint item = get_local_id(0);
    uint a = item, b = item + 1, c = item + 2, d = item + 3;
    for (uint turn = 0; turn < turns; turn++) {
        a = a * b + turn;
        b = b * c + turn;
        c = c * d + turn;
        d = d * a + turn;
    }
    out[item] = a + b + c + d;
}

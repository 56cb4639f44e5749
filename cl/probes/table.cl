/* Reads of a small table, again and again. The host defines NAME, LANES (empty for single words),
 * the table's SIZE in elements, and IN_LOCAL: 1 for local memory, 0 for constant memory.
 * Neighbouring work-items read elements that lie `stride` apart. The `step` between turns is an
 * argument, or a compiler would see the addresses repeat and take the reads out of the loop. */
#ifndef NAME
#define NAME table
#define LANES 4
#define SIZE 1024
#define IN_LOCAL 1
#endif

#define PASTE(a, b) a##b
#define JOIN(a, b) PASTE(a, b)
#define ELEMENT JOIN(uint, LANES)
#define ROW(k) at[k * (SIZE / 32)]

#if IN_LOCAL
kernel void NAME(global ELEMENT *out, global const ELEMENT *data, uint turns, uint stride,
                 uint step)
{
    local ELEMENT table[SIZE];
    for (uint i = get_local_id(0); i < SIZE; i += get_local_size(0))
        table[i] = data[i];
    barrier(CLK_LOCAL_MEM_FENCE);
    local const ELEMENT *at;
#else
kernel void NAME(global ELEMENT *out, constant ELEMENT *table, uint turns, uint stride,
                 uint step)
{
    constant ELEMENT *at;
#endif
    uint lane = (uint)get_local_id(0) * stride % (SIZE / 2);
    ELEMENT a = 0, b = 0, c = 0, d = 0;
    for (uint turn = 0; turn < turns; turn++) {
        at = table + lane + turn * step % (SIZE / 4);
        a += ROW(0) + ROW(4);
        b += ROW(1) + ROW(5);
        c += ROW(2) + ROW(6);
        d += ROW(3) + ROW(7);
    }
    out[get_global_id(0) % 4096] = a + b + c + d;
}

/* Lanes read different addresses of constant memory.
 *
 * On some GPUs the constant cache gives one address to all lanes at once,
 * and different addresses one after another.
 *
 * Keep `constant` for values that every work-item reads at the same moment.
 * Look-up tables belong in global or local memory. */

kernel void before(constant float *table, global float *out)
{
    size_t i = get_global_id(0);
    out[i] = table[i % 64];
}

kernel void after(global const float *table, global float *out)
{
    size_t i = get_global_id(0);
    out[i] = table[i % 64];
}

/* Support for timing. */

/* Runs for a time that grows with `steps`, to hold the driver's clock against the host's.
 * llvmpipe ends a work-item's loops after 65535 turns, so callers add work-items instead. */
kernel void spin(global uint *out, uint steps)
{
    uint x = get_global_id(0);
    for (uint i = 0; i < steps; i++)
        x = (x ^ (x >> 7)) * 2654435761u + i;
    out[get_global_id(0) % 64] = x;
}

/* Pushes everything else out of the caches. It only reads, so that it leaves no dirty lines for
 * the timed kernel to write back. */
kernel void evict(global uint4 *filler)
{
    uint4 v = filler[get_global_id(0)];
    if ((v.x & v.y & v.z & v.w) == 0xffffffffu)
        filler[get_global_id(0)] = v - 1;
}

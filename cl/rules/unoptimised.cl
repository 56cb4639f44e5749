/* The device's compiler has left work that another removes.
 *
 * clroof times the kernel beside a copy that LLVM has optimised, and that
 * writes the same output. Where the copy is much faster, its gain is there for
 * the taking. The usual causes are a division by a value that is always a
 * power of two, and short loops that the driver leaves rolled.
 *
 * Write the mask or the hint yourself. `--emit DIR` saves the faster copy. */

kernel void before(global float *sums, local float *part)
{
    uint me = get_local_id(0);
    part[me] = sums[get_global_id(0)];
    for (uint gap = 1; gap < get_local_size(0); gap *= 2) {
        barrier(CLK_LOCAL_MEM_FENCE);
        if (me % (2 * gap) == 0)
            part[me] += part[me + gap];
    }
    sums[get_global_id(0)] = part[me];
}

kernel void after(global float *sums, local float *part)
{
    uint me = get_local_id(0);
    part[me] = sums[get_global_id(0)];
    for (uint gap = 1; gap < get_local_size(0); gap *= 2) {
        barrier(CLK_LOCAL_MEM_FENCE);
        if ((me & (2 * gap - 1)) == 0)
            part[me] += part[me + gap];
    }
    sums[get_global_id(0)] = part[me];
}

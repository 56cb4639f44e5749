/* On a CPU one work-item drains the queue; on a GPU neighbours draw consecutive tickets. The
 * accesses to `wide` are uncoalesced in any order. */
kernel void drain(global int *next, global float *a, global float *wide, int n)
{
    for (;;) {
        int i = atomic_inc(next);
        if (i >= n)
            break;
        a[i] = a[i] * 2.0f;
    }
    wide[get_global_id(0) * 32] += 1.0f;
}

/* With FAULTY=1 each part breaks one rule; with FAULTY=0 it is a near twin that does not. The parts
 * are sized so that each fault is a real share of the traffic. */
#if FAULTY
#define EITHER(fault, twin) fault
#else
#define EITHER(fault, twin) twin
#endif

typedef struct {
    float mass, others[7];
} body;

kernel void faults(global const float *wide, global EITHER(const body, const float) * bodies,
                   global const float *shifted, global const float *shared, constant float *table,
                   global int *counts, global float *out, int n)
{
    local float tile[64][EITHER(16, 17)];
    int me = get_local_id(0), items = get_global_size(0), i = get_global_id(0);
    float sum = 0.0f, own[4] = { 1.0f, 2.0f, 3.0f, n };
    tile[me][0] = i;
    barrier(CLK_LOCAL_MEM_FENCE);
    for (int k = 0; k < n; k++) {
        int at = k * items + i;
        sum += shifted[at + EITHER(1, 8)];
        sum += shared[EITHER(me + k, at)] + shared[EITHER(me + 2 * k, at + n * items)];
        own[EITHER((i + k) % 4, 2)] += sum;
        sum = sum * EITHER(0.3, 0.3f);
    }
    for (int k = 0; k < n / 16 - 1; k++) {
        int at = k * items + i;
        sum += wide[at * EITHER(8, 1)];
        sum += EITHER(bodies[at].mass, bodies[at]);
        sum += table[EITHER(me, k)] + table[EITHER(me + 1, k + 1)];
        atomic_inc(counts + EITHER(0, i));
        atomic_inc(counts + EITHER(1, i));
    }
    if (EITHER(me, get_group_id(0)) % 4 == 0)
        for (int k = 0; k < 16 * n; k++)
            sum = sum * sum - 0.5f;
    out[i] = sum + own[0] + own[1] + own[2] + own[3] + tile[(me + 1) % get_local_size(0)][0];
}

/* One step of a D2Q9 lattice-Boltzmann fluid on a periodic n x n lattice. Each cell pulls nine
 * populations from its neighbours, and relaxes them towards equilibrium (the BGK collision).
 * The layouts differ in AT alone. */

#ifndef SOA
#define SOA 0
#endif

#if SOA
#define AT(cell, q) ((q) * n * n + (cell)) /* nine arrays, one for each direction */
#else
#define AT(cell, q) ((cell) * 9 + (q)) /* one array of cells, each with nine directions */
#endif

/* Direction q moves by (EAST(q), SOUTH(q)), so 4 is at rest. */
#define EAST(q) ((q) % 3 - 1)
#define SOUTH(q) ((q) / 3 - 1)
#define WEIGHT(q) ((EAST(q) ? 1.0f : 4.0f) * (SOUTH(q) ? 1.0f : 4.0f) / 36)

static int wrap(int i, int n)
{
    return i < 0 ? n - 1 : i >= n ? 0 : i;
}

kernel void collide(global const float *restrict in, global float *restrict out, float omega, int n)
{
    int x = get_global_id(0), y = get_global_id(1);
    if (x >= n)
        return;
    float f[9], density = 0, u = 0, v = 0;
#pragma unroll
    for (int q = 0; q < 9; q++) {
        f[q] = in[AT(wrap(y - SOUTH(q), n) * n + wrap(x - EAST(q), n), q)];
        density += f[q];
        u += EAST(q) * f[q];
        v += SOUTH(q) * f[q];
    }
    u /= density;
    v /= density;
    float rest = 1 - 1.5f * (u * u + v * v);
#pragma unroll
    for (int q = 0; q < 9; q++) {
        float along = EAST(q) * u + SOUTH(q) * v;
        float equilibrium = WEIGHT(q) * density * (rest + along * (3 + 4.5f * along));
        out[AT(y * n + x, q)] = f[q] + omega * (equilibrium - f[q]);
    }
}

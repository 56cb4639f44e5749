/* Hashes ROUNDS times, and scales the hash. */
kernel void hash(global const uint *a, global float *c)
{
    uint x = a[get_global_id(0)];
    for (int i = 0; i < ROUNDS; i++)
        x = (x ^ (x >> 7)) * 2654435761u + i;
    c[get_global_id(0)] = (float)x * 0.3f;
}

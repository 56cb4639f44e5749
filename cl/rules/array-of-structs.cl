/* Each access takes one member from an array of structs.
 *
 * Neighbouring work-items are a whole struct apart, so every request drags
 * the other members along.
 *
 * Keep one array for each member. A kernel then moves only the members that
 * it uses. */

typedef struct {
    float x, y, z, vx, vy, vz;
} particle;

kernel void before(global particle *p, float dt)
{
    size_t i = get_global_id(0);
    p[i].x += dt * p[i].vx;
}

kernel void after(global float *x, global const float *vx, float dt)
{
    size_t i = get_global_id(0);
    x[i] += dt * vx[i];
}

/* The forward substitution of `solve`, for a GPU, with a few barriers for sixteen columns where
 * that has one for each. An item holds sixteen elements of one vector in registers. The items at
 * the diagonal solve theirs alone, and those below then subtract a product. */
#define NO_KERNEL
#include "solve.cl"

#define STEP 16
#define VECTORS 32
#define GROUP (VECTORS * BLOCK / STEP)
#define FETCHES (STEP * BLOCK / GROUP)

/* Element (i, k) of L, which an identity extends to BLOCK. The diagonal comes inverted. */
static float element(global const float *l, int pitch, int unit, int size, int i, int k)
{
    float value = i < size && i >= k + unit ? l[k * pitch + i] : i == k;
    return i == k ? 1 / value : value;
}

kernel __attribute__((reqd_work_group_size(GROUP, 1, 1))) void blocked(PARAMETERS)
{
    local float elements[BLOCK][VECTORS + 1] __attribute__((aligned(16)));
    local float columns[STEP][BLOCK] __attribute__((aligned(16)));
    int item = get_local_id(0), first = get_group_id(0) * VECTORS;
    int count = min(VECTORS, vectors - first), vector = item % VECTORS, top = item / VECTORS * STEP;
    l += l_at;
    x += x_at + first * x_next;

    /* Neighbouring items move neighbouring words, whichever way the vectors lie. */
#define I(at) (x_step == 1 ? ((at) * GROUP + item) % BLOCK : ((at) * GROUP + item) / VECTORS)
#define V(at) (x_step == 1 ? ((at) * GROUP + item) / BLOCK : vector)
#define EACH(at, end) _Pragma("unroll") for (int at = 0; at < (end); at++)
    float mine[STEP] = { 0 }, next[FETCHES];
    for (int s = 0; s < slices; s++)
        EACH(at, STEP)
            if (I(at) < size && V(at) < count)
                mine[at] += x[s * x_slice + V(at) * x_next + I(at) * x_step];
    int row = item % BLOCK, column = item / BLOCK * FETCHES;
    EACH(at, FETCHES)
        next[at] = element(l, l_pitch, unit, size, row, column + at);
    EACH(at, STEP)
        elements[I(at)][V(at)] = mine[at];
    barrier(CLK_LOCAL_MEM_FENCE);
    EACH(i, STEP)
        mine[i] = elements[top + i][vector];

    for (int start = 0; start < size; start += STEP) {
        EACH(at, FETCHES) {
            columns[column + at][row] = next[at];
            next[at] = element(l, l_pitch, unit, size, row, start + STEP + column + at);
        }
        barrier(CLK_LOCAL_MEM_FENCE);
        if (top == start) {
            EACH(k, STEP) {
                elements[top + k][vector] = mine[k] *= columns[k][top + k];
                EACH(i, STEP)
                    mine[i] -= i > k ? columns[k][top + i] * mine[k] : 0;
            }
        }
        barrier(CLK_LOCAL_MEM_FENCE);
        if (top > start) {
            EACH(k, STEP) {
                float solved = elements[start + k][vector];
                EACH(i, STEP)
                    mine[i] -= columns[k][top + i] * solved;
            }
        }
        barrier(CLK_LOCAL_MEM_FENCE | CLK_GLOBAL_MEM_FENCE);
    }

    EACH(at, STEP) {
        if (I(at) < size && V(at) < count)
            x[V(at) * x_next + I(at) * x_step] = elements[I(at)][V(at)];
        int v = (at * GROUP + item) / BLOCK;
        if (row < size && v < count)
            y[(first + v) * BLOCK + row] = elements[row][v];
    }
}

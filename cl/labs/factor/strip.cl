/* What the LU and QR that look ahead share. A panel is cut into strips of four columns, and each
 * group holds one strip in registers, EACH rows for an item. One launch applies the strip that was
 * factored last to all the others, and the group of the next strip goes on to factor it. So a
 * column costs a few barriers and no trip to memory, and no group waits for another. */

#ifndef GROUP
#define GROUP 256 /* at least the panel's 128 columns, so the diagonal is in an item's first row */
#endif
#ifndef EACH
#define EACH 4 /* at least n / GROUP */
#endif

#define INLINE static __attribute__((always_inline))
#define EACH_ROW(e) _Pragma("unroll") for (int e = 0; e < EACH; e++)
#define ROW(e) (left + (int)get_local_id(0) + (e) * GROUP)

/* PoCL 3 miscompiles what follows barriers that a group may skip, unless all meet again first. */
#define REJOIN() barrier(CLK_LOCAL_MEM_FENCE)

INLINE float part(float4 four, int k)
{
    return k == 0 ? four.x : k == 1 ? four.y : k == 2 ? four.z : four.w;
}

/* A row of the strip that starts at `column`, with zeros beyond the matrix. */
INLINE float4 load_row(global const float *a, int row, int column, int n)
{
    int count = row < n ? n - column : 0, at = column * n + row;
    return (float4)(count > 0 ? a[at] : 0, count > 1 ? a[at + n] : 0,
                    count > 2 ? a[at + 2 * n] : 0, count > 3 ? a[at + 3 * n] : 0);
}

INLINE void store_row(global float *a, int row, int column, int n, float4 four)
{
#pragma unroll
    for (int k = 0; k < 4; k++)
        if (row < n && column + k < n)
            a[(column + k) * n + row] = part(four, k);
}

/* Helpers, structs, private arrays, constant tables, switch, goto, loop hints and printf. */
typedef struct { char tag; float weight[3]; long big; } record;
typedef struct __attribute__((packed)) { uchar kind; uint value; } squeezed;

constant short table[] = { 3, -1, 4, -1, 5, -9, 2, 6 };
constant record fallback = { 'x', { 1.0f, 2.0f, 3.0f }, -5 };

__attribute__((noinline)) int collatz(int n)
{
    int steps = 0;
again:
    if (n <= 1)
        goto done;
    n = n & 1 ? 3 * n + 1 : n / 2;
    steps++;
    goto again;
done:
    return steps;
}

kernel void flow(global const record *in, global record *out, global squeezed *packed,
                 constant int *bias, global int *left, global int *right, record given, int n)
{
    int i = get_global_id(0), seen[8] = { 0 };
    record mine = i % 5 ? in[i] : fallback;
#pragma unroll 1
    for (int k = 0; k < n; k++)
        seen[(i + k * k) & 7] += table[k & 7] + bias[k];
    switch (i & 3) {
    case 0:
        mine.big += collatz(i);
    case 1:
        mine.tag = (char)(mine.tag * 3) >> 1;
        break;
    case 3:
        mine.weight[i % 3] = given.weight[(i + 1) % 3];
    }
    mine.big += seen[i & 7] * given.big;
    out[i] = mine;
    packed[i].value = rotate(packed[i].value, 5U) + (ushort)mine.tag;
    global int *side = i & 1 ? left : right;
    side[i * (1 + (i & 1))] = i;
    if (i == 0)
        printf("%d \"%s\" %f\n", n, "text", given.weight[0]);
}

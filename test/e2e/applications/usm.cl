/* Kernels with the symbols and arguments that DPC++ gives. The fake driver builds this text, and
 * has the specialisation constant as a macro. */
#ifdef CONSTANT_7
#define ROUNDS CONSTANT_7
#else
__attribute__((overloadable)) int __spirv_SpecConstant(int id, int fallback);
#define ROUNDS __spirv_SpecConstant(7, 1)
#endif

struct view {
    ulong from;
    long stride;
    ulong to;
};

kernel void _ZTSZ4mainE6smooth(struct view view, global const float *weights,
                               global const float *bias)
{
    long i = get_global_id(0);
    float value = ((global const float *)view.from)[i * view.stride - 1];
    for (int round = 0; round < ROUNDS; round++)
        value *= weights[i];
    ((global float *)view.to)[i] = value + bias[i];
}

kernel void _ZTSZ4mainE5chase(global float *to, global const ulong *table)
{
    to[get_global_id(0)] = *(global const float *)*table;
}

kernel void _ZTSZ4mainE5shift(global float *to, global const float *from)
{
    to[get_global_id(0)] = from[get_global_id(0)];
}

/* As much of a SYCL library as gives a kernel the shapes that DPC++ gives it. */
int __spirv_SpecConstant(int id, int fallback);
float __spirv_AtomicFAddEXT(float *pointer, int scope, int semantics, float value);

inline float load(const float *from, size_t index)
{
    return from[index];
}

inline void store(float *to, size_t index, float value)
{
    to[index] = value;
}

inline void add(float *to, float value)
{
    __spirv_AtomicFAddEXT(to, 1, 0, value);
}

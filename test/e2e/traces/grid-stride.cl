/* The same sum over the same bytes. On a CPU `strided` is many times slower than the others. */
kernel void strided(global const double *a, global const double *b, global double *out, long n)
{
    double sum = 0;
    for (size_t i = get_global_id(0); i < n; i += get_global_size(0))
        sum += a[i] * b[i];
    out[get_global_id(0)] = sum;
}

kernel void chunked(global const double *a, global const double *b, global double *out, long n)
{
    double sum = 0;
    size_t chunk = n / get_global_size(0), start = get_global_id(0) * chunk;
    for (size_t i = start; i < start + chunk; i++)
        sum += a[i] * b[i];
    out[get_global_id(0)] = sum;
}

/* Each access leaps a whole cache line, but together they use all of it. */
kernel void unrolled(global const double *a, global const double *b, global double *out, long n)
{
    double sum = 0;
    size_t chunk = n / get_global_size(0), start = get_global_id(0) * chunk;
    for (size_t i = start; i < start + chunk; i += 8)
#pragma unroll
        for (int j = 0; j < 8; j++)
            sum += a[i + j] * b[i + j];
    out[get_global_id(0)] = sum;
}

/* The barrier makes the work-items take each step together. */
kernel void together(global const double *a, global const double *b, global double *out, long n)
{
    double sum = 0;
    for (size_t i = 0; i < n; i += get_global_size(0)) {
        sum += a[i + get_global_id(0)] * b[i + get_global_id(0)];
        barrier(CLK_GLOBAL_MEM_FENCE);
    }
    out[get_global_id(0)] = sum;
}

/* A literal such as 1.0 makes float code compute in double.
 *
 * A literal without a suffix is a double, so the floats beside it are
 * widened and the result is narrowed again. Many GPUs run doubles at a
 * thirtieth of the speed, or less.
 *
 * Write 1.0f and M_PI_F, or build with -cl-single-precision-constant. */

kernel void before(global float *data)
{
    size_t i = get_global_id(0);
    data[i] = 0.3 * data[i] + 1.0;
}

kernel void after(global float *data)
{
    size_t i = get_global_id(0);
    data[i] = 0.3f * data[i] + 1.0f;
}

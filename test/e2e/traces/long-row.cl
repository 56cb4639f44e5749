/* Sums the rows of a sparse matrix. */
kernel void rows(global const int *row, global const float *v, global float *y)
{
    int i = get_global_id(0);
    float sum = 0;
    for (int j = row[i]; j < row[i + 1]; j++)
        sum += v[j];
    y[i] = sum;
}

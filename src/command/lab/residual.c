#include "command/lab/residual.h"

/* A random symmetric matrix has its eigenvalues within about 1.2 sqrt(n) of zero. */
double positive_matrix(void *context, uint64_t index)
{
    uint64_t n = *(const uint64_t *)context, row = index % n, column = index / n;
    if (row == column)
        return floor(2 * sqrt((double)n)) + 3;
    return signed_values(context, row > column ? index : row * n + column);
}

struct vectors {
    double *x, *ax; /* the random vector, and A times it */
    double *y, *z;  /* after one factor, and after both; they start as zeros */
    double *column;
};

static bool start(struct step *step, value_function *matrix, struct vectors *v)
{
    uint64_t n = step->n;
    double *all = step_memory(step, 5 * n, sizeof *all);
    if (!all)
        return false;
    *v = (struct vectors){ all, all + n, all + 2 * n, all + 3 * n, all + 4 * n };
    for (uint64_t j = 0; j < n; j++) {
        v->x[j] = uniform(1, j) < 0.5 ? -1 : 1;
        for (uint64_t i = 0; i < n; i++)
            v->ax[i] += matrix(&n, j * n + i) * v->x[j];
    }
    return true;
}

static double dot(const double *a, const double *b, uint64_t first, uint64_t end)
{
    double sum = 0;
    for (uint64_t i = first; i < end; i++)
        sum += a[i] * b[i];
    return sum;
}

static void add_scaled(double *sum, double scale, const double *a, uint64_t first, uint64_t end)
{
    for (uint64_t i = first; i < end; i++)
        sum[i] += scale * a[i];
}

static const double *column(struct step *step, handle matrix, uint64_t j, struct vectors *v)
{
    step_read(step, matrix, j * step->n, step->n, v->column);
    return v->column;
}

static void finish(struct step *step, const struct vectors *v, double *found)
{
    uint64_t n = step->n;
    add_scaled(found, -1, v->ax, 0, n);
    step->about->error = sqrt(dot(found, found, 0, n) / dot(v->ax, v->ax, 0, n));
    step->about->tolerance = (32 + 2 * (double)n) * step_roundoff(step);
}

static bool swap_rows(struct step *step, handle buffer, double *vector)
{
    int32_t *pivots = step_memory(step, step->n, sizeof *pivots);
    if (!pivots || !step_require(step, device_read(step->device, buffer, 0, pivots,
                                                   step->n * sizeof *pivots, &step->error)))
        return false;
    for (uint64_t j = 0; j < step->n; j++) {
        uint64_t pivot = (uint64_t)pivots[j];
        if (pivot < j || pivot >= step->n)
            return false;
        double value = vector[pivot];
        vector[pivot] = vector[j];
        vector[j] = value;
    }
    return true;
}

void residual_lu(struct step *step, handle factors, handle pivots)
{
    uint64_t n = step->n;
    struct vectors v;
    if (!start(step, signed_values, &v) || !swap_rows(step, pivots, v.ax))
        return;
    for (uint64_t j = 0; j < n; j++)
        add_scaled(v.y, v.x[j], column(step, factors, j, &v), 0, j + 1);
    double largest = 0;
    for (uint64_t j = 0; j < n; j++) {
        v.z[j] += v.y[j];
        add_scaled(v.z, v.y[j], column(step, factors, j, &v), j + 1, n);
        for (uint64_t i = j + 1; i < n; i++)
            largest = worse(largest, fabs(v.column[i]));
    }
    finish(step, &v, v.z);
    /* Division on a device may be a few roundings out. */
    if (largest > 1 + 8 * step_roundoff(step))
        step->about->error = worse(step->about->error, largest - 1);
}

void residual_cholesky(struct step *step, handle factor)
{
    struct vectors v;
    if (!start(step, positive_matrix, &v))
        return;
    for (uint64_t j = 0; j < step->n; j++) {
        const double *l = column(step, factor, j, &v);
        add_scaled(v.z, dot(l, v.x, j, step->n), l, j, step->n);
    }
    finish(step, &v, v.z);
}

void residual_qr(struct step *step, handle upper, handle diagonal, handle reflections)
{
    uint64_t n = step->n;
    struct vectors v;
    if (!start(step, signed_values, &v))
        return;
    step_read(step, diagonal, 0, n, v.z);
    for (uint64_t j = 0; j < n; j++) {
        add_scaled(v.y, v.x[j], column(step, upper, j, &v), 0, j);
        v.y[j] += v.z[j] * v.x[j];
    }
    double skew = 0;
    for (uint64_t j = n; j-- > 0;) {
        const double *u = column(step, reflections, j, &v);
        skew = worse(skew, fabs(dot(u, u, j, n) / 2 - 1));
        add_scaled(v.y, -dot(u, v.y, j, n), u, j, n);
    }
    finish(step, &v, v.y);
    step->about->error = worse(step->about->error, skew);
}

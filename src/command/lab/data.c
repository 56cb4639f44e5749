#include "command/lab/data.h"

#include "base/random.h"

double uniform(uint64_t seed, uint64_t index)
{
    return (double)(int32_t)(random_at(seed, index) >> 40) * 0x1p-24;
}

double signed_values(void *context, uint64_t index)
{
    return 2 * uniform(*(const uint64_t *)context, index) - 1;
}

double unit_values(void *context, uint64_t index)
{
    (void)context;
    return uniform(0, index);
}

double word_values(void *context, uint64_t index)
{
    (void)context;
    return (uint32_t)random_at(0, index);
}

double array_values(void *context, uint64_t index)
{
    return ((const double *)context)[index];
}

double step_roundoff(const struct step *step)
{
    return scalar_is_float(step->type) ? ldexp(1, -scalar_digits(step->type)) : 0;
}

double worse(double a, double b)
{
    return isnan(a) || a > b ? a : b;
}

static handle new_buffer(struct step *step, uint64_t count)
{
    uint64_t bytes = count * scalar_size(step->type);
    return step->failed ? 0 : step_keep(step, device_buffer(step->device, bytes, &step->error));
}

handle step_zeros(struct step *step, uint64_t count)
{
    handle buffer = new_buffer(step, count);
    if (!step->failed)
        step_require(step, device_zero(step->device, buffer, &step->error));
    return buffer;
}

void step_copy(struct step *step, struct copy copy)
{
    if (!step->failed)
        step_require(step, device_copy(step->device, copy, &step->error));
}

struct stream {
    enum scalar type;
    value_function *value;
    void *context;
    double distance;
    double *out;
};

/* The labs' ints are never negative, so they can pass as unsigned. */
static double element(enum scalar type, const void *data, size_t i)
{
    return type == SCALAR_DOUBLE  ? ((const double *)data)[i]
           : type == SCALAR_FLOAT ? (double)((const float *)data)[i]
                                  : (double)((const uint32_t *)data)[i];
}

void lab_generate(enum scalar type, void *data, uint64_t first, size_t count, value_function *value,
                  void *context)
{
    for (size_t i = 0; i < count; i++) {
        double number = value(context, first + i);
        if (type == SCALAR_DOUBLE)
            ((double *)data)[i] = number;
        else if (type == SCALAR_FLOAT)
            ((float *)data)[i] = (float)number;
        else
            ((uint32_t *)data)[i] = (uint32_t)number;
    }
}

static bool produce(void *context, uint64_t offset, void *data, size_t size, clroof_error *error)
{
    (void)error;
    const struct stream *stream = context;
    size_t width = scalar_size(stream->type);
    lab_generate(stream->type, data, offset / width, size / width, stream->value, stream->context);
    return true;
}

handle step_input(struct step *step, uint64_t count, value_function *value, void *context)
{
    handle buffer = new_buffer(step, count);
    struct stream stream = { .type = step->type, .value = value, .context = context };
    if (!step->failed)
        step_require(step, device_upload(step->device, buffer, 0, count * scalar_size(step->type),
                                         produce, &stream, &step->error));
    return buffer;
}

static bool consume(void *context, uint64_t offset, void *data, size_t size, clroof_error *error)
{
    (void)error;
    struct stream *stream = context;
    size_t width = scalar_size(stream->type), count = size / width;
    uint64_t first = offset / width;
    for (size_t i = 0; i < count; i++) {
        double found = element(stream->type, data, i);
        if (stream->value)
            stream->distance =
                worse(stream->distance, fabs(found - stream->value(stream->context, first + i)));
        else
            *stream->out++ = found;
    }
    return true;
}

static void download(struct step *step, handle buffer, uint64_t first, uint64_t count,
                     struct stream *stream)
{
    size_t width = scalar_size(step->type);
    if (!step->failed)
        step_require(step, device_download(step->device, buffer, first * width, count * width,
                                           consume, stream, &step->error));
}

void step_read(struct step *step, handle buffer, uint64_t first, size_t count, double *values)
{
    download(step, buffer, first, count, &(struct stream){ .type = step->type, .out = values });
}

void step_compare(struct step *step, handle buffer, uint64_t count, value_function *expected,
                  void *context)
{
    struct stream stream = { .type = step->type, .value = expected, .context = context };
    download(step, buffer, 0, count, &stream);
    step->about->error = step->failed ? NAN : stream.distance;
}

/* Choosing a sweep's picture: a line for one parameter, a heat map for the two that matter most,
 * and a line for each configuration where the problem's size varies too. */
#include <math.h>
#include <stdlib.h>

#include "report/views.h"

enum { MAX_VALUES = 64, MAX_SIDE = 32 };

struct parameter {
    const char *name;
    struct value {
        const json_t *value;
        double best_s;
    } values[MAX_VALUES];
    size_t count;
    bool numeric;
    double influence; /* the worst of the values' best times, over the best of all */
};

static const json_t *value_in(const json_t *kernel, const char *name)
{
    return json_object_get(get(kernel, "params"), name);
}

static double time_of(const json_t *kernel)
{
    return has_failed(kernel) ? NAN : get_number(kernel, "time.median_s");
}

static size_t index_of(const struct parameter *parameter, const json_t *kernel)
{
    const json_t *value = value_in(kernel, parameter->name);
    size_t at = 0;
    while (at < parameter->count && !json_equal(parameter->values[at].value, value))
        at++;
    return at;
}

static int by_value(const void *a, const void *b)
{
    double left = json_number_value(((const struct value *)a)->value);
    double right = json_number_value(((const struct value *)b)->value);
    return (left > right) - (left < right);
}

static struct parameter survey(const json_t *kernels, const char *name)
{
    struct parameter parameter = { name, .numeric = true };
    size_t i;
    const json_t *kernel;
    json_array_foreach (kernels, i, kernel) {
        const json_t *value = value_in(kernel, name);
        size_t at = index_of(&parameter, kernel);
        parameter.numeric &= json_is_number(value);
        if (!value || at == MAX_VALUES)
            continue;
        if (at == parameter.count)
            parameter.values[parameter.count++] = (struct value){ value, NAN };
        parameter.values[at].best_s = fmin(parameter.values[at].best_s, time_of(kernel));
    }
    double best = NAN, worst = NAN;
    for (i = 0; i < parameter.count; i++) {
        best = fmin(best, parameter.values[i].best_s);
        worst = fmax(worst, parameter.values[i].best_s);
    }
    parameter.influence = parameter.count > 1 ? fmax(worst / best, 1) : 0;
    if (parameter.numeric)
        qsort(parameter.values, parameter.count, sizeof parameter.values[0], by_value);
    return parameter;
}

static struct axis axis_of(const struct parameter *parameter)
{
    double least = json_number_value(parameter->values[0].value);
    double most = json_number_value(parameter->values[parameter->count - 1].value);
    bool doubling = least > 0 && most / least >= fmax(4, 1.5 * (double)parameter->count - 1);
    return (struct axis){ parameter->name, NULL, doubling ? SCALE_LOG2 : SCALE_LINEAR };
}

static const char *others_of(struct page *page, const json_t *kernel, const char *left_out)
{
    json_t *others = json_copy(get(kernel, "params"));
    json_object_del(others, left_out);
    const char *words = params_words(page, others);
    json_decref(others);
    return words;
}

static int by_x(const void *a, const void *b)
{
    double left = ((const struct point *)a)->x, right = ((const struct point *)b)->x;
    return (left > right) - (left < right);
}

/* A series for each setting of the other parameters; the winners' get a place first. */
static struct series *series_for(struct page *page, struct chart *chart, const char *name,
                                 size_t room)
{
    for (size_t i = 0; i < chart->series_count; i++)
        if (same(chart->series[i].name, name))
            return &chart->series[i];
    struct point *points =
        chart->series_count < COLOURS ? page_array(page, room, sizeof *points) : NULL;
    if (!points)
        return NULL;
    chart->series[chart->series_count] = (struct series){ name, points };
    return &chart->series[chart->series_count++];
}

static bool draw_lines(struct page *page, const json_t *kernels, const struct parameter *across,
                       bool sizes)
{
    struct chart chart = { axis_of(across), { "Time", "s", sizes ? SCALE_LOG10 : SCALE_LINEAR } };
    const char *path = "time.median_s";
    size_t i, rated = 0, timed = 0;
    const json_t *kernel;
    json_array_foreach (kernels, i, kernel) {
        timed += isfinite(time_of(kernel));
        rated += isfinite(time_of(kernel)) && get_number(kernel, "rates.flops") > 0;
        if (same(get_string(kernel, "rank"), "best"))
            series_for(page, &chart, others_of(page, kernel, across->name),
                       json_array_size(kernels));
    }
    if (sizes && rated == timed) {
        chart.y = (struct axis){ "FLOP/s", "" };
        path = "rates.flops";
    }
    json_array_foreach (kernels, i, kernel) {
        struct series *series =
            isnan(time_of(kernel)) ? NULL
                                   : series_for(page, &chart, others_of(page, kernel, across->name),
                                                json_array_size(kernels));
        if (series)
            series->points[series->count++] = (struct point){
                json_number_value(value_in(kernel, across->name)), get_number(kernel, path),
                say(page, "%s\n%s", kernel_label(page, kernel),
                    known(page, show_time(time_of(kernel)))),
                page_section(page, kernel), !sizes && same(get_string(kernel, "rank"), "best")
            };
    }
    for (i = 0; i < chart.series_count; i++)
        qsort(chart.series[i].points, chart.series[i].count, sizeof(struct point), by_x);
    return page_figure(page, say(page, "%s against %s", chart.y.title, across->name), paint_chart,
                       &chart);
}

static struct side side_of(struct page *page, const struct parameter *parameter)
{
    struct side side = { parameter->name, page_array(page, parameter->count, sizeof *side.labels) };
    for (; side.labels && side.count < parameter->count; side.count++)
        side.labels[side.count] = value_words(page, parameter->values[side.count].value);
    return side;
}

static bool draw_map(struct page *page, const json_t *kernels, const struct parameter *across,
                     const struct parameter *down, bool hides_others)
{
    struct heat_map map = { side_of(page, across), side_of(page, down),
                            page_array(page, across->count * down->count, sizeof(json_t *)) };
    if (!map.kernels)
        return false;
    size_t i;
    const json_t *kernel;
    json_array_foreach (kernels, i, kernel) {
        size_t column = index_of(across, kernel), row = index_of(down, kernel);
        if (column >= map.across.count || row >= map.down.count)
            continue;
        const json_t **cell = &map.kernels[row * map.across.count + column];
        bool best = same(get_string(kernel, "rank"), "best");
        if (best || !*cell ||
            (*cell != map.best && (isnan(time_of(*cell)) || time_of(kernel) < time_of(*cell))))
            *cell = kernel;
        map.best = best ? kernel : map.best;
    }
    return page_figure(page,
                       say(page, "%s against %s and %s", hides_others ? "The best time" : "Time",
                           across->name, down->name),
                       paint_heat_map, &map);
}

bool picture_sweep(struct page *page, const json_t *root)
{
    const json_t *kernels = get(root, "kernels"), *item;
    size_t varying = 0, i;
    json_array_foreach (get(root, "sweep.problem"), i, item) {
        struct parameter size = survey(kernels, get_string(item, ""));
        if (size.count > 1)
            return size.numeric ? draw_lines(page, kernels, &size, true)
                                : picture_times(page, root);
    }
    struct parameter first = { 0 }, second = { 0 };
    const char *name;
    json_object_foreach (get(kernels, "0.params"), name, item) {
        struct parameter next = survey(kernels, name);
        varying += next.count > 1;
        if (next.influence > second.influence)
            second = next.influence > first.influence ? first : next;
        if (next.influence > first.influence)
            first = next;
    }
    const struct parameter *longer = first.count >= second.count ? &first : &second;
    if (varying > 1 && longer->count <= MAX_SIDE)
        return draw_map(page, kernels, longer, longer == &first ? &second : &first, varying > 2);
    return varying && longer->numeric ? draw_lines(page, kernels, longer, false)
                                      : picture_times(page, root);
}

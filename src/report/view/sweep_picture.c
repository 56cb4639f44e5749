#include "report/view/sweep_picture.h"

#include <stdlib.h>

#include "base/text.h"
#include "report/plot/chart.h"
#include "report/plot/heat_map.h"
#include "report/view/pictures.h"
#include "report/view/terms.h"

enum { MAX_VALUES = 64, MAX_SIDE = 32 };

/* A parameter, as the sweep's rows show it. */
struct survey {
    const char *name;
    struct setting {
        double x, best_s;
        struct literal value;
    } values[MAX_VALUES];
    size_t count;
    bool numeric;
    double influence; /* the worst of the values' best times, over the best of all */
};

static size_t index_of(const struct survey *survey, const struct kernel_result *kernel)
{
    const char *value = param_of(kernel, survey->name).json;
    size_t at = 0;
    while (at < survey->count && !text_equal(survey->values[at].value.json, value))
        at++;
    return at;
}

/* For settings and for points, which both begin with their place along the x axis. */
static int by_x(const void *a, const void *b)
{
    double left = *(const double *)a, right = *(const double *)b;
    return (left > right) - (left < right);
}

static struct survey survey_of(const kernel_list *kernels, const char *name)
{
    struct survey survey = { name, .numeric = true };
    LIST_EACH (kernel, kernels) {
        struct literal value = param_of(kernel, name);
        size_t at = index_of(&survey, kernel);
        survey.numeric &= isfinite(value.number);
        if (!value.json || at == MAX_VALUES)
            continue;
        if (at == survey.count)
            survey.values[survey.count++] = (struct setting){ value.number, NAN, value };
        survey.values[at].best_s = fmin(survey.values[at].best_s, time_of(kernel));
    }
    double best = NAN, worst = NAN;
    for (size_t i = 0; i < survey.count; i++) {
        best = fmin(best, survey.values[i].best_s);
        worst = fmax(worst, survey.values[i].best_s);
    }
    survey.influence = survey.count > 1 ? fmax(worst / best, 1) : 0;
    if (survey.numeric)
        qsort(survey.values, survey.count, sizeof survey.values[0], by_x);
    return survey;
}

static struct axis axis_of(const struct survey *survey)
{
    double least = survey->values[0].x, most = survey->values[survey->count - 1].x;
    bool doubling = least > 0 && most / least >= fmax(4, 1.5 * (double)survey->count - 1);
    return (struct axis){ survey->name, NULL, doubling ? SCALE_LOG2 : SCALE_LINEAR };
}

/* The series for the kernel's setting of the other parameters; NULL if there is no room for it. */
static struct series *series_for(struct page *page, struct chart *chart,
                                 const struct kernel_result *kernel)
{
    param_map others = { 0 };
    LIST_EACH (param, &kernel->params)
        if (!text_equal(param->name, chart->x.title))
            LIST_ADD(&page->arena, &others, *param);
    const char *name = params_words(page, &others);
    size_t at = 0;
    while (at < chart->series_count && !text_equal(chart->series[at].name, name))
        at++;
    if (at == chart->series_count && at < COLOURS)
        chart->series[chart->series_count++].name = name;
    return at < COLOURS ? &chart->series[at] : NULL;
}

static bool draw_lines(struct page *page, const kernel_list *kernels, const struct survey *across,
                       bool sizes)
{
    struct chart chart = { axis_of(across), { "Time", "s", sizes ? SCALE_LOG10 : SCALE_LINEAR } };
    bool rates = sizes;
    LIST_EACH (kernel, kernels) {
        rates &= isnan(time_of(kernel)) || kernel->row.rates.flops > 0;
        /* The winners' series get a place first. */
        if (kernel->row.rank == RANK_BEST)
            series_for(page, &chart, kernel);
    }
    if (rates)
        chart.y = (struct axis){ "FLOP/s", "" };
    LIST_EACH (kernel, kernels) {
        struct series *series = isnan(time_of(kernel)) ? NULL : series_for(page, &chart, kernel);
        if (series)
            LIST_ADD(&page->arena, &series->points,
                     { param_of(kernel, across->name).number,
                       rates ? kernel->row.rates.flops : time_of(kernel),
                       join(page, "\n", kernel_label(page, kernel), as_time(page, time_of(kernel))),
                       page_section(page, kernel), !sizes && kernel->row.rank == RANK_BEST });
    }
    for (struct series *series = chart.series; series < chart.series + chart.series_count; series++)
        if (series->points.count)
            qsort(series->points.items, series->points.count, sizeof(struct chart_point), by_x);
    return page_figure(page,
                       (struct figure){ compose(page, "%s against %s", chart.y.title, across->name),
                                        paint_chart, &chart });
}

static struct heat_side side_of(struct page *page, const struct survey *survey)
{
    struct heat_side side = { survey->name };
    for (size_t i = 0; i < survey->count; i++)
        LIST_ADD(&page->arena, &side.labels, survey->values[i].value.text);
    return side;
}

static bool draw_map(struct page *page, const kernel_list *kernels, const struct survey *across,
                     const struct survey *down, bool hides_others)
{
    struct heat_map map = { side_of(page, across), side_of(page, down),
                            page_array(page, struct heat_cell, across->count * down->count) };
    LIST_EACH (kernel, kernels) {
        size_t column = index_of(across, kernel), row = index_of(down, kernel);
        if (column == across->count || row == down->count)
            continue;
        struct heat_cell *cell = &map.cells[row * across->count + column];
        double seconds = time_of(kernel);
        bool best = kernel->row.rank == RANK_BEST;
        if (best || !cell->name ||
            (!cell->best && (isnan(cell->seconds) || seconds < cell->seconds)))
            *cell = (struct heat_cell){ kernel_label(page, kernel),
                                        either(as_time(page, seconds), outcome_of(kernel)->brief),
                                        seconds, page_section(page, kernel), best };
    }
    const char *heading =
        compose(page, "%s against %s and %s", hides_others ? "The best time" : "Time", across->name,
                down->name);
    return page_figure(page, (struct figure){ heading, paint_heat_map, &map });
}

bool draw_sweep(struct page *page, const clroof_result *result)
{
    const kernel_list *kernels = &result->kernels;
    if (!kernels->count || !result->sweep)
        return false;
    LIST_EACH (name, &result->sweep->problem) {
        struct survey size = survey_of(kernels, *name);
        if (size.count > 1)
            return size.numeric ? draw_lines(page, kernels, &size, true) : draw_times(page, result);
    }
    struct survey first = { 0 }, second = { 0 };
    size_t varying = 0;
    LIST_EACH (param, &kernels->items->params) {
        struct survey next = survey_of(kernels, param->name);
        varying += next.count > 1;
        if (next.influence > second.influence)
            second = next.influence > first.influence ? first : next;
        if (next.influence > first.influence)
            first = next;
    }
    const struct survey *longer = first.count >= second.count ? &first : &second;
    if (varying > 1 && longer->count <= MAX_SIDE)
        return draw_map(page, kernels, longer, longer == &first ? &second : &first, varying > 2);
    return varying && longer->numeric ? draw_lines(page, kernels, longer, false)
                                      : draw_times(page, result);
}

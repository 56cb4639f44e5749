/* A plot's frame: two axes, their ticks and the grid. */
#pragma once

#include "report/plot/canvas.h"

enum scale { SCALE_LINEAR, SCALE_LOG10, SCALE_LOG2 };

struct axis {
    const char *title;
    const char *unit; /* "s" and "B" get their usual prefixes; NULL for bare numbers */
    enum scale scale;
    bool used; /* it holds a value */
    double low, high;
    double from, to; /* where those lie on the canvas */
};

struct frame {
    struct axis x, y;
    struct box area;
};

/* Whether a figure from a file is fit for a logarithmic axis. */
bool is_plottable(double value);

bool axis_takes(const struct axis *axis, double value);

/* Widens the axis to hold `value`, if it takes it. */
void axis_include(struct axis *axis, double value);
double axis_place(const struct axis *axis, double value);

/* A value in the axis's unit, without idle zeros. */
const char *axis_label(struct page *page, const struct axis *axis, double value);

/* Rounds the range outwards, and lays it between two places on the canvas. */
void axis_settle(struct axis *axis, double from, double to);

/* Draws the grid, ticks and title of a settled x axis, from `top` to under `bottom`. */
void draw_x_axis(struct canvas *canvas, const struct axis *axis, double top, double bottom);

/* Settles both axes, and draws them across the canvas under what is there. */
void draw_frame(struct canvas *canvas, struct frame *frame, double height);

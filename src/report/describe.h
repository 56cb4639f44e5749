/* Words for the parts of a result, shared by the views. Strings last as long as the page, and are
 * "" where the result does not say. */
#ifndef REPORT_DESCRIBE_H
#define REPORT_DESCRIBE_H

#include "report/page.h"

struct bound {
    const char *key;      /* in the result */
    const char *brief;    /* for a table */
    const char *headline; /* for a verdict */
    const char *tone;     /* in page.css */
    size_t colour;        /* the same, for colour_class() */
};

/* The kernel's verdict, or its failure. Never NULL. */
const struct bound *bound_of(const json_t *kernel);

bool has_failed(const json_t *kernel);

/* Where a kernel's counts and roofline are: a lab's step of several launches keeps them apart. */
const json_t *analysis_of(const json_t *kernel);

/* Whether there is more to show than a table's row holds. */
bool is_analysed(const json_t *kernel);

/* The sum of those of the space-separated `paths` that are known; NAN if none is. */
double sum_of(const json_t *object, const char *paths);

/* The largest number at `path` among the items of `list`; 0 if there is none. */
double largest_of(const json_t *list, const char *path);

/* "FLOP/s", or "IOP/s" for a kernel under the integer ceiling. */
const char *rate_unit(const json_t *kernel);

/* "2.10×" */
struct shown show_times(double ratio);

/* Any scalar as it would be typed, and a list of them with `gap` between. */
const char *value_words(struct page *page, const json_t *value);
const char *list_words(struct page *page, const json_t *list, const char *gap);

/* "A=1, B=2" */
const char *params_words(struct page *page, const json_t *params);

/* The name, followed by the parameters if it has any. */
const char *kernel_label(struct page *page, const json_t *kernel);

/* "4096×1024 items in groups of 32×8", from an object with "global" and "local". */
const char *shape_words(struct page *page, const json_t *launch);

/* "file.cl:18:43", from an object with "file", "line" and perhaps "column". */
const char *place_words(struct page *page, const json_t *place);

/* "1 kernel", "2 kernels" */
const char *counted(struct page *page, double count, const char *one, const char *many);

/* A roofline level's name for people. */
const char *level_words(const json_t *level);

/* The name of one of a roof's caches. */
const char *cache_name(struct page *page, const json_t *caches, size_t index);

/* The device whose ceilings a result holds, marked if its kernels ran on another. */
const char *roof_name(struct page *page, const json_t *root);

#endif

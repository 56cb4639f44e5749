/* What each command's result looks like on a page. */
#ifndef REPORT_VIEWS_H
#define REPORT_VIEWS_H

#include "report/describe.h"
#include "report/plots.h"
#include "report/table.h"

typedef void view(struct page *page, const json_t *root);

view view_devices, view_roof, view_analyze, view_profile, view_sweep, view_verify, view_compare,
    view_lab, view_overlay;

/* The view for the result's command, without its kernels' sections. */
view view_result;

/* The one picture that stands for a result. Each says whether it had anything to draw. */
typedef bool picture(struct page *page, const json_t *root);

picture picture_roofline, picture_times, picture_timeline, picture_sweep, picture_compare,
    picture_lab, picture_overlay, picture_devices;

/* The title, with the result's device before `subtitle`. */
void show_title(struct page *page, const json_t *root, const char *title, const char *subtitle);

/* All about one kernel. `root` gives the roof to draw it under, and is NULL in a section. */
void show_kernel(struct page *page, const json_t *root, const json_t *kernel);

/* Parts of show_kernel(). */
void show_finding(struct page *page, const json_t *finding, bool in_place);
void show_findings(struct page *page, const json_t *findings);
void show_source(struct page *page, const json_t *kernel);
void show_accesses(struct page *page, const json_t *kernel, size_t most_pictures);

/* Cells for a kernel's row: a name that links to its section, and its verdict. */
void table_kernel(struct table *table, const char *heading, const char *name, const json_t *kernel);
void table_bound(struct table *table, const json_t *kernel);

/* How many of `count` rows a table should list, and a line on the rest. */
size_t rows_shown(const struct page *page, size_t count);
void show_rows_left(struct page *page, size_t count);

#endif

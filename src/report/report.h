/* The renderers. Each appends to `out` what it finds in the result `root`, and copes with any
 * key being absent, since results are also read from files. */
#ifndef REPORT_REPORT_H
#define REPORT_REPORT_H

#include "base/json.h"
#include "base/text.h"
#include "clroof/report.h"

/* `style` is never NULL. */
typedef void renderer(struct text *out, const json_t *root, const clroof_style *style);

/* For the terminal, by the result's "command". */
renderer text_devices, text_analyze, text_roof, text_profile, text_sweep, text_verify, text_compare,
    text_lab, text_overlay;

renderer render_csv, render_markdown, render_svg, render_html;

/* As render_svg(), but the roofline wherever the result has one. */
renderer render_roofline;

/* One entry of "kernels": its verdict, evidence and findings. */
void text_kernel(struct text *out, const json_t *root, const json_t *kernel,
                 const clroof_style *style);

/* Parts of text_kernel(): the access analysis, the findings, and the annotated source. */
void text_access(struct text *out, const json_t *kernel, const clroof_style *style);
void text_findings(struct text *out, const json_t *kernel, const clroof_style *style);
void text_source(struct text *out, const json_t *kernel, const clroof_style *style);

#endif

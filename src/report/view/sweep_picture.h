/* Choosing a sweep's picture: a line for one parameter, a heat map for the two that matter most,
 * and a line for each configuration where the problem's size varies too. */
#pragma once

#include "clroof/result.h"
#include "report/page/page.h"

bool draw_sweep(struct page *page, const clroof_result *result);

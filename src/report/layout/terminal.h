/* The short report: 80 columns of ASCII, with bold as the only colour. */
#pragma once

#include "report/page/page.h"

extern const struct layout terminal_layout;

/* One figure as a file of its own. This layout takes no other block. */
#pragma once

#include "report/page/page.h"

extern const struct layout svg_layout;

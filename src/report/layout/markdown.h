/* The long report without its plots and source, for a pull request or a job summary. */
#pragma once

#include "report/page/page.h"

extern const struct layout markdown_layout;

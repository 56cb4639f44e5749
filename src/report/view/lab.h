/* A lab: its ladder of steps and what each changed; or the list of labs, or an export. */
#pragma once

#include "report/view/view.h"

extern const struct view lab_view;

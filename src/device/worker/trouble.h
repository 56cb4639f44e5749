/* Causes that drivers and their loader keep to themselves. */
#pragma once

#include "result/list.h"

/* Adds a line for each driver that is registered and cannot be loaded. Call it after the loader has
 * started, so that nothing is loaded sooner than it would have been. */
void trouble_loading(string_list *causes, struct arena *arena);

/* Why the platform cannot keep what it compiles, for g_free(); or NULL. Without its cache, PoCL
 * offers no device and builds nothing. */
char *trouble_caching(const char *platform);

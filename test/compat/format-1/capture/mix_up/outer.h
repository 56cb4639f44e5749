#include "inner.h"
#define BIAS (INNER + EXTRA)

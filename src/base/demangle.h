/* The name by which a user knows a kernel. The capture layer has this too, so it uses only the C
 * library. */
#pragma once

/* A C++ symbol as the class that names the kernel ("tiled"), or else as the function that holds its
 * lambda ("Stream<float>::triad", then "Stream<float>::triad#2"). Any other name stays as it is.
 * For free() or g_free(); NULL only for want of memory. */
char *demangle_kernel(const char *symbol);

/* The header of a .npy file: a magic string, a version, a length, and a Python dictionary such as
 * {'descr': '<f4', 'fortran_order': False, 'shape': (3, 4), }. */
#pragma once

#include "launch/datafile.h"

/* Reads the first `size` bytes of a .npy file, which are followed by a terminator. */
bool npy_parse(struct datafile *file, const char *bytes, size_t size, clroof_error *error);

/* Argument data in raw and NumPy files. Nothing stays open or in memory between reads. */
#pragma once

#include "launch/scalar.h"

/* Files that hold data, but not as the bytes that a kernel expects. */
#define ENCODED_FILES ".npz .txt .csv .tsv .mat .h5 .png .jpg .jpeg .bmp .tif .tiff .gz .zip"

enum { AXIS_LIMIT = 32 };

/* A raw file is an array of uchar. */
struct datafile {
    const char *path;
    bool is_array; /* a .npy file */
    enum scalar scalar;
    bool swapped, fortran, is_complex;
    unsigned axes;
    uint64_t shape[AXIS_LIMIT];
    uint64_t start; /* the byte at which the data begin */
    uint64_t count; /* of scalars; a complex number is two */
};

/* Keeps `path`. */
bool datafile_open(struct datafile *file, const char *path, clroof_error *error);

/* `count` scalars from number `first` on, counted in C order, in the host's byte order. */
bool datafile_read(const struct datafile *file, uint64_t first, size_t count, void *out,
                   clroof_error *error);

/* libclroof: everything that the clroof command can do. */
#ifndef CLROOF_CLROOF_H
#define CLROOF_CLROOF_H

#include "clroof/analyze.h"
#include "clroof/report.h"

#endif

/* libclroof: everything that the clroof command can do. */
#ifndef CLROOF_CLROOF_H
#define CLROOF_CLROOF_H

#include "clroof/analyze.h"
#include "clroof/cancel.h"
#include "clroof/check.h"
#include "clroof/compare.h"
#include "clroof/error.h"
#include "clroof/explain.h"
#include "clroof/fix.h"
#include "clroof/lab.h"
#include "clroof/launch.h"
#include "clroof/merge.h"
#include "clroof/options.h"
#include "clroof/overlay.h"
#include "clroof/profile.h"
#include "clroof/report.h"
#include "clroof/result.h"
#include "clroof/roof.h"
#include "clroof/selftest.h"
#include "clroof/sweep.h"
#include "clroof/verify.h"

#endif

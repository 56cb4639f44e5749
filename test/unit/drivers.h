/* Choosing the driver for the rest of a test. Check runs each test in a process of its own. */
#pragma once

#include <stdlib.h>

static inline void use_pocl(void)
{
    setenv("CLROOF_DEVICE", "portable", 1);
}

static inline void use_rusticl(void)
{
    setenv("RUSTICL_ENABLE", "llvmpipe", 1);
    setenv("CLROOF_DEVICE", "rusticl", 1);
}

/* test/fake/README.md lists the faults. */
static inline void use_fake(const char *faults)
{
    setenv("CLROOF_DEVICE", "0", 1);
    setenv("OCL_ICD_VENDORS", FAKE_VENDORS, 1);
    setenv("CLROOF_FAKE", faults, 1);
}

#include "tolerance.h"

const struct flag tolerance_flags[] = {
    { "atol", 0, "X", "accept this absolute difference" },
    { "rtol", 0, "X", "accept this relative difference" },
    { "ulps", 0, "N", "accept this many units in the last place" },
    { "exact", 0, NULL, "accept no difference" },
    { NULL },
};

bool read_tolerance(const struct words *words, clroof_tolerance *tolerance)
{
    *tolerance = (clroof_tolerance){ .exact = flag_value(words, "exact") != NULL };
    if (!flag_number(words, "atol", &tolerance->absolute) ||
        !flag_number(words, "rtol", &tolerance->relative) ||
        !flag_number(words, "ulps", &tolerance->ulps))
        return false;
    return !tolerance->exact || tolerance->absolute + tolerance->relative + tolerance->ulps == 0 ||
           complain("--exact contradicts --atol, --rtol and --ulps; give one or the other");
}

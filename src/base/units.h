/* Figures for people: three significant digits and a prefix. Unknown (NAN) reads "unknown". */
#pragma once

/* Returned by value, so that `show_time(t).s` can stand in an argument list. */
struct shown {
    char s[40];
};

struct shown show_number(double value);                   /* 2.10, 93.0, 1234 */
struct shown show_count(double count);                    /* 512, 2.15 G */
struct shown show_time(double seconds);                   /* 93.0 us */
struct shown show_scaled(double value, const char *unit); /* 134 MB, 4.45 TB/s */
struct shown show_percent(double share);                  /* 32%, 0.4% */

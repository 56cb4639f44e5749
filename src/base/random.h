/* Seeded random numbers that are the same on every machine. */
#pragma once

#include <stdint.h>

/* Number `index` of the stream `seed`, by the SplitMix64 mixing function. */
static inline uint64_t random_at(uint64_t seed, uint64_t index)
{
    uint64_t bits = seed + (index + 1) * 0x9e3779b97f4a7c15U;
    bits = (bits ^ (bits >> 30)) * 0xbf58476d1ce4e5b9U;
    bits = (bits ^ (bits >> 27)) * 0x94d049bb133111ebU;
    return bits ^ (bits >> 31);
}

/* The next number of a stream whose state starts as its seed. */
static inline uint64_t random_next(uint64_t *state)
{
    return random_at(0, (*state)++);
}

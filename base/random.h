/* Seeded random numbers (SplitMix64). Stored scenes depend on this sequence: never change it. */
#ifndef DC_BASE_RANDOM_H
#define DC_BASE_RANDOM_H

#include <stdint.h>

typedef struct dc_random {
    uint64_t state; /* the seed, at first */
} dc_random;

static inline uint64_t dc_random_next(dc_random *random) {
    uint64_t bits = random->state += UINT64_C(0x9e3779b97f4a7c15);
    bits = (bits ^ (bits >> 30)) * UINT64_C(0xbf58476d1ce4e5b9);
    bits = (bits ^ (bits >> 27)) * UINT64_C(0x94d049bb133111eb);
    return bits ^ (bits >> 31);
}

/* In [0, bound). */
static inline uint32_t dc_random_below(dc_random *random, uint32_t bound) {
    return (uint32_t)(((dc_random_next(random) >> 32) * bound) >> 32);
}

/* In [low, high). */
static inline double dc_random_between(dc_random *random, double low, double high) {
    return low + (high - low) * ((double)(dc_random_next(random) >> 11) * 0x1p-53);
}

#endif

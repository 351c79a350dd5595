/* Ranges of colours, and short lists of them. */
#ifndef DC_REF_BOUNDS_RANGE_H
#define DC_REF_BOUNDS_RANGE_H

#include <stdbool.h>
#include <stdint.h>
#include <string.h>

/* RGBA, or two pairs of texture coordinates. */
typedef float dc_vec4 __attribute__((vector_size(16)));
typedef int32_t dc_mask4 __attribute__((vector_size(16)));

static inline dc_vec4 dc_vec4_of(float value) {
    return (dc_vec4){value, value, value, value};
}

static inline dc_vec4 dc_vec4_load(const void *floats) {
    dc_vec4 vector;
    memcpy(&vector, floats, sizeof vector);
    return vector;
}

/* Masks and a product, since not every instruction set can widen bytes in one step. */
static inline dc_vec4 dc_vec4_from_bytes(const uint8_t bytes[4]) {
    uint32_t word;
    memcpy(&word, bytes, sizeof word);
    const int32_t low = (int32_t)(word & 0xffff);
    const int32_t high = (int32_t)(word >> 16);
    const dc_mask4 placed =
        (dc_mask4){low, low, high, high} & (dc_mask4){0xff, 0xff00, 0xff, 0xff00};
    return __builtin_convertvector(placed, dc_vec4) * (dc_vec4){1, 0x1p-8F, 1, 0x1p-8F};
}

static inline dc_vec4 dc_vec4_choose(dc_mask4 mask, dc_vec4 chosen, dc_vec4 otherwise) {
    return (dc_vec4)((mask & (dc_mask4)chosen) | (~mask & (dc_mask4)otherwise));
}

/* Both give `b` where `a` is NaN. */
static inline dc_vec4 dc_vec4_min(dc_vec4 a, dc_vec4 b) {
    return dc_vec4_choose(a < b, a, b);
}

static inline dc_vec4 dc_vec4_max(dc_vec4 a, dc_vec4 b) {
    return dc_vec4_choose(a > b, a, b);
}

static inline dc_vec4 dc_vec4_abs(dc_vec4 value) {
    return (dc_vec4)((dc_mask4)value & INT32_MAX);
}

static inline dc_vec4 dc_vec4_mix(dc_vec4 from, dc_vec4 to, float share) {
    return from + (to - from) * share;
}

static inline bool dc_mask4_all(dc_mask4 mask) {
    return mask[0] & mask[1] & mask[2] & mask[3];
}

typedef struct dc_range {
    dc_vec4 low, high;
} dc_range;

static inline dc_range dc_range_hull(dc_range a, dc_range b) {
    return (dc_range){dc_vec4_min(a.low, b.low), dc_vec4_max(a.high, b.high)};
}

static inline dc_range dc_range_widen(dc_range range, dc_vec4 by) {
    return (dc_range){range.low - by, range.high + by};
}

/* To 0..1. A bound that is NaN becomes the widest. */
static inline dc_range dc_range_clamp(dc_range range) {
    const dc_vec4 zero = dc_vec4_of(0);
    const dc_vec4 one = dc_vec4_of(1);
    return (dc_range){dc_vec4_min(dc_vec4_max(range.low, zero), one),
                      dc_vec4_max(dc_vec4_min(range.high, one), zero)};
}

static inline bool dc_range_contains(dc_range outer, dc_range inner) {
    return dc_mask4_all((outer.low <= inner.low) & (inner.high <= outer.high));
}

#define DC_PALETTE_SIZE 9

/* Alternatives that are kept apart: a colour lies in one of them, and not between two. */
typedef struct dc_palette {
    dc_range ranges[DC_PALETTE_SIZE];
    uint32_t count;
} dc_palette;

/* Once it is full, the last range grows. */
static inline void dc_palette_add(dc_palette *palette, dc_range range) {
    for (uint32_t i = 0; i < palette->count; i++) {
        if (dc_range_contains(palette->ranges[i], range)) {
            return;
        }
    }
    if (palette->count < DC_PALETTE_SIZE) {
        palette->ranges[palette->count++] = range;
    } else {
        dc_range *last = &palette->ranges[DC_PALETTE_SIZE - 1];
        *last = dc_range_hull(*last, range);
    }
}

/* Of a palette that is not empty. */
static inline dc_range dc_palette_hull(const dc_palette *palette) {
    dc_range hull = palette->ranges[0];
    for (uint32_t i = 1; i < palette->count; i++) {
        hull = dc_range_hull(hull, palette->ranges[i]);
    }
    return hull;
}

#endif

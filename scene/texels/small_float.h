/* Floats with five bits of exponent and no sign (GL 4.6, 2.3.4.2 to 2.3.4.4). A half float is one
 * with ten bits of mantissa, after a sign. */
#ifndef DC_SCENE_TEXELS_SMALL_FLOAT_H
#define DC_SCENE_TEXELS_SMALL_FLOAT_H

#include <math.h>
#include <stdint.h>
#include <string.h>

/* Bits above the exponent are ignored. */
static inline float dc_small_float_decode(uint32_t bits, uint32_t mantissa_width) {
    const uint32_t exponent = bits >> mantissa_width & 31;
    const uint32_t mantissa = bits & ((1U << mantissa_width) - 1);
    if (exponent == 0) {
        return (float)mantissa / (float)(1U << (14 + mantissa_width));
    }
    if (exponent == 31) {
        return mantissa ? NAN : INFINITY;
    }
    const uint32_t wide = (exponent + 127 - 15) << 23 | mantissa << (23 - mantissa_width);
    float value;
    memcpy(&value, &wide, sizeof value);
    return value;
}

static inline float dc_half_decode(uint32_t bits) {
    const float magnitude = dc_small_float_decode(bits, 10);
    return bits & 0x8000 ? -magnitude : magnitude;
}

/* The nearest to the magnitude, with ties to even. What is too large becomes infinite. */
static inline uint32_t dc_small_float_encode(float value, uint32_t mantissa_width) {
    const uint32_t infinity = 31U << mantissa_width;
    const uint32_t dropped = 23 - mantissa_width;
    if (isnan(value)) {
        return infinity | 1U << (mantissa_width - 1);
    }
    value = fabsf(value);
    if (value < 0x1p-14F) {
        return (uint32_t)lrintf(value * (float)(1U << (14 + mantissa_width)));
    }
    uint32_t wide;
    memcpy(&wide, &value, sizeof wide);
    wide += (1U << (dropped - 1)) - 1 + (wide >> dropped & 1);
    const uint32_t bits = (wide >> dropped) - ((127U - 15) << mantissa_width);
    return bits < infinity ? bits : infinity;
}

#endif

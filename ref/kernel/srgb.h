/* Bytes to linear colours and back, with and without sRGB (GL 4.6, 8.24 and 17.3.7). The curves are
 * fitted quartics: decoding is within 0.12 of an encoded level, and encoding within 0.01, so a byte
 * comes back as it was. */
#ifndef DC_REF_KERNEL_SRGB_H
#define DC_REF_KERNEL_SRGB_H

#include "ref/kernel/simd.h"

INLINE vushort splat_short(uint16_t value) {
    return value + (vushort){0};
}

/* From and to 8.8 fixed point. */
INLINE vushort decode_srgb(vushort encoded) {
    vushort curve = 32704 - multiply_high(encoded, splat_short(6565));
    curve = 37977 + multiply_high(encoded, curve);
    curve = 1672 + multiply_high(encoded, curve);
    curve = 76 + multiply_high(encoded, curve);
    const vushort is_dark = (vushort)(encoded < splat_short(11 << 8));
    return (multiply_high(encoded, splat_short(5072)) & is_dark) | (curve & ~is_dark);
}

/* Packed texels to red and blue, and then green and alpha, each in 8.8 fixed point. */
INLINE void widen_bytes(vushort texels, bool srgb, vushort channels[2]) {
    channels[0] = texels << 8;
    channels[1] = texels & 0xff00;
    if (srgb) {
        const vushort green = (vushort)splat_int(0xffff);
        channels[0] = decode_srgb(channels[0]);
        channels[1] = (decode_srgb(channels[1]) & green) | (channels[1] & ~green);
    }
}

INLINE void channels_to_floats(const vushort channels[2], vfloat color[4]) {
    /* In floats this takes full scale to exactly 1, which an alpha cutoff of 1 relies on. */
    const float scale = 1.0F / (255 * 256);
    for (int i = 0; i < 2; i++) {
        color[i] = to_float((vint)((vuint)channels[i] & 0xffff)) * scale;
        color[i + 2] = to_float((vint)((vuint)channels[i] >> 16)) * scale;
    }
}

INLINE void bytes_to_floats(vint texels, bool srgb, vfloat color[4]) {
    vushort channels[2];
    widen_bytes((vushort)texels, srgb, channels);
    channels_to_floats(channels, color);
}

/* From 0 to 1. The curve is in the fourth root. */
INLINE vfloat encode_srgb(vfloat linear) {
    const vfloat root = square_root(square_root(linear));
    const vfloat curve =
        -0.06461022F +
        root * (0.19612791F + root * (1.1226973F + root * (-0.33551306F + root * 0.08133226F)));
    return choose(less(linear, splat(0.0031308F)), linear * 12.92F, curve);
}

#endif

#include "ref/kernel/texel.h"

INLINE vint clamp_integers(vint value, uint32_t bits, bool is_signed) {
    const uint32_t largest = UINT32_MAX >> (32 - bits + is_signed);
    if (is_signed) {
        return min_int(max_int(value, splat_int(-(int32_t)largest - 1)),
                       splat_int((int32_t)largest));
    }
    return choose_int(less_uint((vuint)value, splat_uint(largest)), value,
                      (vint)splat_uint(largest));
}

static vfloat round_channel(const dc_texel_format *format, const vfloat color[4], int channel) {
    const vfloat value = color[format->held[channel]];
    const uint32_t bits = format->bits[channel];
    switch (format->kind) {
    case DC_CHANNEL_UNORM:
        return round_to_steps(value, 0, (1U << bits) - 1);
    case DC_CHANNEL_SNORM:
        return round_to_steps(choose(equal(value, value), value, splat(0)), -1,
                              (1U << (bits - 1)) - 1);
    case DC_CHANNEL_INT:
    case DC_CHANNEL_UINT:
        return (vfloat)clamp_integers((vint)value, bits, format->kind == DC_CHANNEL_INT);
    default:
        break;
    }
    if (bits >= 16) {
        return bits == 32 ? with_one_nan(value) : round_to_small_float(value, absolute(value), 10);
    }
    if (bits == 9) { /* three channels share an exponent, and there is no infinity */
        const vfloat largest = maximum(maximum(color[0], color[1]), color[2]);
        return round_to_small_float(clamp(value, 0, 65536), largest, 8);
    }
    const vfloat positive = choose(at_most(value, splat(0)), splat(0), value);
    return round_to_small_float(positive, positive, (int32_t)bits - 5);
}

void encode_texels(const dc_texel_format *format, bool srgb, const vfloat color[4],
                   vint texels[4]) {
    if (format->depth_bits || format->stencil_bits) {
        texels[0] = (vint)(format->depth_bits ? round_depth(format, color[0]) : splat(1));
        return;
    }
    const vfloat one = dc_format_is_integer(format) ? (vfloat)splat_int(1) : splat(1);
    vfloat held[4];
    for (int i = 0; i < 4; i++) {
        if (format->held[i] > DC_SWIZZLE_ALPHA) {
            held[i] = format->held[i] == DC_SWIZZLE_ONE ? one : splat(0);
        } else if (format->layout == DC_TEXELS_RGBA8 && format->bits[i] == 8) {
            held[i] = color[format->held[i]];
        } else {
            held[i] = round_channel(format, color, i);
        }
    }
    if (format->layout == DC_TEXELS_RGBA8) {
        texels[0] = floats_to_bytes(held, srgb);
    } else {
        memcpy(texels, held, sizeof held);
    }
}

/* Texture sampling (GL 4.6, 8.14), with filter weights of 8 bits. */
#ifndef DC_REF_KERNEL_SAMPLE_H
#define DC_REF_KERNEL_SAMPLE_H

#include "ref/kernel/simd.h"
#include "scene/texture.h"

/* Filtered texels: two channels in each lane of each vector, in 8.8 fixed point. */
typedef struct texels {
    vushort red_blue, green_alpha;
} texels;

/* Texture coordinates, and how they change with each pixel in x and in y. */
typedef struct footprint {
    vfloat uv[2], per_x[2], per_y[2];
} footprint;

/* One mipmap level for each lane. */
typedef struct level_lanes {
    vint size[2];
    vint first_texel;
} level_lanes;

/* The two texels that a filter reads along one axis, and the second's weight in 256ths. */
typedef struct taps {
    vint first, second, weight;
} taps;

/* Into 0 to 1. NaN becomes 0, so a lane that holds anything at all stays inside the texture. */
INLINE vfloat wrap_coordinate(vfloat coordinate, dc_wrap wrap) {
    if (wrap == DC_WRAP_REPEAT) {
        return maximum(coordinate - round_down(coordinate), splat(0));
    }
    if (wrap == DC_WRAP_MIRROR) {
        coordinate = absolute(coordinate - 2 * round_down(coordinate * 0.5F + 0.5F));
    }
    return clamp(coordinate, 0, 1);
}

INLINE vint nearest_texel(vfloat wrapped, vint size) {
    return min_int(truncate_to_int(wrapped * to_float(size)), size - 1);
}

INLINE taps linear_taps(vfloat wrapped, vint size, dc_wrap wrap) {
    const vint fixed = round_to_int(wrapped * to_float(size << 8)) - 128;
    const vint first = fixed >> 8;
    const vint last = size - 1;
    const vint zero = {0};
    if (wrap == DC_WRAP_REPEAT) {
        return (taps){choose_int(less_int(first, zero), last, first),
                      choose_int(less_int(first, last), first + 1, zero), fixed & 255};
    }
    return (taps){max_int(first, zero), min_int(first + 1, last), fixed & 255};
}

INLINE vint read_texels(const dc_texture *texture, vint places) {
    vfloat words[4];
    gather4(texture->levels[0].pixels, (vuint)places * 4, words);
    return (vint)words[0];
}

/* One row's two taps. Away from the texture's sides they are neighbours, and come in one read. */
INLINE void read_pair(const dc_texture *texture, vint row, const taps *across, bool neighbours,
                      vushort pair[2]) {
    vfloat words[4];
    gather4(texture->levels[0].pixels, (vuint)(row + across->first) * 4, words);
    pair[0] = (vushort)words[0];
    pair[1] = neighbours ? (vushort)words[1] : (vushort)read_texels(texture, row + across->second);
}

INLINE vushort in_both_halves(vint value) {
    return (vushort)((vuint)value | (vuint)value << 16);
}

/* `weight` is in 65536ths. Equal ends give that value exactly. */
INLINE vushort mix_wide(vushort from, vushort to, vushort weight) {
    return from - multiply_high(from, weight) + multiply_high(to, weight);
}

INLINE texels filter_linear(const dc_texture *texture, const level_lanes *level, const taps *across,
                            const taps *down) {
    const bool neighbours = lane_bits(equal_int(across->second, across->first + 1)) == ALL_LANES;
    vushort top[2];
    vushort bottom[2];
    read_pair(texture, level->first_texel + down->first * level->size[0], across, neighbours, top);
    read_pair(texture, level->first_texel + down->second * level->size[0], across, neighbours,
              bottom);
    const vushort right = in_both_halves(across->weight);
    const vushort left = 256 - right;
    const vushort lower = in_both_halves(down->weight) << 8;
    return (texels){
        mix_wide((top[0] & 255) * left + (top[1] & 255) * right,
                 (bottom[0] & 255) * left + (bottom[1] & 255) * right, lower),
        mix_wide((top[0] >> 8) * left + (top[1] >> 8) * right,
                 (bottom[0] >> 8) * left + (bottom[1] >> 8) * right, lower),
    };
}

/* `nearest` is the lanes that take one texel and not four. */
INLINE texels sample_level(const dc_texture *texture, const dc_sampler *sampler,
                           const level_lanes *level, const vfloat wrapped[2], vmask nearest) {
    if (lane_bits(nearest) == ALL_LANES) {
        const vushort texel = (vushort)read_texels(
            texture, level->first_texel +
                         nearest_texel(wrapped[1], level->size[1]) * level->size[0] +
                         nearest_texel(wrapped[0], level->size[0]));
        return (texels){texel << 8, texel & 0xff00};
    }
    taps axes[2];
    for (int axis = 0; axis < 2; axis++) {
        axes[axis] = linear_taps(wrapped[axis], level->size[axis], sampler->wrap[axis]);
        if (lane_bits(nearest)) {
            axes[axis].first = choose_int(nearest, nearest_texel(wrapped[axis], level->size[axis]),
                                          axes[axis].first);
            axes[axis].weight = choose_int(nearest, splat_int(0), axes[axis].weight);
        }
    }
    return filter_linear(texture, level, &axes[0], &axes[1]);
}

/* The exponent, and a cubic fit over the mantissa that is exact at both ends and within 0.0011. */
INLINE vfloat approximate_log2(vfloat value) {
    const vfloat exponent = to_float(((vint)value >> 23) - 127);
    const vfloat t = to_float((vint)value & 0x7fffff) * 0x1p-23F;
    return exponent + (t + t * (1 - t) * (0.4209F - 0.1564F * t));
}

/* In 256ths of a level, and 0 where the texture is magnified. */
INLINE vint level_of_detail(const dc_texture *texture, const footprint *at) {
    const float size[2] = {(float)texture->levels[0].width, (float)texture->levels[0].height};
    const vfloat x[2] = {at->per_x[0] * size[0], at->per_x[1] * size[1]};
    const vfloat y[2] = {at->per_y[0] * size[0], at->per_y[1] * size[1]};
    const vfloat squared = maximum(x[0] * x[0] + x[1] * x[1], y[0] * y[0] + y[1] * y[1]);
    return round_to_int(approximate_log2(clamp(squared, 1, 0x1p40F)) * 128);
}

INLINE level_lanes levels_at(const dc_texture *texture, vint number) {
    const vint one = splat_int(1);
    return (level_lanes){
        {max_int(splat_int((int32_t)texture->levels[0].width) >> number, one),
         max_int(splat_int((int32_t)texture->levels[0].height) >> number, one)},
        lookup16(texture->first_texels, number),
    };
}

INLINE texels sample_mipmaps(const dc_texture *texture, const dc_sampler *sampler,
                             const footprint *at, const vfloat wrapped[2]) {
    vint detail = level_of_detail(texture, at);
    const vint filter = choose_int(any_bit(detail), splat_int((int32_t)sampler->minify),
                                   splat_int((int32_t)sampler->magnify));
    const vmask nearest = equal_int(filter, splat_int(DC_FILTER_NEAREST));
    const int32_t last = sampler->mipmap == DC_MIPMAP_NONE ? 0 : (int32_t)texture->level_count - 1;
    detail = min_int(sampler->mipmap == DC_MIPMAP_NEAREST ? (detail + 127) & ~255 : detail,
                     splat_int(last * 256));
    const level_lanes finer = levels_at(texture, detail >> 8);
    const texels fine = sample_level(texture, sampler, &finer, wrapped, nearest);
    if (!lane_bits(any_bit(detail & 255))) {
        return fine;
    }
    const level_lanes coarser = levels_at(texture, (detail + 255) >> 8);
    const texels coarse = sample_level(texture, sampler, &coarser, wrapped, nearest);
    const vushort weight = in_both_halves(detail & 255) << 8;
    return (texels){mix_wide(fine.red_blue, coarse.red_blue, weight),
                    mix_wide(fine.green_alpha, coarse.green_alpha, weight)};
}

INLINE void sample(const dc_texture *texture, const dc_sampler *sampler, const footprint *at,
                   vfloat color[4]) {
    const vfloat wrapped[2] = {wrap_coordinate(at->uv[0], sampler->wrap[0]),
                               wrap_coordinate(at->uv[1], sampler->wrap[1])};
    texels result;
    if (sampler->mipmap == DC_MIPMAP_NONE && sampler->minify == sampler->magnify) {
        const level_lanes base = {.size = {splat_int((int32_t)texture->levels[0].width),
                                           splat_int((int32_t)texture->levels[0].height)}};
        result = sampler->magnify == DC_FILTER_NEAREST
                     ? sample_level(texture, sampler, &base, wrapped, first_lanes(LANES))
                     : sample_level(texture, sampler, &base, wrapped, first_lanes(0));
    } else {
        result = sample_mipmaps(texture, sampler, at, wrapped);
    }
    /* In floats this takes full scale to exactly 1, which an alpha cutoff of 1 relies on. */
    const float scale = 1.0F / (255 * 256);
    color[0] = to_float((vint)result.red_blue & 0xffff) * scale;
    color[1] = to_float((vint)result.green_alpha & 0xffff) * scale;
    color[2] = to_float((vint)((vuint)result.red_blue >> 16)) * scale;
    color[3] = to_float((vint)((vuint)result.green_alpha >> 16)) * scale;
}

#endif

/* Texture sampling (GL 4.6, 8.14) with filter weights of 8 bits, for many fragments at once. */
#ifndef DC_REF_KERNEL_SAMPLE_H
#define DC_REF_KERNEL_SAMPLE_H

#include "ref/kernel/srgb.h"
#include "scene/texture.h"

#define SAMPLE_VECTORS 32

typedef struct samples {
    _Alignas(64) float uv[2][(SAMPLE_VECTORS + 1) * LANES];
    int32_t detail[(SAMPLE_VECTORS + 1) * LANES]; /* only if needs_detail */
    /* The results: red and blue, then green and alpha, each in 8.8 fixed point. */
    uint32_t channels[2][(SAMPLE_VECTORS + 1) * LANES];
    uint32_t count;
} samples;

INLINE bool needs_detail(const dc_sampler *sampler) {
    return sampler->mipmap != DC_MIPMAP_NONE || sampler->minify != sampler->magnify;
}

/* The exponent, and a cubic fit over the mantissa that is exact at both ends and within 0.0011. */
INLINE vfloat approximate_log2(vfloat value) {
    const vfloat exponent = to_float(((vint)value >> 23) - 127);
    const vfloat t = to_float((vint)value & 0x7fffff) * 0x1p-23F;
    return exponent + (t + t * (1 - t) * (0.4209F - 0.1564F * t));
}

/* From how u and v change with each pixel: in 256ths of a level, and 0 for magnification. */
INLINE vint level_of_detail(const dc_texture *texture, const vfloat per_x[2],
                            const vfloat per_y[2]) {
    const float size[2] = {(float)texture->levels[0].width, (float)texture->levels[0].height};
    const vfloat x[2] = {per_x[0] * size[0], per_x[1] * size[1]};
    const vfloat y[2] = {per_y[0] * size[0], per_y[1] * size[1]};
    const vfloat squared = maximum(x[0] * x[0] + x[1] * x[1], y[0] * y[0] + y[1] * y[1]);
    return round_to_int(approximate_log2(clamp(squared, 1, 0x1p40F)) * 128);
}

/* What a vector of bilinear samples reads. */
typedef struct reads {
    lane_offsets top, bottom; /* of the left texels, if each takes 4 bytes */
    vint to_right;            /* in bytes: 4, but at the texture's sides */
    vushort right, lower;     /* weights in 256ths and in 65536ths */
} reads;

INLINE bool reads_neighbours(const reads *planned) {
    return lane_bits(equal_int(planned->to_right, splat_int(4))) == ALL_LANES;
}

/* The left and right texels of its top or bottom. */
INLINE void gather_pairs(const uint8_t *texels, const lane_offsets *lefts, const reads *planned,
                         bool neighbours, vfloat pair[2]) {
    vfloat words[4];
    gather_rows(texels, lefts, words);
    pair[0] = words[0];
    pair[1] = words[1];
    if (!neighbours) {
        gather4(texels, (vuint)(load_int(lefts->at) + planned->to_right), words);
        pair[1] = words[0];
    }
}

/* For a vector in which some lane lies between two levels. */
typedef struct coarse_reads {
    reads planned;
    vushort share; /* in 65536ths */
    size_t vector;
} coarse_reads;

typedef struct sample_plan {
    reads fine[SAMPLE_VECTORS];
    coarse_reads coarse[SAMPLE_VECTORS];
    size_t vectors, coarse_count;
    bool unfiltered; /* each lane takes its top left texel, and only `top` is set */
} sample_plan;

/* `layers` has each lane's layer of its level, or is NULL. */
#define plan_samples KERNEL(plan_samples)
void plan_samples(const dc_texture *texture, const dc_sampler *sampler, samples *wanted,
                  const int32_t *layers, sample_plan *restrict plan);

typedef enum byte_filter {
    FILTER_FINELY,
    /* Each step within a level is rounded to a byte, as in llvmpipe. A program may magnify that
     * rounding, as one with a height map does, and its frame is then still the driver's. */
    FILTER_IN_BYTES,
    FILTER_SRGB
} byte_filter;

#define filter_bytes KERNEL(filter_bytes)
void filter_bytes(const dc_texture *texture, const sample_plan *plan, byte_filter way,
                  samples *done);

/* Both, for the built-in material. */
#define sample_texture KERNEL(sample_texture)
void sample_texture(const dc_texture *texture, const dc_sampler *sampler, samples *wanted);

/* The results from `first` on, spread over the lanes that asked for them. */
INLINE void read_samples(const samples *done, uint32_t first, vmask lanes, vfloat color[4]) {
    const vushort channels[2] = {(vushort)unpack_lanes(lanes, load(done->channels[0] + first)),
                                 (vushort)unpack_lanes(lanes, load(done->channels[1] + first))};
    channels_to_floats(channels, color);
}

#endif

/* Addresses and texels are worked out in separate loops: one long chain of dependent steps for
 * each vector would leave the processor waiting. */
#include "ref/kernel/sample.h"

/* One mipmap level for each lane. */
typedef struct level_lanes {
    vint size[2];
    vint first_texel;
} level_lanes;

/* The two texels that a filter reads along one axis, and the second's weight in 256ths. */
typedef struct taps {
    vint first, second, weight;
} taps;

/* What a vector of bilinear samples reads. */
typedef struct reads {
    lane_offsets top, bottom; /* of the left texels */
    vint to_right;            /* in bytes: 4, but at the texture's sides */
    vushort right, lower;     /* weights in 256ths and in 65536ths */
} reads;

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

INLINE vushort in_both_halves(vint value) {
    return (vushort)(value | value << 16);
}

/* The `nearest` lanes give all the weight to one texel. */
INLINE void plan_reads(const samples *wanted, size_t vector, const dc_wrap wrap[2],
                       const level_lanes *level, vmask nearest, reads *planned) {
    taps axes[2];
    for (int axis = 0; axis < 2; axis++) {
        const vfloat wrapped = wrap_coordinate(load(wanted->uv[axis] + vector * LANES), wrap[axis]);
        axes[axis] = linear_taps(wrapped, level->size[axis], wrap[axis]);
        if (lane_bits(nearest)) {
            axes[axis].first =
                choose_int(nearest, nearest_texel(wrapped, level->size[axis]), axes[axis].first);
            axes[axis].weight = choose_int(nearest, splat_int(0), axes[axis].weight);
        }
    }
    const vint left = level->first_texel + axes[0].first;
    store_int(planned->top.at, (left + axes[1].first * level->size[0]) * 4);
    store_int(planned->bottom.at, (left + axes[1].second * level->size[0]) * 4);
    planned->to_right =
        choose_int(any_bit(axes[0].weight), (axes[0].second - axes[0].first) * 4, splat_int(4));
    planned->right = in_both_halves(axes[0].weight);
    planned->lower = in_both_halves(axes[1].weight) << 8;
}

/* `weight` is in 65536ths. Equal ends give that value exactly. */
INLINE vushort mix_wide(vushort from, vushort to, vushort weight) {
    return from - multiply_high(from, weight) + multiply_high(to, weight);
}

INLINE void filter_row(const uint8_t *texels, const lane_offsets *lefts, const reads *planned,
                       bool neighbours, vushort channels[2]) {
    vfloat words[4];
    gather_rows(texels, lefts, words);
    const vushort left = (vushort)words[0];
    vushort right = (vushort)words[1];
    if (!neighbours) {
        gather4(texels, (vuint)(load_int(lefts->at) + planned->to_right), words);
        right = (vushort)words[0];
    }
    channels[0] = (left << 8) + ((right & 255) - (left & 255)) * planned->right;
    channels[1] = (left & 0xff00) + ((right >> 8) - (left >> 8)) * planned->right;
}

INLINE void filter(const uint8_t *texels, const reads *planned, vushort channels[2]) {
    const bool neighbours = lane_bits(equal_int(planned->to_right, splat_int(4))) == ALL_LANES;
    vushort top[2];
    vushort bottom[2];
    filter_row(texels, &planned->top, planned, neighbours, top);
    filter_row(texels, &planned->bottom, planned, neighbours, bottom);
    for (int i = 0; i < 2; i++) {
        channels[i] = mix_wide(top[i], bottom[i], planned->lower);
    }
}

INLINE void store_channels(samples *done, size_t vector, const vushort channels[2]) {
    for (int i = 0; i < 2; i++) {
        store_int(done->channels[i] + vector * LANES, (vint)channels[i]);
    }
}

INLINE void filter_all(const dc_texture *texture, const reads *planned, size_t vectors,
                       samples *done) {
    const uint8_t *texels = texture->levels[0].pixels;
    for (size_t vector = 0; vector < vectors; vector++) {
        vushort channels[2];
        filter(texels, &planned[vector], channels);
        store_channels(done, vector, channels);
    }
}

INLINE level_lanes levels_at(const dc_texture *texture, vint number) {
    const vint one = splat_int(1);
    return (level_lanes){
        {max_int(splat_int((int32_t)texture->levels[0].width) >> number, one),
         max_int(splat_int((int32_t)texture->levels[0].height) >> number, one)},
        lookup16(texture->first_texels, number),
    };
}

INLINE level_lanes base_level(const dc_texture *texture) {
    return (level_lanes){.size = {splat_int((int32_t)texture->levels[0].width),
                                  splat_int((int32_t)texture->levels[0].height)}};
}

static void sample_nearest(const dc_texture *texture, dc_sampler sampler, samples *wanted,
                           size_t vectors) {
    const level_lanes level = base_level(texture);
    lane_offsets offsets[SAMPLE_VECTORS];
    for (size_t vector = 0; vector < vectors; vector++) {
        vint at[2];
        for (int axis = 0; axis < 2; axis++) {
            at[axis] = nearest_texel(
                wrap_coordinate(load(wanted->uv[axis] + vector * LANES), sampler.wrap[axis]),
                level.size[axis]);
        }
        store_int(offsets[vector].at, (at[1] * level.size[0] + at[0]) * 4);
    }
    for (size_t vector = 0; vector < vectors; vector++) {
        vfloat words[4];
        gather_rows(texture->levels[0].pixels, &offsets[vector], words);
        store_channels(wanted, vector,
                       (vushort[2]){(vushort)words[0] << 8, (vushort)words[0] & 0xff00});
    }
}

static void sample_linear(const dc_texture *texture, dc_sampler sampler, samples *wanted,
                          size_t vectors) {
    const level_lanes level = base_level(texture);
    reads planned[SAMPLE_VECTORS];
    for (size_t vector = 0; vector < vectors; vector++) {
        plan_reads(wanted, vector, sampler.wrap, &level, first_lanes(0), &planned[vector]);
    }
    filter_all(texture, planned, vectors, wanted);
}

static void sample_by_detail(const dc_texture *texture, dc_sampler sampler, samples *wanted,
                             size_t vectors) {
    const int32_t last = sampler.mipmap == DC_MIPMAP_NONE ? 0 : (int32_t)texture->level_count - 1;
    reads fine[SAMPLE_VECTORS];
    struct {
        reads planned;
        vushort share;
        size_t vector;
    } coarse[SAMPLE_VECTORS];
    size_t coarse_count = 0;
    store_int(wanted->detail + wanted->count, splat_int(0));
    for (size_t vector = 0; vector < vectors; vector++) {
        vint detail = load_int(wanted->detail + vector * LANES);
        const vint kind = choose_int(any_bit(detail), splat_int((int32_t)sampler.minify),
                                     splat_int((int32_t)sampler.magnify));
        const vmask nearest = equal_int(kind, splat_int(DC_FILTER_NEAREST));
        detail = min_int(sampler.mipmap == DC_MIPMAP_NEAREST ? (detail + 127) & ~255 : detail,
                         splat_int(last * 256));

        const level_lanes finer = levels_at(texture, detail >> 8);
        plan_reads(wanted, vector, sampler.wrap, &finer, nearest, &fine[vector]);
        if (lane_bits(any_bit(detail & 255))) {
            const level_lanes coarser = levels_at(texture, (detail + 255) >> 8);
            plan_reads(wanted, vector, sampler.wrap, &coarser, nearest,
                       &coarse[coarse_count].planned);
            coarse[coarse_count].share = in_both_halves(detail & 255) << 8;
            coarse[coarse_count++].vector = vector;
        }
    }
    filter_all(texture, fine, vectors, wanted);
    for (size_t next = 0; next < coarse_count; next++) {
        const size_t vector = coarse[next].vector;
        vushort channels[2];
        filter(texture->levels[0].pixels, &coarse[next].planned, channels);
        for (int i = 0; i < 2; i++) {
            channels[i] = mix_wide((vushort)load_int(wanted->channels[i] + vector * LANES),
                                   channels[i], coarse[next].share);
        }
        store_channels(wanted, vector, channels);
    }
}

void sample_texture(const dc_texture *texture, const dc_sampler *sampler, samples *wanted) {
    const size_t vectors = (wanted->count + LANES - 1) / LANES;
    if (needs_detail(sampler)) {
        sample_by_detail(texture, *sampler, wanted, vectors);
    } else if (sampler->magnify == DC_FILTER_LINEAR) {
        sample_linear(texture, *sampler, wanted, vectors);
    } else {
        sample_nearest(texture, *sampler, wanted, vectors);
    }
}

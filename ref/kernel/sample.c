/* Addresses and texels are worked out in separate loops: one long chain of dependent steps for
 * each vector would leave the processor waiting. */
#include "ref/kernel/sample.h"

#include "ref/kernel/taps.h"

INLINE vushort in_both_halves(vint value) {
    return (vushort)(value | value << 16);
}

INLINE vint first_of_layer(const level_lanes *level, const int32_t *layers, size_t vector) {
    return layers ? level->first_texel +
                        load_int(layers + vector * LANES) * level->size[0] * level->size[1]
                  : level->first_texel;
}

/* The `nearest` lanes give all the weight to one texel. */
INLINE void plan_reads(const samples *wanted, size_t vector, const dc_wrap wrap[2],
                       const level_lanes *level, const int32_t *layers, vmask nearest,
                       reads *planned) {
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
    const vint left = first_of_layer(level, layers, vector) + axes[0].first;
    store_int(planned->top.at, (left + axes[1].first * level->size[0]) * 4);
    store_int(planned->bottom.at, (left + axes[1].second * level->size[0]) * 4);
    planned->to_right =
        choose_int(any_bit(axes[0].weight), (axes[0].second - axes[0].first) * 4, splat_int(4));
    planned->right = in_both_halves(axes[0].weight);
    planned->lower = in_both_halves(axes[1].weight) << 8;
}

INLINE level_lanes base_level(const dc_texture *texture) {
    return (level_lanes){.size = {splat_int((int32_t)texture->levels[0].width),
                                  splat_int((int32_t)texture->levels[0].height)}};
}

INLINE void plan_nearest(const dc_texture *texture, dc_sampler sampler, const samples *wanted,
                         const int32_t *layers, sample_plan *plan) {
    const level_lanes level = base_level(texture);
    for (size_t vector = 0, vectors = plan->vectors; vector < vectors; vector++) {
        vint at[2];
        for (int axis = 0; axis < 2; axis++) {
            at[axis] = nearest_texel(
                wrap_coordinate(load(wanted->uv[axis] + vector * LANES), sampler.wrap[axis]),
                level.size[axis]);
        }
        store_int(plan->fine[vector].top.at,
                  (first_of_layer(&level, layers, vector) + at[1] * level.size[0] + at[0]) * 4);
    }
    plan->unfiltered = true;
}

INLINE void plan_linear(const dc_texture *texture, dc_sampler sampler, const samples *wanted,
                        const int32_t *layers, sample_plan *plan) {
    const level_lanes level = base_level(texture);
    vushort weights = {0};
    for (size_t vector = 0, vectors = plan->vectors; vector < vectors; vector++) {
        reads *planned = &plan->fine[vector];
        plan_reads(wanted, vector, sampler.wrap, &level, layers, first_lanes(0), planned);
        weights |= planned->right | planned->lower;
    }
    /* As when a pass reads the one before it, texel for pixel. */
    plan->unfiltered = !lane_bits(any_bit((vint)weights));
}

INLINE void plan_by_detail(const dc_texture *texture, dc_sampler sampler, samples *wanted,
                           const int32_t *layers, sample_plan *plan) {
    size_t coarse_count = 0;
    const uint32_t level_count = texture->level_count;
    store_int(wanted->detail + wanted->count, splat_int(0));
    for (size_t vector = 0, vectors = plan->vectors; vector < vectors; vector++) {
        vint detail = load_int(wanted->detail + vector * LANES);
        const vmask nearest = takes_nearest(&sampler, detail);
        detail = detail_in_levels(&sampler, level_count, detail);

        const level_lanes finer = levels_at(texture, detail >> 8);
        plan_reads(wanted, vector, sampler.wrap, &finer, layers, nearest, &plan->fine[vector]);
        if (lane_bits(any_bit(detail & 255))) {
            const level_lanes coarser = levels_at(texture, (detail + 255) >> 8);
            coarse_reads *coarse = &plan->coarse[coarse_count++];
            plan_reads(wanted, vector, sampler.wrap, &coarser, layers, nearest, &coarse->planned);
            coarse->share = in_both_halves(detail & 255) << 8;
            coarse->vector = vector;
        }
    }
    plan->coarse_count = coarse_count;
    plan->unfiltered = false;
}

void plan_samples(const dc_texture *texture, const dc_sampler *sampler, samples *wanted,
                  const int32_t *layers, sample_plan *restrict plan) {
    plan->vectors = (wanted->count + LANES - 1) / LANES;
    plan->coarse_count = 0;
    if (needs_detail(sampler)) {
        plan_by_detail(texture, *sampler, wanted, layers, plan);
    } else if (sampler->magnify == DC_FILTER_LINEAR) {
        plan_linear(texture, *sampler, wanted, layers, plan);
    } else {
        plan_nearest(texture, *sampler, wanted, layers, plan);
    }
}

/* `weight` is in 65536ths. Equal ends give that value exactly. */
INLINE vushort mix_wide(vushort from, vushort to, vushort weight) {
    return from - multiply_high(from, weight) + multiply_high(to, weight);
}

INLINE void filter_row(const uint8_t *texels, const lane_offsets *lefts, const reads *planned,
                       bool neighbours, bool srgb, vushort channels[2]) {
    vfloat words[2];
    gather_pairs(texels, lefts, planned, neighbours, words);
    const vushort left = (vushort)words[0];
    const vushort right = (vushort)words[1];
    if (srgb) {
        vushort linear[2][2];
        widen_bytes(left, true, linear[0]);
        widen_bytes(right, true, linear[1]);
        for (int i = 0; i < 2; i++) {
            channels[i] = mix_wide(linear[0][i], linear[1][i], planned->right << 8);
        }
        return;
    }
    channels[0] = (left << 8) + ((right & 255) - (left & 255)) * planned->right;
    channels[1] = (left & 0xff00) + ((right >> 8) - (left >> 8)) * planned->right;
}

INLINE vushort end_step(vushort value, byte_filter way) {
    return way == FILTER_IN_BYTES ? (value + 128) & 0xff00 : value;
}

INLINE void filter(const uint8_t *texels, const reads *planned, byte_filter way,
                   vushort channels[2]) {
    const bool srgb = way == FILTER_SRGB;
    const bool neighbours = reads_neighbours(planned);
    vushort top[2];
    vushort bottom[2];
    filter_row(texels, &planned->top, planned, neighbours, srgb, top);
    filter_row(texels, &planned->bottom, planned, neighbours, srgb, bottom);
    for (int i = 0; i < 2; i++) {
        channels[i] = end_step(
            mix_wide(end_step(top[i], way), end_step(bottom[i], way), planned->lower), way);
    }
}

INLINE void filter_all(const uint8_t *texels, const sample_plan *plan, byte_filter way,
                       samples *done) {
    const bool unfiltered = plan->unfiltered;
    vushort channels[2];
    for (size_t vector = 0, vectors = plan->vectors; vector < vectors; vector++) {
        if (unfiltered) {
            vfloat words[4];
            gather_rows(texels, &plan->fine[vector].top, words);
            widen_bytes((vushort)words[0], way == FILTER_SRGB, channels);
        } else {
            filter(texels, &plan->fine[vector], way, channels);
        }
        for (int i = 0; i < 2; i++) {
            store_int(done->channels[i] + vector * LANES, (vint)channels[i]);
        }
    }
    for (size_t next = 0, count = plan->coarse_count; next < count; next++) {
        const coarse_reads *coarse = &plan->coarse[next];
        filter(texels, &coarse->planned, way, channels);
        for (int i = 0; i < 2; i++) {
            uint32_t *finer = done->channels[i] + coarse->vector * LANES;
            store_int(finer, (vint)mix_wide((vushort)load_int(finer), channels[i], coarse->share));
        }
    }
}

void filter_bytes(const dc_texture *texture, const sample_plan *plan, byte_filter way,
                  samples *done) {
    if (way == FILTER_SRGB) {
        filter_all(texture->levels[0].pixels, plan, FILTER_SRGB, done);
    } else if (way == FILTER_IN_BYTES) {
        filter_all(texture->levels[0].pixels, plan, FILTER_IN_BYTES, done);
    } else {
        filter_all(texture->levels[0].pixels, plan, FILTER_FINELY, done);
    }
}

void sample_texture(const dc_texture *texture, const dc_sampler *sampler, samples *wanted) {
    sample_plan plan;
    plan_samples(texture, sampler, wanted, NULL, &plan);
    filter_bytes(texture, &plan, FILTER_FINELY, wanted);
}

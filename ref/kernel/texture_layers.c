/* The quick filter: the built-in material's plan of reads, for each layout of texels. */
#include "ref/kernel/texture_points.h"

typedef struct float_texels {
    const uint8_t *bytes;
    int channels; /* 1 or 4 */
    bool compares;
    dc_test test;
} float_texels;

INLINE vfloat weight_of(vushort weights, float unit) {
    return to_float((vint)weights & 0xffff) * unit;
}

INLINE void read_one(float_texels texels, vint offsets, vfloat reference, vfloat color[4]) {
    gather4(texels.bytes, (vuint)offsets * (uint32_t)texels.channels, color);
    if (texels.compares) {
        color[0] = compare_depth(texels.test, reference, color[0]);
    }
}

INLINE void filter_row(float_texels texels, const lane_offsets *lefts, const reads *planned,
                       vfloat reference, vfloat color[4]) {
    const vfloat weight = weight_of(planned->right, 0x1p-8F);
    if (texels.channels == 1) {
        vfloat pair[2];
        gather_pairs(texels.bytes, lefts, planned, reads_neighbours(planned), pair);
        for (int i = 0; texels.compares && i < 2; i++) {
            pair[i] = compare_depth(texels.test, reference, pair[i]);
        }
        color[0] = mix_texels(pair[0], pair[1], weight);
        return;
    }
    read_one(texels, load_int(lefts->at), reference, color);
    if (lane_bits(any_bit((vint)planned->right))) {
        vfloat right[4];
        read_one(texels, load_int(lefts->at) + planned->to_right, reference, right);
        for (int i = 0; i < 4; i++) {
            color[i] = mix_texels(color[i], right[i], weight);
        }
    }
}

INLINE void filter(float_texels texels, const reads *planned, vfloat reference, vfloat color[4]) {
    filter_row(texels, &planned->top, planned, reference, color);
    if (lane_bits(any_bit((vint)planned->lower))) {
        vfloat bottom[4];
        filter_row(texels, &planned->bottom, planned, reference, bottom);
        for (int i = 0; i < texels.channels; i++) {
            color[i] = mix_texels(color[i], bottom[i], weight_of(planned->lower, 0x1p-16F));
        }
    }
}

INLINE void filter_floats(float_texels texels, const sample_plan *plan, const dc_row *references,
                          dc_row *const colors[4]) {
    const size_t vectors = plan->vectors;
    for (size_t next = 0; next < vectors + plan->coarse_count; next++) {
        const coarse_reads *coarse = next < vectors ? NULL : &plan->coarse[next - vectors];
        const size_t vector = coarse ? coarse->vector : next;
        const reads *planned = coarse ? &coarse->planned : &plan->fine[next];
        const vfloat reference = texels.compares ? row_vector(references, vector) : splat(0);
        vfloat color[4];
        if (plan->unfiltered) {
            read_one(texels, load_int(planned->top.at), reference, color);
        } else {
            filter(texels, planned, reference, color);
        }
        for (int i = 0; coarse && i < texels.channels; i++) {
            color[i] = mix_texels(row_vector(colors[i], vector), color[i],
                                  weight_of(coarse->share, 0x1p-16F));
        }
        for (int i = 0; i < 4; i++) {
            set_row_vector(colors[i], vector,
                           i < texels.channels ? color[i] : splat(i == 3 ? 1.0F : 0.0F));
        }
    }
}

void filter_in_layers(const dc_texture_view *view, texture_points *points,
                      dc_row *const colors[4]) {
    const bool has_layers = dc_surface_is_array(view->kind) || dc_surface_is_cube(view->kind);
    const dc_texel_layout layout = view->storage->surface->format->layout;
    const uint8_t *bytes = view->chain.levels[0].pixels;
    dc_row *const rows[4] = {colors[0], colors[1], colors[2], colors[3]};
    sample_plan plan;
    plan_samples(&view->chain, &view->sampler, &points->plane,
                 has_layers ? (const int32_t *)points->third.words : NULL, &plan);
    if (layout == DC_TEXELS_RGBA8) {
        filter_bytes(&view->chain, &plan, view->decodes_srgb ? FILTER_SRGB : FILTER_IN_BYTES,
                     &points->plane);
        for (size_t vector = 0, vectors = plan.vectors; vector < vectors; vector++) {
            vfloat color[4];
            channels_to_floats(
                (vushort[2]){(vushort)load(points->plane.channels[0] + vector * LANES),
                             (vushort)load(points->plane.channels[1] + vector * LANES)},
                color);
            set_row_vectors(rows, vector, color);
        }
    } else if (layout == DC_TEXELS_RGBA32) {
        filter_floats((float_texels){.bytes = bytes, .channels = 4}, &plan, NULL, rows);
    } else if (points->compares) {
        filter_floats((float_texels){bytes, 1, true, view->sampling.compare}, &plan,
                      &points->reference, rows);
    } else {
        filter_floats((float_texels){.bytes = bytes, .channels = 1}, &plan, NULL, rows);
    }
}

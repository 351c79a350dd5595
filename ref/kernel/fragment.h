/* The fixed fragment shader of scene/draw_list.h, for one block of pixels. It is inlined into each
 * caller, so that the compiler drops what that caller does not need. */
#ifndef DC_REF_KERNEL_FRAGMENT_H
#define DC_REF_KERNEL_FRAGMENT_H

#include "ref/kernel/sample.h"
#include "ref/kernel/tile.h"

/* The planes of a block's pixels: those at `first` for all, or each lane's at an offset from it. */
typedef struct plane_source {
    const planes *first;
    const lane_offsets *offsets;
} plane_source;

/* Where a block's pixels lie in their triangles. */
typedef struct fragments {
    plane_source source;
    vfloat dx, dy, inverse_q, q_per_x, q_per_y;
    vint shading, pixel, call;
} fragments;

INLINE vint pack_color(const vfloat color[4]) {
    vuint pixel = {0};
    for (int i = 0; i < 4; i++) {
        pixel |= (vuint)round_to_int(clamp(color[i], 0, 1) * 255) << 8 * i;
    }
    return (vint)pixel;
}

INLINE void load_row(const plane_source *source, const void *row_of_first, vfloat row[4]) {
    if (source->offsets) {
        gather_rows(row_of_first, source->offsets, row);
        return;
    }
    for (size_t i = 0; i < 4; i++) {
        int32_t bits;
        memcpy(&bits, (const char *)row_of_first + i * sizeof bits, sizeof bits);
        row[i] = (vfloat)splat_int(bits);
    }
}

/* Enough for pixels of a flat colour. `x` and `y` are relative to the tile. */
INLINE fragments locate_fragments(plane_source source, vfloat x, vfloat y) {
    vfloat row[4];
    load_row(&source, source.first->origin, row);
    return (fragments){.source = source,
                       .dx = x - row[0],
                       .dy = y - row[1],
                       .shading = (vint)row[2],
                       .pixel = (vint)row[3]};
}

INLINE void find_perspective(fragments *block) {
    vfloat row[4];
    load_row(&block->source, &block->source.first->q, row);
    block->q_per_x = row[1];
    block->q_per_y = row[2];
    block->call = (vint)row[3];
    /* Kept finite, so that a constant varying stays exactly that. */
    block->inverse_q =
        1 / maximum(row[0] + (row[1] * block->dx + row[2] * block->dy), splat(0x1p-100F));
}

INLINE void interpolate_color(const fragments *block, bool smooth, vfloat color[4]) {
    const struct plane_rows *rows = &block->source.first->color;
    load_row(&block->source, rows->value, color);
    if (smooth) {
        vfloat per_x[4];
        vfloat per_y[4];
        load_row(&block->source, rows->per_x, per_x);
        load_row(&block->source, rows->per_y, per_y);
        for (int i = 0; i < 4; i++) {
            color[i] += (per_x[i] * block->dx + per_y[i] * block->dy) * block->inverse_q;
        }
    }
}

/* `first` is 0 for the texture's coordinates, and 2 for the overlay's. */
INLINE footprint interpolate_footprint(const fragments *block, int first) {
    const struct plane_rows *rows = &block->source.first->uv;
    vfloat value[4];
    vfloat per_x[4];
    vfloat per_y[4];
    load_row(&block->source, rows->value, value);
    load_row(&block->source, rows->per_x, per_x);
    load_row(&block->source, rows->per_y, per_y);
    footprint at;
    for (int i = 0; i < 2; i++) {
        const vfloat change =
            (per_x[first + i] * block->dx + per_y[first + i] * block->dy) * block->inverse_q;
        at.uv[i] = value[first + i] + change;
        at.per_x[i] = (per_x[first + i] - change * block->q_per_x) * block->inverse_q;
        at.per_y[i] = (per_y[first + i] - change * block->q_per_y) * block->inverse_q;
    }
    return at;
}

#define sample_overlay KERNEL(sample_overlay)
void sample_overlay(const dc_scene *scene, const dc_draw *draw, const footprint *at,
                    vfloat overlay[4]);

/* The overlay changes no alpha, so an alpha test leaves it out. */
INLINE void texture_color(const dc_scene *scene, const dc_draw *draw, const fragments *block,
                          bool with_overlay, vfloat texel[4]) {
    if (draw->texture.enabled) {
        const footprint at = interpolate_footprint(block, 0);
        sample(&scene->textures[draw->texture.texture], &draw->texture, &at, texel);
    } else {
        texel[0] = texel[1] = texel[2] = texel[3] = splat(1);
    }
    if (with_overlay && draw->overlay.enabled) {
        const footprint at = interpolate_footprint(block, 2);
        vfloat overlay[4];
        sample_overlay(scene, draw, &at, overlay);
        for (int i = 0; i < 3; i++) {
            texel[i] += (overlay[i] - texel[i]) * overlay[3];
        }
    }
}

/* For a block that lies in one triangle. */
INLINE void shade_in_triangle(const dc_scene *scene, const dc_draw *draw, const planes *triangle,
                              vfloat x, vfloat y, bool with_overlay, vfloat color[4]) {
    fragments block = locate_fragments((plane_source){triangle, NULL}, x, y);
    find_perspective(&block);
    vfloat texel[4];
    texture_color(scene, draw, &block, with_overlay, texel);
    interpolate_color(&block, triangle->shading & SHADING_SMOOTH, color);
    for (int i = 0; i < 4; i++) {
        color[i] *= texel[i];
    }
}

#endif

#include "ref/kernel/fragment.h"

/* Where a block's pixels lie in their triangles. */
typedef struct fragments {
    plane_source source;
    vfloat dx, dy, inverse_q, q_per_x, q_per_y;
    bool smooth;
} fragments;

/* What a batch needs of one texture. */
typedef struct texture_need {
    const dc_texture *texture; /* NULL for nothing */
    bool detail;
} texture_need;

INLINE fragments locate_fragments(plane_source source, uint32_t block) {
    vfloat origin[4];
    vfloat q[4];
    load_row(&source, offsetof(planes, origin), origin);
    load_row(&source, offsetof(planes, q), q);
    fragments at = {
        .source = source,
        .dx = to_float(block_x() + (int32_t)(block % BLOCK_COLUMNS * BLOCK_WIDTH)) - origin[0],
        .dy = to_float(block_y() + (int32_t)(block / BLOCK_COLUMNS * BLOCK_HEIGHT)) - origin[1],
        .q_per_x = q[1],
        .q_per_y = q[2],
        .smooth = source.winners == ONE_TRIANGLE
                      ? source.first->shading & SHADING_SMOOTH
                      : lane_bits(any_bit((vint)origin[2] & SHADING_SMOOTH)) != 0,
    };
    /* Kept finite, so that a constant varying stays exactly that. */
    at.inverse_q = 1 / maximum(q[0] + (q[1] * at.dx + q[2] * at.dy), splat(0x1p-100F));
    return at;
}

INLINE void interpolate_color(const fragments *at, bool alpha_only, vfloat color[4]) {
    vfloat value[4];
    load_row(&at->source, offsetof(planes, color.value), value);
    if (at->smooth) {
        vfloat per_x[4];
        vfloat per_y[4];
        load_row(&at->source, offsetof(planes, color.per_x), per_x);
        load_row(&at->source, offsetof(planes, color.per_y), per_y);
        for (int i = 0; i < 4; i++) {
            value[i] += (per_x[i] * at->dx + per_y[i] * at->dy) * at->inverse_q;
        }
    }
    for (int i = alpha_only ? 3 : 0; i < 4; i++) {
        color[i] = value[i];
    }
}

/* `first` is 0 for the texture's coordinates, and 2 for the overlay's. */
INLINE void request_samples(const fragments *at, texture_need need, int first, vmask lanes,
                            samples *wanted, uint32_t place) {
    vfloat value[4];
    vfloat per_x[4];
    vfloat per_y[4];
    load_row(&at->source, offsetof(planes, uv.value), value);
    load_row(&at->source, offsetof(planes, uv.per_x), per_x);
    load_row(&at->source, offsetof(planes, uv.per_y), per_y);
    vfloat change[2];
    for (int i = 0; i < 2; i++) {
        change[i] = (per_x[first + i] * at->dx + per_y[first + i] * at->dy) * at->inverse_q;
        store(wanted->uv[i] + place, pack_lanes(lanes, value[first + i] + change[i]));
    }
    if (need.detail) {
        for (int i = 0; i < 2; i++) {
            per_x[i] = (per_x[first + i] - change[i] * at->q_per_x) * at->inverse_q;
            per_y[i] = (per_y[first + i] - change[i] * at->q_per_y) * at->inverse_q;
        }
        store(wanted->detail + place,
              pack_lanes(lanes, (vfloat)level_of_detail(need.texture, per_x, per_y)));
    }
}

INLINE void interpolate_block(block_batch *batch, uint32_t i, plane_source source,
                              const texture_need needs[2], bool alpha_only, uint32_t place) {
    const fragments at = locate_fragments(source, batch->blocks[i]);
    const vmask lanes = batch->lanes[i];
    interpolate_color(&at, alpha_only, batch->colors[i]);
    if (needs[0].texture) {
        request_samples(&at, needs[0], 0, lanes, &batch->texture, place);
    }
    if (needs[1].texture) {
        request_samples(&at, needs[1], 2, lanes, &batch->overlay, place);
    }
}

INLINE void interpolate_batch(tile *work, crowd winners, const texture_need needs[2],
                              bool alpha_only) {
    block_batch *batch = &work->batch;
    uint32_t place = 0;
    for (uint32_t i = 0, count = batch->count; i < count; i++) {
        lane_offsets offsets;
        interpolate_block(batch, i,
                          find_planes(work, winners, batch->blocks[i], batch->places[i], &offsets),
                          needs, alpha_only, place);
        batch->first_samples[i] = place;
        place += packed_count(batch->lanes[i]);
    }
    batch->texture.count = batch->overlay.count = place;
}

static texture_need need_of(const dc_scene *scene, const dc_sampler *sampler) {
    return (texture_need){sampler->enabled ? &scene->textures[sampler->texture] : NULL,
                          needs_detail(sampler)};
}

void shade_batch(tile *work, const dc_draw *draw, crowd winners, bool alpha_only) {
    const dc_scene *scene = work->frame->scene;
    const texture_need texture = need_of(scene, &draw->texture);
    const texture_need overlay = need_of(scene, &draw->overlay);
    const texture_need both[2] = {texture, overlay};
    if (alpha_only) {
        /* The overlay changes no alpha. */
        interpolate_batch(work, ONE_TRIANGLE, (texture_need[2]){texture}, true);
    } else if (winners == ONE_TRIANGLE) {
        interpolate_batch(work, ONE_TRIANGLE, both, false);
    } else if (winners == TWO_TRIANGLES) {
        interpolate_batch(work, TWO_TRIANGLES, both, false);
    } else {
        interpolate_batch(work, MANY_TRIANGLES, both, false);
    }
    if (texture.texture) {
        sample_texture(texture.texture, &draw->texture, &work->batch.texture);
    }
    if (overlay.texture && !alpha_only) {
        sample_texture(overlay.texture, &draw->overlay, &work->batch.overlay);
    }
}

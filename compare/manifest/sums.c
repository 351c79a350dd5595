#include "compare/manifest/sums.h"

#include "base/memory.h"

#include <math.h>

/* Summing products in any grouping errs by a few 2^-24 of the sum of their magnitudes. */
#define RELATIVE_NOISE 0x1p-20F

/* Stands for what is not finite, so that two such values are equal. */
#define HUGE_VALUE 0x1p60F

enum {
    SIDE_PLANES = 15,
    ALL_PLANES = 127
};

static double bounded(double value) {
    return fabs(value) < HUGE_VALUE ? value : HUGE_VALUE;
}

dc_instance_sums dc_sums_start(void) {
    return (dc_instance_sums){
        .low = {INFINITY, INFINITY}, .high = {-INFINITY, -INFINITY}, .outside = ALL_PLANES};
}

void dc_sums_add(dc_instance_sums *sums, const dc_mesh_vertex *vertex,
                 const dc_shaded_vertex *shaded) {
    const float *position = shaded->position;
    const float w = position[3];
    uint32_t outside = (uint32_t)(w <= 0) << 6;
    for (uint32_t i = 0; i < 4; i++) {
        const double value = bounded(position[i]);
        sums->centre[i] += value * vertex->uses;
        sums->shape += value * vertex->weights[i];
        sums->magnitudes[0] = DC_MAX(sums->magnitudes[0], (float)fabs(value));
        outside |= i < 3 ? (uint32_t)((position[i] < -w) | (position[i] > w) << 1) << 2 * i : 0;
    }
    sums->shape += bounded(shaded->others) * vertex->weights[0];
    sums->magnitudes[0] = DC_MAX(sums->magnitudes[0], (float)fabs(bounded(shaded->others)));
    sums->look[0] += bounded(shaded->look) * vertex->uses;
    sums->look[1] += bounded(shaded->look) * vertex->weights[0];
    sums->magnitudes[1] = DC_MAX(sums->magnitudes[1], (float)bounded(shaded->look_size));
    sums->point_size = DC_MAX(shaded->point_size, sums->point_size);
    sums->outside &= outside;
    sums->behind |= !(w > 0);
    for (uint32_t i = 0; w > 0 && i < 2; i++) {
        sums->low[i] = DC_MIN(position[i] / w, sums->low[i]);
        sums->high[i] = DC_MAX(position[i] / w, sums->high[i]);
    }
}

static uint16_t clamped(double place, uint32_t size) {
    return (uint16_t)(place > 0 ? DC_MIN(place, size) : 0);
}

static void find_box(const dc_instance_sums *sums, const dc_listing *work, uint16_t box[4]) {
    const dc_draw *draw = work->draw;
    const dc_raster_state *state = draw->shading ? &draw->shading->state : NULL;
    const uint32_t *size = work->target_size;
    /* A wide point or line can reach in from beyond a side. */
    const bool is_wide =
        draw->mode < DC_TRIANGLES || (state && (state->polygon_mode[0] || state->polygon_mode[1]));
    const uint32_t planes = (state && state->depth_clamp ? SIDE_PLANES | 1 << 6 : ALL_PLANES) &
                            (is_wide ? ~(uint32_t)SIDE_PLANES : ALL_PLANES);
    if (sums->outside & planes) {
        return;
    }
    const float width =
        DC_MAX(DC_MAX(sums->point_size, draw->point_size), state ? state->line_width : 1);
    const double margin = 1 + (is_wide ? width / 2 : 0);
    for (uint32_t i = 0; i < 2; i++) {
        const double start = state ? state->viewport[i] : 0;
        const double half = (state ? (double)state->viewport[2 + i] : size[i]) / 2;
        const double sign = i && state && state->origin_upper_left ? -1 : 1;
        double ends[2] = {start + half + sign * half * (sums->behind ? -1 : sums->low[i]),
                          start + half + sign * half * (sums->behind ? 1 : sums->high[i])};
        for (uint32_t end = 0; i && end < 2; end++) {
            ends[end] = size[1] - ends[end];
        }
        box[i] = clamped(floor(DC_MIN(ends[0], ends[1]) - margin), size[i]);
        box[2 + i] = clamped(ceil(DC_MAX(ends[0], ends[1]) + margin), size[i]);
    }
}

/* A power of two, which costs a golden almost nothing. */
static float noise_of(float magnitude) {
    int exponent;
    frexpf((float)bounded(magnitude) * RELATIVE_NOISE, &exponent);
    return magnitude == 0 ? 0 : ldexpf(1, exponent);
}

dc_manifest_instance dc_sums_finish(const dc_instance_sums *sums, const dc_listing *work) {
    const dc_listed_mesh *mesh = &work->mesh;
    dc_manifest_instance instance = {
        .shape = (float)(sums->shape / mesh->weight),
        .look = {(float)(sums->look[0] / mesh->uses), (float)(sums->look[1] / mesh->weight)},
        .noise = {noise_of(sums->magnitudes[0]), noise_of(sums->magnitudes[1])}};
    for (uint32_t i = 0; i < 4; i++) {
        instance.centre[i] = (float)(sums->centre[i] / mesh->uses);
    }
    find_box(sums, work, instance.box);
    return instance;
}
